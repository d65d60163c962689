import { component, event, f32, f64 } from 'hookwright';
import { timeline } from 'hookwright/rollback';

export const Place = component('Place', { x: f32, y: f64 });
export const Poke = event('Poke');

/** A timeline with a checkpoint of tick 0. */
export function open(world, components, more = {}) {
  const line = timeline(world, { frames: 8, components, ...more });
  line.checkpoint(0);
  return line;
}
