import type { World } from 'hookwright';
import { codec, load, save } from 'hookwright/snapshot';
import { COMPONENTS, Play, Screen, Selection, Settler } from './components.ts';
import { forgetHistory } from './history.ts';

const options = { components: COMPONENTS, codecs: [codec(Screen), codec(Play)], version: 1 };

export function saveColony(world: World): Uint8Array {
  return save(world, options);
}

/** The states are loaded too, and no `enter` stage runs: so from the menu, this does not spawn a level as well. */
export function loadColony(world: World, bytes: Uint8Array): void {
  load(world, bytes, { ...options, replace: true });
  beginVisit(world);
}

/** For a colony that is new or has just been loaded. */
export function beginVisit(world: World): void {
  world.resource(Selection).settler = world.query(Settler).first();
  forgetHistory(world);
}
