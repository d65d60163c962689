// What `hookwright/react` needs of queries and triggers. Nothing here makes a world meet a component.
import type { Term } from '../core/api/query.js';
import { throwBadArgument } from '../core/errors.js';
import type { About } from '../core/lifecycle/triggers.js';
import { CachedQuery } from '../core/query/cached-query.js';
import { Matcher } from '../core/query/matcher.js';
import { Clause, clausesOf, Test } from '../core/query/terms.js';
import type { Definition } from '../core/schema/component.js';
import { stateOf } from '../core/world/world.js';
import type { Core } from './core.js';
import type { LiveQuery } from './data.js';

export type { World } from '../core/world/world.js';
export type { Clause };

/** Refuses change filters, which report each change to one reader only. */
export function steadyClauses(terms: readonly Term[]): Clause[] {
  const clauses = clausesOf(terms);
  const changing = clauses.find((clause) => clause.track);
  if (changing) throwBadArgument('A term of useQuery', 'neither Added nor Changed (use useObserver)', changing);
  return clauses;
}

/**
 * The query for these clauses, given that no entity has a component that the world has yet to meet. Null if nothing can
 * match. It holds until the world meets another component.
 */
export function querySoFar(core: Core, clauses: readonly Clause[]): LiveQuery | null {
  const state = stateOf(core.world);
  const known: Clause[] = [];
  for (const { test, definitions } of clauses) {
    const met = definitions.filter((definition) => state.findStore(definition) !== null);
    if (met.length > 0) known.push(new Clause(test, met));
    else if (test === Test.With || test === Test.AnyOf) return null;
  }
  const { cached, scratch } = state.queries;
  const matcher = new Matcher(state, known);
  const query = cached.get(matcher.key) ?? new CachedQuery(state, matcher, scratch);
  cached.set(matcher.key, query);
  return query;
}

/** Whether a timeline has made the observers of single entities part of its checkpoints. It alone keeps orphans. */
export function rewindsObservers(core: Core): boolean {
  const trackers = stateOf(core.world).listeners.observers?.trackers ?? [];
  return [...trackers].some((tracker) => tracker.orphaned !== undefined);
}

const numbers = /* @__PURE__ */ new WeakMap<Definition, number>();
let numbered = 0;

/** A definition's `id` will not do, since others may share it. */
function numberOf(definition: Definition): number {
  if (!numbers.has(definition)) numbers.set(definition, numbered++);
  return numbers.get(definition) as number;
}

/** Equal for terms that are written alike, though `Without(Dead)` is a new object each time. */
export function keyOfClauses(clauses: readonly Clause[]): string {
  return clauses.map(({ test, definitions }) => `${test}:${definitions.map(numberOf)}`).join(' ');
}

/** The same for triggers. An event type is its own key. */
export function keyOfTrigger(on: unknown): unknown {
  const about = (on as { '~about'?: About } | undefined)?.['~about'];
  return about ? `${about.name} ${about.definitions.map(numberOf)} ${keyOfClauses(about.clauses ?? [])}` : on;
}
