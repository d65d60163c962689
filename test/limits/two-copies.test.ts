// The tests run on the source, so the built package serves as a second copy.
import assert from 'node:assert/strict';
import * as game from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import * as plugin from '../../dist/index.js';

const Health = game.component('Health', { points: game.f32 });
const Sprite = plugin.component('Sprite', { frame: plugin.f32 });
const nothing = () => {};

for (const call of [
  (world, e) => world.insert(e, Sprite({ frame: 3 })),
  (world, e) => world.insert(e, Health, plugin.bundle(Sprite)),
  (world, e) => world.commands.insert(e, plugin.draft(Sprite)),
  (world, e) => world.remove(e, Sprite),
  (world, e) => world.has(e, Sprite),
  (world) => world.spawn(Sprite),
  (world) => world.columns(Sprite),
  (world) => world.query(plugin.Without(Sprite)),
  (world) => world.observe(plugin.onAdd(Sprite), nothing),
  (world) => world.trigger(plugin.event('Ping')),
  (world) => world.resource(plugin.resource('Score', () => 0)),
  (world) => world.despawnAll(new plugin.World({ capacity: 8 }).query()),
  (world, e) => plugin.related(world, e, plugin.Children),
  () => game.component('Hero', { x: plugin.f32 }),
  () => game.component('Hero', {}, { requires: [Sprite] }),
  () => new game.App({ capacity: 8 }).addSystems(game.Update, plugin.system('move', nothing)),
]) {
  test(`two copies are named: ${String(call).replace(/^.*?=>\s*/, '')}`, () => {
    const world = new game.World({ capacity: 8 });
    const hero = world.spawn(Health({ points: 100 }));
    assert.throws(() => call(world, hero), { name: 'EcsError', code: 'TWO_COPIES' });
    world.flush();
    assert.deepEqual([world.entityCount, world.get(hero, Health)], [1, { points: 100 }]);
    audit(world);
  });
}

test.run();
