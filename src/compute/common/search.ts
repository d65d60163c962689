import type { Entity } from '../../core/api/entity.js';
import type { Matches, Query } from '../../core/api/query.js';
import { allocate, throwBadArgument } from '../../core/errors.js';
import { resized } from '../../internal/data.js';
import { Box, type Cells, Extent, Runs } from './cells.js';
import type { Routine } from './threads.js';

/** A point is any array of two or three numbers, which are rounded to f32 as positions are. Bounds are inclusive. */
export interface Search {
  /** The entities within `radius` of the point. The next search reuses the list. */
  within(point: ArrayLike<number>, radius: number): Matches;
  /** The entities in a box. The next search reuses the list. */
  inBox(low: ArrayLike<number>, high: ArrayLike<number>): Matches;
  /** The closest within `radius`, which may be Infinity, or `NO_ENTITY`. Ties go to the lowest slot. */
  nearest(point: ArrayLike<number>, radius: number, among?: Query): Entity;
}

/** What a search needs of the world, which a job sees less of than the main thread. */
export interface Surroundings {
  readonly found: { slots: Int32Array; count: number };
  readonly handles: Int32Array;
  /** Comes before each search. Says whether entities may have gone since the cells were sorted. */
  begin(): boolean;
  isGone(slot: number): boolean;
  /** A bit for each match. */
  wordsOf(query: Query): Int32Array;
}

export const enum Given {
  Low = 0,
  High = 3,
  Radius = 6,
  /** How far to look for now: the radius, or less. A scan of every entry goes by the radius all the same. */
  Reach,
  Length,
}

export const enum Answer {
  /** How many slots were listed, or the closest, or -1. */
  Found,
  /** Whether looking further could find no more. */
  IsWhole,
  Length,
}

/** Quicker forms of a search's loops, for what `isBall` lets by. They take no arguments. */
export interface Scans {
  readonly given: Float64Array;
  readonly answer: Int32Array;
  readonly ball: Routine;
  /** It does not ask whether an entity has gone. */
  readonly closest: Routine;
}

/** A little more than 1, so that no rounding leaves a cell out of a search. */
export const MARGIN = 1 + 2 ** -40;

/**
 * A double is boxed when it passes to a call that is not inlined. So numbers go between the methods in `given`, and
 * `within` and `nearest` hand over by `f.call(null, …)`, which keeps them small enough to be inlined.
 */
export class CellSearch implements Search {
  private readonly runs: Runs;
  private readonly given: Float64Array;
  private readonly answer: Int32Array;
  private readonly xs: Float32Array;
  private readonly ys: Float32Array;
  private readonly zs: Float32Array | null;

  constructor(
    private readonly cells: Cells,
    private readonly world: Surroundings,
    private readonly scans: Scans | null = null,
  ) {
    this.runs = new Runs(cells);
    this.given = scans?.given ?? allocate(Float64Array, Given.Length);
    this.answer = scans?.answer ?? allocate(Int32Array, Answer.Length);
    [this.xs, this.ys, this.zs = null] = cells.axes;
  }

  within(point: ArrayLike<number>, radius: number): Matches {
    if (typeof radius !== 'number') throwBadArgument('A radius', 'a number', radius);
    this.given[Given.Radius] = radius;
    return listBall.call(null, this, point);
  }

  nearest(point: ArrayLike<number>, radius: number, among?: Query): Entity {
    if (typeof radius !== 'number') throwBadArgument('A radius', 'a number', radius);
    this.given[Given.Radius] = radius;
    return findNearest.call(null, this, point, among);
  }

  inBox(low: ArrayLike<number>, high: ArrayLike<number>): Matches {
    const { runs, given } = this;
    const { slots, axes } = this.cells;
    this.take(low, Given.Low);
    this.take(high, Given.High);
    const mayHaveGone = this.world.begin();
    let count = 0;
    given[Given.Reach] = 0;
    for (const isOpen = this.open(Given.High); isOpen && runs.next(); ) {
      const found = this.roomFor(count + runs.to - runs.from);
      for (let at = runs.from, end = runs.to; at < end; at++) {
        let inside = 1;
        for (let axis = 0; axis < axes.length; axis++) {
          const value = axes[axis][at];
          inside &= +(value >= given[Given.Low + axis]) & +(value <= given[Given.High + axis]);
        }
        found[count] = slots[at];
        count += inside;
      }
    }
    return this.finish(count, mayHaveGone);
  }

  listBall(point: ArrayLike<number>): Matches {
    const { given, scans } = this;
    this.take(point, Given.Low);
    const mayHaveGone = this.world.begin();
    if (!this.isBall()) return this.finish(0, false);
    given[Given.Reach] = given[Given.Radius];
    if (scans === null) this.ball();
    else scans.ball(0, 0);
    return this.finish(this.answer[Answer.Found], mayHaveGone);
  }

  /** Looks within one cell's width, and then twice as far each time. */
  findNearest(point: ArrayLike<number>, among: Query | undefined): Entity {
    const { given, answer, scans, world } = this;
    this.take(point, Given.Low);
    const words = among === undefined ? null : world.wordsOf(among);
    const mayHaveGone = world.begin();
    const radius = given[Given.Radius];
    if (!this.isBall()) return 0 as unknown as Entity;
    // The scale is rounded, and a radius of one cell must not take two turns.
    for (let reach = 1.001 / this.cells.scale; ; reach *= 2) {
      given[Given.Reach] = Math.min(reach, radius);
      if (scans !== null) scans.closest(0, 0);
      if (scans === null || !this.counts(answer[Answer.Found], words, mayHaveGone)) this.closest(words, mayHaveGone);
      if (answer[Answer.Found] >= 0) return world.handles[answer[Answer.Found]] as unknown as Entity;
      if (reach >= radius || answer[Answer.IsWhole] !== 0) return 0 as unknown as Entity;
    }
  }

  /** Whether the point is finite, and the radius neither negative nor NaN. */
  private isBall(): boolean {
    const { given } = this;
    return given[Given.Radius] + (0 * given[0] + 0 * given[1] + 0 * given[2]) >= 0;
  }

  /** Whether `nearest` may give this slot, or -1. */
  private counts(slot: number, words: Int32Array | null, mayHaveGone: boolean): boolean {
    if (slot < 0) return true;
    return (words === null || (words[slot >> 5] & (1 << slot)) !== 0) && !(mayHaveGone && this.world.isGone(slot));
  }

  private ball(): void {
    const { runs, given, xs, ys, zs } = this;
    const { slots } = this.cells;
    const x = given[0];
    const y = given[1];
    const z = given[2];
    const limit = given[Given.Radius] * given[Given.Radius];
    let count = 0;
    for (this.open(Given.Low); runs.next(); ) {
      const found = this.roomFor(count + runs.to - runs.from);
      for (let at = runs.from, end = runs.to; at < end; at++) {
        const dx = xs[at] - x;
        const dy = ys[at] - y;
        const dz = zs === null ? 0 : zs[at] - z;
        // With no branch, which would be guessed wrong a third of the time.
        found[count] = slots[at];
        count = (count + +(dx * dx + dy * dy + dz * dz <= limit)) | 0;
      }
    }
    this.answer[Answer.Found] = count;
  }

  private closest(words: Int32Array | null, mayHaveGone: boolean): void {
    const { runs, given, answer, xs, ys, zs } = this;
    const { slots } = this.cells;
    const x = given[0];
    const y = given[1];
    const z = given[2];
    this.open(Given.Low);
    const reach = given[runs.isWhole ? Given.Radius : Given.Reach];
    let least = reach * reach;
    let best = -1;
    while (runs.next()) {
      for (let at = runs.from, end = runs.to; at < end; at++) {
        const dx = xs[at] - x;
        const dy = ys[at] - y;
        const dz = zs === null ? 0 : zs[at] - z;
        const squared = dx * dx + dy * dy + dz * dz;
        if (squared > least || (squared === least && best >= 0 && slots[at] > best)) continue;
        if (!this.counts(slots[at], words, mayHaveGone)) continue;
        least = squared;
        best = slots[at];
      }
    }
    answer[Answer.Found] = best;
    answer[Answer.IsWhole] = +runs.isWhole;
  }

  private take(point: ArrayLike<number>, at: Given): void {
    const { given } = this;
    const { dimensions } = this.cells;
    let isPoint = typeof point === 'object' && point !== null && point.length >= dimensions;
    for (let axis = 0; isPoint && axis < dimensions; axis++) {
      given[at + axis] = Math.fround(point[axis]);
      if (Number.isNaN(given[at + axis])) isPoint = typeof point[axis] === 'number';
    }
    if (!isPoint) throwBadArgument('A point', `an array of ${dimensions} numbers`, point);
  }

  /** Starts the runs from `Given.Low` to `high`, with the reach around that. False if they can hold nothing. */
  private open(high: Given): boolean {
    const { given, runs } = this;
    const { dimensions, scale } = this.cells;
    const reach = given[Given.Reach] * MARGIN;
    for (let axis = 0; axis < dimensions; axis++) {
      const from = Math.fround((given[Given.Low + axis] - reach) * scale);
      const to = Math.fround((given[high + axis] + reach) * scale);
      if (!(from <= to)) return false;
      runs.box[Box.Low + axis] = Math.floor(Math.min(Math.max(from, -Extent.Cell), Extent.Cell));
      runs.box[Box.High + axis] = Math.floor(Math.min(Math.max(to, -Extent.Cell), Extent.Cell));
    }
    runs.start();
    return true;
  }

  private roomFor(count: number): Int32Array {
    const { found } = this.world;
    if (count > found.slots.length) found.slots = resized(found.slots, 2 * count);
    return found.slots;
  }

  private finish(count: number, mayHaveGone: boolean): Matches {
    const { world } = this;
    const { found } = world;
    const { slots } = found;
    let kept = mayHaveGone ? 0 : count;
    for (let k = kept; k < count; k++) if (!world.isGone(slots[k])) slots[kept++] = slots[k];
    found.count = kept;
    return found;
  }
}

function listBall(search: CellSearch, point: ArrayLike<number>): Matches {
  return search.listBall(point);
}

function findNearest(search: CellSearch, point: ArrayLike<number>, among: Query | undefined): Entity {
  return search.findNearest(point, among);
}
