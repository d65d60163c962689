import assert from 'node:assert/strict';
import { AnyOf, onRemove, Without } from 'hookwright';
import { test } from 'uvu';
import { seededRandom, slotsOf, spawnMany, tags, worldTest } from '../../support/worlds.js';

const [A, B, C] = tags(3);

worldTest(
  'matches stay exact and ascending, however rarely they are read',
  ({ world }) => {
    const random = seededRandom(7);
    const entities = spawnMany(world, 5000);
    const cases = [
      [world.query(A), (e) => world.has(e, A), 1],
      [world.query(A, Without(B)), (e) => world.has(e, A) && !world.has(e, B), 3],
      [world.query(AnyOf(B, C)), (e) => world.has(e, B) || world.has(e, C), 17],
    ];
    for (let round = 0; round < 120; round++) {
      for (let changes = [1, 2, 40, 3000][random(4)]; changes > 0; changes--) {
        const [k, tag, action] = [random(entities.length), [A, B, C][random(3)], random(5)];
        if (action < 2) world.insert(entities[k], tag);
        else if (action < 4) world.remove(entities[k], tag);
        else if (world.despawn(entities[k])) entities[k] = world.spawn(tag);
      }
      for (const [query, wanted, period] of cases) {
        if (round % period !== 0) continue;
        const expected = entities.filter(wanted).map((e) => world.slotOf(e));
        if (random(2)) assert.equal(query.count(), expected.length);
        assert.deepEqual(
          slotsOf(query),
          expected.sort((a, b) => a - b),
        );
      }
    }
  },
  { capacity: 5003 },
);

worldTest('matches reuses its result, which survives queued changes and other reads', ({ world }) => {
  spawnMany(world, 100, A);
  const query = world.query(A);
  const matches = query.matches();
  for (let k = 0; k < matches.count; k++) {
    world.commands.despawn(world.entityAt(matches.slots[k]));
    assert.equal(query.count(), 100);
  }
  world.flush();
  assert.equal(query.matches(), matches);
  assert.equal(matches.count, 0);
});

const LOOPS = {
  each: (query, visit) => query.each(visit),
  'for…of': (query, visit) => {
    for (const entity of query) visit(entity);
  },
};

for (const [kind, loop] of Object.entries(LOOPS)) {
  const visitsOf = (query, act) => {
    const visited = [];
    loop(query, (entity) => act(entity, visited.push(entity) - 1));
    return visited;
  };

  worldTest(`${kind} visits all while it removes them and an observer runs queries`, ({ world }) => {
    const entities = spawnMany(world, 10, A, B);
    world.observe(onRemove(A), () => {
      loop(world.query(B), () => {});
      loop(world.query(A), () => {});
    });
    assert.deepEqual(
      visitsOf(world.query(A), (e) => world.remove(e, A)),
      entities,
    );
    assert.equal(world.query(A).count(), 0);
  });

  worldTest(`${kind} skips what stopped matching, and what began to match after the start`, ({ world }) => {
    const [first, despawned, stripped, outsider, excluded, restored, last] = spawnMany(world, 7, A);
    world.remove(outsider, A);
    const visited = visitsOf(world.query(A, Without(B)), (_, k) => {
      if (k > 0) return;
      world.despawn(despawned);
      world.remove(stripped, A);
      world.insert(outsider, A);
      world.insert(excluded, B);
      world.remove(restored, A);
      world.insert(restored, A);
      world.spawnBatch(100, A);
    });
    assert.deepEqual(visited, [first, restored, last]);
  });

  worldTest(`${kind} never visits a newcomer in the slot of a match`, ({ create }) => {
    const world = create({ capacity: 2 });
    const [first, second] = spawnMany(world, 2, A);
    const visited = visitsOf(world.query(A), () => world.despawn(second) && world.spawn(A));
    assert.deepEqual(visited, [first]);
  });

  worldTest(`${kind} nests in itself, while the inner loop despawns`, ({ world }) => {
    const entities = spawnMany(world, 6, A);
    const query = world.query(A);
    const inner = [];
    const outer = visitsOf(query, () => {
      const seen = visitsOf(query, () => {});
      inner.push(seen.length);
      loop(query, (e) => e === seen.at(-1) && world.despawn(e));
    });
    assert.deepEqual([outer, inner], [entities.slice(0, 3), [6, 5, 4]]);
  });

  worldTest(`${kind} ends quietly when everything is despawned under it`, ({ world }) => {
    spawnMany(world, 70, A);
    const replaceAll = () => {
      world.despawnAll();
      world.spawnBatch(70, A);
    };
    assert.equal(visitsOf(world.query(A), replaceAll).length, 1);
  });
}

worldTest('iterators can be abandoned and interleaved', ({ world }) => {
  const entities = spawnMany(world, 3, A);
  const query = world.query(A);
  const [left, right] = [query[Symbol.iterator](), query[Symbol.iterator]()];
  assert.deepEqual([left.next().value, right.next().value], [entities[0], entities[0]]);
  const [head] = query;
  world.despawn(head);
  assert.deepEqual([...query], entities.slice(1));
  assert.deepEqual([left.next().value, left.next().value, right.next().value], [...entities.slice(1), entities[1]]);
});

test.run();
