import assert from 'node:assert/strict';
import { bundle, component, f64, onAdd, onDespawn, onRemove } from 'hookwright';
import { test } from 'uvu';
import { PHASES, refused, tags, worldTest } from '../../support/worlds.js';

worldTest('a hook is first to arrive and last to leave', ({ world, traced, take }) => {
  const A = traced('A');
  const e = world.spawn(A);
  assert.equal(take(), 'H.add(A) O.add(A) H.ins(A) O.ins(A)');
  assert.equal(world.despawn(e), true);
  assert.equal(take(), 'O.des(A) H.des(A) O.rep(A) H.rep(A) O.rem(A) H.rem(A)');
});

worldTest('spawn goes in the order listed, despawn in the order first met', ({ world, traced, take }) => {
  const [A, B] = [traced('A'), traced('B')];
  const e = world.spawn(B, A);
  assert.equal(take(), 'H.add(B) H.add(A) O.add(B) O.add(A) H.ins(B) H.ins(A) O.ins(B) O.ins(A)');
  world.despawn(e);
  assert.equal(
    take(),
    'O.des(A) O.des(B) H.des(A) H.des(B) O.rep(A) O.rep(B) H.rep(A) H.rep(B) O.rem(A) O.rem(B) H.rem(A) H.rem(B)',
  );
});

worldTest('despawn order belongs to the world, not to the definitions', ({ world, create, log, take }) => {
  const [A, B] = ['A', 'B'].map((name) => component(name, {}, { onRemove: () => log(name) }));
  const other = create();
  world.query(B);
  other.query(A);
  world.despawn(world.spawn(A, B));
  other.despawn(other.spawn(B, A));
  assert.equal(take(), 'B A A B');
});

worldTest('despawn keeps that order across a hundred components', ({ world, log, take }) => {
  const all = tags(100);
  for (const tag of all) world.registerHooks(tag, { onRemove: () => log(tag.name) });
  world.despawn(world.spawn(...all.toReversed()));
  assert.equal(take(), all.map((tag) => tag.name).join(' '));
});

worldTest('a mixed insert replaces, adds, then inserts the new before the present', ({ world, traced, take }) => {
  const [A, B] = [traced('A'), traced('B')];
  const e = world.spawn(A);
  take();
  world.insert(e, A, B);
  assert.equal(take(), 'O.rep(A) H.rep(A) H.add(B) O.add(B) H.ins(B) H.ins(A) O.ins(B) O.ins(A)');
});

worldTest('Replace sees the old value and no newcomer; Add sees every new value', ({ world, log, take }) => {
  const look = (_, { entity }) => log(`${world.get(entity, A).v}:${world.has(entity, B)}:${world.query(B).count()}`);
  const A = component('A', { v: f64 }, { onReplace: look });
  const B = component('B', {}, { onAdd: look });
  world.insert(world.spawn(A({ v: 1 })), B, A({ v: 2 }));
  assert.equal(take(), '1:false:0 2:true:1');
});

worldTest('inserting an equal value still replaces it', ({ world, traced, take }) => {
  const A = traced('A');
  const e = world.spawn(A({ v: 1 }));
  take();
  world.insert(e, A({ v: 1 }));
  assert.equal(take(), 'O.rep(A) H.rep(A) H.ins(A) O.ins(A)');
});

worldTest('insertIfNew leaves present components out', ({ world, traced, take }) => {
  const [A, B] = [traced('A'), traced('B')];
  const e = world.spawn(A({ v: 1 }));
  take();
  world.insertIfNew(e, A({ v: 9 }));
  assert.equal(take(), '');
  world.insertIfNew(e, A({ v: 9 }), B({ v: 2 }));
  assert.equal(take(), 'H.add(B) O.add(B) H.ins(B) O.ins(B)');
  assert.deepEqual([world.get(e, A).v, world.get(e, B).v], [1, 2]);
});

worldTest('remove goes in the order listed, and absent components fire nothing', ({ world, traced, take }) => {
  const [A, B, C] = [traced('A'), traced('B'), traced('C')];
  const e = world.spawn(A, B);
  take();
  world.remove(e, C);
  world.remove(e, component('NeverMet'));
  assert.equal(take(), '');
  world.remove(e, B, C, A);
  assert.equal(take(), 'O.rep(B) O.rep(A) H.rep(B) H.rep(A) O.rem(B) O.rem(A) H.rem(B) H.rem(A)');
  assert.deepEqual([world.isAlive(e), world.has(e, A), world.has(e, B)], [true, false, false]);
});

worldTest('set, markChanged and a column write fire nothing', ({ world, traced, take }) => {
  const A = traced('A');
  const e = world.spawn(A);
  take();
  world.set(e, A, { v: 1 });
  world.markChanged(e, A);
  world.columns(A).v[world.slotOf(e)] += 1;
  assert.equal(take(), '');
  assert.equal(world.get(e, A).v, 2);
});

worldTest('the entity is alive and whole in every phase', ({ world, log, take }) => {
  const look = (deferred, { entity, slot }) => {
    const both = deferred.query(A, B);
    assert.deepEqual([deferred.isAlive(entity), deferred.has(entity, A), deferred.has(entity, B)], [true, true, true]);
    assert.deepEqual([deferred.entityAt(slot), deferred.slotOf(entity), deferred.entityCount], [entity, slot, 1]);
    assert.deepEqual([[...both], both.count(), both.has(entity)], [[entity], 1, true]);
    log(deferred.get(entity, A).v + deferred.get(entity, B).v);
  };
  const hooks = Object.fromEntries(PHASES.map(([, key]) => [key, look]));
  const [A, B] = [component('A', { v: f64 }, hooks), component('B', { v: f64 }, hooks)];
  for (const [, , on] of PHASES) world.observe(on(A), look);
  world.despawn(world.spawn(A({ v: 1 }), B({ v: 2 })));
  assert.equal(take(), Array(15).fill(3).join(' '));
  const e = world.spawn(A({ v: 1 }), B({ v: 2 }));
  world.remove(e, A, B);
  assert.equal(take(), Array(12).fill(3).join(' '));
});

worldTest("a context names the entity, its slot, the component and this world's columns", ({ world }) => {
  const seen = [];
  const keep = (_, { entity, slot, component, columns, loading }) =>
    seen.push([entity, slot, component, columns, loading]);
  const A = component('A', { v: f64 }, { onAdd: keep });
  world.observe(onAdd(A), keep);
  world.spawn();
  const e = world.spawn(A);
  assert.deepEqual(seen, Array(2).fill([e, world.slotOf(e), A, world.columns(A), false]));
  assert.equal(seen[0][3].v, world.columns(A).v);
});

worldTest('a write by one callback is seen by the next', ({ world, log, take }) => {
  const double = (_, { slot, columns }) => {
    columns.v[slot] *= 2;
    log(columns.v[slot]);
  };
  const A = component('A', { v: f64 }, { onAdd: double, onInsert: double });
  world.observe(onAdd(A), double);
  world.spawn(A({ v: 1 }));
  assert.equal(take(), '2 4 8');
});

worldTest('a hook reads the final value of an entity that is despawned later', ({ world, log, take }) => {
  const A = component('A', { v: f64 }, { onRemove: (_, { slot, columns }) => log(columns.v[slot]) });
  const e = world.spawn(A({ v: 1 }));
  world.commands.despawn(e);
  world.set(e, A, { v: 7 });
  world.flush();
  assert.equal(take(), '7');
});

worldTest('a component listed twice keeps its first position and its last value', ({ world, traced, take }) => {
  const [A, B] = [traced('A'), traced('B')];
  const once = 'H.add(A) H.add(B) O.add(A) O.add(B) H.ins(A) H.ins(B) O.ins(A) O.ins(B)';
  const parts = [bundle(A({ v: 1 }), B), A({ v: 3 })];
  const calls = [
    () => world.spawn(...parts),
    () => world.spawn(bundle(...parts)),
    () => world.spawn(A({ v: 1 }), B, A({ v: 3 })),
    () => world.insert(world.spawn(), ...parts),
    () => world.insertIfNew(world.spawn(), ...parts),
    () => world.commands.spawn(...parts),
    () => world.commands.insert(world.spawn(), ...parts),
    () => world.commands.insertIfNew(world.spawn(), ...parts),
  ];
  for (const call of calls) {
    call();
    world.flush();
    assert.equal(take(), once, `${call}`);
    assert.equal(world.get(world.query(A).single(), A).v, 3, `${call}`);
    world.despawnAll();
    take();
  }
});

worldTest('a component listed twice is replaced once, and removed once', ({ world, traced, take }) => {
  const A = traced('A');
  const e = world.spawn(A);
  take();
  world.insert(e, A({ v: 1 }), A);
  assert.equal(take(), 'O.rep(A) H.rep(A) H.ins(A) O.ins(A)');
  assert.equal(world.get(e, A).v, 0);
  world.remove(e, A, A);
  assert.equal(take(), 'O.rep(A) H.rep(A) O.rem(A) H.rem(A)');
});

worldTest('insert replaces the whole value, so omitted fields take their defaults', ({ world }) => {
  const P = component('P', { x: f64.default(5), y: f64 });
  const e = world.spawn(P({ x: 1, y: 2 }));
  world.insert(e, P({ y: 3 }));
  assert.deepEqual(world.get(e, P), { x: 5, y: 3 });
});

worldTest('an immutable component changes only by insert', ({ world, traced, take }) => {
  const A = traced('A', { immutable: true });
  const e = world.spawn(A({ v: 1 }));
  take();
  assert.deepEqual([A.mutable, component('B').mutable], [false, true]);
  refused(() => world.set(e, A, { v: 2 }), 'IMMUTABLE_COMPONENT', /\bA\b/, /insert/i);
  assert.equal(world.get(e, A).v, 1);
  world.insert(e, A({ v: 2 }));
  assert.equal(take(), 'O.rep(A) H.rep(A) H.ins(A) O.ins(A)');
});

worldTest('a lone hook or observer of any phase fires', ({ world, log, take }) => {
  for (const [phase, key, on] of PHASES) {
    const Hooked = component(`Hooked ${phase}`, {}, { [key]: () => log(`H.${phase}`) });
    const Watched = component(`Watched ${phase}`);
    world.observe(on(Watched), () => log(`O.${phase}`));
    world.despawn(world.spawn(Hooked));
    world.despawn(world.spawn(Watched));
    assert.equal(take(), `H.${phase} O.${phase}`);
  }
});

worldTest('an observer attached after a bundle was first used hears its next use', ({ world, log, take }) => {
  const [A, B] = tags(2);
  const both = bundle(A, B);
  world.despawn(world.spawn(both));
  world.observe(onAdd(B), () => log('add'));
  world.observe(onRemove(A), () => log('remove'));
  world.observe(onDespawn(B), () => log('despawn'));
  world.despawn(world.spawn(both));
  assert.equal(take(), 'add despawn remove');
});

test.run();
