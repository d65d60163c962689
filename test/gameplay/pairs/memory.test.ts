import assert from 'node:assert/strict';
import {
  byDepth,
  Changed,
  ChildOf,
  Children,
  component,
  connect,
  disconnect,
  eachDescendant,
  eachPair,
  f64,
  indexBy,
  pair,
  related,
  sorted,
  u8,
  World,
} from 'hookwright';
import { audit, describe } from 'hookwright/debug';
import { test } from 'uvu';
import { slotsOf, spawnMany } from '../../support/worlds.js';

const Holds = pair('Holds', { count: u8 });
const Likes = pair('Likes');
const Cell = component('Cell', { at: u8, y: f64 }, { immutable: true });
const Real = Int32Array;
/** Refused at once. For a length that might fit, the engine first collects garbage several times. */
const IMPOSSIBLE = 2 ** 60;

/** Runs `call` on a host that gives only this many more arrays. Says whether it refused any. */
function starved(world, granted, call) {
  const { arena } = world['~state'];
  const { allocate } = arena;
  let left = granted;
  arena.allocate = (Type, length) => allocate.call(arena, Type, left-- > 0 ? length : IMPOSSIBLE);
  globalThis.Int32Array = new Proxy(Real, {
    construct: (_, args) => new Real(...(args.length > 1 || left-- > 0 ? args : [IMPOSSIBLE])),
  });
  try {
    call();
  } catch (error) {
    assert.equal(error.code, 'OUT_OF_MEMORY', error.stack);
  } finally {
    globalThis.Int32Array = Real;
    arena.allocate = allocate;
  }
  return left < 0;
}

function scene() {
  const world = new World({ capacity: 512, memory: 'plain' });
  const root = world.spawn();
  const crowd = spawnMany(world, 100, Cell, ChildOf({ target: root }));
  for (const one of crowd) connect(world, root, Likes, one);
  return { world, root, crowd, news: world.query(Cell, Changed(Cell)) };
}

function visits(each) {
  let count = 0;
  each(() => count++);
  return count;
}

/** Each call, and what it gives. */
const CALLS = {
  connect: [({ world, root }) => world.has(connect(world, root, Holds, root), Holds), true],
  'a queued connect': [({ world, root }) => connect(world.commands, root, Holds, root), undefined],
  'a queued disconnect': [({ world, root }) => disconnect(world.commands, root, Holds, root), undefined],
  eachPair: [({ world, root }) => visits((visit) => eachPair(world, root, Likes.outgoing, visit)), 100],
  indexBy: [({ world }) => visits((visit) => indexBy(world, Cell, 'at').each(0, visit)), 100],
  sorted: [({ news }) => visits((visit) => sorted(news, Cell, 'y').each(visit)), 100],
  byDepth: [({ news }) => slotsOf(byDepth(news, ChildOf)).length, 100],
  eachDescendant: [({ world, root }) => visits((visit) => eachDescendant(world, root, Children, visit)), 100],
};

for (const [name, [call, expected]] of Object.entries(CALLS)) {
  test(`${name} changes nothing wherever memory is refused, and works afterwards`, () => {
    let granted = 0;
    for (; ; granted++) {
      const given = scene();
      const before = describe(given.world);
      if (!starved(given.world, granted, () => call(given))) break;
      given.world.flush();
      assert.equal(describe(given.world), before);
      assert.equal(call(given), expected);
      given.world.flush();
      audit(given.world);
    }
    assert.ok(granted > 0);
  });
}

test('pairs die with their end, or with a link, when there is no memory to queue that', () => {
  const { world, root, crowd } = scene();
  const pairs = crowd.map((one) => connect(world, one, Holds, root));
  for (let k = 0; k < 64; k++) world.commands.insertIfNew(root, Cell);
  assert.ok(starved(world, 0, () => world.remove(pairs[0], Holds.source)));
  assert.equal(world.isAlive(pairs[0]), false);
  assert.ok(starved(world, 0, () => world.despawn(root)));
  assert.equal(world.entityCount, 0);
  audit(world);
});

test('a cycle in a deep chain is refused when there is no memory to find it quickly', () => {
  const world = new World({ capacity: 512 });
  const chain = [world.spawn()];
  while (chain.length < 200) chain.push(world.spawn(ChildOf({ target: chain.at(-1) })));
  assert.ok(starved(world, 0, () => world.insert(chain[0], ChildOf({ target: chain[199] }))));
  assert.deepEqual([world.has(chain[0], ChildOf), related(world, chain[199], Children)], [false, []]);
});

test.run();
