import type { Backlink } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { requireFunction } from '../../core/errors.js';
import type { Entities } from '../../core/storage/entities.js';
import { stateOf } from '../../core/world/world.js';
import type { Links } from '../relations/links.js';
import { End } from '../relations/lists.js';
import { linksTo, relationOfBacklink } from '../relations/related.js';

/** The cells of one descendant in the scratch space. */
const enum Cell {
  Entity,
  Parent,
  Depth,
  Count,
}

/**
 * Writes the descendants from `into[start]` on, as far as they fit, and returns where they would end. An entity has
 * one parent, so the only cycle to be met goes through the root.
 */
function list(links: Links, entities: Entities, root: number, into: Int32Array, start: number): number {
  let end = start;
  let depth = 1;
  let parent = root;
  let slot = links.firstSource(root);
  for (;;) {
    if (slot === root) slot = links.nextSource(slot);
    else if (slot !== End.Slot) {
      if (end + Cell.Count <= into.length) {
        into[end + Cell.Entity] = entities.handles[slot];
        into[end + Cell.Parent] = entities.handles[parent];
        into[end + Cell.Depth] = depth;
      }
      end += Cell.Count;
      depth++;
      parent = slot;
      slot = links.firstSource(parent);
    } else if (parent === root) return end;
    else {
      depth--;
      slot = links.nextSource(parent);
      parent = entities.slot(links.parents[parent]);
    }
  }
}

/**
 * Visits all that is below `root` now: each child in link order, followed by its own descendants. One that has died or
 * changed its parent by its turn is skipped, with its descendants.
 */
export function eachDescendant(
  world: DeferredWorld,
  root: Entity,
  backlink: Backlink,
  visit: (entity: Entity, slot: number) => void,
): void {
  const state = stateOf(world);
  const relation = relationOfBacklink(backlink);
  requireFunction('The visitor', visit);
  const links = linksTo(state, relation, root);
  if (links === null) return;
  const { entities } = state;
  const { scratch } = state.queries;
  const start = scratch.top;
  const end = list(links, entities, entities.slot(root), scratch.array, start);
  if (end > scratch.array.length) list(links, entities, entities.slot(root), scratch.withRoom(end - start), start);
  const cells = scratch.array;
  const handles = cells as unknown as Entity[];
  scratch.top = end;
  try {
    for (let at = start; at < end; ) {
      const entity = handles[at + Cell.Entity];
      const depth = cells[at + Cell.Depth];
      const isInPlace = links.joins(entity, handles[at + Cell.Parent]);
      at += Cell.Count;
      if (isInPlace) visit(entity, entities.slot(entity));
      else while (at < end && cells[at + Cell.Depth] > depth) at += Cell.Count;
    }
  } finally {
    scratch.top = start;
  }
}
