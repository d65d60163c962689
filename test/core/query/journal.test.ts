import assert from 'node:assert/strict';
import { Changed, Without, World } from 'hookwright';
import { test } from 'uvu';
import { stateOf } from '../../../src/core/world/world.js';
import { slotsOf, tags } from '../../support/worlds.js';

for (const excess of [-1, 0, 1]) {
  test(`a query catches up with a journal that is ${excess} over its size`, () => {
    const [A, B] = tags(2);
    const world = new World({ capacity: 16_384 });
    world.spawnBatch(16_384, A);
    const query = world.query(A, B);
    query.matches();
    const changed = Array.from({ length: stateOf(world).stores[1].journal.length + excess }, (_, word) => word * 32);
    for (const slot of changed) world.insert(world.entityAt(slot), B);
    assert.deepEqual(slotsOf(query), changed);
  });
}

test('a query whose tag nobody holds looks at no word, and misses nothing afterwards', () => {
  const [A, Stunned] = tags(2);
  const world = new World({ capacity: 4096 });
  const query = world.query(A, Stunned);
  const { matcher } = query;
  const { writeWord } = matcher;
  let looked = 0;
  matcher.writeWord = (...args) => {
    looked++;
    return writeWord.apply(matcher, args);
  };
  world.spawnBatch(4000, A);
  assert.deepEqual([slotsOf(query), looked], [[], 0]);
  world.insert(world.entityAt(3000), Stunned);
  assert.deepEqual(slotsOf(query), [3000]);
  world.remove(world.entityAt(3000), Stunned);
  assert.deepEqual(slotsOf(query), []);
});

test('a world with many queries gives each a list no longer than it needs', () => {
  const [A, ...others] = tags(301);
  const world = new World();
  world.spawnBatch(100, A);
  const queries = others.flatMap((tag) => [world.query(A, Without(tag)), world.query(Changed(A), Without(tag))]);
  const room = queries.reduce((sum, query) => sum + query.matches().slots.length, 0);
  assert.ok(room < 64 * world.capacity + 600 * 200, `${room} slots`);
  world.spawnBatch(5000, A);
  assert.deepEqual(slotsOf(queries.at(-2)), [...Array(5100).keys()]);
  assert.deepEqual(slotsOf(queries.at(-1)), [...Array(5100).keys()].slice(100));
});

test('for…of loops that nest, stop early or follow one another keep their own places', () => {
  const [A] = tags(1);
  const world = new World({ capacity: 64 });
  const [a, b, c] = [0, 1, 2].map(() => world.spawn(A));
  const query = world.query(A);
  assert.deepEqual([...query], [a, b, c]);
  const paused = query[Symbol.iterator]();
  assert.equal(paused.next().value, a);
  world.despawn(a);
  assert.deepEqual([...query], [b, c]);
  world.despawn(b);
  const heirs = [world.spawn(A), world.spawn(A)];
  assert.deepEqual([...query], [...heirs, c]);
  assert.deepEqual([[...paused], paused.next().done], [[c], true]);
});

test.run();
