import assert from 'node:assert/strict';
import { component, entityFromNumber, entityToNumber, f64, NO_ENTITY, ref, str, World } from 'hookwright';
import { test } from 'uvu';
import { LONG } from '../../support/programs.js';
import { MEMORY_MODES, refused, seededRandom, spawnMany, worldTest } from '../../support/worlds.js';

const V = component('V', { v: f64.default(3) });

worldTest('a handle is a small integer, never 0 and never its slot', ({ create }) => {
  for (const capacity of [1, 2, 33, 1000]) {
    const world = create({ capacity });
    for (let round = 0; round < 3; round++) {
      for (const e of spawnMany(world, capacity)) {
        const bits = entityToNumber(e);
        assert.ok(Number.isInteger(bits) && bits > 0 && bits < 2 ** 30 && bits !== world.slotOf(e));
        assert.equal(entityFromNumber(bits), world.entityAt(world.slotOf(e)));
      }
      world.despawnAll();
    }
  }
});

worldTest('NO_ENTITY, slots and made-up numbers are never alive', ({ world }) => {
  const e = world.spawn(V);
  world.spawn(V);
  world.despawn(world.spawn());
  assert.equal(entityToNumber(NO_ENTITY), 0);
  for (const fake of [
    NO_ENTITY,
    1,
    2,
    5,
    -1,
    ~e,
    -e,
    e + 0.5,
    e + 2 ** 32,
    2 ** 30 - 1,
    Number.NaN,
    undefined,
    null,
    `${e}`,
  ]) {
    assert.deepEqual(
      [world.isAlive(fake), world.has(fake, V), world.query(V).has(fake)],
      [false, false, false],
      `${fake}`,
    );
    assert.throws(() => world.insert(fake, V), { name: 'EcsError' });
  }
  assert.equal(world.despawn(NO_ENTITY), false);
  assert.equal(world.entityCount, 2);
});

worldTest('a negative number is not alive, even in the smallest world', ({ create }) => {
  const world = create({ capacity: 1 });
  for (let round = 0; round < 2; round++) {
    for (let fake = -8; fake < 0; fake++) assert.equal(world.despawn(fake), false);
    world.despawn(world.spawn());
  }
});

worldTest('entityAt gives NO_ENTITY for a slot that is free, reserved or out of range', ({ world }) => {
  const e = world.spawn();
  const slot = world.slotOf(e);
  world.despawn(e);
  assert.equal(world.entityAt(slot), NO_ENTITY);
  world.commands.spawn();
  for (const free of [slot, slot + 1, 1023, 1024, 1e9, -1]) assert.equal(world.entityAt(free), NO_ENTITY);
});

worldTest("a stale handle never touches its slot's next owner", ({ world }) => {
  const a = world.spawn(V({ v: 1 }));
  const slot = world.slotOf(a);
  world.despawn(a);
  const b = world.spawn(V({ v: 2 }));
  assert.equal(world.slotOf(b), slot);
  refused(() => world.get(a, V), 'DEAD_ENTITY');
  refused(() => world.set(a, V, { v: 9 }), 'DEAD_ENTITY');
  refused(() => world.remove(a, V), 'DEAD_ENTITY');
  assert.deepEqual([world.despawn(a), world.has(a, V), world.get(b, V).v], [false, false, 2]);
});

worldTest("a reused slot starts from the schema's defaults", ({ world }) => {
  const Rich = component('Rich', { n: f64, text: str, list: ref(() => []) });
  for (const respawn of [() => world.spawn(Rich), () => world.spawnBatch(1, Rich)]) {
    world.despawn(world.spawn(V, Rich({ n: 1, text: 'old', list: [1] })));
    respawn();
    const e = world.query(Rich).single();
    assert.deepEqual([world.get(e, Rich), world.has(e, V)], [{ n: 0, text: '', list: [] }, false]);
    world.despawn(e);
  }
});

worldTest('a fresh world gives slots in spawn order, and low slots are reused first', ({ world }) => {
  const entities = spawnMany(world, 100, V);
  const slots = entities.map((e) => world.slotOf(e));
  assert.deepEqual([...world.query(V)], entities);
  for (const k of [70, 3, 40]) world.despawn(entities[k]);
  assert.deepEqual(
    spawnMany(world, 3, V).map((e) => world.slotOf(e)),
    [slots[3], slots[40], slots[70]],
  );
});

worldTest('a spawn past the capacity is refused and changes nothing', ({ create, log, take }) => {
  const world = create({ capacity: 37 });
  const entities = spawnMany(world, 37, V);
  refused(() => world.spawn(component('A', {}, { onAdd: () => log('hook') })), 'WORLD_FULL', /capacity/, /37/);
  assert.deepEqual([take(), [...world.query()], world.capacity], ['', entities, 37]);
  world.despawn(entities[5]);
  assert.ok(world.isAlive(world.spawn()));
});

test('the same calls give the same handles in every memory mode', () => {
  const [first, ...others] = MEMORY_MODES.map((memory) => {
    const world = new World({ capacity: 256, memory });
    const random = seededRandom(3);
    const handles = [world.spawn(V)];
    for (let step = 0; step < 2000; step++) {
      if (!world.despawn(handles[random(handles.length)]) && world.entityCount < 256) handles.push(world.spawn(V));
    }
    return [handles, [...world.query(V)]];
  });
  for (const other of others) assert.deepEqual(other, first);
});

/** Spawns and despawns one entity in a half-full world. Returns how many handles came a second time. */
function countRepeats(capacity, spawns) {
  const world = new World({ capacity });
  const seen = new Uint8Array(2 ** 27);
  let repeats = 0;
  const note = (entity) => {
    const bits = entityToNumber(entity);
    assert.ok(bits > 0 && bits < 2 ** 30);
    repeats += (seen[bits >>> 3] >> (bits & 7)) & 1;
    seen[bits >>> 3] |= 1 << (bits & 7);
    return entity;
  };
  if (capacity <= 2 ** 20) world.spawnBatch(capacity / 2 - 1, V, (_slot, _k, entity) => note(entity));
  for (let k = 0; k < spawns; k++) world.despawn(note(world.spawn()));
  return repeats;
}

// The larger the capacity, the fewer generations a slot has: the short run wears out thousands of slots.
test('no handle repeats while one entity is spawned and despawned in a loop', () => {
  for (const capacity of [2, 131_072, 2 ** 20, 2 ** 24]) {
    assert.equal(countRepeats(capacity, LONG ? 100_000_000 : 1_000_000), 0, `capacity ${capacity}`);
  }
});

test('a slot whose generations have run out is reused when it is the only one free', () => {
  const capacity = 2 ** 20;
  const world = new World({ capacity });
  world.spawnBatch(capacity - 1, V);
  const distinct = new Set();
  let previous = NO_ENTITY;
  for (let k = 0; k < 5000; k++) {
    const e = k % 2 ? world.spawn() : world.commands.spawn();
    world.flush();
    assert.ok(e > 0 && e < 2 ** 30 && e !== world.slotOf(e) && !world.isAlive(previous));
    distinct.add(e);
    world.despawn(e);
    previous = e;
  }
  assert.ok(distinct.size >= 1000 && distinct.size <= 1024, `${distinct.size} generations`);
  world.despawnAll();
  world.spawnBatch(capacity, V);
  assert.equal(world.query(V).count(), capacity);
});

test.run();
