import { type App, bundle, Children, type DeferredWorld, draft, type Entity, eachRelated } from 'hookwright';
import { Damage, Glow, Health, Model, Player, Position, Progress, Spark, Velocity } from './components.js';

const at = draft(Position);
const heading = draft(Velocity);
const glow = draft(Glow);
const spark = bundle(Spark, at, heading, glow);

/** One observer serves every hop of a `Damage` event: first what was hit, then the ship that carries it. */
export function damage({ world }: App): void {
  const { points, full } = world.columns(Health);

  world.observe(Damage, (world, { entity, origin, data }) => {
    const slot = world.slotOf(entity);
    const hostile = !world.has(entity, Player);
    points[slot] = Math.max(0, points[slot] - data.points);
    if (entity === origin) burst(world, entity, hostile ? 2 : 120);
    if (points[slot] > 0) return;

    if (hostile) world.resource(Progress).score += 10 * full[slot];
    burst(world, entity, 240);
    eachRelated(world, entity, Children, (child) => burst(world, child, 80));
    // Its children go with it, and hooks take them all off the grid and out of the scene.
    world.commands.despawn(entity);
  });
}

function burst(world: DeferredWorld, source: Entity, sparks: number): void {
  const slot = world.slotOf(source);
  at.x = world.columns(Position).x[slot];
  at.y = world.columns(Position).y[slot];
  glow.hue = world.columns(Model).hue[slot];
  for (let k = 0; k < sparks; k++) {
    const angle = 2 * Math.PI * Math.random();
    const speed = 10 + 55 * Math.random() ** 2;
    heading.x = speed * Math.cos(angle);
    heading.y = speed * Math.sin(angle);
    glow.radius = 0.15 + 0.45 * Math.random();
    world.commands.spawn(spark);
  }
}
