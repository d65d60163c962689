import { createQuery, createWorld, type Entity, getStore, type Trait, trait } from 'koota';
import { plainArmy } from '../army/plain.js';
import type { Army } from '../army/scenario.js';

export { warmUp } from './koota.js';

/** What `entity.id()` does, without the call through `Number.prototype`. */
const mask = 2 ** 20 - 1;

export function army(size: number): Army {
  const world = createWorld();
  return plainArmy<Trait>(size, (capacity) => {
    const entities = new Int32Array(capacity);
    return {
      mask,
      define(floats, integers = []) {
        const type = trait(Object.fromEntries([...floats, ...integers].map((name) => [name, 0])));
        world.spawn(type).destroy();
        const store = getStore(world, type) as Record<string, number[]>;
        // Grown in order, its arrays stay packed, and of one kind of number.
        for (const [name, column] of Object.entries(store)) {
          for (let id = 0; id < capacity; id++) column[id] = (floats as string[]).includes(name) ? 0.5 : 0;
        }
        return [type, store];
      },
      query(type) {
        const cached = createQuery(type);
        return () => world.query(cached);
      },
      spawner:
        (...types) =>
        () => {
          const entity = world.spawn(...types);
          entities[entity & mask] = entity;
          return entity & mask;
        },
      despawn: (id) => (entities[id] as Entity).destroy(),
      observe(type, added, removed) {
        world.onAdd(type, added);
        world.onRemove(type, (entity) => removed(entity & mask));
      },
    };
  });
}
