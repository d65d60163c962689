import { connect, disconnect, NO_ENTITY, related, reorder } from 'hookwright';
import {
  Aim,
  ALL_LINKS,
  Bag,
  everyone,
  LINKS,
  Numbers,
  PAIRS,
  Rough,
  randomValues,
  Score,
  Shared,
  Unsent,
  VALUED,
} from './zoo.js';

/** Returns a function that does one random thing to a server's world. */
export function player(world, random) {
  const oneOf = (list) => list[random(list.length)];
  const pick = () => oneOf(everyone(world)) ?? NO_ENTITY;
  const valuesOf = (type) => type(randomValues(type, random, pick));
  const spawn = () => {
    const parts = Array.from({ length: random(5) }, () => valuesOf(oneOf(VALUED)));
    if (world.entityCount < world.capacity - 2) world.spawn(random(8) === 0 ? Unsent : Shared, ...parts);
  };
  const moves = [
    spawn,
    spawn,
    spawn,
    (entity) => world.despawn(entity),
    (entity) => world.insert(entity, valuesOf(oneOf(VALUED))),
    (entity) => world.insert(entity, valuesOf(oneOf([Aim, Rough, Numbers]))),
    (entity) => world.remove(entity, oneOf(VALUED)),
    (entity) => (random(3) === 0 ? world.remove(entity, Shared) : world.insert(entity, Shared)),
    (entity) => world.insert(entity, oneOf(LINKS)[0]({ target: pick() })),
    (entity) => world.insert(entity, oneOf(LINKS)[0]({ target: everyone(world)[random(3)] ?? NO_ENTITY })),
    (entity) => world.remove(entity, oneOf(oneOf(LINKS))),
    (entity) => world.entityCount < world.capacity && connect(world, entity, valuesOf(oneOf(PAIRS)), pick()),
    (entity) => disconnect(world, entity, oneOf(PAIRS), pick()),
    (entity) => {
      for (const [link, backlink] of ALL_LINKS.filter(([one]) => world.has(entity, one))) {
        reorder(world, entity, link, oneOf([NO_ENTITY, ...related(world, world.get(entity, link).target, backlink)]));
      }
    },
    // Plain writes of one field, which nothing marks.
    () => {
      const type = oneOf(VALUED.filter(({ mutable }) => mutable));
      const entry = oneOf(Object.entries(randomValues(type, random, pick)));
      for (const entity of entry ? everyone(world).filter((one) => world.has(one, type) && random(3) > 0) : []) {
        const [name, value] = entry;
        const column = world.columns(type)[name];
        if (name !== 'items' && Array.isArray(value))
          column[world.slotOf(entity) * value.length + random(value.length)] = value[0];
        else column[world.slotOf(entity)] = name === 'items' ? [...value] : value;
      }
    },
    () => {
      for (const entity of world.query(Rough)) world.columns(Rough).x[world.slotOf(entity)] += (random(21) - 10) / 50;
    },
    (entity) => world.has(entity, Bag) && world.get(entity, Bag).items.push(random(256)),
    () => (random(4) === 0 ? world.removeResource(Score) : world.insertResource(Score, { points: random(3) })),
  ];
  return () => {
    const entity = pick();
    (entity === NO_ENTITY ? spawn : oneOf(moves))(entity);
  };
}
