import type { Entity } from '../api/entity.js';
import type { EntityContext } from '../api/hooks.js';
import type { Trigger } from '../api/observers.js';
import type { Term } from '../api/query.js';
import { throwBadArgument } from '../errors.js';
import type { ChoiceMatcher } from '../query/choice-matcher.js';
import { type Matcher, matcherOf } from '../query/matcher.js';
import { clausesOf } from '../query/terms.js';
import { Step } from '../schema/order.js';
import type { Store } from '../storage/store.js';
import { Channel, Listener } from './channel.js';
import type { Operation } from './operation.js';
import type { WorldState } from './state.js';
import { triggerOf } from './triggers.js';

/** Whether the operation's component at this index is added or removed, and not just replaced. */
function isFlipped({ added, kept }: Operation, index: number): boolean {
  return index < added || index >= kept;
}

/** How many of `stores` the slot has on the other side of the operation. */
function countAcross(operation: Operation, stores: readonly Store[], slot: number): number {
  let count = 0;
  for (let i = 0; i < stores.length; i++) {
    let has = stores[i].has(slot);
    for (let k = 0; k < operation.count; k++)
      if (operation.touched[k] === stores[i].id && isFlipped(operation, k)) has = !has;
    if (has) count++;
  }
  return count;
}

/**
 * Whether the slot matches now, but not on the other side of the operation. Asked before the operation that is an
 * exit, and after it an entry.
 */
function crosses(operation: Operation, matcher: Matcher, slot: number): boolean {
  if (!matcher.has(slot)) return false;
  if (operation.whole) return true;
  const { all, none, anyOf } = matcher as Matcher & Partial<ChoiceMatcher>;
  for (let i = 0; anyOf !== undefined && i < anyOf.length; i++) {
    if (countAcross(operation, anyOf[i] as Store[], slot) === 0) return true;
  }
  return countAcross(operation, all, slot) < all.length || countAcross(operation, none, slot) > 0;
}

/**
 * An `onEnter` or `onExit` observer has a listener on the channel of each component that it depends on. An operation
 * merges the channels of those that it adds or removes, so it asks no other observer, and each of these once.
 */
class Transitions {
  /** For the observers that an entity with no components can set off. */
  private readonly bareEnter: Channel;
  private readonly bareExit: Channel;
  /** The next listener of each channel in the merge. */
  private readonly cursors: (Listener | null)[] = [];

  constructor(private readonly state: WorldState) {
    this.bareEnter = new Channel(state.listeners, 1 << Step.EnterObservers);
    this.bareExit = new Channel(state.listeners, 1 << Step.ExitObservers);
  }

  bare(step: Step): Channel {
    return step === Step.EnterObservers ? this.bareEnter : this.bareExit;
  }

  fire(step: Step): void {
    const { listeners, operation } = this.state;
    this.merge(step, undefined);
    if (listeners.isScoped(operation.context.slot)) this.merge(step, operation.context.entity);
  }

  private merge(step: Step, scope: Entity | undefined): void {
    const { state, cursors } = this;
    const { operation, listeners } = state;
    let count = 0;
    if (operation.whole) cursors[count++] = this.bare(step).first(scope);
    for (let i = 0; i < operation.count; i++) {
      const channel = listeners.channels[operation.touched[i] * Step.Count + step];
      if (channel !== null && isFlipped(operation, i)) cursors[count++] = channel.first(scope);
    }
    for (;;) {
      let next: Listener | null = null;
      for (let i = 0; i < count; i++) {
        const cursor = cursors[i];
        if (cursor !== null && (next === null || cursor.rank < next.rank)) next = cursor;
      }
      if (next === null) return;
      for (let i = 0; i < count; i++) if (cursors[i]?.rank === next.rank) cursors[i] = (cursors[i] as Listener).next;
      next.hear(state, operation.context);
    }
  }
}

function transition(name: string, step: Step, terms: Term[]): Trigger<Required<EntityContext>> {
  const clauses = clausesOf(terms);
  const changing = clauses.find((clause) => clause.track);
  if (changing) throwBadArgument(`A term of ${name}`, 'neither Added nor Changed (observe onInsert)', changing);
  const linked = clauses.find((clause) => clause.vias);
  if (linked) throwBadArgument(`A term of ${name}`, 'other than `Via` (observe the link or its target)', linked);
  const named = clauses.slice(0, terms.length).flatMap((clause) => clause.definitions.map((one) => one.name));
  const role = `${name} observer of ${named.join(', ') || 'any entity'}`;
  return triggerOf(
    (state, run, observers) => {
      const matcher = matcherOf(state, clauses);
      observers.transitions ??= new Transitions(state);
      const channels = matcher.stores().map((store) => observers.channelOf(store, step));
      if (matcher.matchesEmpty) channels.push((observers.transitions as Transitions).bare(step));
      return channels.map(
        (channel) => new Listener(run, role, channel, (slot) => crosses(state.operation, matcher, slot)),
      );
    },
    { name, definitions: [], clauses },
  );
}

/** An entity has started to match these terms. It fires once the operation is complete. */
export function onEnter(...terms: Term[]): Trigger<Required<EntityContext>> {
  return transition('onEnter', Step.EnterObservers, terms);
}

/** An entity is about to stop matching these terms. It fires before the operation's first phase. */
export function onExit(...terms: Term[]): Trigger<Required<EntityContext>> {
  return transition('onExit', Step.ExitObservers, terms);
}
