// Checksums, resources, copiers and `diff`.
import assert from 'node:assert/strict';
import * as ecs from 'hookwright';
import { copier } from 'hookwright/rollback';
import { test } from 'uvu';
import { refused, spawnMany } from '../../support/worlds.js';
import { open, Place } from './scene.js';

const { component, f32, resource, World } = ecs;

test('the checksum takes all NaNs for one, tells -0 from 0, and ignores rows that are not in use', () => {
  const Bag = resource('Bag', () => ({ floats: new Float32Array(5), number: 0 }));
  const checksumWith = (write) => {
    const world = new World({ capacity: 64 });
    spawnMany(world, 39, Place);
    write(world.columns(Place), world.resource(Bag));
    return open(world, [Place], { resources: [Bag] }).checksum(0);
  };
  const bitsOf = (array) => new Int32Array(array.buffer, array.byteOffset);
  const plain = checksumWith(() => {});
  for (const slot of [0, 1, 2, 3, 37, 38]) {
    const x = (bits) => checksumWith(({ x }) => bitsOf(x).set([bits], slot));
    const y = (...bits) => checksumWith(({ y }) => bitsOf(y).set(bits, 2 * slot));
    assert.equal(x(0x7fc00000), x(0xff800001));
    assert.equal(y(0, 0x7ff80000), y(1, 0xfff00000));
    const others = [
      x(0x7fc00000),
      x(0x7f800000),
      x(1 << 31),
      y(0, 0x7ff80000),
      y(0, 0x7ff00000),
      y(0, 1 << 31),
      y(1, 0),
    ];
    assert.equal(new Set([plain, ...others]).size, 8);
  }
  const inBag = (bits) => checksumWith((_, { floats }) => bitsOf(floats).set([bits], 4));
  assert.equal(inBag(0x7fc00000), inBag(0xffc00001));
  assert.notEqual(
    checksumWith((_, bag) => Object.assign(bag, { number: -0 })),
    plain,
  );
  assert.equal(
    checksumWith(({ x }) => x.fill(1, 39)),
    plain,
  );
});

test('the checksum tells apart values that are spelt alike, every pattern of signs, and changes that cancel in a lane', () => {
  const State = resource('State');
  const world = new World({ capacity: 8 });
  const line = open(world, [], { resources: [State] });
  const checksumOf = (value) => {
    world.insertResource(State, { value });
    line.checkpoint(0);
    return line.checksum(0);
  };
  const values = [null, 'null', 1, 1n, '1', undefined, 'undefined', true, 'true', [], {}];
  for (const Type of [Int32Array, Float32Array]) {
    const from = (bitsAt) => new Type(Int32Array.from({ length: 8 }, (_, i) => bitsAt(i)).buffer);
    for (let signs = 0; signs < 256; signs++) values.push(from((i) => (signs >> i) << 31));
    for (let bit = 0; bit < 32; bit++) {
      const cancelling = from((i) => [1 << bit, 0, -(1 << (bit + 13))][i]);
      assert.notEqual(checksumOf(cancelling), checksumOf(new Type(8)));
    }
  }
  assert.equal(new Set(values.map(checksumOf)).size, values.length);
});

test('a resource that is sealed or frozen, or has a getter, stays the object that systems hold', () => {
  const makers = [
    () => Object.seal({ cells: Uint8Array.of(1), n: 1 }),
    () => Object.freeze({ cells: Uint8Array.of(1) }),
    () => ({
      get first() {
        return this.cells[0];
      },
      cells: Uint8Array.of(1),
    }),
  ];
  for (const make of makers) {
    const State = resource('State', make);
    const world = new World({ capacity: 8 });
    const line = open(world, [], { resources: [State] });
    const state = world.resource(State);
    for (const goBack of [() => line.restore(0), () => line.import(line.export(0))]) {
      state.cells[0] = 2;
      goBack();
      assert.ok(world.resource(State) === state);
      assert.deepEqual(state, make());
    }
  }
});

test('a resource goes back into the objects that held it, and a constant that has replaced one is left alone', () => {
  const [EASY, HARD] = [Object.freeze({ speed: 1 }), { speed: 2 }];
  const State = resource('State', () => ({
    level: EASY,
    list: [{ n: 1n }],
    cells: Uint8Array.of(1, 2),
    a: null,
    b: undefined,
  }));
  const Late = resource('Late');
  const world = new World({ capacity: 8 });
  const line = open(world, [], { resources: [State, Late] });
  const state = world.resource(State);
  const { list, cells } = state;
  const before = structuredClone(state);
  const scramble = () => {
    delete state.a;
    Object.assign(state, { level: HARD, a: 1, extra: 1 });
    list.unshift({ n: 2n });
    cells.fill(7);
    world.insertResource(Late, 5);
  };
  scramble();
  world.insertResource(State, {});
  line.restore(0);
  assert.ok(world.resource(State) === state && state.list === list && state.cells === cells && state.level === EASY);
  assert.deepEqual(
    [Object.entries(state), HARD, world.hasResource(Late)],
    [Object.entries(before), { speed: 2 }, false],
  );
  scramble();
  line.import(line.export(0));
  assert.ok(world.resource(State) === state && state.list === list && state.cells === cells);
  assert.deepEqual([Object.entries(state), world.hasResource(Late)], [Object.entries(before), false]);
});

test('a key named __proto__ is data like any other', () => {
  const Names = resource('Names', () => JSON.parse('{"__proto__": {"admin": true}}'));
  const [from, to] = [0, 1].map(() => new World({ capacity: 8 }));
  to.insertResource(Names, {});
  open(to, [], { resources: [Names] }).import(open(from, [], { resources: [Names] }).export(0));
  assert.deepEqual(
    [Object.keys(to.resource(Names)), to.resource(Names).admin, {}.admin],
    [['__proto__'], undefined, undefined],
  );
});

test('what cannot be copied asks for a copier, and a checkpoint that fails loses none', () => {
  const world = new World({ capacity: 8 });
  const State = resource('State', () => ({ items: null }));
  const [Held, Fixed] = [false, true].map((immutable) => component('Held', { it: ecs.ref() }, { immutable }));
  refused(() => open(world, [Held]), 'MISSING_COPIER', /Held\.it/);
  const thing = new Date();
  const entity = world.spawn(Fixed({ it: thing }));
  const line = open(world, [Fixed], { resources: [State], frames: 1 });
  const state = world.resource(State);
  for (const [items, why] of [
    [thing, /`items` holds an instance of Date/],
    [open, /a function/],
    [state, /a cycle/],
  ]) {
    state.items = items;
    refused(() => line.checkpoint(1), 'MISSING_COPIER', why);
  }
  world.despawn(entity);
  line.restore(0);
  assert.ok(world.get(entity, Fixed).it === thing && state.items === null);
  refused(() => line.export(0), 'MISSING_COPIER', /Held\.it/);
});

test('a copier restores only what differs, with data of its own, and its faults are reported', () => {
  const Pack = component('Pack', { items: ecs.ref(() => new Set()) });
  const calls = [];
  const restore = (data, current) => {
    calls.push([data.splice(0), current !== undefined]);
    if (calls.length > 4) throw new Error('boom');
    return new Set(calls.at(-1)[0]);
  };
  const world = new World({ capacity: 8 });
  const packs = [1, 2, 3].map((item) => world.spawn(Pack({ items: new Set([item]) })));
  const line = open(world, [Pack], { copiers: [copier(Pack, 'items', { save: (set) => [...set], restore })] });
  const meddle = () => {
    world.get(packs[1], Pack).items.add(9);
    world.despawn(packs[2]);
    line.restore(0);
  };
  meddle();
  meddle();
  assert.deepEqual(calls, [
    [[2], true],
    [[3], false],
    [[2], true],
    [[3], false],
  ]);
  refused(meddle, 'CALLBACK_FAILED', /copier of Pack\.items/);
  assert.equal(world.entityCount, 3);
});

test('`diff` names entities, components, fields and paths', () => {
  const Cells = component('Cells', { at: ecs.vec(f32, 2), on: ecs.bool });
  const State = resource('State', () => ({ teams: [{ score: 0 }] }));
  const world = new World({ capacity: 8 });
  const one = world.spawn(Cells, Place);
  const line = open(world, [Cells, Place], { resources: [State] });
  world.set(one, Cells, { at: [0, 2], on: true });
  world.remove(one, Place);
  world.resource(State).teams[0].score = 3;
  const two = world.spawn();
  line.checkpoint(1);
  assert.deepEqual(line.diff(0, line.export(1)).map(Object.values), [
    [one, 'Cells', 'at[1]', 0, 2],
    [one, 'Cells', 'on', false, true],
    [one, 'Place', '', true, false],
    [ecs.NO_ENTITY, 'State', 'teams[0].score', 0, 3],
    [two, '', 'slot 1', 'unused', two],
  ]);
});
