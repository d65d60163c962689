import {
  addComponent,
  addEntity,
  commitRemovals,
  createWorld,
  observe,
  onAdd,
  onRemove,
  query,
  removeComponent,
  removeEntity,
} from 'bitecs';
import { CAST, CAST_ENTITIES, callbackFor, mapFields, TYPED_ARRAYS } from '../../scenarios/warm-up.js';

export function warmUp(): object {
  const world = createWorld();
  const types = CAST.map((schema) => mapFields(schema, (kind) => new TYPED_ARRAYS[kind](CAST_ENTITIES + 1)));
  types.forEach((type, n) => {
    observe(world, onAdd(type), callbackFor(n));
    observe(world, onRemove(type), callbackFor(n + 1));
  });
  types.forEach((type, n) => {
    const ids = Array.from({ length: CAST_ENTITIES }, () => addEntity(world, types[(n + 1) % types.length]));
    for (const id of ids) addComponent(world, id, type);
    query(world, [type]);
    for (const id of ids) removeComponent(world, id, type);
    for (const id of ids) removeEntity(world, id);
    commitRemovals(world);
  });
  return world;
}
