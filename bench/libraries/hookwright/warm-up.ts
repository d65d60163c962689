import { bundle, component, draft, f32, f64, i8, i16, i32, onAdd, onRemove, u8, u16, u32, World } from 'hookwright';
import { CAST, CAST_ENTITIES, callbackFor, mapFields, sampleValues } from '../../scenarios/warm-up.js';

const FIELDS = { f32, f64, i8, u8, i16, u16, i32, u32 };

export function warmUp(): object {
  const world = new World({ capacity: 1024 });
  const types = CAST.map((schema, n) =>
    component(
      `Cast${n}`,
      mapFields(schema, (kind) => FIELDS[kind]),
      { onAdd: callbackFor(n), onRemove: callbackFor(n + 1), ...(n % 3 === 0 && { onInsert: callbackFor(n + 2) }) },
    ),
  );
  const drafts = types.map((type, n) => Object.assign(draft(type), sampleValues(CAST[n])));
  for (let n = 0; n < types.length; n += 3) {
    world.observe(onAdd(types[n]), callbackFor(n));
    world.observe(onRemove(types[n]), callbackFor(n + 1));
  }

  types.forEach((type, n) => {
    const [next, afterNext] = [1, 2].map((offset) => drafts[(n + offset) % drafts.length]);
    const parts = [next, bundle(next, afterNext), types[(n + 1) % types.length]];
    const query = world.query(type);
    for (const via of [world, world.commands]) {
      const entities = Array.from({ length: CAST_ENTITIES }, (_, k) => via.spawn(parts[k % parts.length]));
      for (const entity of entities) via.insert(entity, n % 2 === 0 ? drafts[n] : type);
      world.flush();
      query.matches();
      query.each(callbackFor(n));
      for (const entity of entities) via.remove(entity, type);
      for (const entity of entities) via.despawn(entity);
      world.flush();
      query.count();
    }
    world.spawnBatch(CAST_ENTITIES, bundle(drafts[n], next), callbackFor(n));
    world.despawnAll(query);
  });
  return world;
}
