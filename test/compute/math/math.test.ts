import assert from 'node:assert/strict';
import { component, f32, World } from 'hookwright';
import { atan2, cos, exp, log, sin } from 'hookwright/math';
import { kernel } from 'hookwright/simd';
import { test } from 'uvu';
import { LONG } from '../../support/programs.js';

const math = { sin, cos, exp, log, atan2 };
const COUNT = LONG ? 2_000_000 : 40_000;
const SPECIAL = [0, -0, Infinity, -Infinity, NaN];
const spread = (low, high) => Float32Array.from({ length: COUNT }, (_, k) => low + ((high - low) * k) / (COUNT - 1));
/** Of every size and both signs, with those that are not normal. */
const ANY = new Float32Array(Int32Array.from({ length: COUNT }, (_, k) => Math.imul(k, 0x9e37_79b9)).buffer);

function close(name, ...operands) {
  const [got, wanted] = [math[name](...operands), Math[name](...operands)];
  if (Object.is(got, Math.fround(wanted))) return;
  if (!(Math.abs(got - wanted) <= 1e-6 * Math.max(1, Math.abs(wanted)))) {
    assert.fail(`${name}(${operands}) is ${got}, not ${wanted}`);
  }
}

test('each function is within 1e-6', () => {
  for (const angle of [...spread(-1000, 1000), ...spread(-7, 7)]) for (const name of ['sin', 'cos']) close(name, angle);
  for (const x of [...spread(-110, 90), ...ANY]) close('exp', x);
  for (const x of [...spread(0, 4), ...ANY]) close('log', x);
  for (const angle of spread(-4, 4)) close('atan2', Math.fround(Math.sin(angle)), Math.fround(Math.cos(angle)));
  for (let k = 1; k < COUNT; k++) close('atan2', ANY[k], ANY[(7 * k) % COUNT]);
});

test('a sine or cosine of any angle is within ±1', () => {
  assert.ok(ANY.filter(Number.isFinite).every((x) => Math.abs(math.sin(x)) <= 1 && Math.abs(math.cos(x)) <= 1));
});

test('zeros, infinities and NaN give what Math gives', () => {
  for (const x of SPECIAL) {
    for (const name of ['sin', 'cos', 'exp', 'log']) assert.equal(math[name](x), Math[name](x), `${name}(${x})`);
    for (const y of [...SPECIAL, 1, -1]) {
      for (const operands of [
        [y, x],
        [x, y],
      ]) {
        close('atan2', ...operands);
        assert.equal(Math.sign(math.atan2(...operands)), Math.sign(Math.atan2(...operands)), `atan2(${operands})`);
      }
    }
  }
});

for (const memory of ['wasm', 'plain']) {
  test(`a kernel in ${memory} memory gives the same bits as plain code`, () => {
    const names = ['sin', 'cos', 'exp', 'log', 'atan2'];
    const Row = component('Row', Object.fromEntries(['x', 'y', ...names].map((name) => [name, f32])));
    const world = new World({ memory, capacity: COUNT });
    world.spawnBatch(COUNT, Row);
    const columns = world.columns(Row);
    const built = kernel(world.query(Row), {}, (row) => {
      const fields = row(Row);
      for (const name of names) fields[name].assign(name === 'atan2' ? fields.x.atan2(fields.y) : fields.x[name]());
    });
    columns.y.set(ANY.slice().reverse());
    for (const inputs of [ANY, spread(-1000, 1000), spread(-3, 3)]) {
      columns.x.set(inputs);
      built.run();
      for (const name of names) {
        const wrong = inputs.findIndex((x, k) => !Object.is(columns[name][k], math[name](x, columns.y[k])));
        assert.equal(wrong, -1, `${name} of ${inputs[wrong]}`);
      }
    }
  });
}

test.run();
