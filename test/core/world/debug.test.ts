import assert from 'node:assert/strict';
import { types } from 'node:util';
import { bool, ChildOf, component, draft, entityRef, event, f32, i8, onAdd, str, u8, vec } from 'hookwright';
import { test } from 'uvu';
import { refused, spawnMany, worldTest } from '../../support/worlds.js';

const Unit = component('Unit', { speed: f32, level: u8, on: bool, name: str, foe: entityRef, at: vec(i8, 2) });
const Tag = component('Tag');
const debugTest = (name, run) => worldTest(`debug ${name}`, run, { debug: true });

const MISTAKES = [
  { sped: 1 },
  { speed: '1' },
  { speed: Number.NaN },
  { level: 256 },
  { level: -1 },
  { level: 1.5 },
  { on: 'yes' },
  { name: 5 },
  { foe: 'orc' },
  { at: [1, 200] },
];

debugTest('refuses unknown fields, wrong types, NaN and lossy integers', ({ world }) => {
  const e = world.spawn(Unit);
  const before = world.get(e, Unit);
  for (const values of MISTAKES) {
    const field = new RegExp(Object.keys(values)[0]);
    refused(() => world.spawn(Unit(values)), 'BAD_VALUE', /Unit/, field);
    refused(() => world.insert(e, Unit(values)), 'BAD_VALUE', field);
    refused(() => world.commands.spawn(Unit(values)), 'BAD_VALUE', field);
    refused(() => world.spawnBatch(2, Unit(values)), 'BAD_VALUE', field);
    refused(() => world.set(e, Unit, { speed: 3, ...values }), 'BAD_VALUE', field);
  }
  world.flush();
  assert.deepEqual([world.entityCount, world.get(e, Unit)], [1, before]);
});

debugTest('checks drafts and events too', ({ world }) => {
  const Hit = event('Hit', { amount: u8 });
  refused(() => world.spawn(Object.assign(draft(Unit), { level: 300 })), 'BAD_VALUE', /level/);
  refused(() => world.trigger(Hit({ amount: -1 })), 'BAD_VALUE', /amount/);
  refused(() => world.commands.trigger(Hit({ amont: 1 })), 'BAD_VALUE', /amont/);
});

worldTest('without debug, an unknown field is ignored and numbers convert', ({ world }) => {
  const { level, speed } = world.get(world.spawn(Unit({ sped: 1, level: 257, speed: Number.NaN })), Unit);
  assert.deepEqual([level, speed], [1, Number.NaN]);
});

debugTest('accepts honest use', ({ world, traced, take }) => {
  const parent = world.spawn(Unit({ speed: 0.1, level: 255, on: true, name: undefined, at: [-128, 127] }));
  world.spawn(traced('A'), Unit({ foe: parent, speed: Infinity }), ChildOf({ target: parent }));
  assert.equal(take(), 'H.add(A) O.add(A) H.ins(A) O.ins(A)');
  const { slots, count } = world.query(Unit).matches();
  for (let k = 0; k < count; k++) {
    world.set(world.entityAt(slots[k]), Unit, { level: 1 });
    world.commands.despawn(world.entityAt(slots[k]));
  }
  world.flush();
  assert.equal(world.entityCount, 0);
});

debugTest('takes the fields of an instance, whatever else it has', ({ world }) => {
  class Motion {
    speed = 2;
    cache = [];
  }
  Object.assign(Motion.prototype, { isMotion: true });
  const e = world.spawn(Unit(new Motion()));
  world.set(e, Unit, Object.assign(Object.create({ inherited: 1 }), { level: 3 }));
  assert.deepEqual([world.get(e, Unit).speed, world.get(e, Unit).level], [2, 3]);
  refused(() => world.set(e, Unit, Object.assign(new Motion(), { level: 0.5 })), 'BAD_VALUE', /level/);
});

debugTest('gives loops a plain array, and goes on guarding after many calls', ({ world }) => {
  let kept = null;
  let stale = 0;
  world.observe(onAdd(Unit), (_, context) => {
    if (kept !== null) stale += refused(() => kept.entity, 'STALE_READ') && 1;
    kept = context;
  });
  const units = spawnMany(world, 600, Unit);
  for (const e of [...units, ...units])
    assert.throws(() => Object.assign(world.get(e, Unit), { level: 2 }), /copy|read.only/);
  const { slots } = world.query(Unit).matches();
  assert.deepEqual([stale, types.isProxy(slots), slots[599]], [599, false, 599]);
});

debugTest('refuses a context read after its callback', ({ world }) => {
  const kept = [];
  const keep = (_, context) => void kept.push(context);
  const [A, Ping] = [component('A', {}, { onAdd: keep }), event('Ping')];
  world.observe(onAdd(A), keep);
  world.observe(Ping, keep);
  world.trigger(Ping, world.spawn(A));
  assert.equal(kept.length, 3);
  for (const context of kept) refused(() => context.entity, 'STALE_READ');
});

debugTest('refuses a write to a copy from get', ({ world }) => {
  const e = world.spawn(Unit);
  refused(() => Object.assign(world.get(e, Unit), { level: 2 }), 'READ_ONLY_COPY', /set/);
  assert.equal(world.get(e, Unit).level, 0);
});

debugTest('refuses matches that a structural change has made stale', ({ world }) => {
  const [first] = spawnMany(world, 3, Tag);
  const { slots } = world.query(Tag).matches();
  assert.equal(slots[0], world.slotOf(first));
  world.despawn(first);
  refused(() => slots[1], 'STALE_READ', /commands|each/);
  assert.equal(world.query(Tag).matches().count, 2);
});

debugTest('keeps matches valid while other queries are made and read', ({ world }) => {
  spawnMany(world, 3, Tag);
  const matches = world.query(Tag).matches();
  assert.deepEqual([world.query().count(), world.query(Unit).count()], [3, 0]);
  assert.equal(matches.slots[2], 2);
});

debugTest('refuses matches made stale by entities with no components', ({ world }) => {
  const [first] = spawnMany(world, 3);
  const matches = world.query().matches();
  world.despawn(first);
  refused(() => matches.count, 'STALE_READ');
});

debugTest('refuses a callback that returns a promise', ({ world }) => {
  const Ping = event('Ping');
  world.observe(onAdd(Tag), async () => {});
  world.observe(Ping, async () => {});
  const calls = [
    () => world.spawn(component('Slow', {}, { async onAdd() {} })),
    () => world.spawn(Tag),
    () => world.trigger(Ping),
    () => world.spawnBatch(1, Unit, async () => {}),
    () => [world.commands.run(async () => {}), world.flush()],
  ];
  for (const call of calls) refused(call, 'CALLBACK_FAILED', /promise/i);
});

worldTest('warnings are printed in debug, and only then', ({ create }) => {
  const { warn } = console;
  const printed = [];
  console.warn = (...words) => printed.push(words.join(' '));
  try {
    for (const debug of [false, true]) {
      const world = create({ debug, onWarning: undefined });
      const dead = world.spawn();
      world.despawn(dead);
      world.commands.insert(dead, Tag);
      world.flush();
      assert.equal(printed.length, Number(debug));
    }
  } finally {
    console.warn = warn;
  }
  assert.match(printed[0], /Tag/);
});

debugTest('refuses a component in the place of init, as any world does', ({ world }) => {
  refused(() => world.spawnBatch(3, Tag, Unit), 'BAD_ARGUMENT', /bundle/);
  assert.equal(world.entityCount, 0);
});

test.run();
