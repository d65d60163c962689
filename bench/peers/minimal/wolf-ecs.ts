import { all, ECS, types } from 'wolf-ecs';

const ecs = new ECS();
const Position = ecs.defineComponent({ x: types.f32 });
const entity = ecs.createEntity();
ecs.addComponent(entity, Position);
Position.x[entity] = 1.5;
ecs.createQuery(all(Position)).forEach((id) => {
  console.log(Position.x[id]);
});
