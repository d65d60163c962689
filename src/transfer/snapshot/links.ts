import { allocate, show } from '../../core/errors.js';
import { entityFromNumber } from '../../core/schema/entity.js';
import type { Core } from '../../internal/core.js';
import { CycleFinder, type Relation, relationOf } from '../../internal/data.js';
import type { Arrivals } from './arrivals.js';
import { throwMismatch } from './errors.js';
import { byDefinition, filterRows, int32sOf, type RowSet } from './row-set.js';

/** The new handle of each row's target, or 0. */
export function targetsOf({ columns, members, defaults }: RowSet): Int32Array {
  return (columns[0] as Int32Array | null) ?? allocate(Int32Array, members.length).fill(defaults.numbers[defaults.at]);
}

/** A link's rows without those that have no target, and the entity indices of those. */
export function withoutLooseLinks(given: RowSet): [kept: RowSet, loose: Int32Array] {
  const targets = targetsOf(given);
  const rowSet = { ...given, columns: [targets] };
  if (!targets.includes(0)) return [rowSet, int32sOf([])];
  const loose = filterRows(rowSet, (_, row) => targets[row] === 0);
  return [filterRows(rowSet, (_, row) => targets[row] !== 0), loose.members];
}

/** Refuses the links that no world can hold. */
export function checkLinks(rowSets: readonly RowSet[], arrivals: Arrivals): void {
  const total = arrivals.handles.length;
  const cycles = new CycleFinder();
  /** By entity index, for one relationship at a time. */
  let targetOf: Int32Array | undefined;
  for (const [definition, links] of byDefinition(rowSets)) {
    const relation = relationOf(definition);
    if (relation === null) continue;
    targetOf ??= allocate(Int32Array, total).fill(-1);
    for (const rowSet of links) {
      const { members } = rowSet;
      const targets = targetsOf(rowSet);
      for (let row = 0; row < members.length; row++) {
        const target = arrivals.indexOf(entityFromNumber(targets[row]));
        if (target === members[row]) refuse(relation, 'join an entity to itself');
        targetOf[members[row]] = target;
      }
    }
    const above = (index: number): number => (targetOf as Int32Array)[index];
    for (const { members } of relation.linkedDespawn ? links : []) {
      if (cycles.finds(members, members.length, total, above)) refuse(relation, 'form a cycle');
    }
    for (const { members } of links) for (let row = 0; row < members.length; row++) targetOf[members[row]] = -1;
  }
}

function refuse(relation: Relation, what: string): never {
  throwMismatch([`The ${show(relation.link.name)} links ${what}: give a migration that leaves one out.`]);
}

/**
 * Lists each source under its target and gives the target its backlink, with no callback: those come with the
 * target's other components. The link's own hook then finds its work done, unless a migration chose a target that
 * was in the world before.
 */
export function rebuildBacklinks(core: Core, relation: Relation, sources: Int32Array, arrivals: Arrivals): void {
  const links = core.linksOf(relation);
  for (const source of sources) if (arrivals.indexOf(links.targets[source]) >= 0) links.adopt(source);
}
