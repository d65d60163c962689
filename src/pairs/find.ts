import type { Backlink } from '../api/component.js';
import type { Entity } from '../api/entity.js';
import type { DeferredWorld } from '../api/world.js';
import { requireFunction, throwBadArgument } from '../errors.js';
import { linksTo, pushSources } from '../relations/related.js';
import { NO_ENTITY, requireEntity } from '../schema/entity.js';
import { definitionOf } from '../schema/value.js';
import { stateOf } from '../world/world.js';
import { Chain } from './hash-chains.js';
import type { Pair } from './pair.js';
import { type PairType, pairTypeOf } from './pair-type.js';

export function requirePairType(pair: Pair): PairType {
  const definition = definitionOf(pair);
  const type = pairTypeOf(definition);
  if (type?.definition !== definition) throwBadArgument('The pair type', 'from `pair()`', pair);
  return type;
}

/** The world meets no component by this. */
export function findPair(world: DeferredWorld, type: PairType, source: Entity, target: Entity): Entity {
  const state = stateOf(world);
  const slot = type.pairs.find(state)?.find(source, target) ?? Chain.End;
  return slot === Chain.End ? NO_ENTITY : state.entities.at(slot);
}

/** The pair entity for these ends, or NO_ENTITY, in constant time. */
export function pairOf(world: DeferredWorld, source: Entity, pair: Pair, target: Entity): Entity {
  requireEntity(source);
  requireEntity(target);
  return findPair(world, requirePairType(pair), source, target);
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
