import { createEntitySystem, World } from 'piecs';

const world = new World();
const Position = world.createComponentId();
const x = new Float32Array(100);
const print = (ids: ArrayLike<number>): void => {
  for (let k = 0; k < ids.length; k++) console.log(x[ids[k]]);
};
world.registerSystem(createEntitySystem(print, (query) => query.every(Position))).initialize();
x[world.createEntity(world.prefabricate([Position]))] = 1.5;
world.update();
