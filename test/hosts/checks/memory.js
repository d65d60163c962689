// Rows that were never touched take no memory.
import { component, f32, World } from 'hookwright';
import { growth, megabytes } from '../growth.js';

const LIMIT = 20e6;
const COMPONENTS = Array.from({ length: 100 }, (_, k) => component(`C${k}`, { a: f32, b: f32, c: f32, d: f32 }));

/** Kept, so that no world is given the memory of the last. */
const worlds = [];

/** It makes five worlds, since a browser also grows for reasons of its own. */
export async function run(host) {
  const growths = [];
  while (worlds.length < 5) {
    const before = await host.residentSizes();
    const world = new World();
    world.spawn(...COMPONENTS.map((type) => type({ a: 1, b: 2, c: 3, d: 4 })));
    worlds.push(world);
    growths.push(growth(before, await host.residentSizes()));
  }
  return { growths, modes: worlds.map(({ memory }) => memory) };
}

export function verify({ growths, modes }, { assert }) {
  const median = growths.sort((a, b) => a - b)[2];
  assert.deepEqual(modes, Array(5).fill('wasm'));
  assert.ok(median > 0 && median < LIMIT, `One entity of 100 components took these bytes: ${growths}`);
  return megabytes(median);
}
