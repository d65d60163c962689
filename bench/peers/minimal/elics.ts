import { createComponent, Types, World } from 'elics';

const Position = createComponent('Position', { x: { type: Types.Float32, default: 0 } });
const world = new World().registerComponent(Position);
world.createEntity().addComponent(Position, { x: 1.5 });
const { entities } = world.queryManager.registerQuery({ required: [Position] });
for (const { index } of entities) console.log(Position.data.x[index]);
