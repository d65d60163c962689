import { finish } from '../commands/flush.js';
import { drop } from '../commands/runaway.js';
import type { WorldState } from '../lifecycle/state.js';
import type { Definition } from '../schema/component.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import type { Store } from '../storage/store.js';
import { stateOf, type World } from '../world/world.js';
import { Arrivals } from './arrivals.js';
import { checkOverlaps, fillObjects, requiredTables } from './complete.js';
import { checkFit, fitted } from './fit.js';
import { checkLinks, rebuildBacklinks, withoutLooseLinks } from './links.js';
import { migrated } from './migrate.js';
import { Catalog, type SnapshotOptions } from './options.js';
import { parse, type Saved } from './parse.js';
import { announceAll, writeTable } from './populate.js';
import { vacate } from './replace.js';
import { decodeResources, type LoadedResource, writeResources } from './resources.js';
import type { Table } from './table.js';

/** All that a load will put into the world. */
interface Prepared {
  readonly tables: Table[];
  /** Those of the tables, and their backlinks. */
  readonly stores: Store[];
  readonly resources: LoadedResource[];
  /** The links that are left out because their targets were not saved. */
  readonly loose: [link: Definition, members: Int32Array][];
}

/**
 * Adds the saved entities to `world`, or with `replace` puts them in place of its own, and returns each saved handle's
 * new handle. Hooks and observers fire once every entity is written. A load that is refused leaves the world as it was.
 */
export function load(world: World, bytes: Uint8Array | ArrayBuffer, options: SnapshotOptions): Map<Entity, Entity> {
  const state = stateOf(world);
  const run = (): Map<Entity, Entity> => loadInto(state, bytes, options);
  return state.tracer === null ? run() : state.tracer.directCall('load', [], run);
}

function loadInto(state: WorldState, bytes: Uint8Array | ArrayBuffer, options: SnapshotOptions): Map<Entity, Entity> {
  state.requireNoCallback('load');
  const catalog = new Catalog(state, options);
  const saved = parse(bytes);
  checkFit(catalog, saved);
  const mark = state.buffer.length;
  const arrivals = new Arrivals(state, saved, catalog.replace);
  let prepared: Prepared;
  // Structure must hold still under codecs, migrations and `create`.
  state.inCallback = true;
  try {
    prepared = prepare(state, catalog, saved, arrivals);
  } catch (error) {
    discardCommands(state, mark);
    arrivals.giveBack();
    throw error;
  } finally {
    state.endCallbacks();
  }
  if (catalog.replace) vacate(state, arrivals.handles);
  commit(state, prepared, arrivals);
  finish(state, mark, NO_ENTITY);
  return arrivals.bySaved;
}

/** Everything that can still fail. */
function prepare(state: WorldState, catalog: Catalog, saved: Saved, arrivals: Arrivals): Prepared {
  const total = saved.handles.length;
  const given = [...saved.components].flatMap(([name, component]) => {
    const migration = catalog.migrationOf(name, saved.version);
    if (migration !== undefined) return migrated(migration, saved, arrivals);
    const definition = catalog.components.get(name);
    return definition === undefined ? [] : [fitted(catalog, arrivals, definition, component)];
  });
  for (const { definition } of given) catalog.admit(definition);
  checkOverlaps(given, total);

  const loose: Prepared['loose'] = [];
  const tables = [...given, ...requiredTables(catalog, given, total)].map((table) => {
    if (table.definition.relation === null) return table;
    const [kept, members] = withoutLooseLinks(table);
    loose.push([table.definition, members]);
    return kept;
  });
  for (const relation of new Set(tables.flatMap(({ definition }) => definition.relation ?? []))) {
    const links = tables.filter(({ definition }) => definition === relation.link);
    checkLinks(relation, links, arrivals);
  }

  const resources = decodeResources(catalog, saved, arrivals.context);
  for (const table of tables) fillObjects(table);
  const stores = tables.flatMap(({ definition }) => {
    const store = state.storeOf(definition);
    return definition.relation === null ? [store] : [store, definition.relation.upkeepIn(state).backlinks];
  });
  return { tables, stores, resources, loose };
}

function commit(state: WorldState, { tables, stores, resources, loose }: Prepared, arrivals: Arrivals): void {
  arrivals.redeem();
  for (const table of tables) {
    const { definition } = table;
    writeTable(state.storeOf(definition), table, arrivals);
    if (definition.relation !== null) rebuildBacklinks(state, definition.relation, table, arrivals);
  }
  writeResources(state, resources);
  announceAll(state, stores, arrivals);
  for (const [link, members] of loose) {
    for (const index of members) state.warn('DEAD_TARGET', arrivals.at(index), link.component);
  }
}

/** Forgets what the codecs and migrations of a failed load queued. */
function discardCommands(state: WorldState, mark: number): void {
  const { buffer } = state;
  for (let index = mark; index < buffer.length; index++) drop(state, index);
  if (buffer.length > mark) buffer.truncate(mark);
}
