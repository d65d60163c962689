import type { Backlink } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { requireFunction, requireOwn, throwBadArgument } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { NO_ENTITY, requireEntity } from '../../core/schema/entity.js';
import { definitionOf } from '../../core/schema/value.js';
import { Chain } from '../../core/storage/hash-chains.js';
import { stateOf, type World } from '../../core/world/world.js';
import { linksTo, pushSources } from '../relations/related.js';
import type { Pair } from './pair.js';
import { type PairType, pairTypeOf } from './pair-type.js';
import type { Pairs } from './pairs.js';

export function requirePairType(pair: Pair): PairType {
  const type = (pair as { '~pair'?: PairType } | undefined)?.['~pair'];
  if (type === undefined) throwBadArgument('The pair type', 'from `pair()`', pair);
  return type;
}

/** Null if the world has not needed them yet. */
export function pairsIn(state: WorldState, pair: Pair): Pairs | null {
  const pairs = requirePairType(pair).pairs.find(state);
  // The two may be from different copies of the package.
  if (pairs === null) {
    requireOwn(state);
    requireOwn(requirePairType(pair).definition);
  }
  return pairs;
}

/** The pair entity for these ends, or NO_ENTITY, in constant time. */
export function pairOf(world: DeferredWorld, source: Entity, pair: Pair, target: Entity): Entity {
  const state = (world as World | undefined)?.['~state'] ?? stateOf(world);
  const pairs = pairsIn(state, pair);
  requireEntity(source);
  requireEntity(target);
  const slot = pairs === null ? Chain.End : pairs.find(source, target);
  return slot === Chain.End ? NO_ENTITY : state.entities.at(slot);
}

export function findPair(world: DeferredWorld, type: PairType, source: Entity, target: Entity): Entity {
  return pairOf(world, source, type.definition.component as Pair, target);
}

/**
 * Visits the pairs on one side of an entity that it has now and still has when their turn comes, in the order in which
 * they were connected. `visit` gets the other end, the pair entity, and the slot of that.
 */
export function eachPair(
  world: DeferredWorld,
  entity: Entity,
  side: Backlink,
  visit: (other: Entity, pair: Entity, slot: number) => void,
): void {
  const state = stateOf(world);
  const definition = definitionOf(side);
  const type = pairTypeOf(definition);
  const isOutgoing = type?.source.backlink === definition;
  if (type === null || (!isOutgoing && type.target.backlink !== definition)) {
    throwBadArgument('The third argument', 'the `outgoing` or `incoming` of a pair type', side);
  }
  requireFunction('The visitor', visit);
  const near = linksTo(state, isOutgoing ? type.source : type.target, entity);
  if (near === null) return;
  const { sources, targets, store } = type.pairs.of(state);
  const others = (isOutgoing ? targets : sources).targets;
  const { scratch } = state.queries;
  const start = scratch.top;
  const visits = pushSources(state, near, entity) as unknown as Entity[];
  try {
    for (let k = start, end = scratch.top; k < end; k++) {
      const slot = state.entities.slot(visits[k]);
      if (near.joins(visits[k], entity) && store.has(slot)) visit(others[slot], visits[k], slot);
    }
  } finally {
    scratch.top = start;
  }
}
