import { show } from '../errors.js';
import { attempt } from '../internal/codec.js';
import type { Definition } from '../schema/component.js';
import { Kind } from '../schema/fields.js';
import { throwMismatch } from './errors.js';
import type { Catalog } from './options.js';
import type { RowSet } from './row-set.js';

// What a spawn would add to the rows that it is given: required components, defaults and created refs.

/** A mark for each of `total` entities that has the component. Refuses one that has it twice. */
function holdersOf(definition: Definition, tables: readonly RowSet[], total: number): Uint8Array {
  const holders = new Uint8Array(total);
  for (const { members } of tables.filter((table) => table.definition === definition)) {
    for (let row = 0; row < members.length; row++) {
      if (holders[members[row]]++ === 0) continue;
      const name = show(definition.name);
      throwMismatch([`A migration gives ${name} to an entity that gets one already: check \`other\` in it first.`]);
    }
  }
  return holders;
}

export function checkOverlaps(tables: readonly RowSet[], total: number): void {
  const seen = new Set<Definition>();
  const repeated = new Set<Definition>();
  for (const { definition } of tables) (seen.has(definition) ? repeated : seen).add(definition);
  for (const definition of repeated) holdersOf(definition, tables, total);
}

/**
 * Tables for the missing requirements that the snapshot knows nothing of, because they are new or were dropped. One
 * that it does know of is missing because the game removed it.
 */
export function requiredTables(catalog: Catalog, tables: readonly RowSet[], total: number): RowSet[] {
  const added: RowSet[] = [];
  const holdersBy = new Map<Definition, Uint8Array>();
  for (const table of tables) {
    for (const [definition, defaults] of table.definition.required) {
      if (table.required.has(definition.name) && catalog.components.has(definition.name)) continue;
      const holders = holdersBy.get(definition) ?? holdersOf(definition, tables, total);
      holdersBy.set(definition, holders);
      const members = table.members.filter((index) => holders[index] === 0);
      if (members.length === 0) continue;
      for (const index of members) holders[index] = 1;
      added.push({ definition, members, columns: definition.fields.map(() => null), defaults, required: new Set() });
    }
  }
  return added;
}

/** Gives every `str` and `ref` of a table its value. This runs `create`. */
export function fillObjects({ definition, members, columns, defaults }: RowSet): void {
  definition.fields.forEach(({ type: { kind, create }, at }, i) => {
    if (kind < Kind.Str) return;
    columns[i] ??= new Array(members.length).fill(defaults.objects[defaults.objectAt + at]);
    if (create === undefined) return;
    const values = columns[i] as unknown[];
    attempt(`\`create\` of ${definition.name}`, () => {
      for (let row = 0; row < values.length; row++) if (values[row] === undefined) values[row] = create();
    });
  });
}
