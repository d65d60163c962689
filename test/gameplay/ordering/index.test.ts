import assert from 'node:assert/strict';
import {
  bool,
  ChildOf,
  component,
  Disabled,
  f32,
  i8,
  indexBy,
  insertAll,
  NO_ENTITY,
  ref,
  removeAll,
  str,
  u8,
  u32,
  vec,
} from 'hookwright';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { PHASES, refused, seededRandom, spawnMany, worldTest } from '../../support/worlds.js';

const Tile = component('Tile', { pad: vec(u8, 3), cell: u32, name: str, lit: bool, tilt: i8 }, { immutable: true });

function under(index, key) {
  const found = [];
  index.each(key, (entity) => found.push(entity));
  assert.equal(index.count(key), found.length);
  assert.equal(index.first(key), found[0] ?? NO_ENTITY);
  return found;
}

worldTest('an index takes each kind of key, and the rows from before it was made', ({ world }) => {
  const a = world.spawn(Tile({ cell: 2 ** 32 - 1, name: 'oak', lit: true, tilt: -1 }), Disabled);
  const b = world.spawn(Tile({ name: 'oak' }), ChildOf({ target: a }));
  const byCell = indexBy(world, Tile, 'cell');
  assert.equal(indexBy(world, Tile, 'cell'), byCell);
  assert.deepEqual(
    [2 ** 32 - 1, 0, -0, -1, 2 ** 32, 0.5, Number.NaN].map((key) => under(byCell, key)),
    [[a], [b], [b], [], [], [], []],
  );
  assert.deepEqual(under(indexBy(world, Tile, 'name'), 'oak'), [a, b]);
  assert.deepEqual(under(indexBy(world, Tile, 'lit'), false), [b]);
  assert.deepEqual(under(indexBy(world, Tile, 'tilt'), -1), [a]);
  assert.deepEqual(under(indexBy(world, ChildOf, 'target'), a), [b]);
});

worldTest('an entry is there from the first Add hook to the last Remove hook', ({ world, log, take }) => {
  const hooks = PHASES.map(([phase, key]) => [key, () => log(`${phase}:${index.count(1)}${index.count(2)}`)]);
  const Id = component('Id', { id: u8 }, { immutable: true, ...Object.fromEntries(hooks) });
  const index = indexBy(world, Id, 'id');
  const entity = world.spawn(Id({ id: 1 }));
  world.insert(entity, Id({ id: 2 }));
  world.despawn(entity);
  assert.equal(take(), 'add:10 ins:10 rep:10 ins:01 des:01 rep:01 rem:01');
  assert.equal(index.count(2), 0);
  world.spawnBatch(1, Id, (slot) => {
    world.columns(Id).id[slot] = 2;
  });
  assert.equal(take(), 'add:01 ins:01');
});

worldTest('an index follows batches and loads', ({ world }) => {
  const Cell = component('Cell', { at: u8 }, { immutable: true });
  const index = indexBy(world, Cell, 'at');
  const counts = () => [0, 1, 2].map((key) => under(index, key).length);
  world.spawnBatch(100, Cell);
  world.spawnBatch(50, Cell, {
    fill: (slots, count) => {
      for (let k = 0; k < count; k++) world.columns(Cell).at[slots[k]] = 1;
    },
  });
  assert.deepEqual(counts(), [100, 50, 0]);
  const bytes = save(world, { components: [Cell] });
  insertAll(world, world.query(Cell), Cell({ at: 2 }));
  load(world, bytes, { components: [Cell] });
  assert.deepEqual(counts(), [100, 50, 150]);
  load(world, bytes, { components: [Cell], replace: true });
  assert.deepEqual(counts(), [100, 50, 0]);
  removeAll(world, { slots: [0, 149], count: 2 }, Cell);
  assert.deepEqual(counts(), [99, 49, 0]);
  world.despawnAll();
  assert.deepEqual(counts(), [0, 0, 0]);
});

worldTest('each visits those that had the key and still do', ({ world }) => {
  const index = indexBy(world, Tile, 'cell');
  const [a, b, c, d, e] = spawnMany(world, 5, Tile({ cell: 1 }));
  const seen = [];
  index.each(1, (entity) => {
    seen.push(entity);
    if (entity !== a) return;
    world.despawn(b);
    // The key is out of use for a moment, and another takes its place.
    for (const one of [a, c, d, e]) world.insert(one, Tile({ cell: 2 }));
    world.insert(c, Tile({ cell: 3 }));
    world.insert(e, Tile({ cell: 1 }));
    world.spawn(Tile({ cell: 1 }));
    assert.deepEqual(under(index, 2), [a, d]);
  });
  assert.deepEqual(seen, [a, e]);
});

for (const keys of [2, 40, 5000]) {
  worldTest(`under churn over ${keys} keys, an index agrees with a search`, ({ world }) => {
    const random = seededRandom(keys);
    const entities = spawnMany(world, 1024);
    const byCell = indexBy(world, Tile, 'cell');
    const byName = indexBy(world, Tile, 'name');
    const { cell } = world.columns(Tile);
    for (let step = 0; step < 6000; step++) {
      const key = random(keys);
      const victim = random(4) === 0 ? byCell.first(key) : NO_ENTITY;
      if (victim !== NO_ENTITY) world.remove(victim, Tile);
      else world.insert(entities[random(1024)], Tile({ cell: key, name: `n${key}` }));
      if (step % 150 !== 0) continue;
      const expected = entities.filter((one) => world.has(one, Tile) && cell[world.slotOf(one)] === key);
      assert.deepEqual(under(byCell, key), expected);
      assert.deepEqual(under(byName, `n${key}`), expected);
    }
  });
}

worldTest('what cannot be indexed, or looked for, is refused', ({ world }) => {
  const Odd = component('Odd', { x: f32, it: ref(), list: vec(u8, 2) }, { immutable: true });
  refused(() => indexBy(world, component('Loose', { id: u8 }), 'id'), 'BAD_ARGUMENT', /immutable: true/);
  for (const field of ['x', 'it', 'list']) refused(() => indexBy(world, Odd, field), 'BAD_ARGUMENT', /integer/);
  refused(() => indexBy(world, Odd, 'y'), 'BAD_ARGUMENT', /x, it, list/);
  refused(() => indexBy(world, Tile, 'cell').first('1'), 'BAD_ARGUMENT', /cell must be a number/);
  refused(() => indexBy(world, Tile, 'lit').count(1), 'BAD_ARGUMENT', /boolean/);
  refused(() => indexBy(world, Tile, 'name').each(1, () => {}), 'BAD_ARGUMENT', /string/);
  refused(() => indexBy(world, Tile, 'name').each('a'), 'BAD_ARGUMENT', /visitor/);
});

test.run();
