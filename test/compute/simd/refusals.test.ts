import assert from 'node:assert/strict';
import { AnyOf, component, f32, f64, i32, ref, str, u32, vec, Without, World } from 'hookwright';
import { kernel } from 'hookwright/simd';
import { test } from 'uvu';
import { refused } from '../../support/worlds.js';

const OTHER_TYPES = { f64, str, ref: ref(() => 0), vec: vec(f64, 2) };
const Cell = component('Cell', { f: f32, i: i32, u: u32, ...OTHER_TYPES });
const Fixed = component('Fixed', { f: f32 }, { immutable: true });
const Other = component('Other', { f: f32 });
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
