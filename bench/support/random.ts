/** Returns a seeded source of whole numbers from 0 to `limit - 1`, for a limit of at most 2^30. It allocates nothing. */
export function seededRandom(seed: number): (limit: number) => number {
  // The state is in a typed array because a captured variable would box its larger values.
  const state = Int32Array.of(seed);
  return (limit) => {
    state[0] += 0x9e3779b9;
    let bits = Math.imul(state[0] ^ (state[0] >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 2) % limit;
  };
}

/** Moves `count` items, picked at random, to the front of `items`. */
export function pickToFront<T>(items: T[], count: number, random: (limit: number) => number): void {
  for (let k = 0; k < count; k++) {
    const picked = k + random(items.length - k);
    const item = items[picked];
    items[picked] = items[k];
    items[k] = item;
  }
}
