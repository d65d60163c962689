import type { Matches } from '../../core/api/query.js';
import { allocate, throwBadArgument } from '../../core/errors.js';
import type { Core } from '../../internal/core.js';
import { type Links, LiveQuery, listAlive, orderOf, type PairType, pairTypeOf } from '../../internal/data.js';
import { addDescendants, despawnsSources, ownsSources } from '../../internal/prefabs.js';
import { throwRootLeftOut, throwUnsettled } from './errors.js';
import type { Catalog, SnapshotOptions } from './options.js';
import { int32sOf } from './row-set.js';
import { SlotIndex } from './slot-index.js';
import { transientSlots } from './transient.js';

// Which entities a save holds, and in what order their links go.

/** Every entity or, with `roots`, those and whatever goes with them. Transient ones and broken pairs are left out. */
export function chooseEntities(core: Core, catalog: Catalog, roots: SnapshotOptions['roots']): SlotIndex {
  const rootSlots = roots === undefined ? null : slotsOf(core, roots);
  const family = new Set(rootSlots);
  addDescendants(core, family, ownsSources);
  const chosen = new SlotIndex(rootSlots === null ? listAlive(core.entities) : int32sOf([...family]));

  const pairTypes = new Set(core.stores.flatMap(({ definition, size }) => (size > 0 && pairTypeOf(definition)) || []));
  const leftOut = new Set<number>();
  for (const type of pairTypes) addUnsavedPairs(core, catalog, type, chosen, leftOut);
  addDescendants(core, leftOut, despawnsSources);
  const transient = transientSlots(core);
  for (const slot of transient) leftOut.add(slot);
  if (leftOut.size === 0) return chosen;

  const isSaved = (slot: number): boolean => chosen.indexOf(slot) >= 0 && !leftOut.has(slot);
  for (const root of rootSlots ?? []) {
    if (isSaved(root)) continue;
    const sources = [...pairTypes].map(({ source }) => core.linksOf(source)).find(({ links }) => links.has(root));
    // A pair whose source is saved was only left out for the sake of its target.
    if (sources !== undefined && isSaved(core.entities.slot(sources.targets[root]))) continue;
    throwRootLeftOut(core.entities.at(root), transient.has(root));
  }
  const { slots } = chosen;
  let count = 0;
  for (const slot of slots) if (!leftOut.has(slot)) slots[count++] = slot;
  return new SlotIndex(slots.subarray(0, count));
}

function slotsOf(core: Core, roots: NonNullable<SnapshotOptions['roots']>): number[] {
  if (Array.isArray(roots)) return Array.from(roots, (root) => core.entities.liveSlot(root, 'save'));
  // A save consumes no news, and keeps no order.
  const query = orderOf(roots)?.query ?? roots;
  const isQuery = query instanceof LiveQuery;
  if (!isQuery && !('slots' in Object(query)))
    throwBadArgument('`roots`', 'a query, an order, a list of slots or an array of entities', roots);
  const { slots, count } = isQuery ? core.queryOf(query).peek().matches() : core.slotsOf(query as Matches);
  return Array.from({ length: count }, (_, k) => slots[k]);
}

/** Adds the chosen pairs that are dropped, that have an end which is not chosen, or whose despawn is on its way. */
function addUnsavedPairs(core: Core, catalog: Catalog, type: PairType, chosen: SlotIndex, into: Set<number>): void {
  const { entities } = core;
  const ends = [core.linksOf(type.source), core.linksOf(type.target)];
  const stores = [core.storeOf(type.definition), ends[0].links, ends[1].links];
  const isDropped = catalog.isDropped(type.definition);
  const reaches = ({ links, targets }: Links, slot: number): boolean =>
    links.has(slot) && entities.isAlive(targets[slot]) && chosen.indexOf(entities.slot(targets[slot])) >= 0;
  // Outside a flush every pair has all three, so one store lists them.
  for (const store of core.isFlushing ? stores : [stores[0]]) {
    for (const slot of chosen.within(store.words)) {
      if (isDropped || !stores[0].has(slot) || !reaches(ends[0], slot) || !reaches(ends[1], slot)) into.add(slot);
    }
  }
}

/** The ascending slots `sources`, rearranged if need be so that those of each saved target are in link order. */
export function inLinkOrder(core: Core, links: Links, slotIndex: SlotIndex, sources: Int32Array): Int32Array {
  const { entities } = core;
  const ordered = allocate(Int32Array, sources.length);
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
