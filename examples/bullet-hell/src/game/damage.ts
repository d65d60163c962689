import { type App, accessors, bundle, Children, draft, type Entity, eachRelated } from 'hookwright';
import { Damage, Glow, Health, Model, Player, Position, Progress, Spark, Velocity } from './components.js';

const at = draft(Position);
const heading = draft(Velocity);
const glow = draft(Glow);
const spark = bundle(Spark, at, heading, glow);

/** One observer serves every hop of a `Damage` event: first what was hit, then the ship that carries it. */
export function damage({ world }: App): void {
  const { points, full } = accessors(world, Health);
  const { x, y } = accessors(world, Position);
  const { hue } = accessors(world, Model);

  const burst = (source: Entity, sparks: number): void => {
    at.x = x.get(source);
    at.y = y.get(source);
    glow.hue = hue.get(source);
    for (let k = 0; k < sparks; k++) {
      const angle = 2 * Math.PI * Math.random();
      const speed = 10 + 55 * Math.random() ** 2;
      heading.x = speed * Math.cos(angle);
      heading.y = speed * Math.sin(angle);
      glow.radius = 0.15 + 0.45 * Math.random();
      world.commands.spawn(spark);
    }
  };

  world.observe(Damage, (world, { entity, origin, data }) => {
    const hostile = !world.has(entity, Player);
    const left = Math.max(0, points.get(entity) - data.points);
    points.set(entity, left);
    if (entity === origin) burst(entity, hostile ? 2 : 120);
    if (left > 0) return;

    if (hostile) world.resource(Progress).score += 10 * full.get(entity);
    burst(entity, 240);
    eachRelated(world, entity, Children, (child) => burst(child, 80));
    // Its children go with it, and hooks take them all off the grid and out of the scene.
    world.commands.despawn(entity);
  });
}
