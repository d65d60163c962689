import assert from 'node:assert/strict';
import { bundle, component, draft, f32, i32, onEnter, onInsert, u8, vec, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { stateOf } from '../../src/core/world/world.js';
import { runModule } from '../support/programs.js';
import { refused, tags } from '../support/worlds.js';

const Path = component('Path', { points: vec(f32, 1024), left: i32 });

test('an endless cascade of large values is stopped by its bytes, and gives them back', () => {
  const world = new World();
  let calls = 0;
  world.observe(onInsert(Path), ({ commands }, { entity }) => {
    if (++calls < 40_000) commands.insert(entity, Path);
  });
  refused(() => world.spawn(Path), 'RUNAWAY_CASCADE', /Path/);
  const { records, levels, stack } = stateOf(world).buffer;
  assert.ok(records.byteLength + levels.byteLength + stack.values.numbers.byteLength < 10_000);
  audit(world);
});

test('as many bytes are no runaway when each goes to an entity of its own', () => {
  const world = new World({ capacity: 20_000 });
  const next = draft(Path);
  world.observe(onInsert(Path), ({ commands }, { slot, columns }) => {
    next.left = columns.left[slot] - 1;
    if (next.left > 0) commands.spawn(next);
  });
  world.spawn(Path({ left: 20_000 }));
  assert.equal(world.entityCount, 20_000);
});

test('endless custom commands are stopped within a heap of 256 MB', () => {
  const source = `
    import { World } from 'hookwright';
    const codes = [1, 2].map((width) => {
      const world = new World();
      const again = (n) => (inner) => {
        for (let k = 0; k < width; k++) inner.commands.run(again(n + 1));
      };
      world.commands.run(again(0));
      try { world.flush(); } catch (error) { return error.code; }
    });
    console.log(JSON.stringify(codes));`;
  assert.deepEqual(runModule(source, '--max-old-space-size=256'), ['RUNAWAY_CASCADE', 'RUNAWAY_CASCADE']);
});

test('flushes that nest for ever are stopped before a small call stack overflows', () => {
  const source = `
    import { component, World } from 'hookwright';
    const Loop = component('Loop', {}, { onInsert: (w, { entity }) => w.commands.run((inner) => inner.insert(entity, Loop)) });
    const world = new World();
    try { world.spawn(Loop); } catch ({ code, errors }) { console.log(JSON.stringify([code, errors.length, world.spawn() > 0])); }`;
  assert.deepEqual(runModule(source, '--stack-size=200'), ['RUNAWAY_CASCADE', 0, true]);
});

test('a vec is written past element 2^31 of its column, on every path', () => {
  const Chunk = component('Chunk', { voxels: vec(u8, 32_768) });
  const value = (n) => ({ voxels: new Uint8Array(32_768).fill(n) });
  const world = new World({ capacity: 65_600 });
  world.spawnBatch(65_536, bundle());
  const entities = [world.spawn(Chunk(value(1))), world.spawn(), world.spawn(Chunk)];
  world.insert(entities[1], Chunk(value(2)));
  world.set(entities[2], Chunk, value(3));
  world.spawnBatch(1, Chunk(value(4)));
  entities.push(world.entityAt(65_539));
  assert.deepEqual(
    entities.map((entity) => world.get(entity, Chunk).voxels.at(-1)),
    [1, 2, 3, 4],
  );
});

test('a world that was once huge scans only what it now uses', () => {
  const world = new World({ capacity: 100_000 });
  const [Tag] = tags(1);
  world.spawnBatch(100_000, Tag);
  world.despawnAll();
  world.spawnBatch(100, Tag);
  const { entities } = stateOf(world);
  const { writeAlive } = entities;
  let scanned = 0;
  entities.writeAlive = (...args) => {
    scanned++;
    writeAlive.apply(entities, args);
  };
  world.despawnAll();
  assert.deepEqual([scanned, world.entityCount], [4, 0]);
});

test('an operation asks only the onEnter observers of its own components', () => {
  const world = new World({ capacity: 64 });
  const [A, ...others] = tags(200);
  let heard = 0;
  for (const tag of [...others, A]) world.observe(onEnter(tag), () => heard++);
  let asked = 0;
  for (const channel of stateOf(world).listeners.channels) {
    for (let listener = channel?.first(undefined); listener; listener = listener.next) {
      const { accepts } = listener;
      listener.accepts = (slot) => ++asked && accepts(slot);
    }
  }
  world.spawn(A);
  assert.deepEqual([asked, heard], [1, 1]);
});

test("a dropped world's lists of components go with it", () => {
  const source = `
    import { component, World } from 'hookwright';
    const tags = Array.from({ length: 20 }, (_, k) => component('T' + k));
    const heap = () => (gc(), gc(), process.memoryUsage().heapUsed);
    const use = () => {
      const world = new World({ capacity: 8192, memory: 'plain' });
      for (let n = 0; n < 5000; n++) world.spawn(...tags.filter((_, k) => (Math.imul(n, 2654435761) >> k) & 1));
    };
    const before = heap();
    use();
    console.log(heap() - before);`;
  assert.ok(runModule(source, '--expose-gc') < 1e6);
});

test('components that share a cell of a cache stay apart', () => {
  const types = Array.from({ length: 2049 }, (_, k) => component(`C${k}`, { n: i32 })).filter((_, k) => k % 1024 === 0);
  const world = new World({ capacity: 8 });
  const entity = world.spawn();
  for (let round = 0; round < 2; round++) for (const [n, type] of types.entries()) world.insert(entity, type({ n }));
  world.remove(entity, types[1]);
  assert.deepEqual(
    types.map((type) => world.has(entity, type) && world.get(entity, type).n),
    [0, false, 2],
  );
});

test.run();
