import assert from 'node:assert/strict';
import { ChildOf, Children, draft, event, related, World } from 'hookwright';
import { test } from 'uvu';

const MILLION = 1_000_000;
const link = draft(ChildOf);

test('a chain 1,000,000 deep builds, bubbles and despawns', () => {
  const world = new World({ capacity: MILLION });
  const root = world.spawn();
  link.target = root;
  for (let k = 1; k < MILLION; k++) link.target = world.spawn(link);
  const Ping = event('Ping', {}, { bubbles: ChildOf });
  let hops = 0;
  world.observe(Ping, () => hops++);
  world.trigger(Ping, link.target);
  assert.equal(hops, MILLION);
  world.despawn(root);
  assert.equal(world.entityCount, 0);
});

test('a parent with 1,000,000 children builds, loses every other one and despawns', () => {
  const world = new World({ capacity: MILLION + 1 });
  link.target = world.spawn();
  world.spawnBatch(MILLION, link);
  const children = related(world, link.target, Children);
  assert.equal(children.length, MILLION);
  for (let k = 0; k < MILLION; k += 2) world.remove(children[k], ChildOf);
  for (let k = 0; k < MILLION; k += 2) world.insert(children[k], link);
  assert.equal(related(world, link.target, Children)[MILLION / 2], children[0]);
  world.despawn(link.target);
  assert.equal(world.entityCount, 0);
});

test.run();
