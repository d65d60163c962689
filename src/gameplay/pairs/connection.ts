import type { Entity } from '../../core/api/entity.js';
import { type EcsError, throwBadArgument } from '../../core/errors.js';
import { warn } from '../../core/lifecycle/callback.js';
import { fire } from '../../core/lifecycle/dispatch.js';
import { insert } from '../../core/lifecycle/insert.js';
import type { Plan } from '../../core/lifecycle/plan.js';
import { announce, cancelSpawn, populate } from '../../core/lifecycle/spawn.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { Op } from '../../core/queue/buffer.js';
import { entityFromNumber, entityToNumber, NO_ENTITY } from '../../core/schema/entity.js';
import type { Layout } from '../../core/schema/layout.js';
import { Step, Steps } from '../../core/schema/order.js';
import type { Value } from '../../core/schema/value.js';
import { Chain } from '../../core/storage/hash-chains.js';
import { Extension } from '../../core/storage/keyed.js';
import type { Store } from '../../core/storage/store.js';
import { finishWriting } from '../../core/world/direct.js';
import { pairTypeOf } from './pair-type.js';
import type { Pairs } from './pairs.js';

/** What connecting with one list of components means in one world. */
export class Connection {
  /** The list and both links. */
  private readonly wholePlan: Plan;
  /** Whether a new pair gets only its own component, and that has only numbers. */
  private readonly isBare: boolean;
  private readonly action: number;

  constructor(
    private readonly state: WorldState,
    private readonly plan: Plan,
    private readonly pairs: Pairs,
  ) {
    const { definition, source, target } = pairs.type;
    this.wholePlan = state.plans.of(plan.layout.join(source.link.layout).join(target.link.layout));
    this.isBare = plan.lone !== null && plan.entries.length === 1 && definition.objectCount === 0;
    const apply = (entity: Entity, values: Value): void => this.applyQueued(entity, values);
    const call = { name: 'connect', definition, targetAt: plan.layout.numberCount };
    this.action = state.buffer.actions.push({ name: definition.name, upkeep: null, call, apply }) - 1;
  }

  /** The direct call, for living ends. */
  connect(source: Entity, target: Entity, value: Value): Entity {
    const { state, pairs } = this;
    const slot = pairs.find(source, target);
    // With no callback to run before it is read, a draft need not be copied.
    if (slot === Chain.End && value.scattered === false && this.isUnheard())
      return this.spawnFast(source, target, value);
    const mark = state.buffer.length;
    const values = state.staging.steady(value);
    this.requireRefs(values.objects, 0);
    const pair = this.apply(slot, source, target, values);
    finishWriting(state, mark, pair);
    return pair;
  }

  /** The command's values are those of the list, and then the target. */
  queue(source: Entity, target: Entity, value: Value): void {
    const { buffer } = this.state;
    const stack = buffer.open();
    stack.pushPart(value);
    stack.pushNumber(entityToNumber(target));
    this.requireRefs(stack.values.objects, buffer.objectEnd);
    buffer.close(Op.Action, this.action, source);
  }

  private requireRefs(objects: unknown[], objectAt: number): void {
    const { entries, listed, layout } = this.plan;
    for (let i = 0; layout.objectCount > 0 && i < listed; i++) {
      entries[i].store.definition.requireRefs(objects, objectAt + entries[i].objectAt);
    }
  }

  private applyQueued(source: Entity, values: Value): void {
    const { state } = this;
    const { component } = this.pairs.type.definition;
    const target = entityFromNumber(values.numbers[values.at + this.plan.layout.numberCount] | 0);
    if (!state.entities.isAlive(source)) warn(state, 'DEAD_ENTITY', source, component);
    else if (!state.entities.isAlive(target)) warn(state, 'DEAD_TARGET', source, component);
    else {
      try {
        this.apply(this.pairs.find(source, target), source, target, values);
      } catch (error) {
        state.faults.addBreach(error as EcsError);
      }
    }
  }

  /** `slot` is that of the pair, or -1. It throws only if the world is full. */
  private apply(slot: number, source: Entity, target: Entity, values: Value): Entity {
    const { state } = this;
    if (slot === Chain.End) {
      return this.isUnheard() ? this.spawnFast(source, target, values) : this.spawn(source, target, values);
    }
    const pair = state.entities.at(slot);
    insert(state, pair, slot, this.plan, values, true);
    return pair;
  }

  /** Whether a new pair is bare, and no callback of a user would hear of it. */
  private isUnheard(): boolean {
    const { store, sources, targets } = this.pairs;
    const own = (store.flags | this.linkFlags() | this.state.listeners.flags) & Steps.Arrival;
    const ends = (sources.backlinks.flags | targets.backlinks.flags) & (Steps.Arrival | Steps.Transitions);
    return this.isBare === true && (own | ends) === 0;
  }

  /** Without the links' own hook, which finds its work done, and serves only to show the pair entity in a trace. */
  private linkFlags(): number {
    const { sources, targets } = this.pairs;
    const flags = sources.links.flags | targets.links.flags;
    return this.state.tracer === null ? flags & ~(1 << Step.InsertHook) : flags;
  }

  private spawnFast(source: Entity, target: Entity, values: Value): Entity {
    const { state, pairs } = this;
    const { entities } = state;
    const { store } = pairs;
    entities.claim(1);
    const pair = entities.take();
    const slot = entities.slot(pair);
    if (state.living !== null) state.living.add(slot);
    store.attach(slot);
    store.columns.writeNumbers(slot, values.numbers, values.at);
    if (store.watchers.length > 1) store.written(slot, true);
    pairs.link(slot, source, target);
    return pair;
  }

  /** Both ends list the pair before its first hook runs. The result is NO_ENTITY if a `create` threw. */
  private spawn(source: Entity, target: Entity, values: Value): Entity {
    const { state, plan, pairs } = this;
    const { entities } = state;
    const pair = entities.reserve();
    if (plan.createRefs?.(state, plan, values, 0, pair, -1) === false) {
      cancelSpawn(state, pair);
      return NO_ENTITY;
    }
    const outgoing = pairs.sources.backlinks.has(entities.slot(source)) ? null : pairs.sources.backlinks;
    const incoming = pairs.targets.backlinks.has(entities.slot(target)) ? null : pairs.targets.backlinks;
    // An end stops matching `Without` by gaining a backlink.
    fireEnds(state, 1 << Step.ExitObservers, source, outgoing, target, incoming);
    entities.redeem(pair);
    const slot = entities.slot(pair);
    const flags = populate(state, slot, plan, values);
    pairs.link(slot, source, target);
    if (this.linkFlags() & Steps.Arrival) announce(state, pair, slot, this.wholePlan);
    else if (flags & Steps.Arrival) announce(state, pair, slot, plan);
    fireEnds(state, Steps.Arrival, source, outgoing, target, incoming);
    return pair;
  }
}

/** Runs these steps for the backlinks that the ends gain. Null stands for one that its end has already. */
function fireEnds(
  state: WorldState,
  steps: number,
  source: Entity,
  outgoing: Store | null,
  target: Entity,
  incoming: Store | null,
): void {
  fireEnd(state, steps, source, outgoing, source === target ? incoming : null);
  if (source !== target) fireEnd(state, steps, target, null, incoming);
}

function fireEnd(state: WorldState, wanted: number, end: Entity, outgoing: Store | null, incoming: Store | null): void {
  const steps = ((outgoing?.flags ?? 0) | (incoming?.flags ?? 0)) & wanted;
  if (steps === 0) return;
  const { operation } = state;
  let count = 0;
  if (outgoing !== null) operation.touched[count++] = outgoing.id;
  if (incoming !== null) operation.touched[count++] = incoming.id;
  operation.begin(end, state.entities.slot(end), count, count, count, false);
  fire(state, steps);
  operation.unlock();
}

/** By the index of the list's plan. */
const connections = /* @__PURE__ */ new Extension<(Connection | null)[], WorldState>(() => []);

export function connectionOf(state: WorldState, value: Value): Connection {
  const plan = state.plans.of(value.layout as Layout);
  const known = connections.of(state);
  return (plan.index < known.length ? known[plan.index] : null) ?? addConnection(state, known, plan, value);
}

function addConnection(state: WorldState, known: (Connection | null)[], plan: Plan, value: Value): Connection {
  const definitions = plan.layout.definitions();
  const own = definitions.find((one) => pairTypeOf(one)?.definition === one);
  const type = own && pairTypeOf(own);
  if (!type || definitions.some((one) => one !== own && (one.refuseInsert || one.isFollowUp))) {
    const wanted = 'one type from `pair()`, or a value of it, alone or in a bundle with plain components';
    throwBadArgument('What to connect with', wanted, value.component?.component ?? value);
  }
  const connection = new Connection(state, plan, type.pairs.of(state));
  while (known.length <= plan.index) known.push(null);
  known[plan.index] = connection;
  return connection;
}
