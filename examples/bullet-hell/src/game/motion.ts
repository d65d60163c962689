import { ChildOf, type Entity, f32, system, Time } from 'hookwright';
import { kernel } from 'hookwright/simd';
import { Glow, HALF_HEIGHT, HALF_WIDTH, Model, Mount, Position, Spark, Velocity } from './components.js';

const MARGIN = 2;

/** One SIMD kernel moves every bullet, shot and spark, and flags those that have left the field. */
export const moveGlows = system('moveGlows', (world) => {
  const time = world.resource(Time);
  const move = kernel(world.query(Glow, Position, Velocity), { delta: f32 }, (row, { delta }) => {
    const at = row(Position);
    at.x.addAssign(row(Velocity).x.mul(delta));
    at.y.addAssign(row(Velocity).y.mul(delta));
    const pastSide = at.x.abs().greaterThan(HALF_WIDTH + MARGIN);
    const pastEnd = at.y.abs().greaterThan(HALF_HEIGHT + MARGIN);
    row.flag(pastSide.or(pastEnd));
  });

  return () => {
    move.params.delta = time.delta;
    move.run();
    world.despawnAll(move.flagged);
  };
});

/** Sparks slow down and shrink until they are gone. */
export const fadeSparks = system('fadeSparks', (world) => {
  const time = world.resource(Time);
  const fade = kernel(world.query(Spark, Glow, Velocity), { kept: f32 }, (row, { kept }) => {
    row(Velocity).x.mulAssign(kept);
    row(Velocity).y.mulAssign(kept);
    row(Glow).radius.mulAssign(kept);
    row.flag(row(Glow).radius.lessThan(0.05));
  });

  return () => {
    fade.params.kept = Math.exp(-3.5 * time.delta);
    fade.run();
    world.despawnAll(fade.flagged);
  };
});

/** There are few ships, so a plain loop does. Children then take their places on their parents. */
export const moveModels = system('moveModels', (world) => {
  const time = world.resource(Time);
  const models = world.query(Model);
  const children = world.query(Mount, ChildOf);
  const { x, y } = world.columns(Position);
  const velocity = world.columns(Velocity);
  const mount = world.columns(Mount);
  const { target } = world.columns(ChildOf);

  const move = (_: Entity, slot: number): void => {
    x[slot] += velocity.x[slot] * time.delta;
    y[slot] += velocity.y[slot] * time.delta;
  };
  const follow = (_: Entity, slot: number): void => {
    const parent = world.slotOf(target[slot]);
    x[slot] = x[parent] + mount.x[slot];
    y[slot] = y[parent] + mount.y[slot];
    velocity.x[slot] = velocity.x[parent];
    velocity.y[slot] = velocity.y[parent];
  };
  return () => {
    models.each(move);
    children.each(follow);
  };
});
