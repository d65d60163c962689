import { throwBadArgument } from '../errors.js';
import type { WorldState } from '../lifecycle/state.js';
import { LiveQuery, liveQueryOf } from '../query/query.js';
import { End } from '../relations/lists.js';
import type { Upkeep } from '../relations/upkeep.js';
import { NO_ENTITY } from '../schema/entity.js';
import { listAlive } from '../storage/entities.js';
import { throwUnsettled } from './errors.js';
import type { SnapshotOptions } from './options.js';
import { Roster } from './roster.js';

// Which entities a save holds, and in what order their links go.

/** Every entity or, with `roots`, those and whatever would be despawned with them. */
export function chooseEntities(state: WorldState, roots: SnapshotOptions['roots']): Roster {
  if (roots === undefined) return new Roster(listAlive(state.entities));
  const chosen = new Set<number>();
  if (Array.isArray(roots)) for (const root of roots) chosen.add(state.entities.liveSlot(root, 'save'));
  else {
    if (!(roots instanceof LiveQuery)) throwBadArgument('`roots`', 'a query or an array of entities', roots);
    const { slots, count } = liveQueryOf(roots, state).peek().matches();
    for (let k = 0; k < count; k++) chosen.add(slots[k]);
  }
  const owners = state.stores.flatMap(({ definition, used }) => {
    const { relation } = definition;
    return used && relation?.backlink === definition && relation.linkedDespawn ? [relation.upkeepIn(state)] : [];
  });
  // A loop over a Set reaches what is added on the way.
  for (const slot of chosen) {
    for (const { lists, backlinks } of owners) {
      if (!backlinks.has(slot)) continue;
      for (let source = lists.first[slot]; source !== End.Slot; source = lists.next[source]) chosen.add(source);
    }
  }
  return new Roster(Int32Array.from(chosen));
}

/** The ascending slots `sources`, rearranged if need be so that those of each saved target are in link order. */
export function inLinkOrder(state: WorldState, upkeep: Upkeep, roster: Roster, sources: Int32Array): Int32Array {
  const { entities } = state;
  const { lists, links, backlinks, targets } = upkeep;
  const ordered = new Int32Array(sources.length);
  let count = 0;
  for (let row = 0; row < sources.length; row++) {
    const source = sources[row];
    const target = lists.owner[source];
    if (target === NO_ENTITY || target !== targets[source] || !entities.isAlive(target)) {
      throwUnsettled(`while ${links.definition.name} links are being changed`, 'Save once this flush has ended');
    }
    if (roster.indexOf(entities.slot(target)) < 0) ordered[count++] = source;
  }
  let isInSlotOrder = true;
  for (const target of roster.within(backlinks.words)) {
    let previous = -1;
    for (let source = lists.first[target]; source !== End.Slot; source = lists.next[source]) {
      if (roster.indexOf(source) < 0) continue;
      if (source < previous) isInSlotOrder = false;
      ordered[count++] = source;
      previous = source;
    }
  }
  return isInSlotOrder ? sources : ordered;
}
