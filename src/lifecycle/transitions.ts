import { throwBadArgument } from '../errors.js';
import { Matcher } from '../query/matcher.js';
import { clausesOf, type Term } from '../query/terms.js';
import type { EntityContext } from '../schema/hooks.js';
import type { Store } from '../storage/store.js';
import { type Channel, Listener } from './channel.js';
import { Table, type WorldState } from './state.js';
import { type Trigger, triggerOf } from './triggers.js';

/** How many of `stores` the slot has on the other side of the present operation. */
function countAcross(state: WorldState, stores: readonly Store[], slot: number): number {
  let count = 0;
  for (let i = 0; i < stores.length; i++) {
    let has = stores[i].has(slot);
    for (let k = 0; k < state.flipped; k++) if (state.touched[k] === stores[i].id) has = !has;
    if (has) count++;
  }
  return count;
}

/**
 * Whether the slot matches now, but not on the other side of the present operation. Asked before the operation that
 * is an exit, and after it an entry.
 */
function crosses(state: WorldState, matcher: Matcher, slot: number): boolean {
  if (!matcher.has(slot)) return false;
  if (state.flipped < 0) return true;
  const { all, none, anyOf } = matcher;
  for (let i = 0; i < anyOf.length; i++) if (countAcross(state, anyOf[i], slot) === 0) return true;
  return countAcross(state, all, slot) < all.length || countAcross(state, none, slot) > 0;
}

function transition(name: 'onEnter' | 'onExit', terms: Term[]): Trigger<EntityContext> {
  const clauses = clausesOf(terms);
  const changing = clauses.find((clause) => clause.track);
  if (changing) throwBadArgument(`A term of ${name}`, 'neither Added nor Changed (observe onInsert)', changing);
  const named = clauses.slice(0, terms.length).flatMap((clause) => clause.definitions.map((one) => one.name));
  const role = `${name} observer of ${named.join(', ') || 'any entity'}`;
  return triggerOf((state, run, observers) => {
    const matcher = new Matcher(state, clauses);
    const channel = (name === 'onEnter' ? state.entering : state.exiting) as Channel;
    // These channels are never notified. A listener on one keeps its flag up, so that operations look for transitions.
    const flagged = matcher.stores().map((store) => observers.channelOf(store, Table.Transition));
    for (const store of matcher.stores()) state.closeShortWay(store);
    if (matcher.matchesEmpty) flagged.push(observers.bareTransitions);
    return [channel, ...flagged].map((on) => new Listener(run, role, on, (slot) => crosses(state, matcher, slot)));
  });
}

/** An entity has started to match these terms. It fires once the operation is complete. */
export function onEnter(...terms: Term[]): Trigger<EntityContext> {
  return transition('onEnter', terms);
}

/** An entity is about to stop matching these terms. It fires before the operation's first phase. */
export function onExit(...terms: Term[]): Trigger<EntityContext> {
  return transition('onExit', terms);
}
