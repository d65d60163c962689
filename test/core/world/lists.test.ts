import assert from 'node:assert/strict';
import {
  byDepth,
  Changed,
  ChildOf,
  component,
  f32,
  insertAll,
  NO_ENTITY,
  onRemove,
  removeAll,
  sorted,
} from 'hookwright';
import { timeline } from 'hookwright/rollback';
import { kernel } from 'hookwright/simd';
import { test } from 'uvu';
import { refused, slotsOf, spawnMany, worldTest } from '../../support/worlds.js';

const Unit = component('Unit', { rank: f32 });
const Tag = component('Tag');

worldTest('first is the match in the lowest slot, and consumes no news', ({ world }) => {
  const [units, moved] = [world.query(Unit), world.query(Changed(Unit))];
  assert.equal(units.first(), NO_ENTITY);
  world.spawnBatch(70, Tag);
  const [a, b] = spawnMany(world, 2, Unit);
  assert.deepEqual([units.first(), moved.first(), moved.first()], [a, a, a]);
  moved.matches();
  assert.equal(moved.first(), NO_ENTITY);
  world.despawn(a);
  assert.equal(units.first(), b);
});

for (const debug of [false, true]) {
  const both = (name, run) => worldTest(`${name}${debug ? ', with debug' : ''}`, run, { debug });

  both('an argument that is undefined is refused, and nothing is touched', ({ world }) => {
    world.spawnBatch(5, Unit);
    for (const missing of [undefined, null]) {
      refused(() => world.despawnAll(missing), 'BAD_ARGUMENT');
      refused(() => insertAll(world, missing, Tag), 'BAD_ARGUMENT');
      refused(() => removeAll(world, missing, Unit), 'BAD_ARGUMENT');
    }
    assert.deepEqual([world.query(Unit).count(), world.query(Tag).count()], [5, 0]);
    world.despawnAll();
    assert.equal(world.entityCount, 0);
  });

  both('a call on many takes an order in that order, and leaves its news', ({ world, log, take, create }) => {
    const units = [2, 3, 1].map((rank) => world.spawn(Unit({ rank })));
    const order = sorted(world.query(Changed(Unit)), Unit, 'rank');
    for (const type of [Tag, Unit]) world.observe(onRemove(type), (w, { entity }) => log(w.get(entity, Unit).rank));
    assert.equal(order.first(), units[2]);
    insertAll(world, order, Tag);
    removeAll(world, order, Tag);
    refused(() => create().despawnAll(order), 'BAD_ARGUMENT', /this world's/);
    refused(() => create().despawnAll(world.query(Unit).matches()), 'BAD_ARGUMENT', /this world's/);
    world.despawnAll(order);
    assert.equal(take(), '1 2 3 1 2 3');
    assert.equal(order.first(), NO_ENTITY);
  });

  const makers = {
    matches: (units) => units.matches(),
    'an order': (units) => sorted(units, Unit, 'rank').matches(),
    flagged: (units) => {
      const all = kernel(units, {}, (row) => row.flag(row(Unit).rank.lessThan(1)));
      all.run();
      return all.flagged;
    },
  };
  for (const [name, make] of Object.entries(makers)) {
    both(`the list of ${name} never reaches a slot's new occupant`, ({ world }) => {
      const old = spawnMany(world, 100, Unit);
      const list = make(world.query(Unit));
      // One alone, a whole word, and a part of a word.
      world.despawn(old[3]);
      world.despawnAll({ slots: old.slice(32, 70).map((entity) => world.slotOf(entity)), count: 38 });
      const strangers = spawnMany(world, 39, Unit);
      insertAll(world, list, Tag);
      assert.deepEqual([...world.query(Tag)], [...old.slice(0, 3), ...old.slice(4, 32), ...old.slice(70)]);
      removeAll(world, list, Unit);
      assert.equal(strangers.filter((entity) => world.has(entity, Unit)).length, 39);
      world.despawnAll(list);
      assert.deepEqual([...world.query()], strangers);
      world.despawnAll(make(world.query(Unit)));
      assert.equal(world.entityCount, 0);
    });
  }
}

worldTest('a list from before a restore is refused', ({ world }) => {
  const past = timeline(world, { frames: 4, components: [Unit] });
  const first = world.spawn(Unit);
  past.checkpoint(0);
  world.despawn(first);
  world.spawn(Unit);
  const list = world.query(Unit).matches();
  past.restore(0);
  refused(() => world.despawnAll(list), 'STALE_READ', /restore/);
  assert.ok(world.isAlive(first));
});

worldTest('byDepth does no work until the matches or the links change', ({ world }) => {
  const past = timeline(world, { frames: 4, components: [Unit, ChildOf] });
  const [a, b, c] = spawnMany(world, 3, Unit);
  const order = byDepth(world.query(Unit), ChildOf);
  const { ranking } = order;
  const { write } = ranking;
  let writes = 0;
  ranking.write = (...given) => write.apply(ranking, given, writes++);
  world.insert(a, ChildOf({ target: c }));
  past.checkpoint(0);
  assert.deepEqual(slotsOf(order), [1, 2, 0]);
  world.despawn(world.spawn(Tag));
  assert.deepEqual([slotsOf(order), writes], [[1, 2, 0], 1]);
  world.insert(c, ChildOf({ target: b }));
  world.insert(a, ChildOf({ target: b }));
  assert.deepEqual(slotsOf(order), [1, 0, 2]);
  past.restore(0);
  assert.deepEqual(slotsOf(order), [1, 2, 0]);
  world.remove(b, Unit);
  assert.deepEqual(slotsOf(order), [2, 0]);
});

test.run();
