import assert from 'node:assert/strict';
import { bundle, Changed, component, Disabled, draft, f32, f64, onRemove, ref, str, vec, Without } from 'hookwright';
import { test } from 'uvu';
import { refused, seededRandom, slotsOf, spawnMany, worldTest } from '../../support/worlds.js';

const P = component('P', { x: f32.default(7), name: str.default('p'), at: vec(f64, 3), bag: ref(() => []) });
const Tag = component('Tag');

worldTest('a batch writes, calls init and fires per entity, then applies commands', (scene) => {
  const { world, traced, name, log, later, at, take } = scene;
  const A = traced('A', { onAdd: (_, { entity }) => later(`c${at(entity)}`) });
  world.spawnBatch(2, A({ v: 5 }), (slot, k, entity) => {
    name({ [k]: entity });
    log(`init:${world.columns(A).v[slot]}:${world.entityCount}:${world.slotOf(entity) === slot}`);
  });
  const one = (k) => `init:5:${k + 1}:true H.add(A)@${k} O.add(A)@${k} H.ins(A)@${k} O.ins(A)@${k}`;
  assert.equal(take(), `${one(0)} ${one(1)} c@0 c@1`);
});

worldTest('hooks see what init wrote', ({ world, log, take }) => {
  const A = component('A', { v: f64 }, { onAdd: (_, { slot, columns }) => log(columns.v[slot]) });
  const { v } = world.columns(A);
  world.spawnBatch(3, A, (slot, k) => {
    v[slot] = k + 0.5;
  });
  assert.equal(take(), '0.5 1.5 2.5');
});

worldTest("what init queues is applied at the batch's end", ({ world }) => {
  world.spawnBatch(3, P, (_slot, _k, entity) => world.commands.insert(entity, Tag));
  assert.equal(world.query(P, Tag).count(), 3);
});

worldTest('a batch reads its drafts once', ({ world }) => {
  const p = Object.assign(draft(P), { x: 1, name: 'first' });
  world.spawnBatch(3, bundle(p, Tag), () => {
    Object.assign(p, { x: 2, name: 'second' });
    world.commands.spawn(p);
  });
  const read = (query) => [...query].map((e) => `${world.get(e, P).x} ${world.get(e, P).name}`);
  assert.deepEqual(read(world.query(Tag)), Array(3).fill('1 first'));
  assert.deepEqual(read(world.query(Without(Tag))), Array(3).fill('2 second'));
});

worldTest('a batch gives every entity its values, requirements and its own ref', ({ world }) => {
  const Needy = component('Needy', {}, { requires: [P({ at: [1, 2, 3] })] });
  world.spawn();
  world.spawnBatch(100, Needy);
  const values = [...world.query(Needy)].map((e) => world.get(e, P));
  assert.equal(new Set(values.map(({ bag }) => bag)).size, 100);
  for (const { x, name, at } of values) assert.deepEqual([x, name, [...at]], [7, 'p', [1, 2, 3]]);
});

worldTest('an empty batch spawns nothing, and one that does not fit is refused whole', ({ create }) => {
  const world = create({ capacity: 100 });
  world.spawnBatch(0, P);
  world.commands.spawn();
  refused(() => world.spawnBatch(100, P), 'WORLD_FULL', /capacity/);
  assert.equal(world.entityCount, 0);
  world.spawnBatch(99, P);
  world.flush();
  assert.equal(world.entityCount, 100);
});

worldTest('a batch that fits is not starved by what its hooks queue', ({ create }) => {
  const errors = [];
  const world = create({ capacity: 4, onError: (error) => errors.push(error) });
  const Greedy = component('Greedy', {}, { onAdd: ({ commands }) => void commands.spawn(Tag) });
  world.spawnBatch(3, Greedy);
  assert.deepEqual([world.query(Greedy).count(), world.query(Tag).count()], [3, 1]);
  assert.ok(errors.length > 0 && errors.every((error) => error.cause.code === 'WORLD_FULL'));
});

worldTest('batches and single calls build the same world, holes and all', ({ world, create }) => {
  const single = create();
  const random = seededRandom(1);
  const view = (w) => [...w.query()].map((e) => [e, w.has(e, Tag), w.has(e, P) && w.get(e, P).x]);
  const changes = [world, single].map((w) => w.query(Changed(P)));
  for (let round = 0; round < 60; round++) {
    const part = [P({ x: round }), Tag, bundle(Tag, P)][random(3)];
    const count = Math.min(random(150), 1024 - world.entityCount);
    world.spawnBatch(count, part);
    spawnMany(single, count, part);
    assert.deepEqual(slotsOf(changes[0]), slotsOf(changes[1]));
    for (const e of single.query()) if (random(5) === 0) for (const w of [world, single]) w.despawn(e);
    if (random(3) === 0) {
      const terms = [[Tag], [P, Without(Tag)], []][random(3)];
      world.despawnAll(world.query(...terms));
      for (const e of single.query(...terms)) single.despawn(e);
    }
    assert.deepEqual(view(world), view(single));
  }
});

worldTest('despawnAll goes in slot order and applies commands at its end', ({ world, name, log, later, at, take }) => {
  const [a, b, c] = spawnMany(world, 3);
  name({ a, b, c });
  for (const e of [c, a, b]) world.insert(e, Tag);
  world.observe(onRemove(Tag), (_, { entity }) => {
    log(at(entity));
    later(`c${world.entityCount}`);
  });
  world.despawnAll(world.query(Tag));
  assert.equal(take(), '@a @b @c c3 c2 c1');
});

worldTest('what the hooks of despawnAll spawn survives', ({ world }) => {
  const Phoenix = component('Phoenix', {}, { onDespawn: ({ commands }) => void commands.spawn(Phoenix) });
  const old = spawnMany(world, 70, Phoenix);
  world.despawnAll();
  assert.equal(world.query(Phoenix).count(), 70);
  assert.ok(old.every((e) => !world.isAlive(e)));
});

worldTest('despawnAll takes disabled entities only with no query', ({ world }) => {
  world.spawn(Tag);
  world.spawn(Tag, Disabled);
  world.despawnAll(world.query(Tag));
  assert.equal(world.entityCount, 1);
  world.despawnAll();
  assert.equal(world.entityCount, 0);
});

worldTest('despawnAll spares a handle that is only reserved', ({ world }) => {
  world.spawn(Tag);
  const reserved = world.commands.spawn(Tag);
  world.despawnAll();
  world.flush();
  assert.deepEqual([...world.query(Tag)], [reserved]);
});

worldTest('despawnAll is exact while its observers read the same query', ({ world, log, take }) => {
  const query = world.query(Tag);
  world.spawnBatch(5, Tag);
  world.observe(onRemove(Tag), () => log(query.matches().count));
  world.despawnAll(query);
  assert.equal(take(), '5 4 3 2 1');
});

test.run();
