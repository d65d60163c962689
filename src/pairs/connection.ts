import type { Entity } from '../api/entity.js';
import { type EcsError, throwBadArgument } from '../errors.js';
import { warn } from '../lifecycle/callback.js';
import { fire } from '../lifecycle/dispatch.js';
import { insert } from '../lifecycle/insert.js';
import type { Plan } from '../lifecycle/plan.js';
import { createRefs } from '../lifecycle/refs.js';
import { announce, cancelSpawn, populate } from '../lifecycle/spawn.js';
import type { WorldState } from '../lifecycle/state.js';
import { Op } from '../queue/buffer.js';
import { entityFromNumber, entityToNumber, NO_ENTITY } from '../schema/entity.js';
import type { Layout } from '../schema/layout.js';
import { Steps } from '../schema/order.js';
import type { Value } from '../schema/value.js';
import type { ValueStack } from '../schema/value-stack.js';
import { Extension } from '../storage/keyed.js';
import type { Store } from '../storage/store.js';
import { Chain } from './hash-chains.js';
import { pairTypeOf } from './pair-type.js';
import type { Pairs } from './pairs.js';

/** What connecting with one list of components means in one world. Its values are the list's, then the two ends. */
export class Connection {
  /** The list and both links. */
  private readonly spawnPlan: Plan;
  private readonly action: number;

  constructor(
    private readonly state: WorldState,
    private readonly plan: Plan,
    private readonly pairs: Pairs,
  ) {
    const { definition, source, target } = pairs.type;
    this.spawnPlan = state.plans.of(plan.layout.join(source.link.layout).join(target.link.layout));
    const apply = (entity: Entity, values: Value): void => this.applyQueued(entity, values);
    const action = { name: definition.name, upkeep: null, call: { name: 'connect', definition }, apply };
    this.action = state.buffer.actions.push(action) - 1;
  }

  /** Pushes the values of one call, or refuses them. */
  push(stack: ValueStack, value: Value, source: Entity, target: Entity): void {
    const { objectTop } = stack;
    stack.pushPart(value);
    stack.pushNumber(entityToNumber(source));
    stack.pushNumber(entityToNumber(target));
    const { entries, listed, layout } = this.plan;
    for (let i = 0; layout.objectCount > 0 && i < listed; i++) {
      entries[i].store.definition.requireRefs(stack.values.objects, objectTop + entries[i].objectAt);
    }
  }

  queue(value: Value, source: Entity, target: Entity): void {
    const { buffer } = this.state;
    this.push(buffer.open(), value, source, target);
    buffer.close(Op.Action, this.action, source);
  }

  /** For living ends. It throws only if the world is full, and gives NO_ENTITY if a `create` prevented a new pair. */
  apply(source: Entity, target: Entity, values: Value): Entity {
    const { state } = this;
    const slot = this.pairs.find(source, target);
    if (slot === Chain.End) return this.spawn(source, target, values);
    const pair = state.entities.at(slot);
    insert(state, pair, slot, this.plan, values, true);
    return pair;
  }

  private applyQueued(source: Entity, values: Value): void {
    const { state } = this;
    const { component } = this.pairs.type.definition;
    const target = entityFromNumber(values.numbers[values.at + this.plan.layout.numberCount + 1] | 0);
    if (!state.entities.isAlive(source)) warn(state, 'DEAD_ENTITY', source, component);
    else if (!state.entities.isAlive(target)) warn(state, 'DEAD_TARGET', source, component);
    else {
      try {
        this.apply(source, target, values);
      } catch (error) {
        state.faults.addBreach(error as EcsError);
      }
    }
  }

  /** Both ends list the pair before its first hook runs. */
  private spawn(source: Entity, target: Entity, values: Value): Entity {
    const { state, spawnPlan } = this;
    const { entities } = state;
    const { sources, targets } = this.pairs;
    const pair = entities.reserve();
    if (spawnPlan.creates === true && !createRefs(state, spawnPlan, values, 0, pair, -1)) {
      cancelSpawn(state, pair);
      return NO_ENTITY;
    }
    entities.redeem(pair);
    const slot = entities.slot(pair);
    const flags = populate(state, slot, spawnPlan, values);
    const outgoing = sources.adopt(slot) ? sources.backlinks : null;
    const incoming = targets.adopt(slot) ? targets.backlinks : null;
    announce(state, pair, slot, spawnPlan, flags);
    if (source === target) announceBacklinks(state, source, outgoing, incoming);
    else {
      if (outgoing !== null) announceBacklinks(state, source, outgoing, null);
      if (incoming !== null) announceBacklinks(state, target, null, incoming);
    }
    return pair;
  }
}

/** The arrival of the backlinks that one end has just gained. */
function announceBacklinks(state: WorldState, end: Entity, outgoing: Store | null, incoming: Store | null): void {
  const steps = ((outgoing?.flags ?? 0) | (incoming?.flags ?? 0)) & Steps.Arrival;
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
