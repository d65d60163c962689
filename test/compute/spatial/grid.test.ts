import assert from 'node:assert/strict';
import { Added, component, f32, f64, NO_ENTITY, vec, World } from 'hookwright';
import { timeline } from 'hookwright/rollback';
import { count, kernel } from 'hookwright/simd';
import { load, save } from 'hookwright/snapshot';
import { grid } from 'hookwright/spatial';
import { test } from 'uvu';
import { refused, worldTest } from '../../support/worlds.js';

const Position = component('Position', { x: f32, y: f32 });
const Odd = component('Odd', { wide: f64, x: f32, four: vec(f32, 4) });

const gridOf = (world) => grid(world.query(Position), Position, ['x', 'y'], { cell: 1 });
const line = (world, length) => Array.from({ length }, (_, x) => world.spawn(Position({ x })));

worldTest('plain writes, restores and loads all count', ({ world }) => {
  const [first, second] = line(world, 6);
  const cells = gridOf(world);
  const history = timeline(world, { components: [Position], frames: 2 });
  const at = (x) => cells.update().nearest([x, 0], 0);
  history.checkpoint(0);
  const bytes = save(world, { components: [Position] });
  world.columns(Position).x[world.slotOf(first)] = 40;
  world.despawn(second);
  assert.deepEqual([at(0), at(1), at(40)], [NO_ENTITY, NO_ENTITY, first]);
  history.restore(0);
  assert.deepEqual([at(0), at(1), at(40)], [first, second, NO_ENTITY]);
  history.close();
  load(world, bytes, { components: [Position] });
  assert.equal(cells.update().within([1, 0], 0).count, 2);
});

worldTest('a list serves despawnAll, and a later search passes over what has gone', ({ world }) => {
  const entities = line(world, 8);
  const search = gridOf(world).update();
  world.despawnAll(search.within([1, 0], 1));
  world.spawn(Position);
  assert.equal(search.within([0, 0], 2).count, 0);
  assert.equal(search.nearest([0, 0], Infinity), entities[3]);
});

worldTest('a point or a bound is rounded as a position is', ({ world }) => {
  line(world, 4);
  const entity = world.spawn(Position({ x: 0.1, y: 0.7 }));
  const search = gridOf(world).update();
  assert.equal(search.nearest([0.1, 0.7], 0), entity);
  assert.equal(search.inBox([0.1, 0.7], [0.1, 0.7]).count, 1);
});

/** Runs `use` while it notes the name of each routine of a new module that is called, with the module's number. */
function routinesCalled(use) {
  const { Instance } = WebAssembly;
  const called = [];
  let modules = 0;
  WebAssembly.Instance = new Proxy(Instance, {
    construct(_, args) {
      const module = modules++;
      const noted = Object.entries(new Instance(...args).exports).map(([name, routine]) => [
        name,
        (from, to) => {
          called.push(`${module}.${name}`);
          routine(from, to);
        },
      ]);
      return { exports: Object.fromEntries(noted) };
    },
  });
  try {
    use(() => called.splice(0).join(' '));
  } finally {
    WebAssembly.Instance = Instance;
  }
}

test('a grid lists, sorts and searches in WebAssembly, and a second kernel only checks it', () => {
  routinesCalled((take) => {
    const world = new World({ capacity: 64 });
    line(world, 8);
    const cells = gridOf(world);
    const search = cells.update();
    assert.equal(take(), '0.0 1.1 1.2 1.3');
    search.within([0, 0], 1);
    search.nearest([0, 0], 1);
    assert.equal(take(), '2.0 2.1');
    kernel(world.query(Position), {}, (row) => row.flag(row.near(cells, 1, () => count()).equal(1))).run();
    assert.equal(take(), '1.0 3.0 3.1');
  });
});

test('a host that refuses to compile still has a grid', () => {
  const world = new World({ capacity: 64 });
  const entities = line(world, 8);
  const { Module } = WebAssembly;
  WebAssembly.Module = null;
  try {
    assert.equal(gridOf(world).update().nearest([4.2, 0], 9), entities[4]);
  } finally {
    WebAssembly.Module = Module;
  }
});

test('asking twice gives one grid', () => {
  const world = new World({ capacity: 64 });
  assert.equal(gridOf(world), gridOf(world));
});

test('bad arguments are refused', () => {
  const world = new World({ capacity: 64 });
  const query = world.query(Position, Odd);
  const bad = (run, pattern) => refused(run, 'BAD_ARGUMENT', pattern);
  bad(() => grid(world.query(Odd), Position, ['x', 'y'], { cell: 1 }), /one of its query's terms/);
  bad(() => grid(world.query(Added(Position)), Position, ['x', 'y'], { cell: 1 }), /no `Added` or `Changed`/);
  bad(() => grid(query, Odd, ['x', 'wide'], { cell: 1 }), /an f32 field in Odd, but got "wide"/);
  bad(() => grid(query, Odd, 'four', { cell: 1 }), /a vec of two or three f32/);
  for (const fields of [['x'], ['x', 'x'], 2]) bad(() => grid(query, Position, fields, { cell: 1 }), /two or three/);
  for (const cell of [0, -1, NaN, Infinity, '1']) bad(() => grid(query, Position, ['x', 'y'], { cell }), /`cell`/);
  const search = gridOf(world).update();
  for (const point of [0, [0], { x: 0, y: 0 }, [0, undefined]])
    bad(() => search.within(point, 1), /array of 2 numbers/);
  bad(() => search.nearest([0, 0]), /A radius/);
  bad(() => search.nearest([0, 0], 1, Position), /this world's `query\(\)`/);
});

test.run();
