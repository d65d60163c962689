import { allocate, show } from '../../core/errors.js';
import { entityFromNumber } from '../../core/schema/entity.js';
import type { Core } from '../../internal/core.js';
import { type Relation, relationOf } from '../../internal/data.js';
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
  let forest: Forest | undefined;
  for (const [definition, links] of byDefinition(rowSets)) {
    const relation = relationOf(definition);
    if (relation === null) continue;
    forest ??= new Forest(arrivals.handles.length);
    for (const rowSet of links) {
      const { members } = rowSet;
      const targets = targetsOf(rowSet);
      for (let row = 0; row < members.length; row++) {
        const target = arrivals.indexOf(entityFromNumber(targets[row]));
        if (target === members[row]) refuse(relation, 'join an entity to itself');
        forest.above[members[row]] = target;
      }
    }
    for (const { members } of links)
      if (relation.linkedDespawn && forest.hasCycle(members)) refuse(relation, 'form a cycle');
    for (const { members } of links) forest.clear(members);
  }
}

function refuse(relation: Relation, what: string): never {
  throwMismatch([`The ${show(relation.link.name)} links ${what}: give a migration that leaves one out.`]);
}

/** The links of one relationship at a time, by entity index. Each costs only its own rows. */
class Forest {
  /** Each entity's target, or -1. */
  readonly above: Int32Array;
  /** The walk that has passed each source, or 0. */
  private readonly walkOf: Int32Array;

  constructor(total: number) {
    this.above = allocate(Int32Array, total).fill(-1);
    this.walkOf = allocate(Int32Array, total);
  }

  /** Each walk marks what it passes and stops at the first mark, so every source is passed once. */
  hasCycle(sources: Int32Array): boolean {
    const { above, walkOf } = this;
    for (let row = 0; row < sources.length; row++) {
      const walk = sources[row] + 1;
      let index = sources[row];
      for (; above[index] >= 0 && walkOf[index] === 0; index = above[index]) walkOf[index] = walk;
      if (walkOf[index] === walk) return true;
    }
    return false;
  }

  clear(sources: Int32Array): void {
    for (let row = 0; row < sources.length; row++) {
      this.above[sources[row]] = -1;
      this.walkOf[sources[row]] = 0;
    }
  }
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
