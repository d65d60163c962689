import assert from 'node:assert/strict';
import {
  App,
  ChildOf,
  component,
  Disabled,
  entityFromNumber,
  onRemove,
  ref,
  resource,
  system,
  Time,
  Update,
  World,
} from 'hookwright';
import { audit } from 'hookwright/debug';
import { codec, load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { stateOf } from '../../../src/core/world/world.js';
import { refused, seededRandom, spawnMany, tags, throwing, worldTest } from '../../support/worlds.js';
import { refusedLoad } from './untouched.js';

const [Ship, Old, Rubble] = tags(3);
const Score = resource('Score', () => ({ points: 0 }));
const Level = resource('Level');
const json = { encode: JSON.stringify, decode: (text) => JSON.parse(text) };
const basics = { components: [Ship], codecs: [codec(Score, { ...json, assign: Object.assign })], replace: true };

function saved(count, options = basics, build = (world) => world.insertResource(Score, { points: 7 })) {
  const world = new World({ capacity: 256, memory: 'plain' });
  world.spawnBatch(count, Ship);
  build(world);
  return save(world, options);
}

worldTest('the old entities leave as in despawnAll, and then the saved arrive', ({ world, traced, take, later }) => {
  const A = traced('A', { onDespawn: () => later('command') });
  const options = { components: [A], replace: true };
  const build = () => world.spawn(A, Disabled, ChildOf({ target: world.spawn(A) }));
  build();
  const bytes = save(world, options);
  take();
  world.despawnAll();
  load(world, bytes, { ...options, replace: false });
  const expected = take();
  const before = [world.entityAt(0), world.entityAt(1)];
  load(world, bytes, options);
  assert.equal(take(), expected);
  assert.deepEqual([world.entityCount, before.filter((entity) => world.isAlive(entity))], [2, []]);
});

test('the handles are those of a despawnAll and a load, however full and worn the world is', () => {
  const random = seededRandom(3);
  for (let round = 0; round < 300; round++) {
    const capacity = 1 + random(100);
    const [worn, seed] = [round % 3, random(1e6)];
    const [world, twin] = [0, 1].map(() => {
      const one = new World({ capacity, memory: 'plain' });
      const pick = seededRandom(seed);
      const { handles, slotMask } = stateOf(one).entities;
      const count = spawnMany(one, pick(capacity + 1), Old).length;
      for (let slot = 0; slot < count; slot++) {
        if (pick(2) < worn) handles[slot] = 2 ** 30 - (slotMask + 1) + slot;
        if (pick(3) === 0) one.despawn(one.entityAt(slot));
      }
      return one;
    });
    const count = random(2) ? capacity : random(capacity + 1);
    const handles = load(world, saved(count), basics);
    audit(world);
    assert.deepEqual([...world.query(Ship)], [...handles.values()]);
    assert.equal(world.entityCount, count);
    twin.despawnAll();
    const expected = load(twin, saved(count), { ...basics, replace: false });
    // Among slots that would rest, it prefers those that are free already.
    if (worn === 0 || count === capacity) assert.deepEqual(handles, expected);
    assert.equal(new Set(spawnMany(world, capacity - count)).size, capacity - count);
    audit(world);
  }
});

test('a refused load despawns nothing and fills nothing', () => {
  refusedLoad(saved(3).slice(0, -1), basics, 'SNAPSHOT_DAMAGED');
  refusedLoad(saved(3), { ...basics, components: [] }, 'SNAPSHOT_MISMATCH');
  refusedLoad(saved(3), { ...basics, replace: 'yes' }, 'BAD_ARGUMENT', /replace/);
  // One of the 64 slots is promised to a waiting command.
  refusedLoad(saved(64), basics, 'WORLD_FULL', /64 entities.*room for 63/);
  refusedLoad(saved(63), { ...basics, replace: false }, 'WORLD_FULL', /replace: true/);

  const score = { points: 1 };
  const options = { ...basics, codecs: [...basics.codecs, codec(Level, { ...json, decode: throwing() })] };
  const bytes = saved(40, options, (world) => [world.resource(Score), world.insertResource(Level, 2)]);
  const prepare = (world) => {
    world.insertResource(Score, score);
    return options;
  };
  refusedLoad(bytes, prepare, 'CALLBACK_FAILED', /Level/);
  assert.deepEqual(score, { points: 1 });
});

worldTest('codecs see the old world and get the final handles, and their commands run last', ({ world }) => {
  const old = spawnMany(world, 3, Old);
  const decode = (text, { remap }) => {
    assert.deepEqual([...world.query(Old)], old);
    const entity = remap(entityFromNumber(Number(text)));
    world.commands.insert(entity, Rubble);
    return entity;
  };
  const options = { ...basics, codecs: [codec(Level, { encode: String, decode })] };
  const bytes = saved(2, options, (source) => source.insertResource(Level, source.entityAt(1)));
  load(world, bytes, options);
  assert.deepEqual([...world.query(Ship, Rubble)], [world.resource(Level)]);
  assert.equal(world.slotOf(world.resource(Level)), 1);
});

worldTest('a link that a migration aims at an old entity is refused', ({ world, warnings }) => {
  const target = world.spawn(Old);
  const migrations = [{ component: Ship.name, before: 1, migrate: () => ChildOf({ target }) }];
  load(world, saved(2), { ...basics, version: 1, migrations });
  assert.deepEqual([world.entityCount, world.query(ChildOf).count()], [2, 0]);
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ['DEAD_TARGET', 'DEAD_TARGET'],
  );
});

worldTest('despawn callbacks see `loading`, their spawns survive, and their rewards do not', ({ world }) => {
  const heard = [];
  world.observe(onRemove(Old, Rubble), (deferred, { loading }) => {
    heard.push(loading);
    deferred.resource(Score).points++;
    deferred.commands.run(() => deferred.resource(Score).points++);
    if (loading) deferred.commands.spawn(Rubble);
  });
  spawnMany(world, 2, Old);
  load(world, saved(3), basics);
  assert.deepEqual([world.query(Ship).count(), world.query(Rubble).count(), world.entityCount], [3, 2, 5]);
  assert.equal(world.resource(Score).points, 7);
  world.despawnAll();
  assert.deepEqual(heard, [true, true, false, false]);
});

worldTest("despawn callbacks cannot take the snapshot's room, and their errors wait for the end", ({ create }) => {
  const world = create({ capacity: 4 });
  world.observe(onRemove(Old), ({ commands }) => commands.spawn(Rubble));
  world.observe(onRemove(Old), ({ commands }) => commands.run((whole) => whole.despawnAll()));
  spawnMany(world, 4, Old);
  assert.equal(refused(() => load(world, saved(4), basics), 'CALLBACK_FAILED').cause.code, 'WORLD_FULL');
  assert.deepEqual([world.query(Ship).count(), world.resource(Score).points], [4, 7]);
});

test('a system that took a resource in its setup sees the loaded value', () => {
  const seen = [];
  const show = system('show', (world) => {
    const score = world.resource(Score);
    return () => {
      seen.push(score.points);
      world.commands.run(() => load(world, saved(1), basics));
    };
  });
  const app = new App({ capacity: 1 }).addSystems(Update, show);
  for (let frame = 0; frame < 2; frame++) app.update(0);
  assert.deepEqual([seen, app.world.entityCount], [[0, 7], 1]);
});

worldTest('`replace` resets a resource that was not saved, if it has a `create`', ({ world }) => {
  const options = { ...basics, codecs: [...basics.codecs, codec(Level, json)] };
  const bytes = saved(1, options, () => {});
  load(world, bytes, options);
  assert.equal(world.hasResource(Score), false);
  const score = Object.assign(world.resource(Score), { points: 5 });
  world.insertResource(Level, 2);
  load(world, bytes, { ...options, replace: false });
  assert.equal(score.points, 5);
  load(world, bytes, options);
  assert.deepEqual([score.points, world.resource(Level)], [0, 2]);
});

worldTest('`assign` is only for two objects: any other value is inserted', ({ world }) => {
  const options = { components: [Ship], codecs: [codec(Level, { ...json, assign: throwing() })] };
  for (const value of [{ n: 1 }, null, { n: 2 }, 3, 4]) {
    const bytes = saved(0, options, (source) => source.insertResource(Level, value));
    load(world, bytes, options);
    assert.deepEqual(world.resource(Level), value);
  }
});

worldTest('an `assign` may not change structure, and one that throws does not stop the load', ({ world }) => {
  const options = { ...basics, codecs: [codec(Score, { ...json, assign: () => world.despawnAll() })] };
  world.resource(Score);
  const error = refused(() => load(world, saved(2), options), 'CALLBACK_FAILED', /`assign` of Score/);
  assert.deepEqual([error.cause.code, world.entityCount], ['STRUCTURAL_IN_CALLBACK', 2]);
});

test('a codec that cannot work is refused', () => {
  const Cargo = component('Cargo', { items: ref() });
  refused(() => codec(Score, { ...json, assign: true }), 'BAD_ARGUMENT', /assign/);
  refused(() => codec(Cargo, 'items', { ...json, assign: Object.assign }), 'BAD_ARGUMENT', /assign/);
  refused(() => codec(Time, json), 'BAD_ARGUMENT', /Time/);
});

test.run();
