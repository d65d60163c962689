import type { Entity } from '../../core/api/entity.js';
import type { Core } from '../../internal/core.js';
import type { Allocator, KeptHandles, RowsView, Store } from '../../internal/data.js';
import {
  changeReadsOf,
  type KeptObservers,
  keepHandles,
  keepObservers,
  type Simulation,
  simulations,
  sortComponentsBy,
} from '../../internal/seams.js';
import { throwUnlisted, throwUnreplayable } from './errors.js';
import type { Settings } from './options.js';
import { Owners } from './owners.js';
import { KeptResource } from './resources.js';
import { Role, Rows, Table } from './table.js';

/** One checkpoint. Its memory is used again for a later one. */
export class Frame implements RowsView {
  tick = 0;
  /** Set by the first save. */
  handles!: Allocator;
  /** In the order of the subject's `listed`, and then one with no members, which stands for every unlisted component. */
  readonly rows: Rows[];
  readonly resources: unknown[];
  readonly owners: Owners;

  constructor(private readonly subject: Subject) {
    const { listed, resources, simulation } = subject;
    this.owners = new Owners(simulation.owners);
    this.rows = [...listed, listed[0]].map((table) => new Rows(table));
    this.resources = resources.map(() => null);
  }

  get end(): number {
    return this.handles.top << 5;
  }

  at(slot: number): Entity {
    return this.handles.at(slot);
  }

  has(store: Store, slot: number): boolean {
    return this.rows[this.subject.indexOf(store)].members.has(slot);
  }

  read(array: object, slot: number): number {
    const [table, column] = this.subject.places.get(array) as [number, number];
    return this.rows[table].blocks[column].ints[this.rows[table].members.rowOf(slot)];
  }
}

/** A world, as its timeline sees it: the parts that a checkpoint has, in the order of the options. */
export class Subject {
  readonly simulation: Simulation;
  readonly handles: KeptHandles;
  /** The simulated components, then the local ones. */
  readonly listed: readonly Table[];
  readonly locals: readonly Table[];
  /** Those, and the unlisted ones that entities have held. */
  readonly tables: Table[];
  readonly resources: readonly KeptResource[];
  readonly observers: KeptObservers;
  /** By array of the world: its table and its column. */
  readonly places = new Map<object, [table: number, column: number]>();
  /** By store id, the index in `listed`. */
  private readonly indices: Int32Array;
  /** The stores that are not in `tables`, of the first `met` of the world's. */
  private readonly others: Store[] = [];
  private met = 0;

  /** It changes how the world behaves only once nothing can fail. */
  constructor(
    readonly core: Core,
    readonly settings: Settings,
  ) {
    const { simulated, local, copiers } = settings;
    this.handles = keepHandles(core);
    this.listed = [...simulated, ...local].map(
      (one, i) => new Table(core, core.storeOf(one), i < simulated.length ? Role.Simulated : Role.Local, i, copiers),
    );
    this.locals = this.listed.slice(simulated.length);
    this.tables = [...this.listed];
    this.resources = settings.resources.map((one) => new KeptResource(core, one, copiers.find(one, null)));
    this.indices = new Int32Array(core.stores.length).fill(this.listed.length);
    for (const { store, columns, index } of this.listed) {
      this.indices[store.id] = index;
      for (const [i, { array }] of columns.entries()) this.places.set(array, [index, i]);
    }
    const stores = this.listed.map(({ store }) => store);
    this.simulation = simulations.of(core);
    this.observers = keepObservers(core, stores.slice(0, simulated.length), stores.slice(simulated.length));
    this.simulation.owners.push(this.observers);
    this.simulation.isKept = true;
    sortComponentsBy(core, this.sortComponents);
    changeReadsOf(core).guard = ({ clauses }): void => {
      if (this.simulation.running) throwUnreplayable(clauses.find(isTracked)?.definitions[0].name ?? '');
    };
  }

  /** Its place among a frame's `rows`. */
  indexOf({ id }: Store): number {
    return id < this.indices.length ? this.indices[id] : this.listed.length;
  }

  /** Gives a despawn's callbacks the order of the options, with any others last. */
  private readonly sortComponents = (ids: Int32Array, count: number): void => {
    const { stores } = this.core;
    for (let i = 1; i < count; i++) {
      const id = ids[i];
      let at = i;
      for (; at > 0 && this.indexOf(stores[ids[at - 1]]) > this.indexOf(stores[id]); at--) ids[at] = ids[at - 1];
      ids[at] = id;
    }
  };

  /** Gives a table to each unlisted component that is held, so that a restore can take it off. */
  findUnlisted(): void {
    const { others, tables, core, listed } = this;
    for (; this.met < core.stores.length; this.met++) {
      if (this.indexOf(core.stores[this.met]) === listed.length) others.push(core.stores[this.met]);
    }
    for (let i = others.length - 1; i >= 0; i--) {
      if (others[i].size === 0) continue;
      tables.push(new Table(core, others[i], Role.Unlisted, listed.length, null));
      others.splice(i, 1);
    }
  }

  /** Takes a checkpoint. If it throws, `frame` is of no use, and the world is as it was. */
  save(frame: Frame): void {
    const { listed, tables } = this;
    this.findUnlisted();
    for (let i = listed.length; i < tables.length; i++) if (tables[i].store.size > 0) this.refuseUnlisted();
    this.core.holdStill(this.saveAll, frame);
  }

  private readonly saveAll = (frame: Frame): void => {
    const { resources } = this;
    this.saveEntities(frame, false);
    for (let i = 0; i < resources.length; i++) frame.resources[i] = resources[i].save(frame.resources[i]);
    frame.owners.capture();
  };

  private refuseUnlisted(): never {
    const held = this.tables.filter(({ role, store }) => role === Role.Unlisted && store.size > 0);
    throwUnlisted(held.map(({ name }) => name));
  }

  /** With `asShown`, the local rows are copied too, and a copier runs only where it tells entities apart. */
  readonly saveEntities = (frame: Frame, asShown: boolean = true): void => {
    const { listed } = this;
    frame.handles = this.handles.capture(frame.handles);
    for (let i = 0; i < listed.length; i++) {
      const table = listed[i];
      frame.rows[i].members.read(table.store.words, table.usedWords(frame.handles.top));
      if (asShown || table.role === Role.Simulated) table.saveRows(frame.rows[i], !asShown || table.identifies);
    }
  };

  close(): void {
    changeReadsOf(this.core).guard = null;
    sortComponentsBy(this.core, null);
    this.simulation.remove(this.observers);
    this.simulation.isKept = false;
    this.observers.close();
  }
}

function isTracked({ track }: { readonly track?: unknown }): unknown {
  return track;
}
