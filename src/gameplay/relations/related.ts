import type { Backlink } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { requireFunction, throwBadArgument } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { definitionOf } from '../../core/schema/value.js';
import { stateOf } from '../../core/world/world.js';
import type { Links } from './links.js';
import { End } from './lists.js';
import { type Relation, relationOf } from './relation.js';

export function relationOfBacklink(backlink: Backlink): Relation {
  const definition = definitionOf(backlink);
  const relation = relationOf(definition);
  if (relation?.backlink !== definition) {
    throwBadArgument('The third argument', 'a backlink such as Children', backlink);
  }
  return relation;
}

/** Null unless the entity is alive and has the backlink. The world meets no component by this. */
export function linksTo(state: WorldState, relation: Relation, target: Entity): Links | null {
  const { entities } = state;
  const isTarget = entities.isAlive(target) && state.findStore(relation.backlink)?.has(entities.slot(target));
  return isTarget ? relation.links.of(state) : null;
}

/** Pushes the handles of a target's sources on the scratch space, in link order, and returns its array. */
export function pushSources({ entities, queries }: WorldState, { lists }: Links, target: Entity): Int32Array {
  const { scratch } = queries;
  const { next } = lists;
  const first = lists.first[entities.slot(target)];
  let count = 0;
  for (let source = first; source !== End.Slot; source = next[source]) count++;
  const visits = scratch.withRoom(count);
  for (let source = first; source !== End.Slot; source = next[source]) visits[scratch.top++] = entities.handles[source];
  return visits;
}

/** Visits the entities that link to `entity` now and still do when their turn comes, in link order. */
export function eachRelated(
  world: DeferredWorld,
  entity: Entity,
  backlink: Backlink,
  visit: (entity: Entity, slot: number) => void,
): void {
  const state = stateOf(world);
  const relation = relationOfBacklink(backlink);
  requireFunction('The visitor', visit);
  const links = linksTo(state, relation, entity);
  if (links === null) return;
  const { scratch } = state.queries;
  const start = scratch.top;
  const visits = pushSources(state, links, entity) as unknown as Entity[];
  try {
    for (let k = start, end = scratch.top; k < end; k++) {
      if (links.joins(visits[k], entity)) visit(visits[k], state.entities.slot(visits[k]));
    }
  } finally {
    scratch.top = start;
  }
}

/** The entities that link to `entity`, in link order. None link to a dead one. */
export function related(world: DeferredWorld, entity: Entity, backlink: Backlink): Entity[] {
  const sources: Entity[] = [];
  eachRelated(world, entity, backlink, (source) => sources.push(source));
  return sources;
}
