import assert from 'node:assert/strict';
import {
  Added,
  byDepth,
  Changed,
  ChildOf,
  component,
  Disabled,
  f32,
  f64,
  i32,
  onInsert,
  str,
  u32,
  vec,
  World,
} from 'hookwright';
import { count, kernel, kernelArray, sum } from 'hookwright/simd';
import { test } from 'uvu';
import { refused, slotsOf, spawnMany, throwing, worldTest } from '../../support/worlds.js';
import { bitsOf } from './reference.js';

const Position = component('Position', { x: f32, y: f32 });
const Velocity = component('Velocity', { x: f32, name: str }, { immutable: true });
const Count = component('Count', { n: i32 });

const flaggedBy = (built) => slotsOf({ matches: () => built.flagged });
const counter = (query) => kernel(query, {}, (row) => row(Count).n.addAssign(1));
const countsOf = (world, length) => [...world.columns(Count).n.subarray(0, length)];

/** Runs `build` once on one entity at (1, 2), and gives its position. */
function positionAfter(world, build) {
  const entity = world.spawn(Position({ x: 1, y: 2 }));
  kernel(world.query(Position), {}, (row) => build(row(Position), row)).run();
  const position = world.get(entity, Position);
  world.despawn(entity);
  return [position.x, position.y];
}

worldTest('a kernel moves what matches, by the parameters of each run', ({ world, memory }) => {
  const moving = world.spawn(Position, Velocity({ x: 4 }));
  const others = [world.spawn(Position), world.spawn(Position, Velocity({ x: 4 }), Disabled)];
  const move = kernel(world.query(Position, Velocity), { dt: f32.default(1) }, (row, { dt }) => {
    row(Position).x.addAssign(row(Velocity).x.mul(dt));
  });
  assert.equal(move.backend, memory === 'wasm' ? 'simd' : 'js');
  move.run();
  move.params.dt = 0.25;
  move.run();
  assert.deepEqual(
    [moving, ...others].map((entity) => world.get(entity, Position).x),
    [5, 0, 0],
  );
  assert.throws(() => Object.assign(move.params, { delta: 1 }), TypeError);
});

worldTest('parameters convert as typed arrays do, and belong to one kernel', ({ world }) => {
  const Cell = component('Cell', { f: f32, i: i32, u: u32 });
  const entity = world.spawn(Cell);
  const [first, second] = [0, 1].map(() =>
    kernel(world.query(Cell), Cell.schema, (row, params) => {
      for (const name of ['f', 'i', 'u']) row(Cell)[name].assign(params[name]);
    }),
  );
  Object.assign(first.params, { f: 0.1, i: -2.9, u: -1 });
  Object.assign(second.params, { f: 7, i: 7, u: 7 });
  second.run();
  first.run();
  assert.deepEqual(world.get(entity, Cell), { f: Math.fround(0.1), i: -2, u: 2 ** 32 - 1 });
});

worldTest('a kernel follows its query, also from an empty world and past a growth of memory', ({ create }) => {
  const world = create({ capacity: 5000 });
  const count = counter(world.query(Count));
  count.run();
  const entities = spawnMany(world, 2500, Count);
  count.run();
  world.columns(component('Large', { cells: vec(f64, 100) }));
  for (const entity of entities.slice(1, -1)) world.remove(entity, Count);
  count.run();
  assert.deepEqual(countsOf(world, 2501), [2, ...Array(2498).fill(1), 2, 0]);
});

worldTest('a copy keeps the value from where it was made, so a swap works', ({ world }) => {
  const swapped = positionAfter(world, (position) => {
    const kept = position.x.copy();
    position.x.assign(position.y);
    position.y.assign(kept);
  });
  assert.deepEqual(swapped, [2, 1]);
});

worldTest('statements see earlier ones, through the row or through the expression assigned to', ({ world }) => {
  const throughRow = positionAfter(world, (position, row) => {
    position.x.mulAssign(10);
    position.y.addAssign(row(Position).x);
  });
  const throughVariable = positionAfter(world, ({ x, y }) => {
    x.mulAssign(10);
    y.addAssign(x);
  });
  const throughBoth = positionAfter(world, (position) => {
    const { x } = position;
    position.x.assign(10);
    x.addAssign(5);
  });
  assert.deepEqual(
    [throughRow, throughVariable, throughBoth],
    [
      [10, 12],
      [10, 12],
      [15, 2],
    ],
  );
});

worldTest('a choice between plain numbers takes the type that it meets', ({ world }) => {
  const entity = world.spawn(Position({ x: 1 }), Count({ n: 10 }));
  kernel(world.query(Position, Count), {}, (row) => {
    const half = row(Position).x.greaterThan(0).select(7, -7).div(2);
    row(Count).n.addAssign(half);
    row(Position).y.assign(half);
    row(Position).x.assign(half.toI32().toF32());
  }).run();
  assert.deepEqual([world.get(entity, Count), world.get(entity, Position)], [{ n: 13 }, { x: 3, y: 3.5 }]);
});

worldTest('each run lists the matches that any flag holds for, apart from other kernels', ({ world }) => {
  const entities = Array.from({ length: 100 }, (_, n) => world.spawn(Count({ n })));
  world.remove(entities[98], Count);
  const ends = kernel(world.query(Count), { low: i32 }, (row, { low }) => {
    row.flag(row(Count).n.greaterThan(96));
    row.flag(row(Count).n.lessThan(low));
  });
  const middle = kernel(world.query(Count), {}, (row) => row.flag(row(Count).n.equal(50)));
  const { flagged } = ends;
  assert.equal(flagged.count, 0);
  ends.params.low = 2;
  ends.run();
  middle.run();
  assert.deepEqual([flaggedBy(ends), flaggedBy(middle)], [[0, 1, 97, 99], [50]]);
  world.despawnAll();
  ends.run();
  assert.equal(ends.flagged, flagged);
  assert.equal(flagged.count, 0);
});

worldTest('a run marks what it writes as changed, even for a later query, and fires nothing', ({ world }) => {
  world.spawn(Position);
  spawnMany(world, 2, Position, Velocity);
  const move = kernel(world.query(Position, Velocity), {}, (row) => row(Position).x.assign(row(Velocity).x));
  const queries = [Changed(Position), Changed(Velocity), Added(Position)].map((term) => world.query(term));
  queries.forEach(slotsOf);
  world.observe(onInsert(Position), throwing());
  move.run();
  assert.deepEqual(queries.map(slotsOf), [[1, 2], [], []]);
});

worldTest('a run consumes the changes of its query, and building does not', ({ world }) => {
  const entities = spawnMany(world, 70, Position, Count);
  const count = counter(world.query(Count, Changed(Position)));
  count.run();
  count.run();
  world.markChanged(entities[40], Position);
  count.run();
  assert.deepEqual(
    countsOf(world, 70),
    entities.map((_, slot) => (slot === 40 ? 2 : 1)),
  );
});

worldTest('a copied NaN keeps its bits, and a computed one has all bits set', ({ world }) => {
  spawnMany(world, 45, Position);
  const { x, y } = world.columns(Position);
  bitsOf(x).fill(0x7fa1_2345);
  kernel(world.query(Position), {}, (row) => {
    row(Position).y.assign(row(Position).x);
    row(Position).x.addAssign(1);
  }).run();
  assert.deepEqual([...bitsOf(y).subarray(0, 46)], [...Array(45).fill(0x7fa1_2345), 0]);
  assert.deepEqual([...bitsOf(x).subarray(0, 46)], [...Array(45).fill(-1), 0x7fa1_2345]);
});

worldTest('a kernel of thousands of steps runs, and so do those built before it', ({ world }) => {
  spawnMany(world, 40, Count);
  const small = counter(world.query(Count));
  const large = kernel(world.query(Count), {}, (row) => {
    for (let step = 1; step <= 2000; step++) row(Count).n.addAssign(step);
  });
  large.run();
  small.run();
  assert.equal(large.backend, small.backend);
  assert.deepEqual(countsOf(world, 41), [...Array(40).fill(2_001_001), 0]);
});

worldTest('fields and parameters may have any name', ({ world }) => {
  const schema = { ['__proto__']: i32, constructor: i32, flag: i32 };
  const Odd = component('Odd', schema);
  const entity = world.spawn(Odd);
  const built = kernel(world.query(Odd), schema, (row, params) => {
    for (const name of Object.keys(schema)) row(Odd)[name].assign(params[name].add(1));
  });
  for (const name of Object.keys(schema)) built.params[name] = name.length;
  built.run();
  assert.deepEqual(Object.values(world.get(entity, Odd)), [10, 12, 5]);
});

worldTest('a total in a `when` takes only the rows where that holds', ({ world }) => {
  for (const x of [1, 2, 3, 4]) world.spawn(Position({ x, y: x % 2 }));
  const built = kernel(world.query(Position), {}, (row) => {
    const { x, y } = row(Position);
    const totals = { all: count() };
    row.when(x.greaterThan(1), () => {
      totals.odd = sum(x, y.equal(1));
      row.when(x.lessThan(4), () => Object.assign(totals, { middle: count() }));
    });
    return totals;
  });
  built.run();
  assert.deepEqual([built.results.all, built.results.odd, built.results.middle], [4, 3, 2]);
});

worldTest('a pack that would not fit writes nothing', ({ world }) => {
  spawnMany(world, 3, Count);
  const array = kernelArray(world, Int32Array, 5);
  const built = kernel(world.query(Count), {}, (row) => {
    row(Count).n.addAssign(1);
    row.pack(array, [row(Count).n, 7]);
  });
  refused(() => built.run(), 'KERNEL_ARRAY_FULL', /3 rows of 2 into an array of 5/);
  assert.deepEqual([...array, ...countsOf(world, 3)], new Array(8).fill(0));
});

worldTest('random numbers are even, and differ by entity, seed and call', ({ world }) => {
  spawnMany(world, 1000, Position);
  const { x, y } = world.columns(Position);
  const built = kernel(world.query(Position), { seed: u32 }, (row, { seed }) => {
    for (const field of Object.values(row(Position))) field.assign(row.random(seed));
  });
  const drawn = [0, 1, 0].map((seed) => {
    built.params.seed = seed;
    built.run();
    return [...x.subarray(0, 1000), ...y.subarray(0, 1000)];
  });
  assert.deepEqual(drawn[2], drawn[0]);
  const all = [...drawn[0], ...drawn[1]];
  const quarters = [0, 1, 2, 3].map((n) => all.filter((value) => Math.floor(4 * value) === n).length);
  assert.ok(
    quarters.every((its) => Math.abs(its - 1000) < 100),
    `${quarters}`,
  );
  assert.ok(Math.min(...all) >= 0 && Math.max(...all) < 1 && new Set(all).size > 3990);
});

test('in a large world, a parent comes before its child wherever their slots are', () => {
  const world = new World({ capacity: 200_000 });
  world.spawnBatch(200_000, Position);
  // Down through the slots, up, and then to and fro.
  const strides = [199_001, 9973, 123_457];
  const chains = strides.map((stride, n) =>
    Array.from({ length: 30 }, (_, k) => world.entityAt((n + (k + 1) * stride) % 200_000)),
  );
  for (const chain of chains) {
    for (const [k, entity] of chain.entries())
      world.insert(entity, Count, ...(k > 0 ? [ChildOf({ target: chain[k - 1] })] : []));
  }
  kernel(byDepth(world.query(Count), ChildOf), {}, (row) =>
    row(Count).n.assign(row.via(ChildOf)(Count).n.add(1)),
  ).run();
  for (const chain of chains)
    assert.deepEqual(
      chain.map((entity) => world.get(entity, Count).n),
      chain.map((_, k) => k + 1),
    );
});

test('a kernel runs in a debug world', () => {
  const world = new World({ debug: true });
  spawnMany(world, 2, Count);
  counter(world.query(Count)).run();
  assert.deepEqual(countsOf(world, 3), [1, 1, 0]);
});

test('a host that refuses to compile gets the JS back end', () => {
  const world = new World({ memory: 'wasm' });
  spawnMany(world, 2, Count);
  const { Module } = WebAssembly;
  WebAssembly.Module = class {
    constructor() {
      throw new WebAssembly.CompileError('Refused by the content security policy');
    }
  };
  try {
    const count = counter(world.query(Count));
    count.run();
    assert.deepEqual([count.backend, countsOf(world, 3)], ['js', [1, 1, 0]]);
  } finally {
    WebAssembly.Module = Module;
  }
});

test('columns that spilled out of wasm memory get the JS back end', () => {
  const world = new World({ memory: 'wasm', capacity: 1024 });
  const { arena } = world['~state'];
  spawnMany(world, 2, Position);
  const early = kernel(world.query(Position), {}, (row) => row(Position).x.assign(1));
  for (const length of [65_536, 256]) while (arena.wasmBuffers.has(arena.allocate(Int32Array, length).buffer));
  world.spawn(Count);
  const late = counter(world.query(Count));
  early.run();
  late.run();
  assert.deepEqual([early.backend, late.backend], ['simd', 'js']);
  assert.deepEqual([world.columns(Position).x[1], countsOf(world, 4)], [1, [0, 0, 1, 0]]);
});

test('building kernels again and again takes no more of the arena', () => {
  const world = new World({ memory: 'wasm', capacity: 1024 });
  const top = () => world['~state'].arena.allocate(Int32Array, 0).byteOffset;
  const build = () => [counter(world.query(Count)), counter(world.query(Changed(Count)))];
  build();
  const before = top();
  for (let n = 0; n < 50; n++) build();
  assert.equal(top(), before);
});

test.run();
