import assert from 'node:assert/strict';
import { World } from 'hookwright';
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
