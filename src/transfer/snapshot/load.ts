import type { Entity } from '../../core/api/entity.js';
import type { WorldMethods } from '../../core/api/world.js';
import { allocate } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { entityFromNumber } from '../../core/schema/entity.js';
import { type Core, coreOf } from '../../internal/core.js';
import { isLink, type Keeper, type Rewrite, type Rewriter, type Store } from '../../internal/data.js';
import { keepResource } from '../shared/resources.js';
import { Arrivals } from './arrivals.js';
import { checkOverlaps, requiredRows } from './complete.js';
import { checkFit, fitted } from './fit.js';
import { checkLinks, withoutLooseLinks } from './links.js';
import { Migrator } from './migrate.js';
import { Catalog, type SnapshotOptions } from './options.js';
import { addDroppedPairs, checkPairs, leaveOut, linkNames, pairLinks, savedPairTypes } from './pairs.js';
import { parse, type Saved } from './parse.js';
import { RowWriter } from './populate.js';
import { Departures } from './replace.js';
import { decodeResources, type LoadedResource, writeResources } from './resources.js';
import type { RowSet } from './row-set.js';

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
  // A callback could reuse the caller's buffer.
  const saved = parse(bytes, catalog.callsBackEarly());
  const pairTypes = savedPairTypes(catalog, saved);
  const contents = pairTypes.size === 0 ? saved : withoutPairLinks(saved, pairTypes);
  checkFit(catalog, contents);
  const { rewriter, commandMark } = core;
  const departures = catalog.replace ? new Departures(core) : null;
  const arrivals = new Arrivals(core, saved, departures?.kept ?? null);
  const loading = new Loading(core, catalog, saved, arrivals, departures);
  try {
    core.holdStill(() => loading.prepare(contents.components.keys(), pairTypes));
  } catch (error) {
    core.discardCommands(commandMark);
    arrivals.giveBack();
    throw error;
  }
  rewriter.run(loading, commandMark);
  return arrivals.bySaved;
}

function withoutPairLinks(saved: Saved, pairTypes: ReadonlySet<string>): Saved {
  const names = new Set([...pairTypes].flatMap(linkNames));
  return { ...saved, components: new Map([...saved.components].filter(([name]) => !names.has(name))) };
}

/** All that a load will put into the world. After `prepare`, nothing is refused and no array is allocated. */
class Loading implements Rewrite {
  readonly isRestore = false;
  private writers: RowWriter[] = [];
  private readonly stores: Store[] = [];
  /** Room for a bit per slot, for `keep`. */
  private bits: Int32Array | null = null;
  private resources: LoadedResource[] = [];
  /** The links that are left out because their targets were not saved. */
  private readonly loose: [link: Definition, members: Int32Array][] = [];
  /** The indices of the pairs that were dropped, and of all that goes with them. */
  private readonly leftOut = new Set<number>();

  constructor(
    private readonly core: Core,
    private readonly catalog: Catalog,
    private readonly saved: Saved,
    private readonly arrivals: Arrivals,
    private readonly departures: Departures | null,
  ) {}

  prepare(names: Iterable<string>, pairTypes: ReadonlySet<string>): void {
    const { core, catalog, saved, arrivals, leftOut } = this;
    const total = saved.handles.length;
    const migrator = new Migrator(core, saved, arrivals);
    const given = [...names].flatMap((name) => this.rowsFrom(name, pairTypes.has(name), migrator));
    for (const { definition } of given) catalog.admit(definition);
    checkOverlaps(given, total);

    const complete = [...given, ...requiredRows(catalog, given, total)];
    const rowSets = (leftOut.size === 0 ? complete : leaveOut(complete, leftOut, arrivals)).map((rowSet) => {
      if (!isLink(rowSet.definition)) return rowSet;
      const [kept, members] = withoutLooseLinks(rowSet);
      this.loose.push([rowSet.definition, members]);
      return kept;
    });
    checkLinks(rowSets, arrivals);
    checkPairs(rowSets, arrivals);
    for (const index of leftOut) arrivals.bySaved.delete(entityFromNumber(saved.handles[index]));

    this.resources = decodeResources(core, catalog, saved, arrivals.context);
    this.writers = rowSets.map((rowSet) => new RowWriter(core, rowSet, arrivals));
    this.departures?.makeRoom();
    for (const { stores } of this.writers) this.stores.push(...stores);
    if (!core.rewriter.isHeard(this.stores)) return;
    for (const store of this.stores) core.rewriter.keeper.reserve(store);
    this.bits = allocate(Int32Array, arrivals.slotIndex.firstWord + arrivals.slotIndex.words.length);
  }

  /** What one saved component becomes. */
  private rowsFrom(name: string, isPair: boolean, migrator: Migrator): RowSet[] {
    const { core, catalog, saved, arrivals } = this;
    const migration = catalog.migrationOf(name, saved.version);
    const definition = catalog.components.get(name);
    let rowSets: RowSet[] = [];
    if (migration !== undefined) rowSets = migrator.run(migration, isPair);
    else if (definition !== undefined) rowSets = [fitted(core, catalog, arrivals, definition, saved)];
    if (!isPair) return rowSets;
    addDroppedPairs(name, rowSets, saved, this.leftOut);
    return [...rowSets, ...pairLinks(name, rowSets, saved, arrivals)];
  }

  leave(rewriter: Rewriter): void {
    this.departures?.despawn(rewriter, this.arrivals.handles);
  }

  write(rewriter: Rewriter): void {
    const { core, arrivals } = this;
    arrivals.redeem(rewriter);
    for (const index of this.leftOut) rewriter.release(arrivals.slotIndex.slots[index]);
    for (const writer of this.writers) writer.write();
    core.holdStill(() => writeResources(core, this.resources, arrivals));
  }

  keep(keeper: Keeper, isLeaving: boolean): void {
    if (isLeaving || this.bits === null) return;
    for (const writer of this.writers) writer.keep(keeper, this.bits);
    for (const { codec, wasSaved } of this.resources)
      if (wasSaved) keepResource(this.core, keeper, codec, this.catalog.version);
  }

  arrive(rewriter: Rewriter): void {
    const { core, arrivals, leftOut } = this;
    const { slots } = arrivals.slotIndex;
    if (rewriter.isHeard(this.stores)) {
      for (let index = 0; index < slots.length; index++) {
        if (leftOut.size === 0 || !leftOut.has(index)) rewriter.fireSpawn(slots[index]);
      }
    }
    for (const [link, members] of this.loose) {
      for (const index of members) core.warn('DEAD_TARGET', arrivals.at(index), link.component);
    }
  }
}
