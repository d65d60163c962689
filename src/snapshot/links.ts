import { show } from '../errors.js';
import type { Core } from '../internal/core.js';
import type { Relation } from '../internal/data.js';
import { entityFromNumber } from '../schema/entity.js';
import type { Arrivals } from './arrivals.js';
import { throwMismatch } from './errors.js';
import type { RowSet } from './row-set.js';

function targetsOf({ columns, members, defaults }: RowSet): Int32Array {
  return (columns[0] as Int32Array | null) ?? new Int32Array(members.length).fill(defaults.numbers[defaults.at]);
}

/** A link's table without the rows that have no target, and the entity indices of those rows. */
export function withoutLooseLinks(table: RowSet): [kept: RowSet, loose: Int32Array] {
  const targets = targetsOf(table);
  const { members } = table;
  if (!targets.includes(0)) return [{ ...table, columns: [targets] }, new Int32Array(0)];
  const kept = members.filter((_, row) => targets[row] !== 0);
  const loose = members.filter((_, row) => targets[row] === 0);
  return [{ ...table, members: kept, columns: [targets.filter((target) => target !== 0)] }, loose];
}

/** Refuses the links that no world can hold. `tables` are all those of the relation's link. */
export function checkLinks(relation: Relation, tables: readonly RowSet[], arrivals: Arrivals): void {
  const above = new Int32Array(arrivals.handles.length).fill(-1);
  for (const table of tables) {
    const { members } = table;
    const targets = targetsOf(table);
    for (let row = 0; row < members.length; row++) {
      above[members[row]] = arrivals.indexOf(entityFromNumber(targets[row]));
      if (above[members[row]] === members[row]) refuse(relation, 'join an entity to itself');
    }
  }
  if (relation.linkedDespawn && hasCycle(above)) refuse(relation, 'form a cycle');
}

function refuse(relation: Relation, what: string): never {
  throwMismatch([`The ${show(relation.link.name)} links ${what}: give a migration that leaves one out.`]);
}

/** Each walk marks what it passes and stops at the first mark, so every entity is passed once. */
function hasCycle(above: Int32Array): boolean {
  const walkOf = new Int32Array(above.length);
  for (let start = 0; start < above.length; start++) {
    let index = start;
    for (; index >= 0 && walkOf[index] === 0; index = above[index]) walkOf[index] = start + 1;
    if (index >= 0 && walkOf[index] === start + 1) return true;
  }
  return false;
}

/**
 * Lists each source under its target and gives the target its backlink, with no callback: those come with the
 * target's other components. The link's own hook then finds its work done, unless a migration chose a target that
 * was in the world before.
 */
export function rebuildBacklinks(core: Core, relation: Relation, table: RowSet, arrivals: Arrivals): void {
  const links = core.linksOf(relation);
  const { slots } = arrivals.slotIndex;
  for (const member of table.members)
    if (arrivals.indexOf(links.targets[slots[member]]) >= 0) links.adopt(slots[member]);
}
