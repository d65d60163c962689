// How a world gets its memory from a host that is mean, slow or odd, and how it gives it back.
import assert from 'node:assert/strict';
import { test } from 'uvu';
import { Arena } from '../../../src/core/storage/arena.js';
import { LONG, runModule } from '../../support/programs.js';
import { refused } from '../../support/worlds.js';

const MB = 1e6;

/**
 * Runs `body` on the built package, on a host whose clock is `host.now`. `host.asked` lists the requests for wasm
 * memory. One for more than `host.most` pages is refused, after `host.delay` milliseconds.
 */
function onMockHost(body) {
  return runModule(`
    const host = { now: 1e6, most: Infinity, delay: 0, asked: [] };
    Date.now = () => host.now;
    const { Memory } = WebAssembly;
    WebAssembly.Memory = function (pages) {
      host.asked.push(pages);
      if (pages.maximum <= host.most) return new Memory(pages);
      host.now += host.delay;
      throw new RangeError('Out of memory');
    };
    const { component, f32, World } = await import('hookwright');
    const { kernel } = await import('hookwright/simd');
    const P = component('P', { x: f32 });
    console.log(JSON.stringify((() => { ${body} })()));`);
}

test('a host that refuses a large maximum, as iOS does, is asked for less, and SIMD works', () => {
  const outcomes = onMockHost(`
    host.most = 600e6 / 65_536;
    return [300_000, 4e6].map((capacity) => {
      const world = new World({ capacity });
      const entity = world.spawn(P({ x: 1 }));
      const step = kernel(world.query(P), {}, (row) => void row(P).x.addAssign(2));
      step.run();
      return [step.backend, world.get(entity, P).x, host.asked.splice(0).map(({ maximum }) => maximum)];
    });`);
  assert.deepEqual(outcomes, [
    ['simd', 3, [9631, 4815]],
    ['simd', 3, [32_767, 16_383, 8191]],
  ]);
});

test('a refusal is remembered, the longer the slower it was, unless a world names wasm', () => {
  const log = onMockHost(`
    const log = [];
    const make = (after, memory) => {
      host.now += after;
      log.push(new World({ memory }).memory + ' ' + host.asked.splice(0).length);
    };
    host.most = 0;
    make(0), make(900), make(200);
    host.delay = 2000;
    make(2000), make(0), make(50_000);
    host.most = Infinity;
    make(0), make(0, 'wasm'), make(10_000);
    return log;`);
  assert.deepEqual(log.splice(0, 3), ['shared 1', 'shared 0', 'shared 1']);
  assert.deepEqual(log, ['shared 1', 'shared 0', 'shared 0', 'shared 0', 'wasm 1', 'wasm 1']);
});

test('wasm memory starts at its maximum, except on Deno, and on Windows with an engine other than JavaScriptCore', () => {
  const outcomes = onMockHost(`
    const on = (platform) => {
      Object.defineProperty(globalThis, 'navigator', { value: { platform }, configurable: true });
      const world = new World();
      const entity = world.spawn(P({ x: 1 }));
      const step = kernel(world.query(P), {}, (row) => void row(P).x.addAssign(2));
      step.run();
      return [host.asked.pop().initial, step.backend, world.get(entity, P).x].join();
    };
    const outcomes = ['Linux x86_64', 'darwin', 'Win32'].map(on);
    Error.prototype.line = 1;
    outcomes.push(on('Win32'));
    globalThis.Deno = {};
    return [...outcomes, on('Linux x86_64')];`);
  assert.deepEqual(outcomes, ['4352,simd,3', '4352,simd,3', '1,simd,3', '4352,simd,3', '1,simd,3']);
});

test('on Windows, wasm memory that cannot grow spills into shared buffers, and grows again later', () => {
  const outcomes = onMockHost(`
    Object.defineProperty(globalThis, 'navigator', { value: { platform: 'Win32' } });
    const world = new World();
    const Q = component('Q', { x: f32 });
    const { grow } = Memory.prototype;
    Memory.prototype.grow = () => { throw new RangeError('Out of memory'); };
    const entity = world.spawn(P({ x: 1 }));
    Memory.prototype.grow = grow;
    world.insert(entity, Q({ x: 2 }));
    return [P, Q].map((type) => {
      const step = kernel(world.query(type), {}, (row) => void row(type).x.addAssign(2));
      step.run();
      return [step.backend, world.get(entity, type).x];
    });`);
  assert.deepEqual(outcomes, [
    ['js', 3],
    ['simd', 4],
  ]);
});

/** Runs `body` with every buffer for which `refuses(bytes)` refused. */
function starved(refuses, body) {
  const real = { ArrayBuffer, SharedArrayBuffer };
  const refuse = () => {
    throw new RangeError('Array buffer allocation failed');
  };
  const construct = (Type, [bytes]) => (refuses(bytes) ? refuse() : new Type(bytes));
  for (const [name, Type] of Object.entries(real)) {
    globalThis[name] = Type.prototype.constructor = new Proxy(Type, { construct });
  }
  try {
    body();
  } finally {
    for (const [name, Type] of Object.entries(real)) globalThis[name] = Type.prototype.constructor = Type;
  }
}

for (const mode of ['wasm', 'shared', 'plain'] as const) {
  test(`arrays are zeroed, aligned, padded and apart, whatever is refused between them (${mode})`, () => {
    let most = Infinity;
    starved(
      (bytes) => bytes > most,
      () => {
        const arena = new Arena(64, mode);
        const arrays = [];
        const take = (length) => arrays.push(arena.allocate(Int32Array, length));
        // It fills wasm memory.
        take(arena.maximumPages * 16_384 - 1024);
        most = 0;
        refused(() => take(9 * MB), 'OUT_OF_MEMORY');
        // Too little for a slab or for ballast, and enough for the array.
        most = MB;
        for (let k = 0; k < 90; k++) take(100_000);
        refused(() => take(9 * MB), 'OUT_OF_MEMORY');
        most = Infinity;
        refused(() => take(2 ** 53), 'OUT_OF_MEMORY');
        for (const length of [1, 33, 1024, 40_000, 5, 9 * MB, 7, 1500, 40_000, 1]) take(length);
        for (const [k, { buffer, byteOffset, length }] of arrays.entries()) {
          const padded = new Int32Array(buffer, byteOffset, Math.ceil(length / 32) * 32);
          assert.deepEqual([byteOffset % 64, padded[0], padded.at(-1)], [0, 0, 0]);
          padded.fill(k + 1);
        }
        for (const [k, array] of arrays.entries()) assert.deepEqual([array[0], array.at(-1)], [k + 1, k + 1]);
      },
    );
  });
}

/** The most that the process grows while it makes `count` worlds of `size` entities, and keeps those that `keep` picks. */
function peakGrowth(memory, count, size, keep) {
  return runModule(`
    import { component, f64, World } from 'hookwright';
    const Body = component('Body', { x: f64, y: f64, dx: f64, dy: f64 });
    const start = process.memoryUsage.rss();
    const kept = [];
    let peak = 0;
    for (let k = 0; k < ${count}; k++) {
      const world = new World({ memory: '${memory}' });
      world.spawnBatch(${size}, Body({ x: 1 }));
      if (${keep}) kept.push(world);
      peak = Math.max(peak, process.memoryUsage.rss() - start);
      await new Promise(setImmediate);
    }
    console.log(peak);`);
}

for (const memory of LONG ? ['wasm', 'shared'] : ['wasm']) {
  test(`dropped worlds are collected as more are made (${memory})`, () => {
    // They come to 800 MB.
    const peak = peakGrowth(memory, 150, 131_072, false);
    assert.ok(peak < 450 * MB, `${peak}`);
  });
}

for (const memory of ['shared', 'plain']) {
  test(`untouched rows take no memory, even once other worlds have been freed (${memory})`, () => {
    // The columns of the 40 that are kept come to 240 MB.
    const peak = peakGrowth(memory, 80, 100, 'k >= 40');
    assert.ok(peak < 50 * MB, `${peak}`);
  });
}

test.run();
