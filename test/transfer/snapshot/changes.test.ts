import assert from 'node:assert/strict';
import {
  bool,
  bundle,
  ChildOf,
  Children,
  component,
  draft,
  entityRef,
  f32,
  f64,
  i8,
  i16,
  i32,
  NO_ENTITY,
  ref,
  related,
  relationship,
  resource,
  str,
  u8,
  u16,
  u32,
  vec,
  World,
} from 'hookwright';
import { audit } from 'hookwright/debug';
import { codec, load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { spawnMany } from '../../support/worlds.js';
import { refusedLoad } from './untouched.js';

const text = { encode: String, decode: String };
const newWorld = () => new World({ capacity: 64, memory: 'plain' });

/** A snapshot from an earlier release. */
function saved(options, build) {
  const world = newWorld();
  build(world);
  return save(world, options);
}

/** One entity with a component `C`. */
function savedRow(schema, values) {
  const C = component('C', schema);
  return saved({ components: [C] }, (world) => world.spawn(C(values)));
}

function loaded(bytes, options, world = newWorld()) {
  const entities = [...load(world, bytes, options).values()];
  audit(world);
  return [world, ...entities];
}

function loadedRow(bytes, schema, more = {}) {
  const C = component('C', schema);
  const [world, entity] = loaded(bytes, { components: [C], ...more });
  return world.get(entity, C);
}

const migrating = (name, migrate) => ({ version: 1, migrations: [{ component: name, before: 1, migrate }] });

test('fields are matched by name, and a new one takes its default even in a used slot', () => {
  const bytes = savedRow({ a: u8, b: u8 }, { a: 1, b: 2 });
  const C = component('C', {
    n: f32.default(0.5),
    b: u8,
    s: str.default('new'),
    a: u8,
    v: vec(i8, 2).default([1, 2]),
    e: entityRef,
    r: ref(() => []),
  });
  const used = newWorld();
  used.despawn(used.spawn(C({ n: 9, v: [9, 9], e: used.spawn() })));
  const [world, entity] = loaded(bytes, { components: [C] }, used);
  assert.deepEqual(world.get(entity, C), { n: 0.5, b: 2, s: 'new', a: 1, v: Int8Array.of(1, 2), e: NO_ENTITY, r: [] });
});

test('a number converts to exactly the types that hold its every value', () => {
  const types = [
    [f32, Float32Array, [Math.fround(0.1), 2 ** 100]],
    [f64, Float64Array, [0.1, 2 ** 200]],
    [i8, Int8Array, [-128, 127]],
    [u8, Uint8Array, [0, 255]],
    [i16, Int16Array, [-32768, 32767]],
    [u16, Uint16Array, [0, 65535]],
    [i32, Int32Array, [-(2 ** 31), 2 ** 31 - 1]],
    [u32, Uint32Array, [0, 2 ** 32 - 1]],
  ];
  for (const [from, , extremes] of types) {
    const bytes = savedRow({ n: from, v: vec(from, 2) }, { n: extremes[1], v: extremes });
    for (const [to, Column] of types) {
      const schema = { n: to, v: vec(to, 2) };
      const v = Column.from(extremes);
      if (extremes.every((n, k) => v[k] === n)) assert.deepEqual(loadedRow(bytes, schema), { n: extremes[1], v });
      else
        refusedLoad(
          bytes,
          { components: [component('C', schema)] },
          'SNAPSHOT_MISMATCH',
          /"C\.n" was/,
          /"C\.v" was vec/,
        );
    }
  }
});

test('any other change of type is refused by name, unless the field is dropped', () => {
  const changes = [
    [bool, u8],
    [u8, bool],
    [u32, entityRef],
    [entityRef, f64],
    [f32, str],
    [f32, vec(f32, 1)],
    [vec(f32, 2), vec(f32, 3)],
    [str, ref(() => 1)],
  ];
  for (const [from, to] of changes) {
    refusedLoad(
      savedRow({ n: from }),
      { components: [component('C', { n: to })] },
      'SNAPSHOT_MISMATCH',
      /"C\.n" was .+ and is now /,
    );
  }
  const drop = ['C.n'];
  assert.deepEqual(loadedRow(savedRow({ n: str }, { n: '3' }), { n: u8.default(5) }, { drop }), { n: 5 });
  assert.deepEqual(loadedRow(savedRow({ n: u8 }, { n: 3 }), { n: u8.default(5) }, { drop }), { n: 3 });
});

test('a removed field, component or resource is refused, all by name, unless each is dropped', () => {
  const [Old, Gone, Score] = [component('C', { kept: u8, lost: u8 }), component('Gone'), resource('Score')];
  const bytes = saved({ components: [Old, Gone], codecs: [codec(Score, text)] }, (world) => {
    world.spawn(Old({ kept: 1 }), Gone);
    world.insertResource(Score, '1');
  });
  const components = [component('C', { kept: u8 })];
  const drop = ['C.lost', 'Gone', 'Score'];
  refusedLoad(bytes, { components }, 'SNAPSHOT_MISMATCH', /field "C\.lost"/, /component "Gone"/, /resource "Score"/);
  drop.forEach((name, k) => {
    refusedLoad(
      bytes,
      { components, drop: drop.toSpliced(k, 1) },
      'SNAPSHOT_MISMATCH',
      new RegExp(`^[^"]*"${name}"[^"]*$`),
    );
  });
  assert.deepEqual(loadedRow(bytes, { kept: u8 }, { drop }), { kept: 1 });
});

test('a saved ref needs its codec, and a new ref its `create`', () => {
  const Old = component('C', { r: ref() });
  const bytes = saved({ components: [Old], codecs: [codec(Old, 'r', text)] }, (world) => world.spawn(Old({ r: 'x' })));
  refusedLoad(
    bytes,
    { components: [component('C', { r: ref(() => 'made') })] },
    'SNAPSHOT_MISMATCH',
    /"C\.r" was saved by a codec/,
  );
  refusedLoad(bytes, { components: [Old], drop: ['C.r'] }, 'SNAPSHOT_MISMATCH', /"C\.r" has no value/);
  refusedLoad(savedRow({}), { components: [Old] }, 'SNAPSHOT_MISMATCH', /"C\.r" has no value/);
  assert.deepEqual(loadedRow(bytes, { r: ref(() => 'made') }, { drop: ['C.r'] }), { r: 'made' });
});

test('a new requirement is added where it is missing, at any depth, with its hooks', () => {
  const Mass = component('Mass', { kg: f32 });
  const Old = component('Ship');
  const bytes = saved({ components: [Old, Mass] }, (world) => [
    world.spawn(Old),
    world.spawn(Old, Mass({ kg: 1 })),
    world.spawn(),
  ]);
  const heard = [];
  const Body = component(
    'Body',
    { parts: ref(() => []) },
    { requires: [Mass({ kg: 5 })], onAdd: (_, { loading }) => heard.push(loading) },
  );
  const [world, bare, heavy, other] = loaded(bytes, {
    components: [component('Ship', {}, { requires: [Body] }), Mass],
  });
  assert.deepEqual(
    [bare, heavy].map((entity) => world.get(entity, Mass).kg),
    [5, 1],
  );
  assert.notEqual(world.get(bare, Body).parts, world.get(heavy, Body).parts);
  assert.equal(world.has(other, Body), false);
  assert.deepEqual(heard, [true, true]);
});

test('a requirement that the game removed stays removed, and one that was dropped comes back', () => {
  const [Mass, Mesh] = [component('Mass'), component('Mesh', { name: str })];
  const Ship = component('Ship', {}, { requires: [Mass, Mesh({ name: 'hull' })] });
  const options = { components: [Ship, Mass], drop: [Mesh] };
  const build = (world) => world.remove(world.spawn(Ship, Mesh({ name: 'wreck' })), Mass);
  for (const bytes of [saved(options, build), saved({ components: [Ship, Mass, Mesh] }, build)]) {
    const [world, ship] = loaded(bytes, options);
    assert.equal(world.has(ship, Mass), false);
    assert.deepEqual(world.get(ship, Mesh), { name: 'hull' });
  }
});

test('a migration reads every field type, with new handles, and may split or leave out a row', () => {
  const Old = component('Old', { n: u8, on: bool, s: str, v: vec(i16, 2), e: entityRef, r: ref() });
  const bytes = saved({ components: [Old], codecs: [codec(Old, 'r', text)] }, (world) => {
    const first = world.spawn(Old({ r: 'none' }));
    for (const n of [1, 2]) world.spawn(Old({ n, on: true, s: `s${n}`, v: [n, -n], e: first, r: `r${n}` }));
  });
  const Label = component('Label', { s: str, r: ref(), made: ref(() => 'made') });
  const Aim = component('Aim', { on: bool, v: vec(f32, 2), e: entityRef });
  const aim = draft(Aim);
  const migrate = ({ n, on, s, v, e, r }) => {
    assert.equal(on, n > 0);
    return n === 0 ? bundle() : bundle(Label({ r: 'overridden' }), Object.assign(aim, { on, v, e }), Label({ s, r }));
  };
  const busy = newWorld();
  spawnMany(busy, 3);
  const [world, first, ...rest] = loaded(bytes, { components: [Label, Aim], ...migrating('Old', migrate) }, busy);
  assert.equal(world.has(first, Aim), false);
  assert.deepEqual(
    rest.map((entity) => [world.get(entity, Label), world.get(entity, Aim)]),
    [1, 2].map((n) => [
      { s: `s${n}`, r: `r${n}`, made: 'made' },
      { on: true, v: Float32Array.of(n, -n), e: first },
    ]),
  );
});

test('a migration merges components through `other`', () => {
  const [X, Y] = ['X', 'Y'].map((name) => component(name, { n: u8 }));
  const bytes = saved({ components: [X, Y] }, (world) => [
    world.spawn(X({ n: 1 })),
    world.spawn(X({ n: 2 }), Y({ n: 3 })),
  ]);
  const At = component('At', { x: u8, y: u8 });
  const migrate = ({ n }, { other }) => At({ x: n, y: other('Y')?.n ?? other('Z')?.n });
  const [world, ...entities] = loaded(bytes, { components: [At], drop: ['Y'], ...migrating('X', migrate) });
  assert.deepEqual(
    entities.map((entity) => world.get(entity, At)),
    [
      { x: 1, y: 0 },
      { x: 2, y: 3 },
    ],
  );
});

test('the lowest migration that applies is used, and a later version is refused', () => {
  const C = component('C', { n: u8 });
  const at = (version) => saved({ components: [C], version }, (world) => world.spawn(C({ n: 9 })));
  const migrations = [3, 1].map((before) => ({ component: 'C', before, migrate: () => C({ n: before }) }));
  const options = { components: [C], version: 3, migrations };
  const results = [0, 1, 2, 3]
    .map((version) => loaded(at(version), options))
    .map(([world, entity]) => world.get(entity, C).n);
  assert.deepEqual(results, [1, 3, 3, 9]);
  refusedLoad(at(4), options, 'SNAPSHOT_TOO_NEW', /game version 4/, /is 3/);
  refusedLoad(at(0), { ...options, version: 2 }, 'BAD_ARGUMENT', /`version` must be at least 3/);
});

test('a migration may not overwrite a saved component, or give what a spawn would refuse', () => {
  const [A, B, Hold] = [component('A'), component('B'), component('Hold', { r: ref() })];
  const bytes = saved({ components: [A, B] }, (world) => world.spawn(A, B));
  const giving = (part) => ({ components: [B], ...migrating('A', () => part) });
  refusedLoad(bytes, giving(B), 'SNAPSHOT_MISMATCH', /gives "B"/);
  refusedLoad(bytes, giving(component('B')), 'DUPLICATE_NAME', /"B"/);
  const causes = [undefined, { n: 1 }, Children, Hold].map(
    (part) => refusedLoad(bytes, giving(part), 'CALLBACK_FAILED', /migration of A/).cause.code,
  );
  assert.deepEqual(causes, ['BAD_ARGUMENT', 'BAD_ARGUMENT', 'BACKLINK_INSERT', 'BAD_VALUE']);
});

test('a renamed link keeps its order, and a migration may link to an entity that was there before', () => {
  const [Old] = relationship('Under', 'Over');
  const bytes = saved({ components: [Old] }, (world) => {
    const [parent, a, b] = spawnMany(world, 3);
    for (const child of [b, a]) world.insert(child, Old({ target: parent }));
  });
  const [world, parent, a, b] = loaded(bytes, { components: [], ...migrating('Under', (row) => ChildOf(row)) });
  assert.deepEqual(related(world, parent, Children), [b, a]);
  const [, , c, d] = loaded(bytes, { components: [], ...migrating('Under', () => ChildOf({ target: parent })) }, world);
  assert.deepEqual(related(world, parent, Children), [b, a, c, d]);
});

test('links that form a cycle or a self-link are refused, where no world could hold them', () => {
  const Plain = component('Next', { target: entityRef });
  const pointing = (...targets) =>
    saved({ components: [Plain] }, (world) => {
      const entities = spawnMany(world, targets.length);
      for (const [k, to] of targets.entries()) world.insert(entities[k], Plain({ target: entities[to] }));
    });
  const [Loose] = relationship('Next', 'Previous');
  const [Owning] = relationship('Next', 'Previous', { linkedDespawn: true });
  refusedLoad(pointing(1, 2, 3, 1), { components: [Owning] }, 'SNAPSHOT_MISMATCH', /"Next" links form a cycle/);
  refusedLoad(pointing(1, 1), { components: [Loose] }, 'SNAPSHOT_MISMATCH', /"Next" links join an entity to itself/);
  assert.equal(
    loaded(pointing(1, 2, 3, 1), { components: [Loose] })[0]
      .query(Loose)
      .count(),
    4,
  );
  assert.equal(
    loaded(pointing(2, 2, 3, -1), { components: [Owning] })[0]
      .query(Owning)
      .count(),
    3,
  );
});

test.run();
