// What `hookwright/react` needs of queries and triggers. Nothing here makes a world meet a component.
import type { Term } from '../core/api/query.js';
import { throwBadArgument } from '../core/errors.js';
import type { About } from '../core/lifecycle/triggers.js';
import { Clause, clausesOf, type Reach, Test } from '../core/query/terms.js';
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
  const known = clausesSoFar(core, clauses);
  return known && stateOf(core.world).queries.of(known);
}

function clausesSoFar(core: Core, clauses: readonly Clause[]): Clause[] | null {
  const isMet = (definition: Definition): boolean => core.findStore(definition) !== null;
  const reachSoFar = (via: Reach): Reach[] => {
    if (!via.definitions.every(isMet)) return [];
    if (!Array.isArray(via.target)) return [via];
    const target = clausesSoFar(core, via.target);
    return target === null ? [] : [via.to(target)];
  };
  const known: Clause[] = [];
  for (const { test, definitions, vias, matcher } of clauses) {
    const met = definitions.filter(isMet);
    const reached = vias?.flatMap(reachSoFar) ?? [];
    if (test === Test.With && vias && reached.length === 0) return null;
    if (reached.length > 0) known.push(new Clause(test, met, undefined, reached));
    else if (met.length > 0) known.push(Object.assign(new Clause(test, met), { matcher }));
    else if (test === Test.With || test === Test.AnyOf) return null;
  }
  return known;
}

/** Whether a timeline has made the observers of single entities part of its checkpoints. */
export function rewindsObservers(core: Core): boolean {
  return !!stateOf(core.world).listeners.observers?.keeper;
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
  return clauses
    .map(({ test, definitions, vias = [] }) => `${test}:${definitions.map(numberOf)}${vias.map(keyOfReach)}`)
    .join(' ');
}

function keyOfReach({ definitions, target }: Reach): string {
  return `(${definitions.map(numberOf)} ${Array.isArray(target) ? keyOfClauses(target) : `#${target}`})`;
}

/** The same for triggers. An event type is its own key. */
export function keyOfTrigger(on: unknown): unknown {
  const about = (on as { '~about'?: About } | undefined)?.['~about'];
  return about ? `${about.name} ${about.definitions.map(numberOf)} ${keyOfClauses(about.clauses ?? [])}` : on;
}
