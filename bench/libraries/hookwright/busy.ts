/** The worlds that our workloads run in: busy ones, unless the process is the one that measures an empty world. */
import {
  Changed,
  type Component,
  component,
  f32,
  f64,
  i8,
  i16,
  i32,
  onEnter,
  onRemove,
  u8,
  u16,
  u32,
  type World,
} from 'hookwright';
import { CAST, callbackFor, mapFields } from '../../scenarios/warm-up.js';

const FIELDS = { f32, f64, i8, u8, i16, u16, i32, u32 };

export const castTypes = CAST.map((schema, n) =>
  component(
    `Cast${n}`,
    mapFields(schema, (kind) => FIELDS[kind]),
    { onAdd: callbackFor(n), onRemove: callbackFor(n + 1), ...(n % 3 === 0 && { onInsert: callbackFor(n + 2) }) },
  ),
);

let isBusy = true;

export function setBusy(busy: boolean): void {
  isBusy = busy;
}

/** Gives a new world the cast, and one each of the listeners that could slow what they do not concern. */
export function makeBusy(world: World): World {
  if (!isBusy) return world;
  const residents = castTypes.map((type) => world.spawn(type));
  world.observe(onRemove(castTypes[1]), callbackFor(0), { entity: residents[1] });
  world.observe(onEnter(castTypes[2], castTypes[3]), callbackFor(1));
  world.query(Changed(castTypes[4])).count();
  return world;
}

/** Spawns the one entity that holds the tags which extra queries name. */
export function holdTags(world: World, tags: readonly Component[]): void {
  if (isBusy) world.spawn(...tags);
}
