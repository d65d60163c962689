import { allocate, show } from '../../core/errors.js';
import { mapEntities } from '../../core/schema/cells.js';
import type { Definition } from '../../core/schema/component.js';
import { entityFromNumber, NO_ENTITY } from '../../core/schema/entity.js';
import { partValue } from '../../core/schema/value.js';
import { isLink, type PairType, pairTypeOf, relationOf } from '../../internal/data.js';
import type { Arrivals } from './arrivals.js';
import { throwMismatch } from './errors.js';
import { targetsOf } from './links.js';
import type { Catalog } from './options.js';
import type { Saved, SavedComponent } from './parse.js';
import { addTo, byDefinition, filterRows, type RowSet } from './row-set.js';

// In a file, a pair is an entity with three ordinary components: `Holds`, `Holds.source` and `Holds.target`. The links
// follow whatever becomes of the first: it may be loaded, migrated to another pair type, or dropped.

const ENDS = ['source', 'target'] as const;

/** Null unless the component is a pair type's own. */
export function asPairType(definition: Definition | undefined): PairType | null {
  const type = definition === undefined ? null : pairTypeOf(definition);
  return type?.definition === definition ? type : null;
}

function isSavedLink(link: SavedComponent | undefined): link is SavedComponent {
  return link?.fields.size === 1 && link.fields.get('target')?.type.isEntity === true;
}

/** The names of the file's pair types that can be loaded, migrated or dropped as pairs. */
export function savedPairTypes(catalog: Catalog, saved: Saved): Set<string> {
  const isPairLink = (name: string): boolean => {
    const today = catalog.components.get(name);
    const isOrdinary = (today !== undefined && pairTypeOf(today) === null) || catalog.migrationOf(name, saved.version);
    return isSavedLink(saved.components.get(name)) && !isOrdinary;
  };
  const names = [...saved.components.keys()].filter((name) => {
    const today = catalog.components.get(name);
    const staysPair = catalog.migrationOf(name, saved.version) || today === undefined || asPairType(today);
    return staysPair && linkNames(name).every(isPairLink);
  });
  return new Set(names);
}

export function linkNames(pairType: string): string[] {
  return ENDS.map((end) => `${pairType}.${end}`);
}

/** The links of the pairs among `given`, which is what the saved pair type `name` has become. */
export function pairLinks(name: string, given: readonly RowSet[], saved: Saved, arrivals: Arrivals): RowSet[] {
  const { members } = saved.components.get(name) as SavedComponent;
  return given.flatMap((rowSet) => {
    const type = asPairType(rowSet.definition);
    if (type === null) return [];
    const pairs = rowSet.members === members ? null : new Set(rowSet.members);
    return ENDS.map((end) => {
      const { members, fields } = saved.components.get(`${name}.${end}`) as SavedComponent;
      const definition = type[end].link;
      const columns = [arrivals.resolve(fields.get('target')?.values as Int32Array)];
      const all = {
        definition,
        members,
        columns,
        defaults: partValue(definition.component),
        carried: [],
        required: new Set<string>(),
      };
      return pairs === null ? all : filterRows(all, (member) => pairs.has(member));
    });
  });
}

/** Adds to `leftOut` the pairs of the saved type `name` that have become nothing. */
export function addDroppedPairs(name: string, given: readonly RowSet[], saved: Saved, leftOut: Set<number>): void {
  const { members } = saved.components.get(name) as SavedComponent;
  if (given[0]?.members === members) return;
  const kept = new Set(given.flatMap((rowSet) => Array.from(rowSet.members)));
  for (const member of members) if (!kept.has(member)) leftOut.add(member);
}

/** Adds to `leftOut` all that would be despawned with it, and returns the rows of the rest, with no reference to it. */
export function leaveOut(rowSets: readonly RowSet[], leftOut: Set<number>, arrivals: Arrivals): RowSet[] {
  const indexOf = (handle: number): number => arrivals.indexOf(entityFromNumber(handle));
  const sources = new Map<number, number[]>();
  for (const rowSet of rowSets) {
    if (!isLink(rowSet.definition) || !relationOf(rowSet.definition)?.linkedDespawn) continue;
    for (const [row, target] of targetsOf(rowSet).entries()) addTo(sources, indexOf(target), rowSet.members[row]);
  }
  for (const member of leftOut) for (const source of sources.get(member) ?? []) leftOut.add(source);
  return rowSets.map((given) => {
    const rowSet = filterRows(given, (member) => !leftOut.has(member));
    for (const [i, { type }] of rowSet.definition.fields.entries()) {
      const column = rowSet.columns[i] ?? [];
      mapEntities(type, column, 0, column.length, (one) => (leftOut.has(arrivals.indexOf(one)) ? NO_ENTITY : one));
    }
    return rowSet;
  });
}

/** Refuses the pairs that `connect` could not have made. */
export function checkPairs(rowSets: readonly RowSet[], arrivals: Arrivals): void {
  const groups = byDefinition(rowSets);
  const types = new Set([...groups.keys()].flatMap((definition) => pairTypeOf(definition) ?? []));
  if (types.size === 0) return;
  const total = arrivals.handles.length;
  // By entity index: the number of its pair type, and one more than the index of each of its ends.
  const [typeOf, ...ends] = [0, 1, 2].map(() => allocate(Int32Array, total));
  for (const [k, type] of [...types].entries()) {
    const pairs = groups.get(type.definition) ?? [];
    for (const { members } of pairs) {
      for (const member of members) {
        if (typeOf[member] !== 0) refuse(type, 'is of another pair type too');
        typeOf[member] = k + 1;
      }
    }
    for (const [side, end] of ENDS.entries()) {
      for (const rowSet of groups.get(type[end].link) ?? []) {
        const { members } = rowSet;
        const targets = targetsOf(rowSet);
        for (let row = 0; row < members.length; row++) {
          if (typeOf[members[row]] !== k + 1) refuse(type, 'has a link and no value');
          ends[side][members[row]] = arrivals.indexOf(entityFromNumber(targets[row])) + 1;
        }
      }
    }
    checkEnds(type, pairs, ends[0], ends[1]);
  }
}

function checkEnds(type: PairType, pairs: readonly RowSet[], sources: Int32Array, targets: Int32Array): void {
  const count = pairs.reduce((sum, { members }) => sum + members.length, 0);
  const keys = allocate(Float64Array, count);
  let listed = 0;
  for (const { members } of pairs) {
    for (const member of members) {
      if (sources[member] === 0 || targets[member] === 0) refuse(type, 'lacks its source or its target');
      keys[listed++] = sources[member] * (sources.length + 1) + targets[member];
    }
  }
  keys.sort();
  for (let k = 1; k < count; k++) if (keys[k] === keys[k - 1]) refuse(type, 'has the same two ends as another');
}

function refuse({ definition }: PairType, what: string): never {
  throwMismatch([`A pair of ${show(definition.name)} ${what}: give a migration that leaves it out.`]);
}
