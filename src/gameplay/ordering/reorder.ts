import type { Link } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import { finish } from '../../core/commands/flush.js';
import { throwBadArgument, throwMissingComponent } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { definitionOf } from '../../core/schema/value.js';
import { stateOf, type World } from '../../core/world/world.js';
import { relationOf } from '../relations/relation.js';

/** Moves a source just ahead of a sibling in its target's list, or to the end for NO_ENTITY. It fires no hook. */
export function reorder(world: World, source: Entity, link: Link, before: Entity): void {
  const state = stateOf(world);
  if (state.tracer === null) move(state, source, link, before);
  else traceMove(state, source, link, before);
}

/** Apart, because a function that may make a closure allocates even when it does not. */
function traceMove(state: WorldState, source: Entity, link: Link, before: Entity): void {
  state.tracer?.directCall('reorder', [source, link], () => move(state, source, link, before));
}

function move(state: WorldState, source: Entity, link: Link, before: Entity): void {
  const { entities } = state;
  state.operation.requireNoCallback('reorder');
  const definition = definitionOf(link);
  const relation = relationOf(definition);
  if (relation?.link !== definition) throwBadArgument('The third argument', 'a link such as ChildOf', link);
  const slot = entities.liveSlot(source, 'reorder');
  if (!state.findStore(definition)?.has(slot)) throwMissingComponent('reorder', definition.name, source);
  const links = relation.links.of(state);
  if (before !== NO_ENTITY) {
    entities.liveSlot(before, 'reorder');
    if (!links.joins(before, links.targets[slot])) {
      throwBadArgument('The entity to go before', `NO_ENTITY, or one with the same ${definition.name} target`, before);
    }
  }
  const mark = state.buffer.length;
  links.move(source, before);
  finish(state, mark, NO_ENTITY);
}
