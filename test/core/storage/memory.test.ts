import assert from 'node:assert/strict';
import { component, f32, f64, u8, vec, Without, World } from 'hookwright';
import { test } from 'uvu';
import { runModule } from '../../support/programs.js';
import { refused, tags, worldTest } from '../../support/worlds.js';

const P = component('P', { x: f32, y: f32 });

worldTest('columns are shared unless the memory is plain', ({ world, memory }) => {
  assert.equal(world.memory, memory);
  assert.equal(world.columns(P).x.buffer instanceof SharedArrayBuffer, memory !== 'plain');
});

worldTest('columns stay the same arrays, apart from each other, as more are made', ({ create }) => {
  const world = create({ capacity: 5000 });
  const { x } = world.columns(P);
  const e = world.spawn(P({ x: 1.5 }));
  const many = Array.from({ length: 200 }, (_, k) => world.columns(component(`C${k}`, { n: k % 2 ? f64 : u8 })).n);
  for (const [k, column] of many.entries()) column.fill(k);
  assert.ok(many.every((column, k) => column[0] === k && column[4999] === k));
  assert.equal(world.columns(P).x, x);
  x[world.slotOf(e)] += 1;
  assert.deepEqual(world.get(e, P), { x: 2.5, y: 0 });
});

test('the default world has 131,072 slots in wasm memory', () => {
  const world = new World();
  assert.deepEqual([world.capacity, world.memory], [131_072, 'wasm']);
});

test('a world holds 16,777,216 entities, and no more', () => {
  const capacity = 16_777_216;
  refused(() => new World({ capacity: capacity + 1 }), 'BAD_ARGUMENT', /capacity/, /16,?777,?216/);
  const world = new World({ capacity });
  const Byte = component('Byte', { n: u8 });
  world.spawnBatch(capacity - 1, Byte);
  const last = world.spawn(Byte({ n: 9 }), P);
  refused(() => world.spawn(), 'WORLD_FULL');
  assert.deepEqual([world.query(Byte).count(), world.query(P).single()], [capacity, last]);
  assert.deepEqual([world.get(last, Byte).n, last < 2 ** 30], [9, true]);
  world.despawn(last);
  assert.equal(world.query(P).count(), 0);
});

test('steady churn moves up one slot each time that a slot has used its generations', () => {
  for (const [capacity, generations] of [
    [131_072, 8191],
    [2 ** 20, 1023],
    [2 ** 24, 63],
  ]) {
    const world = new World({ capacity });
    for (let k = 0; k < 10 * generations; k++) world.despawn(world.spawn());
    assert.equal(world.slotOf(world.spawn()), 10);
  }
});

worldTest(
  'a world takes thousands of component types, then refuses clearly',
  ({ world, log, take }) => {
    const all = tags(8000);
    const early = world.spawn(P, all[0]);
    for (const tag of all) world.columns(tag);
    const Last = component('Last', { n: u8 }, { onRemove: (_, { slot, columns }) => log(columns.n[slot]) });
    const e = world.spawn(...all.slice(0, 4096), Last({ n: 7 }));
    assert.deepEqual([...world.query(all[4095], Last, Without(all[4096]))], [e]);
    refused(() => world.spawn(...tags(200, 'Extra')), 'TOO_MANY_COMPONENTS', /8,?192/);
    world.despawn(e);
    assert.deepEqual([take(), [...world.query(all[0])], world.entityCount], ['7', [early], 1]);
  },
  { capacity: 16 },
);

test('columns that outgrow the arena spill into shared buffers', () => {
  const world = new World({ capacity: 2 ** 22, memory: 'wasm' });
  const bulky = Array.from({ length: 10 }, (_, k) => component(`Bulky${k}`, { n: vec(f64, 16) }));
  const e = world.spawn(P({ x: 1 }), ...bulky.map((type, k) => type({ n: Array(16).fill(k) })));
  for (const [k, type] of bulky.entries()) {
    assert.ok(world.columns(type).n.buffer instanceof SharedArrayBuffer);
    assert.equal(world.get(e, type).n[15], k);
  }
  assert.deepEqual([world.get(e, P).x, world.query(bulky[9]).single()], [1, e]);
});

/** Makes a world by default and by each name, on a host that `hobble` has changed. */
function modesOnHost(hobble, ...flags) {
  const source = `
    ${hobble};
    const { component, f32, World } = await import('hookwright');
    const P = component('P', { x: f32 });
    console.log(JSON.stringify([undefined, 'wasm', 'shared', 'plain'].map((memory) => {
      try {
        const world = new World({ memory });
        return world.get(world.spawn(P({ x: 1.5 })), P).x === 1.5 && world.memory;
      } catch (error) {
        return error.code;
      }
    })));`;
  return runModule(source, ...flags);
}

const REFUSE_WASM = 'WebAssembly.Memory = function () { throw new RangeError("could not allocate memory"); }';
const NONE = 'MEMORY_UNAVAILABLE';

test('a host that refuses wasm memory, or has no WebAssembly, gets shared buffers', () => {
  assert.deepEqual(modesOnHost(REFUSE_WASM), ['shared', NONE, 'shared', 'plain']);
  assert.deepEqual(modesOnHost('delete globalThis.WebAssembly'), ['shared', NONE, 'shared', 'plain']);
});

test('a host that hides SharedArrayBuffer, as a page without isolation does, still gets wasm memory', () => {
  const [byDefault, wasm, , plain] = modesOnHost('delete globalThis.SharedArrayBuffer');
  assert.deepEqual([byDefault, wasm, plain], ['wasm', 'wasm', 'plain']);
});

test('a host with neither gets plain buffers', () => {
  assert.deepEqual(modesOnHost(`${REFUSE_WASM}; delete globalThis.SharedArrayBuffer`), ['plain', NONE, NONE, 'plain']);
});

test('an arena that is full spills into shared buffers, even where SharedArrayBuffer is hidden', () => {
  const source = `
    const Shared = SharedArrayBuffer;
    delete globalThis.SharedArrayBuffer;
    const { component, f64, vec, World } = await import('hookwright');
    const world = new World();
    world.columns(component('Filler', { n: vec(f64, 250) }));
    const outcomes = new Set();
    for (let k = 0; k < 50; k++) {
      const C = component('C' + k, { n: f64 });
      try {
        const kept = world.get(world.spawn(C({ n: k })), C).n === k;
        outcomes.add(kept && world.columns(C).n.buffer instanceof Shared ? 'shared' : 'wrong');
      } catch (error) {
        outcomes.add(error.code);
      }
    }
    console.log(JSON.stringify([...outcomes]));`;
  assert.deepEqual(runModule(source), ['shared']);
});

worldTest('a column that no host can give is refused, and the world works', ({ create }) => {
  const world = create({ capacity: 2 ** 24 });
  refused(() => world.spawn(P, component('Vast', { n: vec(f64, 65_536) })), 'OUT_OF_MEMORY', /capacity/);
  assert.deepEqual([world.spawn(P)], [...world.query(P)]);
});

test.run();
