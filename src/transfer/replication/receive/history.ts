import { allocate } from '../../../core/errors.js';
import type { NumberArray } from '../../../internal/data.js';
import { EMPTY, hasBit, type IntList, setBit, withRoom } from '../arrays.js';
import type { Stage } from './stage.js';
import type { StagedTable } from './table.js';

const enum Frames {
  /** How many packets are remembered. A power of two. */
  Kept = 32,
  Mask = Kept - 1,
}

/** Floats are blended. Any other column is taken as bytes, and held. */
type Cells = Float32Array | Float64Array | Uint8Array;

function cellsOf(column: NumberArray): Cells {
  if (column instanceof Float32Array || column instanceof Float64Array) return column;
  return new Uint8Array(column.buffer, column.byteOffset, column.byteLength);
}

/** One number column in each remembered packet. */
class Track {
  readonly sampled: NumberArray;
  private readonly source: Cells;
  private readonly target: Cells;
  /** Cells per slot. */
  private readonly stride: number;
  private readonly frames: Cells[];
  /** The part of `source` that is in use. */
  private used: Cells;

  constructor(column: NumberArray, capacity: number) {
    this.sampled = allocate(column.constructor as Float32ArrayConstructor, column.length);
    this.source = cellsOf(column);
    this.target = cellsOf(this.sampled);
    this.stride = this.source.length / capacity;
    this.used = this.source.subarray(0, 0);
    this.frames = new Array(Frames.Kept).fill(this.source.slice(0, 0));
  }

  prepare(frame: number, slots: number): void {
    const length = Math.min(slots * this.stride, this.source.length);
    if (this.used.length !== length) this.used = this.source.subarray(0, length);
    this.frames[frame] = withRoom(this.frames[frame], length);
  }

  capture(frame: number): void {
    this.frames[frame].set(this.used);
  }

  /** Gives a row its values in a frame, or for -1 in the world. */
  hold(slot: number, frame: number): void {
    const { target, stride } = this;
    const from = frame < 0 ? this.source : this.frames[frame];
    for (let i = slot * stride; i < (slot + 1) * stride; i++) target[i] = from[i];
  }

  /** Gives a row its values `shares[at]` of the way from a frame to the next. */
  blend(slot: number, frame: number, shares: Float64Array, at: number): void {
    const { target, stride } = this;
    const from = this.frames[frame];
    const to = this.frames[(frame + 1) & Frames.Mask];
    const share = target.BYTES_PER_ELEMENT === 1 ? 0 : shares[at];
    for (let i = slot * stride; i < (slot + 1) * stride; i++) {
      const step = (to[i] - from[i]) * share;
      target[i] = Number.isFinite(step) ? from[i] + step : from[i];
    }
  }
}

/** One component as the last packets left it, to be sampled between their ticks. Frames are counted from 0 for ever. */
export class History {
  /** What `sample` returns. A `str` or `ref` column is the world's own. */
  readonly columns: object;
  private readonly tracks: Track[] = [];
  private readonly ticks: Int32Array = allocate(Int32Array, Frames.Kept);
  /** Per frame: the tick of the scan before its own, and a bit for each row that was still until then. */
  private readonly previousTicks: Int32Array = allocate(Int32Array, Frames.Kept);
  private readonly late: Int32Array[] = new Array(Frames.Kept).fill(EMPTY);
  /** By slot: the first frame that has its row, and the entity that the row was sent for. */
  private bornAt: Int32Array = EMPTY;
  private owners: Int32Array = EMPTY;
  private oldest = 0;
  private newest = -1;
  /** The tick to sample, and then how far it is into its frame: for a row that moved throughout, and for a late one. */
  readonly shares: Float64Array = allocate(Float64Array, 2);

  constructor(
    private readonly stage: Stage,
    readonly table: StagedTable,
  ) {
    const entries = Object.entries(table.store.columns.byName).map(([name, column]) => {
      if (Array.isArray(column)) return [name, column];
      const track = new Track(column as NumberArray, stage.core.capacity);
      this.tracks.push(track);
      return [name, track.sampled];
    });
    this.columns = Object.freeze(Object.fromEntries(entries));
  }

  /** A second packet of one tick amends the first. */
  private frameFor(tick: number): number {
    const isSame = this.newest >= 0 && this.ticks[this.newest & Frames.Mask] === tick;
    return isSame ? this.newest : this.newest + 1;
  }

  /** Allocates all that `capture` needs. */
  prepare(tick: number): void {
    const { room } = this.stage;
    const frame = this.frameFor(tick) & Frames.Mask;
    this.bornAt = withRoom(this.bornAt, room);
    this.owners = withRoom(this.owners, room);
    this.late[frame] = withRoom(this.late[frame], room >> 5);
    for (let i = 0; i < this.tracks.length; i++) this.tracks[i].prepare(frame, room);
  }

  /** Once the packet's rows are written, and before any hook can change them. */
  capture(tick: number, previousTick: number): void {
    const { added, changed, removed, firstPatched } = this.table;
    const newest = this.frameFor(tick);
    const frame = newest & Frames.Mask;
    if (newest !== this.newest) {
      const late = this.late[frame].fill(0);
      for (let k = firstPatched; k < changed.count; k++) setBit(late, changed.items[k]);
    }
    this.newest = newest;
    this.oldest = Math.max(0, newest - Frames.Mask);
    this.ticks[frame] = tick;
    this.previousTicks[frame] = previousTick;
    this.forget(removed);
    this.forget(added);
    this.follow(added);
    // The client may have inserted a row for itself before the server sent it.
    this.follow(changed);
    for (let i = 0; i < this.tracks.length; i++) this.tracks[i].capture(frame);
  }

  private forget({ items, count }: IntList): void {
    for (let k = 0; k < count; k++) this.owners[items[k]] = 0;
  }

  /** Starts the past of those rows that have none. */
  private follow({ items, count }: IntList): void {
    const { owners, bornAt, newest } = this;
    const { handles } = this.stage.core.entities;
    for (let k = 0; k < count; k++) {
      const slot = items[k];
      if (owners[slot] === handles[slot] || !this.table.store.has(slot)) continue;
      owners[slot] = handles[slot];
      bornAt[slot] = newest;
    }
  }

  /** Fills `columns` for the tick in `shares[0]`. */
  sample(): void {
    const { tracks, shares, bornAt, owners, newest } = this;
    const { entities } = this.stage.core;
    const members = this.table.store.words;
    const start = this.seek();
    const frame = start & Frames.Mask;
    const late = this.late[(start + 1) & Frames.Mask];
    for (let word = 0; word < entities.topWord; word++) {
      for (let bits = members[word]; bits !== 0; bits &= bits - 1) {
        const slot = (word << 5) | (31 - Math.clz32(bits & -bits));
        const isSent = slot < owners.length && owners[slot] === entities.handles[slot];
        if (isSent && bornAt[slot] <= start && start < newest) {
          for (let i = 0; i < tracks.length; i++) tracks[i].blend(slot, frame, shares, hasBit(late, slot) ? 1 : 0);
        } else {
          const held = isSent ? Math.max(start, bornAt[slot]) & Frames.Mask : -1;
          for (let i = 0; i < tracks.length; i++) tracks[i].hold(slot, held);
        }
      }
    }
  }

  /** Returns the last frame at or before the tick, or else the oldest, and works out `shares`. */
  private seek(): number {
    const { ticks, shares, oldest, newest } = this;
    const tick = shares[0];
    let start = newest;
    while (start > oldest && ticks[start & Frames.Mask] > tick) start--;
    if (start === newest) return start;
    const from = ticks[start & Frames.Mask];
    const to = ticks[(start + 1) & Frames.Mask];
    const lateFrom = Math.min(to - 1, Math.max(from, this.previousTicks[(start + 1) & Frames.Mask]));
    shares[0] = Math.max(0, (tick - from) / (to - from));
    shares[1] = Math.max(0, (tick - lateFrom) / (to - lateFrom));
    return start;
  }
}
