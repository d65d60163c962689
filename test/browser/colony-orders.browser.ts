// The colony's rules with Rapier's bodies, which only these tests install. There is no page.
import assert from 'node:assert/strict';
import { test } from 'uvu';
import * as c from '../../examples/colony/src/game/components.ts';
import { give, itemOf } from '../../examples/colony/src/game/inventory.ts';
import { gather, invite, press, select } from '../../examples/colony/src/game/orders.ts';
import { Physics, physics } from '../../examples/colony/src/physics/index.ts';
import { newColony, playToEnd, run } from '../examples/colony-player.js';
import { LONG } from '../support/programs.js';
import { seededRandom } from '../support/worlds.js';

const SEED = Number(process.env.SEED ?? 1);

/** Its `step` fails if a settler has taken 3 s more than the straight way needs, and half as long again. */
function watchedColony(count) {
  const app = newColony(physics);
  const { world } = app;
  world.set(world.query(c.Ship).single(), c.Ship, { secondsLeft: 1e5 });
  give(world, world.query(c.Camp).single(), itemOf(world, 'berries'), 24);
  while (world.query(c.Settler).count() < count) invite(world);
  const settlers = [...world.query(c.Settler)];
  const walks = new Map();
  function step() {
    app.step();
    for (const settler of settlers) {
      if (!world.has(settler, c.Walking)) {
        walks.delete(settler);
        continue;
      }
      const [to, at] = [world.get(settler, c.Walking), world.get(settler, c.Position)];
      const { x, y } = walks.get(settler) ?? {};
      if (x !== to.x || y !== to.y)
        walks.set(settler, { ...to, left: 180 + 45 * Math.hypot(to.x - at.x, to.y - at.y) });
      if (--walks.get(settler).left < 0) assert.fail(`stuck at ${at.x}, ${at.y} on the way to ${to.x}, ${to.y}`);
    }
  }
  return { app, world, settlers, walks, step };
}

test('with real bodies in the way, the colony can be won', () => {
  for (const settlers of [4, 6]) assert.equal(playToEnd(newColony(physics), settlers), 'won');
});

test('from each deposit, a settler reaches each other one of its kind', () => {
  const { app, world, settlers, walks, step } = watchedColony(2);
  const sites = [...world.query(c.Deposit)];
  for (const site of sites) give(world, site, itemOf(world, world.get(site, c.Deposit).good), 1000);
  gather(world, settlers[0], 'stone');
  run(app, 5);
  for (const from of sites) {
    const { good } = world.get(from, c.Deposit);
    for (const site of sites.filter((one) => world.get(one, c.Deposit).good === good).flatMap((to) => [from, to])) {
      gather(world, settlers[0], good, site);
      do step();
      while (walks.size > 0);
    }
  }
});

test('1,000 random orders leave nobody stuck', () => {
  let orders = 0;
  for (let seed = SEED; orders < (LONG ? 5000 : 1000); seed++) {
    const roll = seededRandom(seed);
    const { world, settlers, walks, step } = watchedColony(2 + roll(5));
    for (let round = 0; round < 25; round++) {
      const things = [...world.query(c.Solid)];
      const near = world.get(things[roll(things.length)], c.Position);
      const good = c.GOODS[roll(4)];
      const at = [
        { x: roll(2000) / 100 - 10, y: roll(1600) / 100 - 8 },
        { x: near.x + roll(300) / 100 - 1.5, y: near.y + roll(300) / 100 - 1.5 },
        world.get(world.query(c.Camp).single(), c.Position),
        near,
        null,
      ][roll(5)];
      // Often several at once, so that they crowd one spot.
      for (const settler of settlers.filter((_, k) => k === round % settlers.length || roll(3) === 0)) {
        select(world, settler);
        if (at) press(world, at);
        else gather(world, settler, good);
        orders++;
      }
      step();
      // No later order may hide a walk that never ends.
      const begun = [...walks.values()];
      while ([...walks.values()].some((walk) => begun.includes(walk))) step();
      for (let left = roll(200); left > 0; left--) step();
    }
    world.resource(Physics).free();
  }
});

test.run();
