import type { Link } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { Filter, Term } from '../../core/api/query.js';
import { throwBadArgument } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import type { LiveQuery } from '../../core/query/query.js';
import { Clause, clausesOf, type Reach, Test } from '../../core/query/terms.js';
import type { Definition } from '../../core/schema/component.js';
import { requireEntity } from '../../core/schema/entity.js';
import { definitionOf } from '../../core/schema/value.js';
import type { Pair } from '../pairs/pair.js';
import { pairTypeOf } from '../pairs/pair-type.js';
import { type Relation, relationOf } from '../relations/relation.js';
import { viaCaches } from './cache.js';
import { Edges } from './edges.js';
import { LinkedMatcher, LinkedQuery } from './linked-query.js';
import { type SourceSet, SourcesOfEntity } from './source-set.js';
import { SourcesOfMatches } from './sources-of-matches.js';

/** What a `Via` is at run time. `near` is the link from a pair to its source, and null for a link. */
class Hop implements Reach {
  readonly definitions: readonly Definition[];

  constructor(
    private readonly far: Relation,
    private readonly near: Relation | null,
    readonly target: Entity | readonly Clause[],
  ) {
    this.definitions = [near, far].flatMap((relation) => (relation ? [relation.link, relation.backlink] : []));
  }

  to(target: readonly Clause[]): Hop {
    return new Hop(this.far, this.near, target);
  }

  setIn(state: WorldState): SourceSet {
    const { target } = this;
    const cache = viaCaches.of(state);
    const edges = this.edgesIn(state);
    // Only a target matters, so no other entity's change costs anything.
    const matcher = Array.isArray(target)
      ? new LinkedMatcher(state, [...target, new Clause(Test.With, [this.far.backlink])])
      : null;
    const key = `${(edges.near ?? edges.far).links.id}${edges.near ? '=' : '-'}>(${matcher?.key ?? `#${target}`})`;
    const known = cache.sets.get(key);
    if (known !== undefined) return known;
    const set = matcher
      ? new SourcesOfMatches(state, edges, cache.clock, key, matcher)
      : new SourcesOfEntity(state, edges, cache.clock, key, [target as Entity]);
    return cache.keep(cache.sets, key, set, set.named);
  }

  query(state: WorldState, clauses: readonly Clause[]): LiveQuery {
    const cache = viaCaches.of(state);
    cache.sweep();
    const matcher = new LinkedMatcher(state, clauses);
    const { key, named } = matcher;
    const query =
      cache.queries.get(key) ??
      cache.keep(cache.queries, key, new LinkedQuery(state, matcher, cache.clock, named.length === 0), named);
    return clauses.find(({ track }) => track)?.track?.(query, clauses) ?? query;
  }

  private edgesIn(state: WorldState): Edges {
    const { far, near } = this;
    const known = viaCaches.of(state).edges;
    const kind = near === null ? far : (pairTypeOf(far.link) as object);
    const edges = known.get(kind) ?? new Edges(state, far.links.of(state), near?.links.of(state) ?? null);
    known.set(kind, edges);
    return edges;
  }
}

function targetOf(given: (Term | Entity)[]): Entity | Clause[] {
  if (given.length === 1 && typeof given[0] === 'number') {
    requireEntity(given[0]);
    return given[0] as Entity;
  }
  const stray = given.findIndex((term) => term === null || !['object', 'function'].includes(typeof term));
  if (stray >= 0) throwBadArgument('The target of `Via`', 'one entity, or terms', given[stray]);
  const clauses = clausesOf(given as Term[]);
  const changing = clauses.find(({ track }) => track);
  if (changing)
    throwBadArgument('A term of `Via`', 'neither Added nor Changed (query the targets for those)', changing);
  return clauses;
}

/** Matches entities whose link, or any of whose pairs, has a target that matches these terms. */
export function Via(link: Link | Pair, ...terms: Term[]): Filter;
/** Matches entities whose link, or any of whose pairs, has this target. */
export function Via(link: Link | Pair, target: Entity): Filter;
export function Via(link: Link | Pair, ...given: (Term | Entity)[]): Filter {
  const definition = definitionOf(link);
  const type = pairTypeOf(definition);
  const relation = relationOf(definition);
  if (type?.definition === definition) {
    return new Clause(Test.With, [], undefined, [
      new Hop(type.target, type.source, targetOf(given)),
    ]) as unknown as Filter;
  }
  if (relation?.link !== definition) {
    throwBadArgument('The first argument of `Via`', 'a link such as ChildOf, or a pair type', link);
  }
  return new Clause(Test.With, [definition], undefined, [
    new Hop(relation, null, targetOf(given)),
  ]) as unknown as Filter;
}
