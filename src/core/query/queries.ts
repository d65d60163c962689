import type { Storage } from '../storage/storage.js';
import { CachedQuery } from './cached-query.js';
import { matcherOf } from './matcher.js';
import { type LiveQuery, Scratch } from './query.js';
import type { Clause } from './terms.js';

/** A world's queries. Equal terms share one, unless they have a change filter, which remembers its own last read. */
export class Queries {
  readonly cached = new Map<string, CachedQuery>();
  readonly scratch = new Scratch();

  constructor(private readonly storage: Storage) {}

  of(clauses: readonly Clause[]): LiveQuery {
    for (const { vias } of clauses) if (vias) return vias[0].query(this.storage, clauses);
    const matcher = matcherOf(this.storage, clauses);
    let query = this.cached.get(matcher.key);
    if (query === undefined) {
      query = new CachedQuery(this.storage, matcher, this.scratch);
      this.cached.set(matcher.key, query);
    }
    return clauses.find((clause) => clause.track)?.track?.(query, clauses) ?? query;
  }
}
