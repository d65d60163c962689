import { throwBadArgument } from '../errors.js';
import type { Core } from '../internal/core.js';
import { type Links, LiveQuery, listAlive, relationOf } from '../internal/data.js';
import { throwUnsettled } from './errors.js';
import type { SnapshotOptions } from './options.js';
import { SlotIndex } from './slot-index.js';

// Which entities a save holds, and in what order their links go.

/** Every entity or, with `roots`, those and whatever would be despawned with them. */
export function chooseEntities(core: Core, roots: SnapshotOptions['roots']): SlotIndex {
  if (roots === undefined) return new SlotIndex(listAlive(core.entities));
  const chosen = new Set<number>();
  if (Array.isArray(roots)) for (const root of roots) chosen.add(core.entities.liveSlot(root, 'save'));
  else {
    if (!(roots instanceof LiveQuery)) throwBadArgument('`roots`', 'a query or an array of entities', roots);
    const { slots, count } = core.queryOf(roots).peek().matches();
    for (let k = 0; k < count; k++) chosen.add(slots[k]);
  }
  const owners = core.stores.flatMap(({ definition, used }) => {
    const relation = relationOf(definition);
    return used && relation?.backlink === definition && relation.linkedDespawn ? [core.linksOf(relation)] : [];
  });
  // A loop over a Set reaches what is added on the way.
  for (const slot of chosen) {
    for (const links of owners) {
      for (let source = links.firstSource(slot); source >= 0; source = links.nextSource(source)) chosen.add(source);
    }
  }
  return new SlotIndex(Int32Array.from(chosen));
}

/** The ascending slots `sources`, rearranged if need be so that those of each saved target are in link order. */
export function inLinkOrder(core: Core, links: Links, slotIndex: SlotIndex, sources: Int32Array): Int32Array {
  const { entities } = core;
  const ordered = new Int32Array(sources.length);
  let count = 0;
  for (let row = 0; row < sources.length; row++) {
    const source = sources[row];
    if (!links.isListed(source)) {
      throwUnsettled(`while ${links.relation.link.name} links are being changed`, 'Save once this flush has ended');
    }
    if (slotIndex.indexOf(entities.slot(links.targets[source])) < 0) ordered[count++] = source;
  }
  let isInSlotOrder = true;
  for (const target of slotIndex.within(links.backlinks.words)) {
    let previous = -1;
    for (let source = links.firstSource(target); source >= 0; source = links.nextSource(source)) {
      if (slotIndex.indexOf(source) < 0) continue;
      if (source < previous) isInSlotOrder = false;
      ordered[count++] = source;
      previous = source;
    }
  }
  return isInSlotOrder ? sources : ordered;
}
