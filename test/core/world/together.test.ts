// Kernels, jobs, loads and traces each reach into the world's internals. Here they all work on one world.
import assert from 'node:assert/strict';
import { Added, Changed, ChildOf, component, f64, i32, onEnter, vec, Without, World } from 'hookwright';
import { audit, describe, trace } from 'hookwright/debug';
import { job, startPool } from 'hookwright/parallel';
import { kernel } from 'hookwright/simd';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { seededRandom, tags } from '../../support/worlds.js';

const CAPACITY = 512;
const Cell = component('Cell', { n: i32 });
const Marked = component('Marked');
const Spore = component('Spore', { n: i32 }, { requires: [Marked] });
const options = { components: [Cell, Marked, Spore] };

const divide = job(
  'divide',
  { writes: { cell: Cell }, uses: [Spore, Marked, ChildOf], chunkSize: 7 },
  ({ cell }, world) => {
    return (slots, from, to) => {
      for (let k = from; k < to; k++) {
        const entity = world.entityAt(slots[k]);
        const n = ++cell.n[slots[k]];
        if (n % 13 === 0) world.commands.spawn(Spore({ n }), ChildOf({ target: entity }));
        if (n % 17 === 0) world.commands.despawn(entity);
        else if (world.has(entity, Marked)) world.commands.remove(entity, Marked);
        else if (n % 3 === 0) world.commands.insert(entity, Marked);
      }
    };
  },
);

/** Plays one seeded game, and returns all that its queries and observers reported. */
async function play(settings, prepare) {
  const world = new World({ capacity: CAPACITY, ...settings });
  prepare(world);
  const history = [];
  const ledger = new Set();
  world.registerHooks(Cell, {
    onAdd: (_, { entity }) => ledger.add(entity),
    onRemove: (_, { entity }) => ledger.delete(entity),
  });
  world.observe(onEnter(Cell, Without(Marked)), (_, { entity }) => history.push(entity));
  const news = [Added(Cell), Changed(Cell), Added(Marked), Changed(Spore)].map((filter) => world.query(filter));
  const cells = world.query(Cell);
  const grow = kernel(world.query(Changed(Cell), Without(Marked)), {}, (row) => {
    row(Cell).n.addAssign(5);
    row.flag(row(Cell).n.bitAnd(15).equal(0));
  });
  const pool = await startPool(world, { jobs: [divide], workers: 0 });
  const random = seededRandom(3);
  let bytes = save(world, options);
  const steps = [
    () => world.entityCount < 200 && world.spawnBatch(random(70), Cell({ n: random(50) })),
    () => world.entityCount < 200 && world.spawn(Cell({ n: random(50) }), Marked),
    () => pool.run(divide, cells),
    () => pool.run(divide, news[1]),
    () => {
      grow.run();
      for (let k = 0; k < grow.flagged.count; k++) world.commands.despawn(world.entityAt(grow.flagged.slots[k]));
    },
    () => {
      if (world.entityCount < 150) bytes = save(world, options);
    },
    () => world.entityCount < 100 && load(world, bytes, options),
    () => load(world, bytes, { ...options, replace: true }),
  ];
  for (let turn = 0; turn < 200; turn++) {
    steps[random(steps.length)]();
    world.flush();
    audit(world);
    assert.deepEqual(ledger, new Set(cells));
    history.push([...news[random(news.length)]].join(), [...cells].map((cell) => world.get(cell, Cell).n).join());
  }
  history.push(describe(world).split('\n').slice(1).sort().join());
  return { history, backend: grow.backend };
}

const expected = await play({}, () => {});
const pushIds = (world) => world.query(...tags(70));
const spill = (world) => {
  // Exactly what the wasm memory may grow to, and then whatever gaps are left.
  for (let length = 4096; length >= 1; length >>= 1) {
    for (const k of [0, 1]) world.columns(component(`Ballast${length}.${k}`, { bulk: vec(f64, length) }));
  }
};

for (const [name, settings, prepare, backend] of [
  ['debug', { debug: true }, () => {}, 'simd'],
  ['a trace', {}, trace, 'simd'],
  ['debug and a trace', { debug: true }, trace, 'simd'],
  ['component ids past 31', {}, pushIds, 'simd'],
  ['a full arena', {}, spill, 'js'],
  ['plain memory', { memory: 'plain' }, () => {}, 'js'],
]) {
  test(`kernels, jobs and loads give the same game with ${name}`, async () => {
    const actual = await play(settings, prepare);
    assert.equal(actual.backend, backend);
    assert.ok(expected.history.length > 2000, `${expected.history.length}`);
    for (const [k, item] of expected.history.entries()) assert.equal(actual.history[k], item);
    assert.equal(actual.history.length, expected.history.length);
  });
}

test.run();
