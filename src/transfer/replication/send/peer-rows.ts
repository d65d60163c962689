import { EMPTY, hasBit, IntList, withRoom } from '../arrays.js';
import { Section } from '../format.js';
import { ReferenceColumn, type SentColumn } from './columns.js';
import { PacketWriter } from './packet-writer.js';
import type { Siblings } from './siblings.js';
import type { SentTable } from './table.js';
import type { View } from './view.js';

/** What the peers of one sender share, since packets are written one at a time. */
export class Workbench {
  readonly out = new PacketWriter();
  /** The slots of the entities that the packet brings. */
  readonly arrivals = new IntList();
  readonly slots = new IntList();
  readonly indices = new IntList();
  readonly picked = new IntList();
  /** For the table at hand, a bit per slot. */
  wanted: Int32Array = EMPTY;
  removed: Int32Array = EMPTY;
  whole: Int32Array = EMPTY;
  patched: Int32Array = EMPTY;

  grow(words: number): void {
    this.wanted = withRoom(this.wanted, words);
    this.removed = withRoom(this.removed, words);
    this.whole = withRoom(this.whole, words);
    this.patched = withRoom(this.patched, words);
  }

  /** Lists in `picked` those of `slots` whose bit is set in one lane of `bits`, and in `indices` their places. */
  pick(slots: IntList, bits: Int32Array, lanes: number, lane: number): void {
    const { items, count } = slots;
    this.picked.count = this.indices.count = 0;
    const picked = this.picked.reserve(count);
    const indices = this.indices.reserve(count);
    let found = 0;
    for (let k = 0; k < count; k++) {
      const slot = items[k];
      picked[found] = slot;
      indices[found] = k;
      found += (bits[(slot >> 5) * lanes + lane] >> slot) & 1;
    }
    this.picked.count = this.indices.count = found;
  }
}

/** What one peer has of one table, a bit per slot, and the writing of what it lacks. */
export class PeerRows {
  private held: Int32Array = EMPTY;
  /** Rows that changed in a scan that it missed, or that it has been predicting. */
  private spoiled: Int32Array = EMPTY;
  /** Per reference column, the rows in which it holds an entity. */
  private readonly resolved: Int32Array[];

  constructor(
    private readonly table: SentTable,
    private readonly index: number,
    private readonly view: View,
    private readonly bench: Workbench,
  ) {
    this.resolved = table.references.map(() => EMPTY);
  }

  grow(words: number): void {
    this.held = withRoom(this.held, words);
    this.spoiled = withRoom(this.spoiled, words);
    for (let i = 0; i < this.resolved.length; i++) this.resolved[i] = withRoom(this.resolved[i], words);
  }

  /** The last scan is about to be replaced, unsent. */
  miss(words: number): void {
    this.table.spoil(this.spoiled, words);
  }

  /** `isNews` is false if the peer has had a packet of the last scan already. */
  write(words: number, isNews: boolean): void {
    const { bench, table } = this;
    const { out, slots } = bench;
    if (table.spec.ownerOnly && !this.view.hasEverOwned) return;
    this.findWanted(words, isNews);
    const sections = this.sort(words, isNews);
    if (sections === 0) return;
    out.varint(this.index + 1);
    out.fixed(sections, 1);
    if (sections & Section.Removed) {
      slots.listBits(bench.removed, words);
      out.set(slots);
    }
    if (sections & Section.Arriving) {
      bench.pick(bench.arrivals, bench.wanted, 1, 0);
      out.subset(bench.indices, bench.arrivals.count);
      this.writeWhole(bench.picked);
    }
    if (sections & Section.Whole) {
      slots.listBits(bench.whole, words);
      out.set(slots);
      this.writeWhole(slots);
    }
    if (sections & Section.Patched) {
      slots.listBits(bench.patched, words);
      out.set(slots);
      this.writePatches(isNews);
    }
    if (sections & Section.Order) this.writeOrder(table.siblings as Siblings, words);
  }

  /** Finds the rows that the peer should have, and how it reads their references. */
  private findWanted(words: number, isNews: boolean): void {
    const { view, table, resolved } = this;
    const { wanted } = this.bench;
    const { members, references, siblings } = table;
    const { visible } = view;
    const allowed = table.spec.ownerOnly ? view.owned : visible;
    for (let word = 0; word < words; word++) wanted[word] = members[word] & visible[word] & allowed[word];
    for (let i = 0; i < references.length; i++) references[i].review(view, wanted, resolved[i], words, isNews);
    // A link cannot name nothing, so one to a hidden entity is absent.
    if (siblings !== null) for (let word = 0; word < words; word++) wanted[word] &= resolved[0][word];
  }

  /** Sorts the rows by what must be sent of them, counts that as sent, and returns the sections that it takes. */
  private sort(words: number, isNews: boolean): number {
    const { held, spoiled } = this;
    const { wanted, removed, whole, patched } = this.bench;
    const { visible, arriving, owned } = this.view;
    const { changed, references, siblings, spec } = this.table;
    const patchable = spec.wholeOnly ? 0 : -1;
    const predicted = spec.predicted ? -1 : 0;
    const news = isNews ? -1 : 0;
    let anyRemoved = 0;
    let anyArriving = 0;
    let anyWhole = 0;
    let anyPatched = 0;
    for (let word = 0; word < words; word++) {
      const want = wanted[word];
      const staying = visible[word] & ~arriving[word];
      const had = held[word] & staying;
      let differs = changed[word] & news;
      for (let i = 0; i < references.length; i++) differs |= references[i].changed[word];
      // The owned section has these values.
      const exact = owned[word] & predicted;
      const anew = want & staying & (~had | (spoiled[word] & ~exact) | (differs & ~patchable));
      anyRemoved |= removed[word] = had & ~want;
      anyArriving |= want & ~staying;
      anyWhole |= whole[word] = anew;
      anyPatched |= patched[word] = want & had & differs & ~anew & ~exact;
      held[word] = want;
      spoiled[word] = exact;
    }
    return (
      (anyRemoved === 0 ? 0 : Section.Removed) |
      (anyArriving === 0 ? 0 : Section.Arriving) |
      (anyWhole === 0 ? 0 : Section.Whole) |
      (anyPatched === 0 ? 0 : Section.Patched) |
      (siblings === null || (anyArriving | anyWhole) === 0 ? 0 : Section.Order)
    );
  }

  private writeWhole(slots: IntList): void {
    const { columns } = this.table;
    for (let i = 0; i < columns.length; i++) {
      for (let lane = 0; lane < columns[i].lanes; lane++) columns[i].write(this.bench.out, slots, lane, false);
    }
  }

  private writePatches(isNews: boolean): void {
    const { columns } = this.table;
    for (let i = 0, first = 0; i < columns.length; first += columns[i++].lanes) {
      const column = columns[i];
      if (!isNews && !(column instanceof ReferenceColumn)) continue;
      for (let lane = 0; lane < column.lanes; lane++) this.writePatch(column, lane, first + lane);
    }
    this.bench.out.varint(0);
  }

  private writePatch(column: SentColumn, lane: number, index: number): void {
    const { bench } = this;
    const { out, slots, picked } = bench;
    bench.pick(slots, column.changed, column.lanes, lane);
    if (picked.count === 0) return;
    out.varint(index + 1);
    // To repeat a few values can be shorter than to say which they are.
    const isAll = slots.count - picked.count <= ((slots.count >> 3) / column.width) >> 0;
    out.subset(isAll ? slots : bench.indices, slots.count);
    column.write(out, isAll ? slots : picked, lane, true);
  }

  /** Says where among their siblings the links that were just sent belong. Each run ends before one that has stayed put. */
  private writeOrder({ next, previous }: Siblings, words: number): void {
    const { out, wanted, whole: sent, slots, picked: run } = this.bench;
    for (let word = 0; word < words; word++) sent[word] |= wanted[word] & this.view.arriving[word];
    slots.listBits(sent, words);
    for (let k = 0; k < slots.count; k++) {
      const last = slots.items[k];
      const after = nextAmong(next, last, wanted);
      if (after >= 0 && hasBit(sent, after)) continue;
      run.count = 0;
      for (let slot = last; slot >= 0 && hasBit(sent, slot); slot = nextAmong(previous, slot, wanted)) run.push(slot);
      if (after < 0 && isAppended(run, this.view.arriving)) continue;
      out.varint(run.count);
      out.varint(after + 1);
      for (let i = 0; i < run.count; i++) out.varint(run.items[i]);
    }
    out.varint(0);
  }
}

/** The first of `among` that `steps` leads to from a slot, or -1. */
function nextAmong(steps: Int32Array, from: number, among: Int32Array): number {
  let slot = steps[from];
  while (slot >= 0 && !hasBit(among, slot)) slot = steps[slot];
  return slot;
}

/** Whether a run, given from its last, is in the order in which a receiver links new entities unasked: that of their slots. */
function isAppended({ items, count }: IntList, arriving: Int32Array): boolean {
  for (let k = 0; k < count; k++) if (!hasBit(arriving, items[k]) || (k > 0 && items[k] > items[k - 1])) return false;
  return true;
}
