import { type System, system, type World } from 'hookwright';
import { Settings } from './components.js';

/** A system that rests while the game is paused. */
export function rule(name: string, setup: (world: World) => () => void): System {
  return system(name, setup, { runIf: (world) => !world.resource(Settings).paused });
}
