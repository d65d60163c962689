import { accessors, type Entity, type System, system, Time, type World } from 'hookwright';
import type { Scene } from 'three';
import { Damage, Health, Model, Position, Velocity } from '../game/components.js';
import { Figure } from './figure.js';

/** Makes each `Model` of this world own a figure in `scene`. The resulting system keeps the figures in place. */
export function showModels(world: World, scene: Scene): System {
  const figures = new Map<Entity, Figure>();

  // No other code makes or frees a ship's meshes, whether it is shot down, restarted or loaded.
  world.registerHooks(Model, {
    onInsert(_, { entity, slot, columns: { shape, hue } }) {
      const figure = new Figure(shape[slot], hue[slot]);
      figures.set(entity, figure);
      scene.add(figure.group);
    },
    onReplace(_, { entity }) {
      figures.get(entity)?.dispose();
      figures.delete(entity);
    },
  });

  // The event bubbles, so a ship flashes with its turret.
  world.observe(Damage, (_, { entity }) => figures.get(entity)?.flash());

  return system('placeModels', () => {
    const time = world.resource(Time);
    const { x, y } = accessors(world, Position);
    const velocity = accessors(world, Velocity);
    const { points, full } = accessors(world, Health);

    const place = (figure: Figure, entity: Entity): void => {
      const offset = (time.alpha - 1) * time.step;
      figure.group.position.x = x.get(entity) + velocity.x.get(entity) * offset;
      figure.group.position.y = y.get(entity) + velocity.y.get(entity) * offset;
      figure.animate(time.delta, world.has(entity, Health) ? points.get(entity) / full.get(entity) : 1);
    };
    return () => figures.forEach(place);
  });
}
