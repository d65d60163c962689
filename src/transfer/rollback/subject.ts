import type { Core } from '../../internal/core.js';
import type { Store } from '../../internal/data.js';
import {
  type Simulation,
  type SimulationCheckpoint,
  simulationCheckpoint,
  simulationOf,
} from '../../internal/rollback-app.js';
import { TimelineCore } from '../../internal/rollback-core.js';
import { LocalHooks } from '../../internal/rollback-hooks.js';
import { ObserverList, ScopedObservers } from '../../internal/rollback-observers.js';
import { NumberColumn } from './blocks.js';
import { throwUnlisted, throwUnreplayable } from './errors.js';
import { Handles } from './handles.js';
import type { Settings } from './options.js';
import { KeptResource } from './resources.js';
import { Role, Rows, Table } from './table.js';

/** One checkpoint. Its memory is used again for a later one. */
export class Frame {
  tick = 0;
  readonly handles = new Handles();
  /** In the order of the subject's `listed`, and then one with no members, which stands for every unlisted component. */
  readonly rows: Rows[];
  readonly resources: unknown[];
  readonly observers = new ObserverList();
  readonly app: SimulationCheckpoint;

  constructor({ core, listed, resources }: Subject) {
    this.app = simulationCheckpoint(core);
    this.rows = [...listed, listed[0]].map((table) => new Rows(table));
    this.resources = resources.map(() => null);
  }
}

/** A world, as its timeline sees it: the parts that a checkpoint has, in the order of the options. */
export class Subject {
  readonly control: TimelineCore;
  readonly simulation: Simulation;
  readonly handles: NumberColumn;
  /** The simulated components, then the local ones. */
  readonly listed: readonly Table[];
  readonly locals: readonly Table[];
  /** Those, and the unlisted ones that entities have held. */
  readonly tables: Table[];
  readonly resources: readonly KeptResource[];
  readonly hooks: LocalHooks;
  readonly observers: ScopedObservers;
  /** The stores that are not in `tables`, of the first `met` of the world's. */
  private readonly others: Store[] = [];
  private met = 0;

  /** It changes how the world behaves only once nothing can fail. */
  constructor(
    readonly core: Core,
    readonly settings: Settings,
  ) {
    const { simulated, local, copiers } = settings;
    this.control = new TimelineCore(core);
    this.handles = new NumberColumn(core.entities.handles);
    this.listed = [...simulated, ...local].map(
      (one, i) => new Table(core, core.storeOf(one), i < simulated.length ? Role.Simulated : Role.Local, i, copiers),
    );
    this.locals = this.listed.slice(simulated.length);
    this.tables = [...this.listed];
    this.resources = settings.resources.map(
      (one) => new KeptResource(core, one, copiers.find(({ owner }) => owner === one) ?? null),
    );
    this.simulation = simulationOf(core);
    const isSimulating = (): boolean => this.simulation.running;
    const storesOf = (tables: readonly Table[]): Store[] => tables.map(({ store }) => store);
    this.hooks = new LocalHooks(core, storesOf(this.locals));
    this.observers = new ScopedObservers(core, this.hooks, isSimulating);
    this.control.orderComponents(storesOf(this.listed));
    this.control.guardChangeReads(isSimulating, throwUnreplayable);
  }

  /** Gives a table to each unlisted component that is held, so that a restore can take it off. */
  findUnlisted(): void {
    const { others, tables, core } = this;
    while (this.met < core.stores.length) this.meet(core.stores[this.met++]);
    for (let i = others.length - 1; i >= 0; i--) {
      if (others[i].size === 0) continue;
      tables.push(new Table(core, others[i], Role.Unlisted, this.listed.length));
      others.splice(i, 1);
    }
  }

  private meet(store: Store): void {
    if (!this.listed.some((table) => table.store === store)) this.others.push(store);
  }

  /** Takes a checkpoint. If it throws, `frame` is of no use, and the world is as it was. */
  save(frame: Frame): void {
    const { listed, tables, resources } = this;
    this.findUnlisted();
    for (let i = listed.length; i < tables.length; i++) if (tables[i].store.size > 0) this.refuseUnlisted();
    this.control.lock();
    try {
      this.saveEntities(frame, false);
      for (let i = 0; i < resources.length; i++) frame.resources[i] = resources[i].save(frame.resources[i]);
    } finally {
      this.control.unlock();
    }
    this.observers.save(frame.observers);
    frame.app.capture();
  }

  private refuseUnlisted(): never {
    const held = this.tables.filter(({ role, store }) => role === Role.Unlisted && store.size > 0);
    throwUnlisted(held.map(({ name }) => name));
  }

  /** With `asShown`, the local rows are copied too, and a copier runs only where it tells entities apart. */
  saveEntities(frame: Frame, asShown: boolean): void {
    const { listed } = this;
    frame.handles.save(this.core.entities, this.handles);
    for (let i = 0; i < listed.length; i++) {
      const table = listed[i];
      frame.rows[i].members.read(table.store.words, table.usedWords(frame.handles.top));
      if (asShown || table.role === Role.Simulated) table.saveRows(frame.rows[i], !asShown || table.identifies);
    }
  }

  writeHandles(handles: Handles): void {
    this.handles.restore(handles.slots, handles.blocks);
    this.control.writeAllocator(handles);
  }

  close(): void {
    this.control.guardChangeReads(null, throwUnreplayable);
    this.control.orderComponents(null);
    this.observers.close();
    this.hooks.close();
  }
}
