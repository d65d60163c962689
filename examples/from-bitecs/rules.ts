// What both versions of the fountain share: the numbers, and how a run is summed up.
// Each frame some drops are launched. They fly, land, lie still for a while and dry up.

export const DROPS_PER_FRAME = 50;
export const GRAVITY = 9.81;
export const STEP = 1 / 60;

export interface Outcome {
  /** Drops alive at the end. */
  drops: number;
  /** Of those, how many lie on the ground, as counted by callbacks. */
  landed: number;
  checksum: number;
}

/** A seeded source of numbers from 0 to 1. */
export function randomFrom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const floats = new Float32Array(3);
const bits = new Uint32Array(floats.buffer);

/** Adds every bit of one drop to a checksum. The order of drops does not matter: each library has its own. */
export function addDrop(checksum: number, x: number, y: number, framesLeft: number): number {
  floats.set([x, y, framesLeft]);
  let hash = 0x811c9dc5;
  for (const word of bits) hash = Math.imul(hash ^ word ^ (hash >>> 15), 0x01000193);
  return (checksum + hash) >>> 0;
}
