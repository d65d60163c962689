// Counters that would take hours to wrap are set just short of their ends, through the world's internals.
import assert from 'node:assert/strict';
import { Added, Changed, component, f32, Without, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { COUNTER_MASK } from '../../../src/core/storage/bitset.js';
import { stateOf } from '../../../src/core/world/world.js';
import { seededRandom, spawnMany, tags, worldTest } from '../../support/worlds.js';

const [A, B] = tags(2);
const large = { capacity: 4096 };

function churn(world, entities, check) {
  const random = seededRandom(5);
  for (let step = 0; step < 60; step++) {
    const [e, tag] = [entities[random(entities.length)], [A, B][random(2)]];
    if (world.has(e, tag)) world.remove(e, tag);
    else world.insert(e, tag);
    if (step % 3 === 0) check();
  }
}

function exactness(world, entities) {
  const query = world.query(A, Without(B));
  return () =>
    assert.deepEqual(
      [...query],
      entities.filter((e) => world.has(e, A) && !world.has(e, B)),
    );
}

worldTest(
  "queries stay exact while a journal's position wraps",
  ({ world }) => {
    const entities = spawnMany(world, 4096, A);
    world.columns(B);
    const { stores } = stateOf(world);
    for (const store of stores) store.position = COUNTER_MASK - 10;
    churn(world, entities, exactness(world, entities));
    assert.ok(stores[0].position < 100 && stores[1].position < 100);
  },
  large,
);

worldTest(
  "queries stay exact while the world's revision wraps",
  ({ world }) => {
    const entities = spawnMany(world, 4096, A);
    const { clock } = stateOf(world);
    clock.revision = COUNTER_MASK - 10;
    churn(world, entities, exactness(world, entities));
    assert.ok(clock.revision < 100 && clock.era === 1);
  },
  large,
);

worldTest('a query that slept through a whole turn of the counters catches up', ({ world }) => {
  const entities = spawnMany(world, 1000, A);
  const check = exactness(world, entities);
  check();
  const { clock, stores } = stateOf(world);
  const [revision, position] = [clock.revision, stores[0].position];
  clock.revision = COUNTER_MASK;
  world.remove(entities[500], A);
  clock.revision = revision;
  stores[0].position = position;
  check();
});

worldTest('each notices a change that wraps the revision', ({ world }) => {
  const entities = spawnMany(world, 3, A);
  stateOf(world).clock.revision = COUNTER_MASK;
  const visited = [];
  world.query(A).each((e) => visited.push(e) && world.despawn(entities[1]));
  assert.deepEqual(visited, [entities[0], entities[2]]);
});

worldTest('change ticks pass the ends of 30, 31 and 32 bits with nothing lost or repeated', ({ world }) => {
  const V = component('V', { v: f32 });
  const [added, changed, sleeper] = [Added, Changed, Changed].map((filter) => world.query(filter(V)));
  const [, marked] = spawnMany(world, 2, V);
  for (const query of [added, changed, sleeper]) query.matches();
  const { now } = stateOf(world).stores[0].watchers[0];
  for (const end of [2 ** 30, 2 ** 31, 2 ** 32]) {
    now[0] = end - 5;
    for (let step = 0; step < 5; step++) {
      const fresh = world.spawn(V);
      world.markChanged(marked, V);
      assert.deepEqual([[...added], [...changed], [...changed]], [[fresh], [marked, fresh], []]);
      world.despawn(fresh);
    }
    assert.ok(now[0] > end);
  }
  assert.deepEqual([...sleeper], [marked]);
});

test('whole words of slots wear out together, and no handle repeats', () => {
  const world = new World({ capacity: 2 ** 24 });
  const seen = new Set();
  const query = world.query(A);
  for (let round = 0; round < 200; round++) {
    world.spawnBatch(64, A);
    for (const e of query) seen.add(e);
    world.despawnAll();
  }
  assert.equal(seen.size, 200 * 64);
  audit(world);
});

test.run();
