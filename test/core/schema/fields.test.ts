import assert from 'node:assert/strict';
import {
  bool,
  bundle,
  component,
  draft,
  entityRef,
  event,
  f32,
  f64,
  i8,
  i16,
  i32,
  NO_ENTITY,
  ref,
  str,
  u8,
  u16,
  u32,
  vec,
} from 'hookwright';
import { test } from 'uvu';
import { refused, spawnMany, worldTest } from '../../support/worlds.js';

const NUMBERS = [
  [f32, Float32Array],
  [f64, Float64Array],
  [i8, Int8Array],
  [u8, Uint8Array],
  [i16, Int16Array],
  [u16, Uint16Array],
  [i32, Int32Array],
  [u32, Uint32Array],
];
const SAMPLES = [0, -0, 0.1, -1.9, 255, 256, -129, 65_536, 2 ** 31, 2 ** 32 - 1, 2 ** 53, 1e300, Number.NaN, -Infinity];

/** Every way to give an entity these values. Each returns the entity. */
function waysToWrite(world, type) {
  const flushed = (entity) => {
    world.flush();
    return entity;
  };
  const on = (write) => (values) => {
    const entity = world.spawn(type);
    write(entity, values);
    return flushed(entity);
  };
  return [
    (values) => world.spawn(type(values)),
    (values) => world.spawn(Object.assign(draft(type), values)),
    (values) => world.spawn(bundle(type(values))),
    (values) => flushed(world.commands.spawn(type(values))),
    (values) => {
      world.despawnAll();
      world.spawnBatch(40, type(values));
      return [...world.query(type)].at(-1);
    },
    on((entity, values) => world.insert(entity, type(values))),
    on((entity, values) => world.commands.insert(entity, type(values))),
    on((entity, values) => world.set(entity, type, values)),
  ];
}

worldTest('numbers convert as their typed arrays do, on every path', ({ world }) => {
  for (const [field, Column] of NUMBERS) {
    const N = component(Column.name, { n: field });
    assert.ok(world.columns(N).n instanceof Column);
    for (const write of waysToWrite(world, N)) {
      for (const n of SAMPLES) assert.equal(world.get(write({ n }), N).n, Column.of(n)[0], `${Column.name} ${write}`);
    }
  }
});

worldTest('bool, entityRef, str and ref keep their values, on every path', ({ world }) => {
  const Mixed = component('Mixed', { on: bool, who: entityRef, text: str, thing: ref(() => null) });
  const values = { on: true, who: world.spawn(), text: 'héllo \u{1f5e1}', thing: new Map() };
  for (const write of waysToWrite(world, Mixed)) {
    const entity = write(values);
    assert.deepEqual(world.get(entity, Mixed), values);
    assert.equal(world.get(entity, Mixed).thing, values.thing);
    assert.equal(world.columns(Mixed).on[world.slotOf(entity)], 1);
  }
});

worldTest('fields start at zero, or at their default, and undefined means omitted', ({ world }) => {
  const Zero = component('Zero', { n: f32, on: bool, who: entityRef, text: str });
  const Given = component('Given', { n: f32.default(1.5), on: bool.default(true), text: str.default('x') });
  const omitted = { n: undefined, on: undefined, text: undefined };
  for (const parts of [
    [Zero, Given],
    [Zero(), Given({})],
    [Zero(omitted), Given(omitted)],
    [draft(Zero), draft(Given)],
  ]) {
    const e = world.spawn(...parts);
    world.set(e, Given, omitted);
    assert.deepEqual(world.get(e, Zero), { n: 0, on: false, who: NO_ENTITY, text: '' });
    assert.deepEqual(world.get(e, Given), { n: 1.5, on: true, text: 'x' });
  }
  const falsy = { n: 0, on: false, text: '' };
  assert.deepEqual(world.get(world.spawn(Given(falsy)), Given), falsy);
});

worldTest('a vec is one column with its numbers side by side', ({ world }) => {
  const Colour = component('Colour', {
    before: u8,
    rgb: vec(u8, 3).default([1, 2, 3]),
    after: vec(f32.default(0.5), 2),
  });
  const [a, b] = [world.spawn(Colour), world.spawn(Colour({ rgb: Uint8Array.of(7, 8, 9) }))];
  const { rgb } = world.columns(Colour);
  assert.ok(rgb instanceof Uint8Array && rgb.length >= 3 * world.capacity);
  assert.deepEqual([...rgb.subarray(3 * world.slotOf(b), 3 * world.slotOf(b) + 3)], [7, 8, 9]);
  world.set(b, Colour, { rgb: [4, 5, 256] });
  assert.deepEqual(
    [a, b].map((e) => [...world.get(e, Colour).rgb]),
    [
      [1, 2, 3],
      [4, 5, 0],
    ],
  );
  assert.deepEqual([...world.get(a, Colour).after], [0.5, 0.5]);
});

worldTest('a vec of the wrong length is refused, and nothing is written', ({ world }) => {
  const Body = component('Body', { mass: f64, at: vec(f64, 2) });
  const e = world.spawn(Body({ mass: 1 }));
  for (const at of [[1], [1, 2, 3], 5, null]) {
    refused(() => world.spawn(Body({ at })), 'BAD_VALUE', /Body/, /at/, /2/);
    refused(() => world.set(e, Body, { mass: 9, at }), 'BAD_VALUE');
  }
  refused(() => vec(f64, 2).default([1]), 'BAD_ARGUMENT');
  assert.deepEqual([world.entityCount, world.get(e, Body).mass], [1, 1]);
});

worldTest("a ref's create runs once per entity, and only when no value is given", ({ world }) => {
  let made = 0;
  const Bag = component('Bag', { id: ref(() => ++made), n: f32 });
  const parts = [Bag, Bag({ n: 1 }), draft(Bag), bundle(Bag, Bag)];
  const entities = parts.flatMap((part) => [...spawnMany(world, 2, part), world.commands.spawn(part)]);
  world.flush();
  assert.equal(new Set(entities.map((e) => world.get(e, Bag).id)).size, 12);
  assert.equal(world.get(world.spawn(Bag({ id: null })), Bag).id, null);
  assert.equal(made, 12);
});

worldTest('a ref with neither a value nor a create is refused', ({ world, traced, take }) => {
  const Mesh = component('Mesh', { mesh: ref() });
  const A = traced('A');
  const e = world.spawn(A({ v: 1 }));
  take();
  refused(() => world.spawn(A, Mesh), 'BAD_VALUE', /Mesh/, /mesh/);
  refused(() => world.spawnBatch(2, Mesh), 'BAD_VALUE');
  refused(() => world.insert(e, A({ v: 2 }), draft(Mesh)), 'BAD_VALUE');
  refused(() => world.insert(e, A({ v: 2 }), Mesh({})), 'BAD_VALUE');
  assert.deepEqual([take(), world.entityCount, world.get(e, A).v], ['', 1, 1]);
});

worldTest('a value is a snapshot, and so is what get returns', ({ world }) => {
  const Body = component('Body', { mass: f64, at: vec(f64, 2) });
  const given = { mass: 1, at: [1, 2] };
  const value = Body(given);
  given.mass = 9;
  given.at[0] = 9;
  const e = world.spawn(value);
  const copy = world.get(e, Body);
  world.set(e, Body, { mass: 5, at: [5, 5] });
  assert.deepEqual([copy.mass, [...copy.at]], [1, [1, 2]]);
});

worldTest('a draft reads back what it was given, and a bundle reads it at each use', ({ world, create }) => {
  const Body = component('Body', { mass: f64, on: bool, name: str, at: vec(f32, 2) });
  const [body, untouched] = [draft(Body), draft(Body)];
  const prefab = bundle(bundle(), bundle(body));
  assert.ok(body.at instanceof Float64Array);
  for (const [k, target] of [world, create(), world].entries()) {
    Object.assign(body, { mass: k + 0.25, on: k === 1, name: `n${k}` });
    body.at[1] = k;
    const { mass, on, name, at } = target.get(target.spawn(prefab), Body);
    assert.deepEqual([mass, on, name, [...at]], [k + 0.25, k === 1, `n${k}`, [0, k]]);
    assert.deepEqual([body.mass, body.on, body.name], [mass, on, name]);
  }
  assert.deepEqual([untouched.mass, untouched.name, [...untouched.at]], [0, '', [0, 0]]);
});

const ODD_NAMES = [
  'v',
  'name',
  'length',
  'component',
  '__proto__',
  'constructor',
  'toString',
  'schema',
  'values',
  '0',
  '',
  'a b',
];

worldTest("no field name collides with the library's or with Object's", ({ world }) => {
  const byName = (valueAt) => Object.fromEntries(ODD_NAMES.map((name, k) => [name, valueAt(k)]));
  const read = (values) => ODD_NAMES.map((name) => values[name]);
  const schema = byName(() => f64.default(-1));
  const values = byName((k) => k + 0.5);
  const Odd = component('Odd', schema);
  for (const write of waysToWrite(world, Odd)) {
    const entity = write(values);
    assert.deepEqual(read(world.get(entity, Odd)), read(values), `${write}`);
    assert.deepEqual(
      read(world.columns(Odd)).map((column) => column[world.slotOf(entity)]),
      read(values),
    );
    assert.deepEqual(read(world.get(write({}), Odd)), Array(ODD_NAMES.length).fill(-1), `${write}`);
  }
  const OddEvent = event('OddEvent', schema);
  const heard = [];
  world.observe(OddEvent, (_, { data }) => heard.push(read(data)));
  world.trigger(OddEvent(values));
  assert.deepEqual([heard, Odd.name], [[read(values)], 'Odd']);
});

worldTest('a component may have hundreds of fields', ({ world }) => {
  const names = Array.from({ length: 300 }, (_, k) => `f${k}`);
  const Wide = component('Wide', Object.fromEntries(names.map((name, k) => [name, k % 3 ? f64 : str])));
  const values = Object.fromEntries(names.map((name, k) => [name, k % 3 ? k : name]));
  for (const write of waysToWrite(world, Wide)) assert.deepEqual(world.get(write(values), Wide), values);
});

test('a definition shows its name and schema', () => {
  const schema = { x: f32 };
  for (const type of [component('Point', schema), event('Point', schema)]) {
    assert.deepEqual([type.name, type.schema], ['Point', schema]);
  }
  assert.deepEqual(component('Tag').schema, {});
});

test.run();
