import { createWorld, trait } from 'koota';

const Position = trait({ x: 0 });
const world = createWorld();
world.spawn(Position({ x: 1.5 }));
world.query(Position).readEach(([position]) => console.log(position.x));
