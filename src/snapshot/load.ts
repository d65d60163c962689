import type { Entity } from '../api/entity.js';
import type { WorldMethods } from '../api/world.js';
import { type Core, coreOf } from '../internal/core.js';
import { isLink, type Rewrite, relationOf, type Store } from '../internal/data.js';
import type { Definition } from '../schema/component.js';
import { Arrivals } from './arrivals.js';
import { checkOverlaps, fillObjects, requiredTables } from './complete.js';
import { checkFit, fitted } from './fit.js';
import { checkLinks, rebuildBacklinks, withoutLooseLinks } from './links.js';
import { migrated } from './migrate.js';
import { Catalog, type SnapshotOptions } from './options.js';
import { parse, type Saved } from './parse.js';
import { writeTable } from './populate.js';
import { despawnOld } from './replace.js';
import { decodeResources, type LoadedResource, writeResources } from './resources.js';
import type { RowSet } from './row-set.js';

/** All that a load will put into the world. */
interface Prepared {
  readonly tables: RowSet[];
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
export function load(
  world: WorldMethods,
  bytes: Uint8Array | ArrayBuffer,
  options: SnapshotOptions,
): Map<Entity, Entity> {
  const core = coreOf(world);
  return core.traced('load', () => loadInto(core, bytes, options));
}

function loadInto(core: Core, bytes: Uint8Array | ArrayBuffer, options: SnapshotOptions): Map<Entity, Entity> {
  core.requireNoCallback('load');
  const catalog = new Catalog(core, options);
  const saved = parse(bytes);
  checkFit(catalog, saved);
  const { rewriter, commandMark } = core;
  const arrivals = new Arrivals(core, saved, catalog.replace);
  let prepared: Prepared;
  try {
    prepared = core.holdStill(() => prepare(core, catalog, saved, arrivals));
  } catch (error) {
    core.discardCommands(commandMark);
    arrivals.giveBack();
    throw error;
  }
  rewriter.run(asRewrite(core, prepared, arrivals, catalog.replace), commandMark);
  return arrivals.bySaved;
}

/** Everything that can still fail. */
function prepare(core: Core, catalog: Catalog, saved: Saved, arrivals: Arrivals): Prepared {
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
    if (!isLink(table.definition)) return table;
    const [kept, members] = withoutLooseLinks(table);
    loose.push([table.definition, members]);
    return kept;
  });
  for (const relation of new Set(tables.flatMap(({ definition }) => relationOf(definition) ?? []))) {
    const links = tables.filter(({ definition }) => definition === relation.link);
    checkLinks(relation, links, arrivals);
  }

  const resources = decodeResources(catalog, saved, arrivals.context);
  for (const table of tables) fillObjects(table);
  const stores = tables.flatMap(({ definition }) => {
    const store = core.storeOf(definition);
    const relation = relationOf(definition);
    return relation === null ? [store] : [store, core.linksOf(relation).backlinks];
  });
  return { tables, stores, resources, loose };
}

function asRewrite(
  core: Core,
  { tables, stores, resources, loose }: Prepared,
  arrivals: Arrivals,
  replace: boolean,
): Rewrite {
  return {
    isRestore: false,
    leave(rewriter) {
      if (replace) despawnOld(core, rewriter, arrivals.handles);
    },
    write(rewriter) {
      arrivals.redeem(rewriter);
      for (const table of tables) {
        const relation = relationOf(table.definition);
        writeTable(core.storeOf(table.definition), table, arrivals);
        if (relation !== null) rebuildBacklinks(core, relation, table, arrivals);
      }
      core.holdStill(() => writeResources(core, resources));
    },
    arrive(rewriter) {
      const { slots } = arrivals.slotIndex;
      if (rewriter.isHeard(stores)) for (let index = 0; index < slots.length; index++) rewriter.fireSpawn(slots[index]);
      for (const [link, members] of loose) {
        for (const index of members) core.warn('DEAD_TARGET', arrivals.at(index), link.component);
      }
    },
  };
}
