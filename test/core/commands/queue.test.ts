import assert from 'node:assert/strict';
import { bundle, ChildOf, component, draft, event, f64, onAdd, onRemove, ref, str, vec } from 'hookwright';
import { test } from 'uvu';
import { refused, spawnMany, worldTest } from '../../support/worlds.js';

const V = component('V', { v: f64 });
const Tag = component('Tag');

worldTest('a command copies its values when it is queued', ({ world }) => {
  const Rich = component('Rich', { n: f64, text: str, at: vec(f64, 2), thing: ref() });
  const rich = draft(Rich);
  const prefab = bundle(Tag, rich);
  const things = [{}, {}, {}];
  const entities = things.map((thing, k) => {
    Object.assign(rich, { n: k + 0.5, text: `t${k}`, thing });
    rich.at[1] = k;
    return world.commands.spawn(k === 1 ? prefab : rich);
  });
  rich.n = -1;
  world.flush();
  entities.forEach((e, k) => {
    const { n, text, at, thing } = world.get(e, Rich);
    assert.deepEqual([n, text, [...at]], [k + 0.5, `t${k}`, [0, k]]);
    assert.equal(thing, things[k]);
  });
});

worldTest('a queued event copies its values too', ({ world, log, take }) => {
  const Hit = event('Hit', { amount: f64 });
  world.observe(Hit, (_, { data }) => log(data.amount));
  const hit = draft(Hit);
  for (hit.amount = 1; hit.amount < 4; hit.amount++) world.commands.trigger(hit);
  world.flush();
  assert.equal(take(), '1 2 3');
});

worldTest('a direct insert keeps the values it was given, though a Replace hook reuses the draft', ({ world }) => {
  const onReplace = ({ commands }) => {
    shared.v = -1;
    commands.spawn(Tag, V({ v: 9 }));
  };
  const A = component('A', { v: f64 }, { onReplace });
  const shared = draft(A);
  const e = world.spawn(A);
  shared.v = 2;
  world.insert(e, shared, V({ v: 3 }));
  assert.deepEqual([world.get(e, A).v, world.get(e, V).v], [2, 3]);
});

worldTest('all that a command causes finishes before the next starts', ({ world, log, take }) => {
  const define = (name, ...next) => {
    const onAdd = ({ commands }, { entity }) => {
      log(name);
      for (const part of next) commands.insert(entity, part);
    };
    return component(name, {}, { onAdd });
  };
  world.spawn(define('A', define('B', define('D')), define('C')));
  assert.equal(take(), 'A B D C');
});

worldTest('hooks, observers and their commands interleave depth first', ({ world, traced, later, take }) => {
  const B = traced('B', { onAdd: () => later('b') });
  const A = traced('A', {
    onAdd: ({ commands }, { entity }) => commands.insert(entity, B),
    onInsert: ({ commands }, { entity }) => {
      commands.remove(entity, A);
      commands.remove(entity, B);
    },
  });
  world.spawn(A);
  const arrive = (name) => `H.add(${name}) O.add(${name}) H.ins(${name}) O.ins(${name})`;
  const leave = (name) => `O.rep(${name}) H.rep(${name}) O.rem(${name}) H.rem(${name})`;
  assert.equal(take(), `${arrive('A')} ${arrive('B')} b ${leave('A')} ${leave('B')}`);
});

worldTest('a direct call applies only what it caused; the rest waits for flush', ({ world, later, take }) => {
  const A = component('A', {}, { onAdd: () => later('added'), onRemove: () => later('removed') });
  later('waiting');
  const e = world.spawn(A);
  world.remove(e, A);
  world.insert(e, A);
  world.despawn(e);
  world.spawnBatch(1, A);
  world.despawnAll();
  assert.equal(take(), 'added removed added removed added removed');
  world.flush();
  assert.equal(take(), 'waiting');
});

worldTest('a custom command sees the results of its own direct calls at once', ({ world, log, later, take }) => {
  const A = component('A', {}, { onAdd: () => later('caused') });
  world.commands.run((inner) => {
    assert.equal(inner, world);
    inner.spawn(A);
    log('spawned');
    later('own');
  });
  later('sibling');
  world.flush();
  assert.equal(take(), 'caused spawned own sibling');
});

worldTest("a nested flush leaves the outer flush's commands waiting", ({ world, log, later, take }) => {
  world.commands.run((inner) => {
    later('inner');
    inner.flush();
    log('flushed');
  });
  later('outer');
  world.flush();
  assert.equal(take(), 'inner flushed outer');
});

worldTest('commands are never merged', ({ world, log, take }) => {
  const A = component('A', {}, { onAdd: (_, { entity }) => log(world.has(entity, Tag)) });
  const e = world.commands.spawn(A);
  world.commands.insert(e, Tag);
  world.flush();
  assert.equal(take(), 'false');
  assert.ok(world.has(e, Tag));
});

worldTest('a queued remove and then insert leaves the new value', ({ world, traced, take }) => {
  const C = traced('C');
  const e = world.spawn(C({ v: 1 }));
  take();
  world.commands.remove(e, C);
  world.commands.insert(e, C({ v: 2 }));
  world.commands.insertIfNew(e, C({ v: 3 }));
  world.flush();
  assert.equal(take(), 'O.rep(C) H.rep(C) O.rem(C) H.rem(C) H.add(C) O.add(C) H.ins(C) O.ins(C)');
  assert.equal(world.get(e, C).v, 2);
});

worldTest('a command aimed at a dead entity is skipped and reported; a despawn is silent', (scene) => {
  const { world, warnings, later, take } = scene;
  const onRemove = ({ commands }, { entity }) => {
    commands.insert(entity, V({ v: 1 }), Tag);
    commands.insertIfNew(entity, Tag);
    commands.remove(entity, Tag);
    commands.despawn(entity);
    later('z');
  };
  const entity = world.spawn(component('A', {}, { onRemove }));
  world.despawn(entity);
  assert.equal(take(), 'z');
  const expected = [V, Tag, Tag].map((about) => ({ code: 'DEAD_ENTITY', entity, component: about }));
  assert.deepEqual(warnings, expected);
});

worldTest("a command never reaches the slot's next owner", ({ create, warnings }) => {
  const world = create({ capacity: 1 });
  const old = world.spawn();
  world.commands.insert(old, V({ v: 1 }));
  world.commands.remove(old, Tag);
  world.commands.despawn(old);
  world.despawn(old);
  const heir = world.spawn(Tag);
  world.flush();
  assert.deepEqual([world.has(heir, Tag), world.has(heir, V), warnings.length], [true, false, 2]);
});

worldTest('a skipped command does not disturb the values of the next', ({ world }) => {
  const Name = component('Name', { text: str, v: f64 });
  const [dead, live] = spawnMany(world, 2);
  world.despawn(dead);
  world.commands.insert(dead, Name({ text: 'dead', v: 1 }));
  world.commands.insert(live, Name({ text: 'live', v: 2 }));
  world.flush();
  assert.deepEqual(world.get(live, Name), { text: 'live', v: 2 });
});

worldTest('an insert after another observer despawned the entity is skipped', ({ world, warnings }) => {
  const Hit = event('Hit');
  world.observe(Hit, ({ commands }, { entity }) => commands.despawn(entity));
  world.observe(Hit, ({ commands }, { entity }) => commands.insert(entity, Tag));
  const entity = world.spawn();
  world.trigger(Hit, entity);
  assert.deepEqual(warnings, [{ code: 'DEAD_ENTITY', entity, component: Tag }]);
});

worldTest('an effect spawned by a Remove observer lives', ({ world }) => {
  world.observe(onRemove(Tag), ({ commands }) => commands.spawn(V({ v: 4 })));
  world.despawn(world.spawn(Tag));
  assert.equal(world.get(world.query(V).single(), V).v, 4);
});

worldTest('direct calls say whether an entity is dead or not yet spawned', ({ world }) => {
  const dead = world.spawn(V);
  world.despawn(dead);
  const cases = [
    [dead, /despawned|dead/],
    [world.commands.spawn(V), /not (yet |been )?spawned|yet/],
  ];
  for (const [e, message] of cases) {
    refused(() => world.insert(e, V), 'DEAD_ENTITY', message);
    refused(() => world.insertIfNew(e, V), 'DEAD_ENTITY', message);
    refused(() => world.remove(e, V), 'DEAD_ENTITY', message);
    refused(() => world.get(e, V), 'DEAD_ENTITY', message);
    refused(() => world.set(e, V, { v: 1 }), 'DEAD_ENTITY', message);
    refused(() => world.markChanged(e, V), 'DEAD_ENTITY', message);
    assert.equal(refused(() => world.slotOf(e), 'DEAD_ENTITY', message).entity, e);
    assert.deepEqual([world.isAlive(e), world.has(e, V), world.query(V).has(e)], [false, false, false]);
  }
  assert.equal(world.despawn(dead), false);
});

worldTest('a reserved handle takes capacity at once, and is alive once its command runs', ({ create }) => {
  const world = create({ capacity: 2 });
  const reserved = world.commands.spawn(Tag);
  const direct = world.spawn();
  assert.deepEqual([world.entityCount, [...world.query()]], [1, [direct]]);
  refused(() => world.spawn(), 'WORLD_FULL');
  refused(() => world.commands.spawn(V), 'WORLD_FULL', /capacity/);
  world.flush();
  assert.deepEqual([world.entityCount, [...world.query(Tag)], world.query(V).count()], [2, [reserved], 0]);
});

worldTest('an observer can be scoped to a reserved handle, and hears its spawn', ({ world, log, take }) => {
  world.commands.spawn(Tag);
  world.observe(onAdd(Tag), () => log('heard'), { entity: world.commands.spawn(Tag) });
  world.flush();
  assert.equal(take(), 'heard');
});

worldTest('a refused command leaves the queue as it was', ({ world }) => {
  const Mesh = component('Mesh', { mesh: ref() });
  const first = world.commands.spawn(V({ v: 1 }));
  refused(() => world.commands.spawn(V({ v: 2 }), Mesh), 'BAD_VALUE');
  refused(() => world.commands.insert(first, V({ v: 2 }), 'Tag'), 'BAD_ARGUMENT');
  refused(() => world.commands.remove(first, V, 'Tag'), 'BAD_ARGUMENT');
  const second = world.commands.spawn(V({ v: 3 }));
  world.flush();
  assert.deepEqual([world.entityCount, world.get(first, V).v, world.get(second, V).v], [2, 1, 3]);
});

worldTest('the buffer grows under a running command without losing a value', ({ create }) => {
  const world = create({ capacity: 30_000 });
  const Name = component('Name', { text: str, v: f64 });
  const burst = ({ commands }) => {
    for (let k = 0; k < 20_000; k++) commands.spawn(Name({ text: `${k}`, v: k }));
  };
  const Burst = component('Burst', { v: f64, text: str }, { onReplace: burst });
  const e = world.spawn(Burst);
  world.commands.insert(e, Burst({ v: 0.5, text: 'kept' }));
  const last = world.commands.spawn(V({ v: 8 }));
  world.flush();
  assert.deepEqual([world.get(e, Burst), world.get(last, V)], [{ v: 0.5, text: 'kept' }, { v: 8 }]);
  const names = [...world.query(Name)].map((entity) => world.get(entity, Name));
  assert.equal(names.filter(({ text, v }, k) => v === k && text === `${k}`).length, 20_000);
});

worldTest('the world can be changed after an await', async ({ world, traced, take }) => {
  const A = traced('A');
  await Promise.resolve();
  world.spawn(A, ChildOf({ target: world.spawn() }));
  assert.equal(take(), 'H.add(A) O.add(A) H.ins(A) O.ins(A)');
});

test.run();
