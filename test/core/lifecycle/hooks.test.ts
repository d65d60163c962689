import assert from 'node:assert/strict';
import { App, bundle, ChildOf, Children, component, draft, event, f64, onAdd, onEnter, onExit } from 'hookwright';
import { test } from 'uvu';
import { PHASES, refused, worldTest } from '../../support/worlds.js';

const nothing = () => {};

worldTest('a second hook for a taken phase is refused', ({ world }) => {
  for (const [, key] of PHASES) {
    const Defined = component('Weapon', {}, { [key]: nothing });
    const message = new RegExp(`^Component Weapon already has an ${key} hook`);
    refused(() => world.registerHooks(Defined, { [key]: nothing }), 'HOOK_TAKEN', message, /observe/);
    const Registered = component('Weapon');
    world.registerHooks(Registered, { [key]: nothing });
    refused(() => world.registerHooks(Registered, { [key]: nothing }), 'HOOK_TAKEN', message);
  }
});

worldTest('a free phase can be registered beside a taken one', ({ world, log, take }) => {
  const A = component('A', {}, { onAdd: () => log('add') });
  world.registerHooks(A, { onAdd: undefined, onRemove: () => log('remove') });
  world.despawn(world.spawn(A));
  assert.equal(take(), 'add remove');
});

worldTest('a refused registration registers nothing', ({ world, log, take }) => {
  const A = component('A', {}, { onRemove: nothing });
  refused(() => world.registerHooks(A, { onAdd: () => log('add'), onRemove: nothing }), 'HOOK_TAKEN');
  refused(() => world.registerHooks(A, { onAdd: () => log('add'), onInsert: 3 }), 'BAD_ARGUMENT');
  world.spawn(A);
  assert.equal(take(), '');
});

worldTest('a component that was ever added is in use, and that check comes first', ({ world }) => {
  const A = component('A', {}, { onAdd: nothing });
  world.despawn(world.spawn(A));
  refused(() => world.registerHooks(A, { onRemove: nothing }), 'COMPONENT_IN_USE', /\bA\b/);
  refused(() => world.registerHooks(A, { onAdd: nothing }), 'COMPONENT_IN_USE');
});

worldTest('every way of adding a component puts it in use', ({ world }) => {
  const ways = [
    (A) => world.insert(world.spawn(), A),
    (A) => world.insertIfNew(world.spawn(), A),
    (A) => world.spawnBatch(100, A),
    (A) => world.spawn(component('Needy', {}, { requires: [A] })),
    (A) => world.commands.spawn(A),
  ];
  for (const add of ways) {
    const A = component('A');
    add(A);
    world.flush();
    refused(() => world.registerHooks(A, { onAdd: nothing }), 'COMPONENT_IN_USE');
  }
});

worldTest('querying, observing, removing and queueing do not put a component in use', ({ world, log, take }) => {
  const B = component('B', { v: f64 });
  world.query(B).count();
  world.columns(B);
  world.observe(onAdd(B), nothing);
  world.remove(world.spawn(), B);
  world.commands.spawn(B);
  world.registerHooks(B, { onAdd: () => log('add') });
  world.flush();
  assert.equal(take(), 'add');
});

worldTest('a refused spawn does not put a component in use', ({ create, log, take }) => {
  const world = create({ capacity: 1 });
  const A = component('A');
  const only = world.spawn();
  refused(() => world.spawn(A), 'WORLD_FULL');
  refused(() => world.spawnBatch(1, A), 'WORLD_FULL');
  world.registerHooks(A, { onAdd: () => log('add') });
  world.insert(only, A);
  assert.equal(take(), 'add');
});

worldTest('run-time hooks belong to one world', ({ world, create, log, take }) => {
  const A = component('A');
  const [second, third] = [create(), create()];
  world.registerHooks(A, { onAdd: () => log('first') });
  world.spawn(A);
  second.registerHooks(A, { onAdd: () => log('second') });
  second.spawn(A);
  third.spawn(A);
  assert.equal(take(), 'first second');
});

worldTest("a relationship's own phases are taken, and the others are free", ({ world, log, take }) => {
  refused(() => world.registerHooks(ChildOf, { onInsert: nothing }), 'HOOK_TAKEN');
  refused(() => world.registerHooks(ChildOf, { onReplace: nothing }), 'HOOK_TAKEN');
  world.registerHooks(ChildOf, { onAdd: () => log('child') });
  world.registerHooks(Children, { onAdd: () => log('parent') });
  world.spawn(ChildOf({ target: world.spawn() }));
  assert.equal(take(), 'child parent');
});

const Tag = component('Tag');
const Ping = event('Ping');

/** Each way to get user code run as a callback. */
const CALLBACKS = {
  'a hook': (world, run) => world.spawn(component('Hooked', {}, { onAdd: run })),
  'a remove hook': (world, run) => world.despawn(world.spawn(component('Hooked', {}, { onRemove: run }))),
  'a queued hook': (world, run) => {
    world.commands.spawn(component('Hooked', {}, { onAdd: run }));
    world.flush();
  },
  'an observer': (world, run) => {
    world.observe(onAdd(Tag), run);
    world.spawn(Tag);
  },
  'an onEnter observer': (world, run) => {
    world.observe(onEnter(Tag), run);
    world.spawn(Tag);
  },
  'an onExit observer': (world, run) => {
    world.observe(onExit(Tag), run);
    world.remove(world.spawn(Tag), Tag);
  },
  'an event observer': (world, run) => {
    world.observe(Ping, run);
    world.trigger(Ping);
  },
  "a batch's init": (world, run) => world.spawnBatch(1, Tag, run),
};

for (const [where, enter] of Object.entries(CALLBACKS)) {
  worldTest(`structural calls inside ${where} are refused, even on a captured world`, ({ memory, worlds }) => {
    const app = new App({ memory, capacity: 64 });
    const { world } = app;
    worlds.push(world);
    const [Held, Fresh] = [component('Held'), component('Fresh')];
    const e = world.spawn(Held);
    const calls = [
      () => world.spawn(Fresh),
      () => world.spawn(),
      () => world.spawnBatch(1, Fresh),
      () => world.insert(e, Fresh),
      () => world.insertIfNew(e, Fresh),
      () => world.remove(e, Held),
      () => world.remove(e, Fresh),
      () => world.despawn(e),
      () => world.despawnAll(),
      () => world.trigger(Ping),
      () => world.flush(),
      () => world.registerHooks(Fresh, { onAdd: nothing }),
      () => app.update(0),
    ];
    let tried = 0;
    enter(world, () => {
      for (const call of calls) refused(call, 'STRUCTURAL_IN_CALLBACK', /commands/);
      tried++;
    });
    assert.deepEqual([tried, world.has(e, Held), world.query(Fresh).count()], [1, true, 0]);
  });
}

worldTest('a callback may change another world directly', ({ world, create, log, take }) => {
  const mirror = create();
  const Copy = component('Copy', { v: f64 }, { onAdd: () => log('copy') });
  const onAdd = (_, { slot, columns }) => void mirror.spawn(Tag, Copy({ v: columns.v[slot] }));
  const A = component('A', { v: f64 }, { onAdd, onInsert: (_, { component }) => log(component.name) });
  const B = component('B', {}, { onAdd: (_, { component }) => log(component.name) });
  world.spawn(A({ v: 4 }), B);
  assert.equal(take(), 'copy B A');
  assert.equal(mirror.get(mirror.query(Copy).single(), Copy).v, 4);
});

worldTest('a callback may meet new components and queries in mid-operation', ({ world, log, take }) => {
  const meetMany = (deferred) => {
    for (let k = 0; k < 200; k++) deferred.query(component(`New${k}`));
  };
  const A = component('A', {}, { onAdd: meetMany, onDespawn: meetMany });
  const B = component('B', {}, { onAdd: () => log('add'), onRemove: () => log('remove') });
  world.despawn(world.spawn(A, B));
  assert.equal(take(), 'add remove');
  assert.equal(world.query(B).count(), 0);
});

worldTest('a hook that writes to the draft being inserted does not change what is inserted', ({ world }) => {
  const Count = component('Count', { v: f64 }, { onReplace: () => void count.v++ });
  const count = draft(Count);
  const e = world.spawn(Count);
  for (const part of [count, bundle(count)]) {
    count.v = 1;
    world.insert(e, part);
    assert.deepEqual([world.get(e, Count).v, count.v], [1, 2]);
  }
});

test.run();
