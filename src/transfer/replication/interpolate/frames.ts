import type { Component } from '../../../core/api/component.js';
import { allocate, throwBadArgument } from '../../../core/errors.js';
import { definitionOf } from '../../../core/schema/value.js';
import type { Core } from '../../../internal/core.js';
import type { NumberArray, Store } from '../../../internal/data.js';
import { EMPTY, hasBit, withRoom } from '../arrays.js';
import { type Blend, TURN } from './blend.js';

/** Floats are blended. Any other column is taken as bytes, and held. */
type Cells = Float32Array | Float64Array | Uint8Array;

function cellsOf(column: NumberArray): Cells {
  if (column instanceof Float32Array || column instanceof Float64Array) return column;
  return new Uint8Array(column.buffer, column.byteOffset, column.byteLength);
}

/** The fractions of one `sample`, which travel in an array so that none is boxed. */
const enum Share {
  /** How far the tick is into its frame, for a row that moved throughout. */
  Steady,
  /** The same for one that was still until the last scan. */
  Late,
  /** The longest move that is blended. */
  Reach,
  Count,
}

/** One number column in each frame. */
class Track {
  readonly sampled: NumberArray;
  private readonly source: Cells;
  private readonly target: Cells;
  /** Cells per slot. */
  private readonly stride: number;
  private readonly frames: Cells[];
  /** The part of `source` that is in use. */
  private used: Cells;

  constructor(
    column: NumberArray,
    capacity: number,
    frames: number,
    private readonly isAngle: boolean,
  ) {
    this.sampled = allocate(column.constructor as Float32ArrayConstructor, column.length);
    this.source = cellsOf(column);
    this.target = cellsOf(this.sampled);
    this.stride = this.source.length / capacity;
    this.used = this.source.subarray(0, 0);
    this.frames = new Array(frames).fill(this.source.slice(0, 0));
  }

  prepare(frame: number, slots: number): void {
    const length = Math.min(slots * this.stride, this.source.length);
    if (this.used.length !== length) this.used = this.source.subarray(0, length);
    this.frames[frame] = withRoom(this.frames[frame], length);
  }

  capture(frame: number): void {
    this.frames[frame].set(this.used);
  }

  /** Exchanges a frame with the world. */
  swap(frame: number): void {
    const { used } = this;
    const cells = this.frames[frame];
    for (let i = 0; i < used.length; i++) {
      const cell = used[i];
      used[i] = cells[i];
      cells[i] = cell;
    }
  }

  /** Gives a row its values in a frame, or for -1 in the world. */
  hold(slot: number, frame: number): void {
    const { target, stride } = this;
    const from = frame < 0 ? this.source : this.frames[frame];
    for (let i = slot * stride; i < (slot + 1) * stride; i++) target[i] = from[i];
  }

  /** Gives a row its values `shares[at]` of the way from one frame to another. False if they are out of reach. */
  blend(slot: number, first: number, second: number, shares: Float64Array, at: Share): boolean {
    const { target, stride, isAngle } = this;
    const from = this.frames[first];
    const to = this.frames[second];
    const isFloat = target.BYTES_PER_ELEMENT > 1;
    for (let i = slot * stride; i < (slot + 1) * stride; i++) {
      let move = isFloat ? to[i] - from[i] : 0;
      if (isAngle) move -= Math.round(move / TURN) * TURN;
      else if (Math.abs(move) > shares[Share.Reach]) return false;
      target[i] = Number.isFinite(move) ? from[i] + move * shares[at] : from[i];
    }
    return true;
  }
}

/** One component at each of the last ticks, to be sampled between them. Frames are counted from 0 for ever. */
export class Frames {
  readonly store: Store;
  /** What `sample` fills. A `str` or `ref` column is the world's own. */
  readonly columns: object;
  /** The tick to sample. */
  readonly wanted: Float64Array = allocate(Float64Array, 1);
  /** Its members are sampled as they are in the world. */
  present: Store | null = null;
  private readonly tracks: Track[] = [];
  private readonly ticks: Int32Array;
  /** Per frame: the tick of the scan before its own, and a bit for each row that was still until then. */
  private readonly previousTicks: Int32Array;
  private readonly late: Int32Array[];
  /** By slot: the first frame that has its row, and the entity whose row that is. */
  private bornAt: Int32Array = EMPTY;
  private owners: Int32Array = EMPTY;
  private newest = -1;
  private readonly shares: Float64Array = allocate(Float64Array, Share.Count);

  constructor(
    private readonly core: Core,
    readonly blend: Blend,
    private readonly kept: number,
  ) {
    this.store = core.storeOf(blend.definition);
    this.ticks = allocate(Int32Array, kept);
    this.previousTicks = allocate(Int32Array, kept);
    this.late = new Array(kept).fill(EMPTY);
    const entries = Object.entries(this.store.columns.byName).map(([name, column]) => {
      if (Array.isArray(column)) return [name, column];
      const track = new Track(column as NumberArray, core.capacity, kept, blend.angles.includes(name));
      this.tracks.push(track);
      return [name, track.sampled];
    });
    this.columns = Object.freeze(Object.fromEntries(entries));
  }

  /** A second capture of one tick amends the first. */
  private frameFor(tick: number): number {
    return this.newest >= 0 && this.ticks[this.newest % this.kept] === tick ? this.newest : this.newest + 1;
  }

  /** Allocates all that `capture` needs, for so many slots. */
  prepare(tick: number, room: number): void {
    const frame = this.frameFor(tick) % this.kept;
    this.bornAt = withRoom(this.bornAt, room);
    this.owners = withRoom(this.owners, room);
    this.late[frame] = withRoom(this.late[frame], room >> 5);
    for (let i = 0; i < this.tracks.length; i++) this.tracks[i].prepare(frame, room);
  }

  /** Copies the world's columns. Returns the bits of the late rows, to be set, unless the tick had a frame already. */
  capture(tick: number, previousTick: number): Int32Array | null {
    const isNew = this.frameFor(tick) !== this.newest;
    if (isNew) this.newest++;
    const frame = this.newest % this.kept;
    this.ticks[frame] = tick;
    this.previousTicks[frame] = previousTick;
    for (let i = 0; i < this.tracks.length; i++) this.tracks[i].capture(frame);
    return isNew ? this.late[frame].fill(0) : null;
  }

  /** Exchanges the last frame with the world. */
  swap(): void {
    for (let i = 0; i < this.tracks.length; i++) this.tracks[i].swap(this.newest % this.kept);
  }

  forget(slot: number): void {
    this.owners[slot] = 0;
  }

  /** Starts the past of a row at the last frame, unless it has one. */
  follow(slot: number): void {
    const handle = this.core.entities.handles[slot];
    if (this.owners[slot] === handle) return;
    this.owners[slot] = handle;
    this.bornAt[slot] = this.newest;
  }

  /** Fills `columns` for the tick in `wanted`. */
  sample(): void {
    const { tracks, shares, bornAt, owners, newest, kept, present } = this;
    const { entities } = this.core;
    const members = this.store.words;
    const start = this.seek();
    const frame = start % kept;
    const next = (start + 1) % kept;
    const late = this.late[next];
    for (let word = 0; word < entities.topWord; word++) {
      const recorded = present === null ? -1 : ~present.words[word];
      for (let bits = members[word]; bits !== 0; bits &= bits - 1) {
        const slot = (word << 5) | (31 - Math.clz32(bits & -bits));
        const hasPast =
          (recorded & bits & -bits) !== 0 && slot < owners.length && owners[slot] === entities.handles[slot];
        let isBlended = hasPast && bornAt[slot] <= start && start < newest;
        for (let i = 0; isBlended && i < tracks.length; i++)
          isBlended = tracks[i].blend(slot, frame, next, shares, hasBit(late, slot) ? Share.Late : Share.Steady);
        if (isBlended) continue;
        const held = hasPast ? Math.max(start, bornAt[slot]) % kept : -1;
        for (let i = 0; i < tracks.length; i++) tracks[i].hold(slot, held);
      }
    }
  }

  /** Returns the last frame at or before the tick, or else the oldest, and works out `shares`. */
  private seek(): number {
    const { ticks, shares, newest, kept } = this;
    const tick = this.wanted[0];
    const oldest = Math.max(0, newest - kept + 1);
    let start = newest;
    while (start > oldest && ticks[start % kept] > tick) start--;
    if (start === newest) return start;
    const from = ticks[start % kept];
    const to = ticks[(start + 1) % kept];
    const lateFrom = Math.min(to - 1, Math.max(from, this.previousTicks[(start + 1) % kept]));
    shares[Share.Steady] = Math.max(0, (tick - from) / (to - from));
    shares[Share.Late] = Math.max(0, (tick - lateFrom) / (to - lateFrom));
    shares[Share.Reach] = this.blend.teleport * (to - from);
    return start;
  }
}

/** `list` names the option in the error. */
export function framesOf(all: readonly Frames[], component: Component, list: string): Frames {
  const definition = definitionOf(component);
  for (let i = 0; i < all.length; i++) if (all[i].store.definition === definition) return all[i];
  throwBadArgument('The component to sample', `one of ${list}`, component);
}
