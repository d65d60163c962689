import type { Term } from '../api/query.js';
import type { Storage } from '../storage/storage.js';
import { CachedQuery } from './cached-query.js';
import { Matcher } from './matcher.js';
import { type LiveQuery, Scratch } from './query.js';
import { clausesOf } from './terms.js';

/** A world's queries. Equal terms share one, unless they have a change filter, which remembers its own last read. */
export class Queries {
  readonly cached = new Map<string, CachedQuery>();
  readonly scratch = new Scratch();

  constructor(private readonly storage: Storage) {}

  get(terms: readonly Term[]): LiveQuery {
    const matcher = new Matcher(this.storage, clausesOf(terms));
    let query = this.cached.get(matcher.key);
    if (query === undefined) {
      query = new CachedQuery(this.storage, matcher, this.scratch);
      this.cached.set(matcher.key, query);
    }
    return matcher.clauses.find((clause) => clause.track)?.track?.(query, matcher) ?? query;
  }
}
