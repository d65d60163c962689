import { addComponent, addEntity, createWorld, observe, onAdd, onRemove, query, removeEntity } from 'bitecs';
import { type Column, plainArmy } from './plain.js';
import type { Army } from './scenario.js';

export { warmUp } from '../libraries/bitecs/warm-up.js';

export function army(size: number): Army {
  const world = createWorld();
  return plainArmy<object>(size, (capacity) => ({
    mask: -1,
    define(floats, integers = []) {
      const type = {} as Record<(typeof floats)[number], Column>;
      for (const name of floats) type[name] = new Float32Array(capacity);
      for (const name of integers) type[name] = new Int32Array(capacity);
      return [type, type];
    },
    query(type) {
      const terms = [type];
      return () => query(world, terms);
    },
    spawner:
      (...types) =>
      () => {
        const id = addEntity(world);
        for (const type of types) addComponent(world, id, type);
        return id;
      },
    despawn: (id) => removeEntity(world, id),
    observe(type, added, removed) {
      observe(world, onAdd(type), added);
      observe(world, onRemove(type), removed);
    },
  }));
}
