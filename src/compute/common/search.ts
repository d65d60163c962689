import type { Entity } from '../../core/api/entity.js';
import type { Matches, Query } from '../../core/api/query.js';
import { allocate, throwBadArgument } from '../../core/errors.js';
import { resized } from '../../internal/data.js';
import { Box, type Cells, Entry, Extent, Runs } from './cells.js';

/** A point is any array of two or three numbers. Bounds are inclusive. */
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

const enum Given {
  Low = 0,
  High = 3,
  Radius = 6,
  Length,
}

/** A little more than 1, so that no rounding leaves a cell out of a search. */
const MARGIN = 1 + 2 ** -40;

/** Numbers go between the methods in `given`, since a double is boxed when it passes to a call that is not inlined. */
export class CellSearch implements Search {
  private readonly runs: Runs;
  private readonly positions: Float32Array;
  private readonly given = allocate(Float64Array, Given.Length);

  constructor(
    private readonly cells: Cells,
    private readonly world: Surroundings,
  ) {
    const { buffer, byteOffset, length } = cells.entries;
    this.runs = new Runs(cells);
    this.positions = new Float32Array(buffer, byteOffset + 4 * Entry.Position, length - Entry.Position);
  }

  within(point: ArrayLike<number>, radius: number): Matches {
    if (typeof radius !== 'number') throwBadArgument('A radius', 'a number', radius);
    this.given[Given.Radius] = radius;
    return this.listBall(point);
  }

  nearest(point: ArrayLike<number>, radius: number, among?: Query): Entity {
    if (typeof radius !== 'number') throwBadArgument('A radius', 'a number', radius);
    this.given[Given.Radius] = radius;
    return this.findNearest(point, among);
  }

  inBox(low: ArrayLike<number>, high: ArrayLike<number>): Matches {
    const { runs, given, positions } = this;
    const { entries } = this.cells;
    this.take(low, Given.Low);
    this.take(high, Given.High);
    const mayHaveGone = this.world.begin();
    let count = 0;
    given[Given.Radius] = 0;
    for (const isOpen = this.open(Given.High); isOpen && runs.next(); ) {
      const slots = this.roomFor(count + runs.to - runs.from);
      for (let at = runs.from << 2, end = runs.to << 2; at < end; at += Entry.Length) {
        let inside = 1;
        for (let axis = 0; axis < 3; axis++) {
          const value = positions[at + axis];
          inside &= +(value >= given[Given.Low + axis]) & +(value <= given[Given.High + axis]);
        }
        slots[count] = entries[at];
        count += inside;
      }
    }
    return this.finish(count, mayHaveGone);
  }

  private listBall(point: ArrayLike<number>): Matches {
    const { runs, given, positions } = this;
    const { entries } = this.cells;
    this.take(point, Given.Low);
    const mayHaveGone = this.world.begin();
    const x = given[0];
    const y = given[1];
    const z = given[2];
    const limit = given[Given.Radius] * given[Given.Radius];
    let count = 0;
    for (const isOpen = this.open(Given.Low); isOpen && runs.next(); ) {
      const slots = this.roomFor(count + runs.to - runs.from);
      for (let at = runs.from << 2, end = runs.to << 2; at < end; at += Entry.Length) {
        const dx = positions[at] - x;
        const dy = positions[at | 1] - y;
        const dz = positions[at | 2] - z;
        // With no branch, which would be guessed wrong a third of the time.
        slots[count] = entries[at];
        count = (count + +(dx * dx + dy * dy + dz * dz <= limit)) | 0;
      }
    }
    return this.finish(count, mayHaveGone);
  }

  /** Looks within one cell's width, and then twice as far each time. */
  private findNearest(point: ArrayLike<number>, among: Query | undefined): Entity {
    const { runs, given, positions, world } = this;
    const { entries, scale } = this.cells;
    this.take(point, Given.Low);
    const words = among === undefined ? null : world.wordsOf(among);
    const mayHaveGone = world.begin();
    const radius = given[Given.Radius];
    for (let reach = 1 / scale; ; reach *= 2) {
      given[Given.Radius] = Math.min(reach, radius);
      if (!this.open(Given.Low)) return 0 as unknown as Entity;
      const isLast = runs.isWhole || reach >= radius;
      let least = isLast ? radius * radius : reach * reach;
      let best = -1;
      while (runs.next()) {
        for (let at = runs.from << 2, end = runs.to << 2; at < end; at += Entry.Length) {
          const dx = positions[at] - given[0];
          const dy = positions[at | 1] - given[1];
          const dz = positions[at | 2] - given[2];
          const squared = dx * dx + dy * dy + dz * dz;
          const slot = entries[at];
          if (squared > least || (squared === least && best >= 0 && slot > best)) continue;
          if (words !== null && (words[slot >> 5] & (1 << slot)) === 0) continue;
          if (mayHaveGone && world.isGone(slot)) continue;
          least = squared;
          best = slot;
        }
      }
      if (best >= 0 || isLast) return (best < 0 ? 0 : world.handles[best]) as unknown as Entity;
    }
  }

  private take(point: ArrayLike<number>, at: Given): void {
    const { given } = this;
    const { dimensions } = this.cells;
    let isPoint = typeof point === 'object' && point !== null && point.length >= dimensions;
    for (let axis = 0; isPoint && axis < dimensions; axis++) {
      given[at + axis] = point[axis];
      if (Number.isNaN(given[at + axis])) isPoint = typeof point[axis] === 'number';
    }
    if (!isPoint) throwBadArgument('A point', `an array of ${dimensions} numbers`, point);
  }

  /** Starts the runs from `Given.Low` to `high`, with the radius around that. False if they can hold nothing. */
  private open(high: Given): boolean {
    const { given, runs } = this;
    const { dimensions, scale } = this.cells;
    const reach = given[Given.Radius] * MARGIN;
    if (!(reach >= 0)) return false;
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
