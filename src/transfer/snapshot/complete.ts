import { allocate, show } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import type { Value } from '../../core/schema/value.js';
import { throwMismatch } from './errors.js';
import type { Catalog } from './options.js';
import { addTo, byDefinition, int32sOf, type RowSet } from './row-set.js';

// What a spawn would add to the rows that it is given: required components.

/** The entities that have one component. It serves each component in turn, at the cost of that one's rows alone. */
class Holders {
  /** Per entity, the last turn in which it was a holder. */
  private turns: Int32Array | null = null;
  private turn = 0;

  constructor(private readonly total: number) {}

  /** Starts again with the members of one component's row sets. Refuses an entity that is in two. */
  reset(rowSets: readonly RowSet[]): void {
    this.turns ??= allocate(Int32Array, this.total);
    this.turn++;
    for (const { definition, members } of rowSets) {
      for (let row = 0; row < members.length; row++) {
        if (this.add(members[row])) continue;
        const name = show(definition.name);
        throwMismatch([`A migration gives ${name} to an entity that gets one already: check \`other\` in it first.`]);
      }
    }
  }

  /** False if it was a holder already. */
  add(member: number): boolean {
    const turns = this.turns as Int32Array;
    if (turns[member] === this.turn) return false;
    turns[member] = this.turn;
    return true;
  }
}

export function checkOverlaps(rowSets: readonly RowSet[], total: number): void {
  const holders = new Holders(total);
  for (const group of byDefinition(rowSets).values()) if (group.length > 1) holders.reset(group);
}

/**
 * Rows for the missing requirements that the snapshot knows nothing of, because they are new or were dropped. One
 * that it does know of is missing because the game removed it.
 */
export function requiredRows(catalog: Catalog, rowSets: readonly RowSet[], total: number): RowSet[] {
  const needs = new Map<Definition, [members: Int32Array, defaults: Value][]>();
  for (const { definition: requiring, members, required } of rowSets) {
    for (const [definition, defaults] of requiring.required) {
      const isKnown = required.has(definition.name) && catalog.components.has(definition.name);
      if (!isKnown) addTo(needs, definition, [members, defaults]);
    }
  }
  const given = byDefinition(rowSets);
  const holders = new Holders(total);
  return [...needs].flatMap(([definition, needers]) => {
    holders.reset(given.get(definition) ?? []);
    return needers.flatMap(([members, defaults]) => {
      const lacking: number[] = [];
      for (let row = 0; row < members.length; row++) if (holders.add(members[row])) lacking.push(members[row]);
      if (lacking.length === 0) return [];
      const columns = definition.fields.map(() => null);
      return [{ definition, members: int32sOf(lacking), columns, defaults, carried: [], required: new Set<string>() }];
    });
  });
}
