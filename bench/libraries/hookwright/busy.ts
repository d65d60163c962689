/** What makes busy the worlds that our workloads run in. */
import { Changed, component, f32, f64, i8, i16, i32, onEnter, onRemove, u8, u16, u32, type World } from 'hookwright';
import { CAST, callbackFor, mapFields } from '../../scenarios/warm-up.js';

const FIELDS = { f32, f64, i8, u8, i16, u16, i32, u32 };

export const castTypes = CAST.map((schema, n) =>
  component(
    `Cast${n}`,
    mapFields(schema, (kind) => FIELDS[kind]),
    { onAdd: callbackFor(n), onRemove: callbackFor(n + 1), ...(n % 3 === 0 && { onInsert: callbackFor(n + 2) }) },
  ),
);

/** Gives a new world the cast, and one each of the listeners that could slow what they do not concern. */
export function makeBusy(world: World): World {
  const residents = castTypes.map((type) => world.spawn(type));
  world.observe(onRemove(castTypes[1]), callbackFor(0), { entity: residents[1] });
  world.observe(onEnter(castTypes[2], castTypes[3]), callbackFor(1));
  world.query(Changed(castTypes[4])).count();
  return world;
}
