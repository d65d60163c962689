// Plays the colony's rules with no page, by the same orders that its buttons give.
import { App, eachPair } from 'hookwright';
import { Camp, Item, Job, Needs, Play, Screen, Settler, Storey } from '../../examples/colony/src/game/components.ts';
import { rules } from '../../examples/colony/src/game/index.ts';
import { countOf, itemOf } from '../../examples/colony/src/game/inventory.ts';
import { build, gather, invite } from '../../examples/colony/src/game/orders.ts';
import { LONG } from '../support/programs.js';

export function newColony(movement) {
  const app = new App({ capacity: 1024, debug: LONG }).addPlugins(rules, movement);
  app.step();
  app.world.resource(Screen).next = 'colony';
  app.step();
  return app;
}

export function run(app, seconds) {
  for (let step = 0; step < seconds * 60; step++) app.step();
}

/** The goods that the rest of the lighthouse needs and the camp lacks. */
function lacking(world) {
  const needed = new Map();
  for (const storey of world.query(Storey)) {
    eachPair(world, storey, Needs.outgoing, (item, pair) => {
      needed.set(item, (needed.get(item) ?? 0) + world.get(pair, Needs).count);
    });
  }
  const camp = world.query(Camp).single();
  return [...needed]
    .filter(([item, count]) => countOf(world, camp, item) < count)
    .map(([item]) => world.get(item, Item).good);
}

/** Looks once a second. It gathers berries until it has `wanted` settlers, then shares them out. Returns how it ended. */
export function playToEnd(app, wanted) {
  const { world } = app;
  const play = world.resource(Play);
  while (play.current === 'running') {
    if (world.query(Settler).count() < wanted) invite(world);
    build(world);
    const settlers = [...world.query(Settler)];
    const goods = lacking(world);
    settlers.forEach((settler, k) => {
      const good = settlers.length < wanted && k < 2 ? 'berries' : goods[k % goods.length];
      const job = world.get(settler, Job);
      if (good && (job.task === 'idle' || (job.task === 'fetching' && job.good !== good))) gather(world, settler, good);
    });
    run(app, 1);
  }
  return play.current;
}

export const stock = (world, good) => countOf(world, world.query(Camp).single(), itemOf(world, good));
