import { component, event, f32, f64, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { timeline } from 'hookwright/rollback';
import { test } from 'uvu';

export const Place = component('Place', { x: f32, y: f64 });
export const Poke = event('Poke');

/** A timeline with a checkpoint of tick 0. */
export function open(world, components, more = {}) {
  const line = timeline(world, { frames: 8, components, ...more });
  line.checkpoint(0);
  return line;
}

/** Registers a test with `debug` and without. `run` gets a maker of worlds, each of which must pass `audit` at its end. */
export function debugTest(name, run) {
  for (const debug of [false, true]) {
    test(debug ? `${name} [debug]` : name, async () => {
      const worlds = [];
      await run((options) => worlds[worlds.push(new World({ capacity: 64, memory: 'plain', debug, ...options })) - 1]);
      for (const world of worlds) audit(world);
    });
  }
}
