// The rules of the flock, on bare arrays.

/** The sky is a square that wraps round. A boid sees one cell's width, so its neighbours are in the nine round it. */
export const SKY = 1024;
const SIGHT = 8;
const SIDE = SKY / SIGHT;
export const CELLS = SIDE * SIDE;

const COHESION = 0.6;
const ALIGNMENT = 1.5;
const SEPARATION = 60;
const SLOWEST = 20;
const FASTEST = 60;

interface Numbers {
  [index: number]: number;
}
export interface Vectors {
  readonly x: Numbers;
  readonly y: Numbers;
}
export type Slots = Readonly<Numbers>;

/**
 * A copy of the flock, sorted by cell, with four numbers a boid: x, y and their velocities. Cell `c` holds the boids
 * from `starts[c]` up to `starts[c + 1]`. Steering reads its neighbours here, never from a row that is being written.
 */
export interface Grid<Cells = Numbers> {
  readonly starts: Cells;
  readonly boids: Cells;
}

const lineOf = (coordinate: number): number => Math.min(SIDE - 1, (coordinate / SIGHT) | 0);

/** A counting sort. */
export function fillGrid({ starts, boids }: Grid, at: Vectors, speed: Vectors, slots: Slots, count: number): void {
  const { x, y } = at;
  for (let cell = 0; cell <= CELLS; cell++) starts[cell] = 0;
  for (let k = 0; k < count; k++) starts[lineOf(y[slots[k]]) * SIDE + lineOf(x[slots[k]])]++;
  for (let cell = 1; cell <= CELLS; cell++) starts[cell] += starts[cell - 1];
  for (let k = 0; k < count; k++) {
    const slot = slots[k];
    const row = 4 * --starts[lineOf(y[slot]) * SIDE + lineOf(x[slot])];
    boids[row] = x[slot];
    boids[row + 1] = y[slot];
    boids[row + 2] = speed.x[slot];
    boids[row + 3] = speed.y[slot];
  }
}

/** Returns the step that steers and moves some of the boids. */
export function flight({ starts, boids }: Grid<Readonly<Numbers>>, at: Vectors, speed: Vectors) {
  return (slots: Slots, from: number, to: number, { dt }: { readonly dt: number }): void => {
    for (let k = from; k < to; k++) {
      const slot = slots[k];
      const x = at.x[slot];
      const y = at.y[slot];
      let vx = speed.x[slot];
      let vy = speed.y[slot];
      const left = Math.max(0, lineOf(x) - 1);
      const right = Math.min(SIDE - 1, lineOf(x) + 1);
      const last = Math.min(SIDE - 1, lineOf(y) + 1);
      // A boid finds itself too, which steers it nowhere and keeps `seen` above zero.
      let seen = 0;
      let turnX = 0;
      let turnY = 0;
      for (let line = Math.max(0, lineOf(y) - 1); line <= last; line++) {
        const end = 4 * starts[line * SIDE + right + 1];
        for (let other = 4 * starts[line * SIDE + left]; other < end; other += 4) {
          const dx = boids[other] - x;
          const dy = boids[other + 1] - y;
          const squared = dx * dx + dy * dy;
          if (squared >= SIGHT * SIGHT) continue;
          const pull = COHESION - SEPARATION / (1 + squared);
          turnX += dx * pull + (boids[other + 2] - vx) * ALIGNMENT;
          turnY += dy * pull + (boids[other + 3] - vy) * ALIGNMENT;
          seen++;
        }
      }
      vx += (turnX / seen) * dt;
      vy += (turnY / seen) * dt;
      const pace = Math.sqrt(vx * vx + vy * vy) || 1;
      const scale = Math.min(FASTEST, Math.max(SLOWEST, pace)) / pace;
      speed.x[slot] = vx * scale;
      speed.y[slot] = vy * scale;
      at.x[slot] = wrapped(x + vx * scale * dt);
      at.y[slot] = wrapped(y + vy * scale * dt);
    }
  };
}

const wrapped = (coordinate: number): number => coordinate - SKY * Math.floor(coordinate / SKY);

/** Gives the first `count` slots the same scattered start every time. */
export function scatter(at: Vectors, speed: Vectors, count: number): void {
  let seed = 1;
  const random = (): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  for (let slot = 0; slot < count; slot++) {
    at.x[slot] = random() * SKY;
    at.y[slot] = random() * SKY;
    speed.x[slot] = (random() - 0.5) * FASTEST;
    speed.y[slot] = (random() - 0.5) * FASTEST;
  }
}

/** Depends on every bit of the first `count` entries of each column. */
export function checksum(columns: Float32Array[], count: number): number {
  let hash = 0;
  for (const { buffer, byteOffset } of columns) {
    for (const bits of new Int32Array(buffer, byteOffset, count))
      hash = Math.imul((hash >>> 15) ^ hash ^ bits, 0x2c1b3c6d);
  }
  return hash >>> 0;
}
