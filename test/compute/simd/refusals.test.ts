import assert from 'node:assert/strict';
import {
  AnyOf,
  byDepth,
  ChildOf,
  Children,
  component,
  f32,
  f64,
  i32,
  ref,
  str,
  u32,
  vec,
  Without,
  World,
} from 'hookwright';
import { count, kernel, kernelArray, sum } from 'hookwright/simd';
import { grid } from 'hookwright/spatial';
import { test } from 'uvu';
import { refused } from '../../support/worlds.js';

const OTHER_TYPES = { f64, str, ref: ref(() => 0), vec: vec(f64, 2) };
const Cell = component('Cell', { f: f32, i: i32, u: u32, ...OTHER_TYPES });
const Fixed = component('Fixed', { f: f32 }, { immutable: true });
const Other = component('Other', { f: f32 });
const Place = component('Place', { x: f32, y: f32 });
const world = new World({ capacity: 64 });
const query = world.query(Cell, Fixed);

function refusedBuild(build, code, ...patterns) {
  refused(() => kernel(query, {}, (row) => build(row(Cell), row)), code, ...patterns);
}

test('a field or parameter of another type is refused by name', () => {
  for (const [name, type] of Object.entries(OTHER_TYPES)) {
    refusedBuild((cell) => cell[name], 'KERNEL_FIELD_TYPE', new RegExp(`Cell.${name}, whose type is ${name}\\b`));
    refused(() => kernel(query, { dt: type }, () => {}), 'KERNEL_FIELD_TYPE', /params\.dt/);
  }
});

test('mixed types are refused', () => {
  const mismatch = (build, pattern) => refusedBuild(build, 'KERNEL_TYPE_MISMATCH', pattern);
  mismatch(({ f, i }) => f.add(i), /`add` mixes f32 with i32.*toF32/);
  mismatch(({ i, u }) => i.greaterThan(u), /`greaterThan` mixes/);
  mismatch(({ f, i }) => f.assign(i), /`assign` mixes f32 with i32/);
  mismatch(({ f }) => f.assign(f.equal(0)), /`assign` mixes f32 with condition/);
  mismatch(({ f, i }) => f.equal(0).select(f, i), /`select` mixes f32 with i32/);
  mismatch(({ i }) => i.sqrt(), /`sqrt`.*f32.*i32/);
  mismatch(({ f }) => f.bitAnd(1), /`bitAnd` takes i32 or u32, but got f32/);
  mismatch(({ f }) => f.equal(0).add(1), /`add` takes f32 or i32 or u32, but got condition/);
  mismatch(({ f }) => f.select(1, 2), /`select` takes condition, but got f32.*comparison/);
  mismatch(({ i }) => i.and(i), /`and` takes condition/);
  mismatch(({ f }) => f.equal(0).or(1), /`or` takes condition, but got the number 1/);
  mismatch(({ i }, row) => row.flag(i), /`flag` takes condition/);
});

test('an error of types names the fields', () => {
  const mismatch = (build, pattern) => refusedBuild(build, 'KERNEL_TYPE_MISMATCH', pattern);
  mismatch(({ f, i }) => i.assign(f), /\(Cell.i is i32, and Cell.f is f32\)/);
  mismatch(({ f }, row) => f.abs().add(row.via(ChildOf)(Cell).u), /\(Cell.u is u32\)/);
  mismatch(({ f }) => f.bitNot(), /\(Cell.f is f32\)/);
  mismatch(({ f }) => ({ n: count(f) }), /`count` takes condition, but got f32 \(Cell.f is f32\)/);
});

test('a misuse of other entities, totals or arrays is refused', () => {
  const placed = world.query(Cell, Place);
  const cells = grid(placed, Place, ['x', 'y'], { cell: 1 });
  const [array, second] = [0, 1].map(() => kernelArray(world, Float32Array, 8));
  const refuses =
    (code) =>
    (pattern, build, over = placed) =>
      refused(() => kernel(over, {}, (row) => build(row, row(Cell))), code, pattern);
  const [misuse, bad] = [refuses('KERNEL_MISUSE'), refuses('BAD_ARGUMENT')];
  misuse(/only its own row, and Cell.f/, (row) => row.via(ChildOf)(Cell).f.assign(1));
  misuse(/Cannot call `assign` in/, (row, { f }) => row.near(cells, 1, () => f.assign(1)));
  misuse(/Cannot call `near` in/, (row) => row.related(Children, () => row.near(cells, 1, () => count())));
  misuse(/outside its function/, (row, { f }) => {
    const kept = [];
    row.near(cells, 1, (other) => kept.push(other(Cell).f) && count());
    f.assign(kept[0]);
  });
  misuse(/is an expression, where a total is wanted/, (row) => row.near(cells, 1, (other) => other.distanceSquared));
  misuse(/`b` is an expression/, (_, { f }) => ({ a: sum(f), b: f }));
  misuse(/A total from `sum` is never used/, (_, { f }) => ({ army: { health: sum(f) } }));
  misuse(/A total from `count` is never used/, (row, { f }) => row.when(f.equal(0), () => ({ n: count() })));
  misuse(/nothing else with it/, (row) => row.pack(array, [row.lookUp(array, 0)]));
  misuse(/take the same rows/, (row, { f }) => {
    row.pack(array, [f]);
    row.when(f.equal(0), () => row.pack(second, [f]));
  });
  const inherit = (row, { f }) => f.assign(row.near(cells, row.via(ChildOf)(Cell).f, () => sum(1)));
  misuse(/a parent's new values/, inherit, byDepth(placed, ChildOf));
  refuses('KERNEL_NOT_IN_QUERY')(/Place/, (row) => row.near(cells, 1, () => count()), query);
  bad(/a link such as ChildOf/, (row) => row.via(Children));
  bad(/a backlink such as Children/, (row) => row.related(ChildOf, () => count()));
  bad(/from `grid\(\)`/, (row) => row.near(cells.update(), 1, () => count()));
  bad(/index into a vec or an offset/, (row) => row.near(cells, 1, ({ offset }) => sum(offset[2])));
  bad(/when `near` or `related` returns it/, (_, { f }) => f.assign(sum(f)));
  bad(/call `when` with not\(\)/, (row, { f }) => row.when(f.equal(0), Object, Object));
  bad(/from `kernelArray`/, (row) => row.pack(new Float32Array(8), [1]));
});

test('a number that its integer type cannot hold is refused', () => {
  for (const [name, value] of [
    ['i', 0.5],
    ['i', 2 ** 31],
    ['i', NaN],
    ['u', -1],
    ['u', 2 ** 32],
  ]) {
    refusedBuild((cell) => cell[name].mul(value), 'KERNEL_TYPE_MISMATCH', new RegExp(`needs ${name}32.* ${value} `));
  }
  refusedBuild(({ i }) => i.assign(i.equal(0).select(1, 0.5)), 'KERNEL_TYPE_MISMATCH', /0\.5/);
});

test('a component that a match may lack is refused', () => {
  for (const terms of [[Cell], [Cell, Without(Other)], [AnyOf(Cell, Other)]]) {
    refused(() => kernel(world.query(...terms), {}, (row) => row(Other)), 'KERNEL_NOT_IN_QUERY', /Add Other/);
  }
});

test('a write to an immutable component is refused', () => {
  for (const method of ['assign', 'addAssign', 'subAssign', 'mulAssign', 'divAssign']) {
    refusedBuild((_, row) => row(Fixed).f[method](1), 'IMMUTABLE_COMPONENT', /Fixed/);
  }
});

test("JavaScript's own operators are refused", () => {
  refusedBuild(({ f }) => f.assign(f + 1), 'KERNEL_MISUSE', /add\(\)/);
  refusedBuild(({ f }) => f < 1, 'KERNEL_MISUSE');
  refusedBuild((cell) => Object.assign(cell, { f: 1 }), 'KERNEL_MISUSE', /Cell\.f.*assign/);
});

test('an expression or row is refused outside its own build', () => {
  const kept = {};
  kernel(query, {}, (row) =>
    row.flag(Object.assign(kept, { row, f: row(Cell).f, isZero: row(Cell).f.equal(0) }).isZero),
  );
  const { row, f, isZero } = kept;
  for (const use of [() => f.add(1), () => f.assign(1), () => row(Cell), () => row.flag(isZero)]) {
    refused(use, 'KERNEL_MISUSE', /params/);
  }
  refusedBuild((cell) => cell.f.assign(f), 'KERNEL_MISUSE');
  refusedBuild(async () => {}, 'KERNEL_MISUSE', /async/);
});

test('bad arguments are refused', () => {
  refused(() => kernel([Cell], {}, () => {}), 'BAD_ARGUMENT', /query/);
  refused(() => kernel(query, () => {}), 'BAD_ARGUMENT', /params/);
  refused(() => kernel(query, { dt: 0.016 }, () => {}), 'BAD_ARGUMENT', /params\.dt.*f32/);
  refused(() => kernel(query, {}), 'BAD_ARGUMENT', /build/);
  refusedBuild((_, row) => row('Cell'), 'BAD_ARGUMENT', /component/);
  for (const operand of [undefined, '1', true]) refusedBuild(({ f }) => f.add(operand), 'BAD_ARGUMENT', /`add`/);
});

test('a kernel of the largest size runs, and a larger one is refused', () => {
  const plain = new World({ capacity: 8, memory: 'plain' });
  const entities = [plain.spawn(Other), plain.spawn(Other({ f: 1 }))];
  // The field, the number and each sum are a value.
  const counting = (steps) =>
    kernel(plain.query(Other), {}, (row) => {
      for (let step = 0; step < steps; step++) row(Other).f.addAssign(1);
    });
  counting(32_766).run();
  assert.deepEqual(
    entities.map((entity) => plain.get(entity, Other).f),
    [32_766, 32_767],
  );
  refused(() => counting(32_767), 'KERNEL_TOO_LARGE', /32769.*32768/);
});

test('a kernel that does nothing is allowed', () => {
  const entity = world.spawn(Cell({ f: 1 }), Fixed);
  const idle = kernel(query, {}, () => {});
  idle.run();
  assert.deepEqual([idle.backend, idle.flagged.count, world.get(entity, Cell).f], ['simd', 0, 1]);
});

test.run();
