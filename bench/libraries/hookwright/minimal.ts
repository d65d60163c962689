import { component, f32, World } from 'hookwright';

const Position = component('Position', { x: f32 });
const world = new World();
world.spawn(Position({ x: 1.5 }));
const { x } = world.columns(Position);
const { slots, count } = world.query(Position).matches();
for (let k = 0; k < count; k++) console.log(x[slots[k]]);
