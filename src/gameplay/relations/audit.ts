import { entityToNumber } from '../../core/schema/entity.js';
import type { Check, RowsView } from '../../core/storage/keyed.js';
import { CycleFinder } from './cycles.js';
import type { Links } from './links.js';
import { End } from './lists.js';

/** Each source is in the list of its target, which is another living entity, and each list is whole. */
export function validateLinks(of: Links, slotMask: number, check: Check, rows: RowsView): void {
  const { lists, links, backlinks, targets } = of;
  const { name } = links.definition;
  const sources: number[] = [];
  let listed = 0;
  for (let slot = 0; slot < rows.end; slot++) {
    if (rows.has(links, slot)) sources.push(slot);
    if (!rows.has(backlinks, slot)) continue;
    const target = entityToNumber(rows.at(slot));
    let previous: number = End.Slot;
    // A source names the one before it, so no list can loop.
    for (let source = rows.read(lists.first, slot); source !== End.Slot; source = rows.read(lists.next, source)) {
      const isSource = source >= 0 && source !== slot && rows.has(links, source);
      check(isSource && rows.read(targets, source) === target, 'a list has only its sources', slot, name);
      check(rows.read(lists.owner, source) === target, 'a source is listed under its target', source, name);
      check(rows.read(lists.previous, source) === previous, 'a list is the same in both directions', slot, name);
      previous = source;
      listed++;
    }
    check(
      previous !== End.Slot && previous === rows.read(lists.last, slot),
      'a backlink has at least one source',
      slot,
      name,
    );
  }
  check(listed === sources.length, 'every source is in a list', undefined, name);
  const above = (slot: number): number => (rows.has(links, slot) ? rows.read(targets, slot) & slotMask : -1);
  const isCyclic = of.relation.linkedDespawn && new CycleFinder().finds(sources, sources.length, rows.end, above);
  check(!isCyclic, 'links that despawn form no cycle', undefined, name);
}
