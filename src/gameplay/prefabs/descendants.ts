import type { WorldState } from '../../core/lifecycle/state.js';
import { pairTypeOf } from '../pairs/pair-type.js';
import { End } from '../relations/lists.js';
import { type Relation, relationOf } from '../relations/relation.js';
import { storesAt } from './components-of.js';

/** Adds to `slots` the sources of each, at any depth, by the relations that pass `follows`. Parents come first. */
export function addDescendants(state: WorldState, slots: Set<number>, follows: (relation: Relation) => boolean): void {
  // A loop over a Set reaches what is added on the way.
  for (const slot of slots) {
    for (const { definition } of storesAt(state, slot)) {
      const relation = relationOf(definition);
      if (relation?.backlink !== definition || !follows(relation)) continue;
      const links = relation.links.of(state);
      for (let source = links.firstSource(slot); source !== End.Slot; source = links.nextSource(source)) {
        slots.add(source);
      }
    }
  }
}

/** Whether despawning a target despawns its sources. */
export function despawnsSources(relation: Relation): boolean {
  return relation.linkedDespawn;
}

/** Whether a copy of a target has copies of its sources. A pair goes with its own source, and never with its target. */
export function ownsSources(relation: Relation): boolean {
  return relation.linkedDespawn && pairTypeOf(relation.link)?.target !== relation;
}
