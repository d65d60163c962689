import type { Component } from '../../core/api/component.js';
import type { NoFields } from '../../core/api/fields.js';
import { component } from '../../core/schema/component.js';
import { definitionOf } from '../../core/schema/value.js';
import type { Core } from '../../internal/core.js';
import { isLink, nextBit, type Relation, relationOf, type Store } from '../../internal/data.js';
import { addDescendants, despawnsSources, storesAt } from '../../internal/prefabs.js';

/**
 * For an entity that belongs to the session and not to the saved game. `save` leaves it out, with its descendants and
 * its pairs. A load with `replace` keeps them, unless an ancestor is replaced.
 */
export const Transient: Component<NoFields, true> = /* @__PURE__ */ component('Transient');

/** Adds the members of a store to `slots`. */
function addMembers({ words, size }: Store, slots: Set<number>): void {
  for (let left = size, slot = -1; left > 0; left--) {
    slot = nextBit(words, slot + 1, words.length << 5);
    slots.add(slot);
  }
}

/** The slots of the transient entities, and of all that would be despawned with them. */
export function transientSlots(core: Core): Set<number> {
  const slots = new Set<number>();
  const store = core.findStore(definitionOf(Transient));
  if (store !== null) addMembers(store, slots);
  addDescendants(core, slots, despawnsSources);
  return slots;
}

/** Those of `transientSlots` that would outlive the despawn of every other entity. */
export function keptSlots(core: Core): Set<number> {
  const { entities } = core;
  const kept = transientSlots(core);
  const hangsOnOther = (slot: number): boolean =>
    storesAt(core, slot).some(({ definition }) => {
      const relation = relationOf(definition) as Relation;
      if (!isLink(definition) || !relation.linkedDespawn) return false;
      const links = core.linksOf(relation);
      return links.isListed(slot) && !kept.has(entities.slot(links.targets[slot]));
    });
  const doomed = new Set([...kept].filter(hangsOnOther));
  addDescendants(core, doomed, despawnsSources);
  for (const slot of doomed) kept.delete(slot);
  return kept;
}
