import { partValue } from '../../../core/schema/value.js';
import { Change, type Store } from '../../../internal/data.js';
import { DefaultRows } from '../../shared/rows.js';
import { hasBit, IntList, setBit } from '../arrays.js';
import { throwBadPacket } from '../errors.js';
import { Section } from '../format.js';
import type { Frames } from '../interpolate/frames.js';
import type { TableSpec } from '../protocol.js';
import { Rows, type StagedColumn, stagedColumn } from './columns.js';
import { Fate } from './replicas.js';
import type { Stage } from './stage.js';

/** What a packet does to one component, read and checked but not yet in the world. Its lists have local slots. */
export class StagedTable {
  readonly store: Store;
  readonly added = new IntList();
  readonly changed = new IntList();
  readonly removed = new IntList();
  /** The entries of `changed` from here on were as they are now until the packet's last scan. */
  private firstPatched = 0;
  protected readonly columns: StagedColumn[];
  /** The `ref` fields that the client makes for itself. */
  private readonly made: DefaultRows | null;
  private readonly laneCount: number;

  constructor(
    protected readonly stage: Stage,
    protected readonly spec: TableSpec,
  ) {
    const store = stage.core.storeOf(spec.definition);
    this.store = store;
    this.columns = spec.fields.map((field) => stagedColumn(stage, store, field));
    const unsent = spec.definition.fields.filter(({ name }) => !spec.fields.some((sent) => sent.name === name));
    this.made = unsent.length === 0 ? null : new DefaultRows(store, partValue(spec.definition.component), unsent);
    this.laneCount = this.columns.reduce((sum, { lanes }) => sum + lanes, 0);
  }

  /** `sections` is 0 for a table that is not mentioned by a packet that `keeps`. */
  read(sections: number): void {
    const { stage, spec } = this;
    const { reader, rows } = stage;
    const usual = stage.isFresh ? Section.Arriving : Section.Removed | Section.Arriving | Section.Whole;
    const more = spec.relation !== null ? Section.Order : stage.isFresh || spec.wholeOnly ? 0 : Section.Patched;
    if (sections & ~(usual | more)) throwBadPacket(`${spec.definition.name} has a section that it cannot have`);
    stage.mentioned.fill(0);
    stage.differs.fill(0);
    if (sections & Section.Removed) this.readRemoved(this.mention(stage.readRows()));
    if (sections & Section.Arriving) {
      reader.subset(rows, stage.arrivals);
      this.readWhole(this.mention(rows), stage.keeps ? Rows.Whole : Rows.New);
    }
    if (sections & Section.Whole) this.readWhole(this.mention(stage.readRows()), Rows.Whole);
    this.firstPatched = this.changed.count;
    if (sections & Section.Patched) this.readPatches(this.mention(stage.readRows()));
    if (stage.keeps) this.removeUnmentioned();
  }

  private mention(rows: IntList): IntList {
    const { mentioned } = this.stage;
    const { items, count } = rows;
    for (let k = 0; k < count; k++) {
      const slot = items[k];
      if (slot < 0) continue;
      if (hasBit(mentioned, slot)) throwBadPacket(`a row of ${this.spec.definition.name} comes twice`);
      setBit(mentioned, slot);
    }
    return rows;
  }

  private readRemoved({ items, count }: IntList): void {
    for (let k = 0; k < count; k++) if (items[k] >= 0 && this.store.has(items[k])) this.removed.push(items[k]);
  }

  private removeUnmentioned(): void {
    const { arrivals, mentioned } = this.stage;
    for (let k = 0; k < arrivals.count; k++) {
      const slot = arrivals.items[k];
      if (this.store.has(slot) && !hasBit(mentioned, slot)) this.removed.push(slot);
    }
  }

  protected readWhole(rows: IntList, kind: Rows): void {
    const { columns, store } = this;
    for (let i = 0; i < columns.length; i++) {
      for (let lane = 0; lane < columns[i].lanes; lane++) columns[i].read(rows, lane, kind);
    }
    const { items, count } = rows;
    for (let k = 0; k < count; k++) {
      const slot = items[k];
      if (slot < 0) continue;
      if (!hasBit(store.words, slot)) this.added.push(slot);
      else if (hasBit(this.stage.differs, slot)) this.changed.push(slot);
    }
  }

  private readPatches(rows: IntList): void {
    const { columns, store, changed, laneCount } = this;
    const { reader, someRows } = this.stage;
    let column = 0;
    let first = 0;
    for (let lane = reader.nextIndex(-1, laneCount); lane >= 0; lane = reader.nextIndex(lane, laneCount)) {
      while (lane >= first + columns[column].lanes) first += columns[column++].lanes;
      reader.subset(someRows, rows);
      columns[column].read(someRows, lane - first, Rows.Patched);
    }
    const { items, count } = rows;
    const slots = changed.reserve(count);
    let top = changed.count;
    // By the bitset, which unlike the masks stays in the cache.
    for (let k = 0; k < count; k++) if (items[k] >= 0 && hasBit(store.words, items[k])) slots[top++] = items[k];
    changed.count = top;
  }

  /** Once every table is read and every fate is known: notes its changes, and makes what the client has to. */
  plan(): void {
    const { added, changed, removed, made } = this;
    const { fates } = this.stage.replicas;
    const { mutable } = this.spec.definition;
    let kept = 0;
    for (let k = 0; k < added.count; k++)
      if (fates[added.items[k]] !== Fate.Cancelled) added.items[kept++] = added.items[k];
    added.count = kept;
    this.note(removed, Change.Removed);
    this.note(added, Change.Added);
    if (!mutable) this.note(changed, Change.Replaced);
    for (let k = 0; made !== null && k < added.count; k++) made.add(added.items[k]);
    for (let k = 0; made !== null && !mutable && k < changed.count; k++) made.add(changed.items[k]);
  }

  private note({ items, count }: IntList, change: Change): void {
    const { changes, replicas } = this.stage;
    for (let k = 0; k < count; k++) if (!replicas.isArriving(items[k])) changes.add(items[k], this.store, change);
  }

  /** Writes the rows, with no callback. Those that go have gone. */
  write(): void {
    const { store, added, changed, columns, made } = this;
    for (let k = 0; k < added.count; k++) store.attach(added.items[k]);
    for (let i = 0; i < columns.length; i++) columns[i].write();
    made?.write();
    if (store.watchers.length === 0) return;
    for (let k = 0; k < added.count; k++) store.written(added.items[k], true);
    for (let k = 0; k < changed.count; k++) store.written(changed.items[k], false);
  }

  /** Writes its numbers, and tells nobody. */
  preview(): void {
    for (let i = 0; i < this.columns.length; i++) this.columns[i].preview();
  }

  /** Once its rows are written, and before any hook can change them. */
  record(frames: Frames, tick: number, previousTick: number): void {
    const { added, changed, removed } = this;
    this.markLate(frames.capture(tick, previousTick));
    for (let k = 0; k < removed.count; k++) frames.forget(removed.items[k]);
    for (let k = 0; k < added.count; k++) {
      frames.forget(added.items[k]);
      frames.follow(added.items[k]);
    }
    // The client may have inserted a row for itself before the server sent it.
    for (let k = 0; k < changed.count; k++) frames.follow(changed.items[k]);
  }

  markLate(late: Int32Array | null): void {
    for (let k = this.firstPatched; late !== null && k < this.changed.count; k++) setBit(late, this.changed.items[k]);
  }

  clear(): void {
    this.added.count = this.changed.count = this.removed.count = this.firstPatched = 0;
    for (let i = 0; i < this.columns.length; i++) this.columns[i].clear();
    this.made?.clear();
  }
}
