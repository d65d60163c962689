import { bundle, draft, onAdd, onRemove, World } from 'hookwright';
import { CAST, CAST_ENTITIES, callbackFor, sampleValues } from '../../scenarios/warm-up.js';
import { castTypes as types } from './busy.js';

export function warmUp(): object {
  const world = new World({ capacity: 1024 });
  const drafts = types.map((type, n) => Object.assign(draft(type), sampleValues(CAST[n])));
  for (let n = 0; n < types.length; n += 3) {
    world.observe(onAdd(types[n]), callbackFor(n));
    world.observe(onRemove(types[n]), callbackFor(n + 1));
  }

  types.forEach((type, n) => {
    const [next, afterNext] = [1, 2].map((offset) => drafts[(n + offset) % drafts.length]);
    const parts = [next, bundle(next, afterNext), types[(n + 1) % types.length]];
    const values = sampleValues(CAST[n]);
    const query = world.query(type);
    for (const via of [world, world.commands]) {
      const entities = Array.from({ length: CAST_ENTITIES }, (_, k) => via.spawn(parts[k % parts.length]));
      for (const entity of entities) via.insert(entity, n % 2 === 0 ? drafts[n] : type);
      world.flush();
      query.matches();
      for (const entity of query)
        if (world.has(entity, type) && n % 5 > 0) world.set(entity, type, { ...world.get(entity, type) });
      query.each(callbackFor(n));
      for (const entity of entities) via.remove(entity, type);
      for (const entity of entities) via.despawn(entity);
      for (let k = 0; k < CAST_ENTITIES; k++) via.despawn(via.spawn(type(values), parts[k % parts.length]));
      world.flush();
      query.count();
    }
    world.spawnBatch(CAST_ENTITIES, bundle(drafts[n], next), callbackFor(n));
    world.despawnAll(query);
  });
  return world;
}
