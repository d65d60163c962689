import { NO_ENTITY } from '../../core/schema/entity.js';
import type { Entities } from '../../core/storage/entities.js';
import type { Check } from '../../core/storage/keyed.js';
import type { Links } from './links.js';
import { End } from './lists.js';

export function auditLinks({ lists, links, backlinks, targets }: Links, entities: Entities, check: Check): void {
  const { name } = links.definition;
  let unlisted = 0;
  for (let slot = 0; slot < Math.min(entities.capacity, entities.topWord << 5); slot++) {
    check(
      lists.owner[slot] === (links.has(slot) ? targets[slot] : NO_ENTITY),
      'a source is listed under its target',
      slot,
      name,
    );
    if (links.has(slot)) unlisted++;
    if (!backlinks.has(slot)) continue;
    let previous: number = End.Slot;
    for (let source = lists.first[slot]; source !== End.Slot; source = lists.next[source]) {
      check(links.has(source) && targets[source] === entities.at(slot), 'a list has only its sources', slot, name);
      check(lists.previous[source] === previous, 'a list is the same in both directions', slot, name);
      previous = source;
      unlisted--;
    }
    check(previous !== End.Slot && previous === lists.last[slot], 'a backlink has at least one source', slot, name);
  }
  check(unlisted === 0, 'every source is in a list', undefined, name);
}
