import { ECS } from '@oasys/oecs';

const world = new ECS();
const Position = world.register_component({ x: 'f32' });
world.add_component(world.create_entity(), Position, { x: 1.5 });
world.query(Position).for_each((archetype) => {
  const x = archetype.get_column(Position, 'x');
  for (let k = 0; k < archetype.entity_count; k++) console.log(x[k]);
});
