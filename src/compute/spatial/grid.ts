import type { Component } from '../../core/api/component.js';
import type { Schema } from '../../core/api/fields.js';
import type { Query } from '../../core/api/query.js';
import { requireOptions, throwBadArgument } from '../../core/errors.js';
import { typeName } from '../../core/schema/type-name.js';
import { definitionOf } from '../../core/schema/value.js';
import { type Core, coreOfQuery } from '../../internal/core.js';
import { ChangeQuery, type LiveQuery, type Store } from '../../internal/data.js';
import { CellSorter, type Positions } from '../common/cell-sorter.js';
import { type Grid, type GridParts, LiveGrid } from '../common/live-grid.js';
import { isResident, matchListOf } from '../common/query-lists.js';
import { CellSearch } from '../common/search.js';
import { arenaList } from '../common/wasm/lister.js';
import { wasmScans } from './wasm/scan.js';
import { wasmSorting } from './wasm/sort.js';

const SMALLEST_CELL = 1e-12;
const LARGEST_CELL = 1e12;

function positionsOf({ definition, columns }: Store, fields: readonly string[] | string): Positions {
  const columnOf = (name: string, wanted: RegExp, what: string): Float32Array => {
    const field = definition.fields.find((each) => each.name === name);
    if (field === undefined || !wanted.test(typeName(field.type))) {
      throwBadArgument("A grid's field", `the name of ${what} in ${definition.name}`, name);
    }
    return columns.byName[name] as Float32Array;
  };
  if (typeof fields === 'string') {
    const column = columnOf(fields, /^vec\(f32, [23]\)$/, 'a vec of two or three f32');
    const stride = definition.fields[columns.arrays.indexOf(column)].type.length;
    return { axes: Array.from({ length: stride }, (_, axis) => column.subarray(axis)), stride };
  }
  if (!Array.isArray(fields) || fields.length < 2 || fields.length > 3 || new Set(fields).size < fields.length) {
    throwBadArgument(
      "A grid's fields",
      "two or three different names, such as ['x', 'y'], or the name of a vec",
      fields,
    );
  }
  return { axes: Array.from(fields, (name) => columnOf(name, /^f32$/, 'an f32 field')), stride: 1 };
}

function partsOf(core: Core, query: LiveQuery, positions: Positions, scale: number): GridParts {
  return {
    list: isResident(core, query) ? matchListOf(core, query) : arenaList(core, null),
    newSorter() {
      const sorter = new CellSorter(core, positions, scale);
      sorter.quick = wasmSorting(core.arena, sorter);
      return sorter;
    },
    newSearch(grid) {
      const { cells } = grid.sorter;
      return new CellSearch(cells, grid, wasmScans(core.arena, cells, grid.found.slots));
    },
  };
}

/** By query, and by the other arguments. A world never frees a grid's memory, so asking twice gives the same one. */
const grids = /* @__PURE__ */ new WeakMap<LiveQuery, Map<string, Grid>>();

/** `fields` are two or three `f32` fields, or one `vec` of them. `cell` is about the usual radius of a search. */
export function grid<S extends Schema>(
  query: Query,
  component: Component<S>,
  fields: readonly NoInfer<keyof S & string>[] | NoInfer<keyof S & string>,
  options: { cell: number },
): Grid {
  const core = coreOfQuery(query);
  const live = core.queryOf(query);
  if (live instanceof ChangeQuery) throwBadArgument("A grid's query", 'one with no `Added` or `Changed`', query);
  const definition = definitionOf(component);
  const store = live.matcher.all.find((each) => each.definition === definition);
  if (store === undefined) throwBadArgument("A grid's component", "one of its query's terms", component);
  const positions = positionsOf(store, fields);
  requireOptions(options, ['cell']);
  const { cell } = options;
  if (typeof cell !== 'number' || !(cell >= SMALLEST_CELL && cell <= LARGEST_CELL)) {
    throwBadArgument('`cell`', 'a number from 1e-12 to 1e12, about the usual radius of a search', cell);
  }
  const key = JSON.stringify([store.id, fields, cell]);
  const known = grids.get(live) ?? new Map<string, Grid>();
  const found =
    known.get(key) ?? new LiveGrid(core, live, store, partsOf(core, live, positions, Math.fround(1 / cell)));
  grids.set(live, known.set(key, found));
  return found;
}
