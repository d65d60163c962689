import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { system, Time } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import {
  Deposit,
  Effort,
  Holds,
  Job,
  Look,
  Play,
  Position,
  Screen,
  Selection,
  Settler,
  Ship,
  Velocity,
  Walking,
} from '../../examples/colony/src/game/components.ts';
import { History, redo, undo } from '../../examples/colony/src/game/history.ts';
import { Simulate } from '../../examples/colony/src/game/index.ts';
import { build, gather, invite, press, select } from '../../examples/colony/src/game/orders.ts';
import { loadColony, saveColony } from '../../examples/colony/src/game/saves.ts';
import { newColony, playToEnd, run, stock } from './colony-player.js';

/** In place of Rapier, which only the browser tests install: here things pass through each other. */
const drift = system('drift', (world) => {
  const movers = world.query(Velocity);
  const [at, by] = [world.columns(Position), world.columns(Velocity)];
  const { step } = world.resource(Time);
  return () =>
    movers.each((_, slot) => {
      at.x[slot] += by.x[slot] * step;
      at.y[slot] += by.y[slot] * step;
    });
});

function start() {
  const app = newColony((made) => made.addSystems(Simulate, drift));
  const [ash, briar] = app.world.query(Settler);
  return { app, world: app.world, ash, briar };
}

const clock = (world) => world.get(world.query(Ship).single(), Ship).secondsLeft;
const pieces = (world) => [...world.query(Holds)].reduce((sum, pair) => sum + world.get(pair, Holds).count, 0);

test('two settlers are too few, six win, and quitting leaves no entity', () => {
  assert.equal(playToEnd(start().app, 2), 'lost');
  const { app, world } = start();
  assert.equal(playToEnd(app, 6), 'won');
  world.resource(Screen).next = 'menu';
  app.step();
  assert.equal(world.entityCount, 0);
  audit(world);
});

test('gathering moves pieces and makes none, and what cannot be paid for is not built', () => {
  const { app, world, ash, briar } = start();
  const before = [pieces(world), world.entityCount];
  build(world);
  invite(world);
  assert.deepEqual([pieces(world), world.entityCount], before);
  const deposits = world.query(Deposit).count();
  for (const settler of [ash, briar]) gather(world, settler, 'berries');
  run(app, 80);
  assert.deepEqual([stock(world, 'berries'), pieces(world)], [56, before[0]]);
  assert.deepEqual([world.query(Deposit).count(), world.get(ash, Job).task], [deposits - 4, 'idle']);
});

test('a press selects a settler, sends it to a deposit, or walks it no further than the beach', () => {
  const { app, world, briar } = start();
  press(world, { x: 0.7, y: 1.8 });
  assert.equal(world.resource(Selection).settler, briar);
  press(world, { x: 4.2, y: 0.6 });
  assert.equal(world.get(briar, Job).good, 'stone');
  press(world, { x: 50, y: 0 });
  run(app, 6);
  assert.ok(!world.has(briar, Walking) && Math.abs(world.get(briar, Position).x - 8.1) < 0.2);
});

test('a press anywhere on a tree, from its foot to its top, sends for that wood', () => {
  const { world, ash } = start();
  const trees = [...world.query(Deposit)].filter((site) => world.get(site, Look).picture === 'tree');
  for (const tree of trees) {
    const { x, y } = world.get(tree, Position);
    for (const up of [0, 0.5, 1, 1.5, 1.9, 2.25]) {
      gather(world, ash, 'stone');
      press(world, { x, y: y - up });
      const { good, site } = world.get(ash, Job);
      // The very top of one may be at the foot of another.
      assert.ok(good === 'wood' && (site === tree || up > 1.9), `${x}, ${y}, ${up} up`);
    }
  }
});

test('a press on the chosen settler, or the same order again, leaves it at its work', () => {
  const { app, world, ash } = start();
  gather(world, ash, 'stone');
  run(app, 4);
  const work = () => [world.get(ash, Job), world.get(ash, Effort), world.resource(History).at];
  const before = work();
  assert.ok(before[1].done > 0);
  const { x, y } = world.get(ash, Position);
  for (const up of [0, 0.6, 1.2]) press(world, { x, y: y - up });
  gather(world, ash, 'stone');
  gather(world, ash, 'stone', before[0].site);
  assert.deepEqual(work(), before);
});

test('a colony that version 0.1.0 saved loads, and can be won', () => {
  const { app, world } = start();
  loadColony(world, readFileSync(new URL('./fixtures/colony-0.1.0.bin', import.meta.url)));
  const tasks = [...world.query(Settler)].map((one) => `${world.get(one, Settler).name} ${world.get(one, Job).task}`);
  assert.deepEqual(tasks, ['Ash gathering', 'Briar hauling', 'Clover gathering']);
  assert.deepEqual([world.entityCount, stock(world, 'berries'), world.resource(Play).current], [71, 14, 'paused']);
  world.resource(Play).next = 'running';
  app.step();
  assert.equal(playToEnd(app, 6), 'won');
});

test('undo and redo keep the selection and the pause, even of a settler who is undone', () => {
  const { app, world, ash, briar } = start();
  for (const settler of [ash, briar]) gather(world, settler, 'berries');
  run(app, 14);
  const before = [stock(world, 'berries'), clock(world)];
  invite(world);
  const clover = world.resource(Selection).settler;
  run(app, 1);
  world.resource(Play).next = 'paused';
  run(app, 1);
  const after = [stock(world, 'berries'), clock(world)];
  undo(world);
  run(app, 1);
  assert.deepEqual([stock(world, 'berries'), clock(world), world.isAlive(clover)], [...before, false]);
  redo(world);
  redo(world);
  run(app, 1);
  assert.deepEqual([stock(world, 'berries'), clock(world)], after);
  assert.equal(world.get(world.resource(Selection).settler, Settler).name, 'Clover');
  select(world, briar);
  for (let k = 0; k < 5; k++) undo(world);
  assert.deepEqual([world.resource(Selection).settler, world.get(ash, Job).task], [briar, 'idle']);
  audit(world);
});

test('the last 32 orders can be undone, and so can a defeat', () => {
  const { app, world, ash } = start();
  const clocks = Array.from({ length: 40 }, (_, k) => {
    app.step();
    gather(world, ash, k % 2 ? 'wood' : 'stone');
    return clock(world);
  });
  world.set(world.query(Ship).single(), Ship, { secondsLeft: 0 });
  app.step();
  assert.equal(world.resource(Play).current, 'lost');
  for (let k = 0; k < 40; k++) undo(world);
  assert.deepEqual([world.resource(Play).current, clock(world)], ['running', clocks[8]]);
});

test('a saved colony loads from the menu, can be won, and cannot be undone into another', () => {
  const saved = start();
  gather(saved.world, saved.ash, 'stone');
  run(saved.app, 18);
  const { app, world, ash } = start();
  gather(world, ash, 'wood');
  world.resource(Screen).next = 'menu';
  app.step();
  loadColony(world, saveColony(saved.world));
  undo(world);
  assert.deepEqual(
    [world.entityCount, clock(world), stock(world, 'stone')],
    [saved.world.entityCount, clock(saved.world), 4],
  );
  assert.equal(playToEnd(app, 6), 'won');
});

test.run();
