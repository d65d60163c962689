import { type Entity, eachPair, system, Time, Timing } from 'hookwright';
import { Color } from 'pixi.js';
import {
  Deposit,
  Effort,
  Holds,
  Item,
  Job,
  Look,
  Position,
  Selection,
  Settler,
  Ship,
  Velocity,
  Walking,
} from '../game/components.ts';
import { loadOf } from '../game/inventory.ts';
import { Scene } from './scene.ts';

const LAMP_HEIGHT = 3.42;

/** Puts each figure where its entity is, and gives it some life. */
export const pose = system('pose', (world) => {
  const { bySlot, textures } = world.resource(Scene);
  const time = world.resource(Time);
  const timing = world.resource(Timing);
  const drawn = world.query(Position, Look);
  const movers = world.query(Look, Velocity);
  const settlers = world.query(Settler);
  const deposits = world.query(Deposit);
  const { x, y } = world.columns(Position);
  const velocity = world.columns(Velocity);
  const { picture } = world.columns(Look);
  const { task } = world.columns(Job);
  const { done } = world.columns(Effort);
  const { good } = world.columns(Item);
  return () => {
    drawn.each((_, slot) => {
      const figure = bySlot[slot];
      figure.position.set(x[slot], y[slot]);
      figure.zIndex = picture[slot] === 'island' ? -100 : picture[slot] === 'beam' ? 100 : y[slot];
      if (picture[slot] === 'ship') figure.rotation = Math.sin(time.elapsed * 1.5) * 0.04;
      if (picture[slot] !== 'beam') return;
      figure.y -= LAMP_HEIGHT;
      figure.rotation += timing.realDelta * 0.7;
    });
    deposits.each((entity, slot) => bySlot[slot].scale.set(Math.min(1, 0.55 + loadOf(world, entity) * 0.04)));
    movers.each((entity, slot) => {
      const { body } = bySlot[slot];
      const isWalking = world.has(entity, Walking);
      if (isWalking && Math.abs(velocity.x[slot]) > 0.1) body.scale.x = Math.sign(velocity.x[slot]);
      // By the distance covered, so that a pause stills it.
      body.rotation = isWalking ? Math.sin((x[slot] + 1.3 * y[slot]) * 6) * 0.1 : 0;
    });
    settlers.each((entity, slot) => {
      const { body, cargo } = bySlot[slot];
      if (task[slot] === 'gathering') body.rotation = Math.sin(done[slot] * Math.PI * 2) ** 4 * 0.35 * body.scale.x;
      cargo.visible = world.has(entity, Holds.outgoing);
      eachPair(world, entity, Holds.outgoing, (item) => {
        cargo.texture = textures[good[world.slotOf(item)]];
      });
    });
  };
});

/** The red, green and blue that are left when the ship has passed. */
const DUSK = [0.84, 0.77, 0.86];

/** The light fades over the last minute and a half, on all but the lit lamp. */
export const dim = system('dim', (world) => {
  const { night, bySlot } = world.resource(Scene);
  const ships = world.query(Ship);
  const drawn = world.query(Look);
  const { secondsLeft } = world.columns(Ship);
  const { picture } = world.columns(Look);
  return () =>
    ships.each((_, ship) => {
      const dusk = Math.max(0, 1 - secondsLeft[ship] / 90);
      const tint = new Color(DUSK.map((darkest) => 1 - (1 - darkest) * dusk)).toNumber();
      night.alpha = dusk * 0.55;
      drawn.each((_, slot) => {
        bySlot[slot].tint = picture[slot] === 'beam' || picture[slot] === 'lighthouse' ? 0xffffff : tint;
      });
    });
});

/** Marks the selected settler and where it is going, and draws the frame. */
export const render = system('render', (world) => {
  const { pixi, marks } = world.resource(Scene);
  const selection = world.resource(Selection);
  const time = world.resource(Time);
  const { x, y } = world.columns(Position);
  const goal = world.columns(Walking);

  function mark(settler: Entity, slot: number): void {
    const tip = y[slot] - (world.has(settler, Holds.outgoing) ? 2.05 : 1.45) + Math.sin(time.elapsed * 5) * 0.05;
    marks.poly([x[slot], tip, x[slot] - 0.24, tip - 0.34, x[slot] + 0.24, tip - 0.34]);
    marks.fill('#ffd45e').stroke({ color: '#5b4210', width: 0.05, join: 'round' });
    if (!world.has(settler, Walking)) return;
    const dx = x[slot] - goal.x[slot];
    const dy = y[slot] - goal.y[slot];
    const distance = Math.hypot(dx, dy);
    for (let along = goal.reach[slot]; along < distance - 0.3; along += 0.45) {
      marks.regularPoly(goal.x[slot] + (dx * along) / distance, goal.y[slot] + (dy * along) / distance, 0.08, 8);
      marks.fill('#fffbe8cc');
    }
  }

  return () => {
    marks.clear();
    if (world.has(selection.settler, Settler)) mark(selection.settler, world.slotOf(selection.settler));
    if (pixi.canvas.isConnected) pixi.render();
  };
});
