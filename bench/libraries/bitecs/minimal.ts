import { addComponent, addEntity, createWorld, query } from 'bitecs';

const Position = { x: new Float32Array(100) };
const world = createWorld();
const entity = addEntity(world);
addComponent(world, entity, Position);
Position.x[entity] = 1.5;
for (const id of query(world, [Position])) console.log(Position.x[id]);
