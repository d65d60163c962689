import type { Component, Part } from '../../../core/api/component.js';
import type { Entity } from '../../../core/api/entity.js';
import type { Columns, Schema, Values } from '../../../core/api/fields.js';
import type { Query } from '../../../core/api/query.js';
import { EcsError, requireInteger, throwBadArgument } from '../../../core/errors.js';
import { entityFromNumber, entityToNumber, NO_ENTITY } from '../../../core/schema/entity.js';
import { definitionOf } from '../../../core/schema/value.js';
import type { Core } from '../../../internal/core.js';
import { AllowDisabled, type Store } from '../../../internal/data.js';
import { rewriteRows } from '../../../internal/replication.js';
import { EMPTY, IntList, withRoom } from '../arrays.js';
import { throwClosed, throwInputRepeated } from '../errors.js';
import { Limit } from '../format.js';
import { blendOf } from '../interpolate/blend.js';
import { Owned } from '../protocol.js';
import { Entry, type OwnedRows } from '../receive/owned.js';
import type { Predictor, Update } from '../receive/update.js';
import type { Inputs } from './inputs.js';
import { Offsets } from './offsets.js';
import { ShownRows } from './shown.js';
import { Spawns } from './spawns.js';

/** A `Prediction` at run time. The world holds the predicted values, and the server's are kept apart in `OwnedRows`. */
export class Replayer<S extends Schema> implements Predictor {
  replaying = false;
  corrections = 0;
  private readonly core: Core;
  private readonly tag: Store;
  private readonly query: Query;
  private readonly stores: Store[];
  private readonly spawns: Spawns;
  private readonly shown: ShownRows;
  /** Those that `error` has been asked for. */
  private readonly offsets: Offsets[] = [];
  /** The slots that have `Owned`, as of `listOwned`. */
  private readonly slots = new IntList();
  /** The handles that a replay has taken `Owned` off. */
  private readonly hidden = new IntList();
  /** By slot, during a correction: whether the server has given its values. */
  private isConfirmed: Int32Array = EMPTY;
  /** The numbers of the last input given, of the last that an applied packet acknowledges, and of the one in `step` or -1. */
  private last = -1;
  private applied = -1;
  private running = -1;
  private order = 0;

  constructor(
    private readonly update: Update,
    private readonly inputs: Inputs,
    private readonly step: (input: Values<S>) => void,
    private readonly smoothing: number,
  ) {
    const { core, owned, stage } = update;
    this.core = core;
    this.tag = core.storeOf(definitionOf(Owned));
    this.query = core.world.query(Owned, AllowDisabled);
    this.stores = owned.tables.map(({ store }) => store);
    this.spawns = new Spawns(stage);
    this.shown = new ShownRows(owned.tables);
    this.samplePresent(this.tag);
  }

  get pending(): number {
    return this.inputs.count;
  }

  private samplePresent(tag: Store | null): void {
    for (const { frames } of this.update.histories) if (this.stores.includes(frames.store)) frames.present = tag;
  }

  private listOwned(): IntList {
    const { slots, count } = this.query.matches();
    this.slots.count = 0;
    for (let k = 0; k < count; k++) this.slots.push(slots[k]);
    return this.slots;
  }

  private requireOpen(call: string): void {
    if (this.update.predictor !== this) throwClosed(call, 'prediction');
  }

  advance(number: number, input: Readonly<Values<S>>): boolean {
    const { inputs } = this;
    this.requireOpen('advance');
    this.update.requireSettled('advance');
    requireInteger("An input's number", number, 0, Limit.Input);
    if (number <= this.last) throwInputRepeated(number, this.last);
    const hasRoom = inputs.count < inputs.limit;
    if (hasRoom) inputs.push(number, input);
    this.last = number | 0;
    this.note();
    if (hasRoom) this.core.deferFaults(this.runLast);
    else this.settle(true);
    return hasRoom;
  }

  private readonly runLast = (): void => {
    this.run(this.inputs.count - 1);
    this.settle(true);
  };

  private run(index: number): void {
    const { inputs, step, update } = this;
    this.running = inputs.load(index);
    this.order = 0;
    update.isStepping = true;
    try {
      step(inputs.draft as unknown as Values<S>);
    } catch (error) {
      this.core.addFault(error, '`step` of a prediction', NO_ENTITY);
    }
    update.isStepping = false;
  }

  spawn(...parts: Part[]): Entity {
    const { core, spawns, running } = this;
    this.requireOpen('spawn');
    if (!this.update.isStepping) {
      throw new EcsError('OUTSIDE_STEP', "Cannot call a prediction's spawn outside its `step`. Use `world.spawn`.");
    }
    const order = this.order++;
    const known = entityFromNumber(spawns.find(running, order));
    if (known === NO_ENTITY) {
      const entity = core.world.spawn(Owned, ...parts);
      spawns.add(running, order, entityToNumber(entity), this.last);
      return entity;
    }
    if (!core.entities.isAlive(known)) return NO_ENTITY;
    this.tag.attach(core.entities.slot(known));
    rewriteRows(core, core.entities.slot(known), this.stores, ...parts);
    return known;
  }

  error<C extends Schema>(component: Component<C>, alpha: number = 1): Columns<C, false> {
    this.requireOpen('error');
    if (typeof alpha !== 'number' || Number.isNaN(alpha)) throwBadArgument('`alpha`', 'a number', alpha);
    const offsets = this.offsetsOf(component);
    offsets.alpha[0] = alpha;
    offsets.show(this.listOwned());
    return offsets.columns as Columns<C, false>;
  }

  private offsetsOf(component: Component): Offsets {
    const { core, offsets } = this;
    const store = core.findStore(definitionOf(component));
    for (let i = 0; i < offsets.length; i++) if (offsets[i].store === store) return offsets[i];
    return this.addOffsets(component, store as Store);
  }

  private addOffsets(component: Component, store: Store): Offsets {
    if (!this.stores.includes(store)) throwBadArgument('The component', "one of the protocol's `predicted`", component);
    const blend = this.update.histories.find(({ frames }) => frames.store === store)?.frames.blend;
    const offsets = new Offsets(this.core, store, blend ?? blendOf(component), this.smoothing);
    this.offsets.push(offsets);
    return offsets;
  }

  private note(): void {
    if (this.offsets.length > 0) this.listOwned();
    for (let i = 0; i < this.offsets.length; i++) this.offsets[i].note(this.slots);
  }

  private settle(isStep: boolean): void {
    for (let i = 0; i < this.offsets.length; i++) this.offsets[i].settle(isStep);
  }

  /** A number that was never given is from before a `reset`, and acknowledges nothing. */
  private acknowledgedBy({ acknowledged }: OwnedRows): number {
    return acknowledged > this.last ? -1 : acknowledged;
  }

  adopt(): void {
    this.spawns.adopt(this.update.owned);
  }

  suppress(): void {
    this.spawns.suppress(this.update.owned);
  }

  apply(): void {
    this.note();
    this.shown.capture(this.core.entities, this.listOwned());
    this.core.deferFaults(this.applyAndReplay);
  }

  private readonly applyAndReplay = (): void => {
    const { core, update, shown } = this;
    core.traced('read', update.run);
    if (update.predictor !== this) return;
    this.applied = this.acknowledgedBy(update.owned);
    this.spawns.follow(update.owned, this.applied, this.last);
    shown.keep(core.entities, this.tag);
    // One that waited for the playhead was replayed when it arrived, on all that was owned then.
    if (update.queue !== null) shown.write(core.entities);
    if (update.queue === null || !shown.covers(core.entities, this.listOwned())) this.replay();
    else this.spawns.sweep(this.applied, this.last);
  };

  correct(): void {
    this.note();
    this.shown.capture(this.core.entities, this.listOwned());
    this.core.deferFaults(this.replay);
  }

  /** Puts back the server's newest values, and runs on them the inputs that it has not seen. */
  private readonly replay = (): void => {
    const { core, update, inputs, spawns, hidden, tag } = this;
    const { entities } = core;
    const newest = update.queue?.newest ?? update.owned;
    const acknowledged = this.acknowledgedBy(newest);
    this.rewind(newest);
    inputs.dropThrough(acknowledged);
    this.replaying = true;
    for (let index = 0; index < inputs.count; index++) this.run(index);
    this.replaying = false;
    while (hidden.count > 0) {
      const entity = entityFromNumber(hidden.items[--hidden.count]);
      if (entities.isAlive(entity)) tag.attach(entities.slot(entity));
    }
    spawns.sweep(this.applied, this.last);
    if (this.shown.differs(entities)) this.corrections++;
    this.settle(false);
  };

  /** What the server does not own at that moment is left as it is, out of the sight of `step` until that spawns it. */
  private rewind(newest: OwnedRows): void {
    const { spawns, hidden, tag } = this;
    const { entities } = this.core;
    const { replicas } = this.update.stage;
    const { items, count } = newest.entries;
    this.isConfirmed = withRoom(this.isConfirmed, entities.topWord * 32);
    const { isConfirmed } = this;
    const slots = this.listOwned();
    for (let k = 0; k < slots.count; k++) isConfirmed[slots.items[k]] = 0;
    newest.locate(replicas);
    for (let at = 0; at < count; at += newest.stride) {
      const guess = items[at + Entry.Local] === 0 ? spawns.find(items[at + Entry.Input], items[at + Entry.Order]) : 0;
      const local = spawns.isGuess(guess) ? guess : items[at + Entry.Local];
      const isOwned = local !== 0 && tag.has(local & entities.slotMask);
      items[at + Entry.Local] = isOwned ? local : 0;
      if (isOwned) isConfirmed[local & entities.slotMask] = 1;
    }
    newest.translate(replicas);
    newest.write(entities);
    for (let k = 0; k < slots.count; k++) {
      if (isConfirmed[slots.items[k]] === 1) continue;
      hidden.push(entities.handles[slots.items[k]]);
      tag.detach(slots.items[k]);
    }
  }

  reset(): void {
    this.requireOpen('reset');
    this.forget();
  }

  private forget(): void {
    this.inputs.count = 0;
    this.last = this.applied = -1;
    this.core.deferFaults(() => this.spawns.clear());
  }

  close(): void {
    if (this.update.predictor !== this) return;
    this.update.predictor = null;
    this.samplePresent(null);
    this.forget();
  }
}
