// Worlds that are made and dropped one after another, 1,280 MB of them, are collected on the way.
import { component, f64, World } from 'hookwright';
import { growth, megabytes } from '../growth.js';

const Body = component('Body', { x: f64, y: f64 });

export async function run(host) {
  const before = await host.residentSizes();
  let peak = 0;
  for (let made = 1; made <= 80; made++) {
    for (const column of Object.values(new World({ capacity: 1e6 }).columns(Body))) column.fill(1);
    await new Promise((resolve) => setTimeout(resolve, 1));
    if (made % 8 === 0) peak = Math.max(peak, growth(before, await host.residentSizes()));
  }
  return peak;
}

export function verify(peak, { assert }) {
  assert.ok(peak < 700e6, `The host grew by ${megabytes(peak)}.`);
  return `at most ${megabytes(peak)}`;
}
