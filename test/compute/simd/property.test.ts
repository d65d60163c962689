import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Changed, component, f32, i32, u32, Without, World } from 'hookwright';
import { kernel } from 'hookwright/simd';
import { test } from 'uvu';
import { LONG } from '../../support/programs.js';
import { seededRandom, slotsOf } from '../../support/worlds.js';
import { bitsOf, EDGES, NUMBER_TYPES, OPERATORS, toType } from './reference.js';

const SCHEMA = { x: f32, y: f32, z: f32, i: i32, j: i32, u: u32, v: u32 };
const TYPES = { x: 'f32', y: 'f32', z: 'f32', i: 'i32', j: 'i32', u: 'u32', v: 'u32' };
const NAMES = Object.keys(TYPES);
const Data = component('Data', SCHEMA);
const Skipped = component('Skipped');
/** Quiet and signalling, of both signs, with and without a payload. */
const NAN_BITS = [0x7fc00000, 0xffc00000, 0x7fc12345, 0x7f800001, 0xffa00000];

function pick(random, list) {
  return list[random(list.length)];
}

function randomValue(random, type, edgeOdds = 2) {
  if (random(edgeOdds) === 0) return pick(random, EDGES[type]);
  return toType(type, type === 'f32' ? (random(2001) - 1000) / 7 : random(2) ? random(2 ** 32) : random(40));
}

/** Statements over a growing list of values, so that old values are used after their fields were assigned. */
function randomProgram(random, length) {
  const types = [];
  const steps = [];
  const push = (type, step) => {
    steps.push(step);
    return types.push(type) - 1;
  };
  const fresh = (type) => {
    if (type === 'condition') return push(type, { call: 'lessThan', type: 'f32', on: [fresh('f32'), fresh('f32')] });
    const name = pick(
      random,
      NAMES.filter((each) => TYPES[each] === type),
    );
    return push(type, random(4) === 0 ? { param: name } : { field: name });
  };
  const value = (type) => {
    const earlier = types.flatMap((each, index) => (each === type ? [index] : []));
    return earlier.length > 0 && random(4) > 0 ? pick(random, earlier.slice(-4)) : fresh(type);
  };
  const operand = (type) =>
    type !== 'condition' && random(4) === 0 ? { literal: randomValue(random, type) } : value(type);

  for (let n = 1; n <= length; n++) {
    const kind = n === length ? 0 : random(12);
    if (kind < 3) {
      const name = pick(random, NAMES);
      const how = pick(random, ['assign', 'assign', 'add', 'add', 'sub', 'mul', 'div']);
      push(null, { write: name, how, on: [operand(TYPES[name])] });
    } else if (kind === 3) push(null, { flag: true, on: [value('condition')] });
    else if (kind === 4) {
      const type = pick(random, [...NUMBER_TYPES, 'condition']);
      const arms = [value(type), operand(type)];
      push(type, { call: 'select', on: [value('condition'), ...(random(2) ? arms : arms.reverse())] });
    } else {
      const call = pick(random, Object.keys(OPERATORS));
      const { types: taken, arity, gives } = OPERATORS[call];
      const type = pick(random, taken);
      push(gives ?? type, { call, type, on: [value(type), ...Array.from({ length: arity - 1 }, () => operand(type))] });
    }
  }
  return steps;
}

function interpret(steps, perform) {
  const values = [];
  for (const step of steps)
    values.push(
      perform(
        step,
        step.on?.map((its) => its.literal ?? values[its]),
      ),
    );
  return values;
}

function describe(steps, row, params) {
  const values = interpret(steps, ({ field, param, write, how, flag, call }, operands) => {
    if (write) return row(Data)[write][how === 'assign' ? how : `${how}Assign`](operands[0]);
    if (flag) return row.flag(operands[0]);
    if (call) return operands[0][call](...operands.slice(1));
    return field ? row(Data)[field].copy() : params[param];
  });
  // A condition that nothing takes would be refused.
  for (const value of values) value?.toI32();
}

/** Returns whether the row is flagged. */
function runPlainly(steps, columns, slot, params) {
  let flagged = false;
  interpret(steps, ({ field, param, write, how, flag, call, type }, operands) => {
    if (write)
      columns[write][slot] = OPERATORS[how]?.apply(TYPES[write], [columns[write][slot], operands[0]]) ?? operands[0];
    else if (flag) flagged ||= operands[0];
    else if (call === 'select') return operands[0] ? operands[1] : operands[2];
    else if (call) return OPERATORS[call].apply(type, operands);
    return field ? columns[field][slot] : params[param];
  });
  return flagged;
}

/** Stretches that are full, empty, sparse and half full, in a world whose last word may be ragged. */
function randomWorld(seed, count, memory) {
  const random = seededRandom(seed);
  const world = new World({ memory, capacity: count + random(2) * random(70) });
  const columns = world.columns(Data);
  const edgeOdds = pick(random, [2, 20, 1000]);
  const dead = [];
  let percent = 100;
  for (let slot = 0; slot < count; slot++) {
    if (random(50) === 0) percent = pick(random, [0, 5, 50, 90, 100, 100]);
    const matches = random(100) < percent;
    const reason = matches ? -1 : random(3);
    const entity = world.spawn(...(reason === 0 ? [] : reason === 1 ? [Data, Skipped] : [Data]));
    if (reason === 2) dead.push(entity);
    for (const name of NAMES) {
      columns[name][slot] = randomValue(random, TYPES[name], edgeOdds);
      if (Number.isNaN(columns[name][slot])) bitsOf(columns[name])[slot] = pick(random, NAN_BITS);
    }
  }
  for (const entity of dead) world.despawn(entity);
  return world;
}

function check(programSeed, length, worldSeed, count, filtered) {
  const random = seededRandom(programSeed);
  const steps = randomProgram(random, length);
  const params = Object.fromEntries(NAMES.map((name) => [name, randomValue(random, TYPES[name], 4)]));
  const [simd, js] = ['wasm', 'plain'].map((memory) => {
    const world = randomWorld(worldSeed, count, memory);
    const query = world.query(filtered ? Changed(Data) : Data, Without(Skipped));
    const built = kernel(query, SCHEMA, (row, given) => describe(steps, row, given));
    Object.assign(built.params, params);
    built.run();
    return { backend: built.backend, columns: world.columns(Data), flagged: slotsOf({ matches: () => built.flagged }) };
  });
  const plain = randomWorld(worldSeed, count, 'plain');
  const columns = plain.columns(Data);
  const matching = slotsOf(plain.query(Data, Without(Skipped)));
  const flagged = matching.filter((slot) => runPlainly(steps, columns, slot, params));

  assert.deepEqual([simd.backend, js.backend], ['simd', 'js']);
  assert.deepEqual([simd.flagged, js.flagged], [flagged, flagged]);
  const matches = new Set(matching);
  for (const name of NAMES) {
    assert.deepEqual(bitsOf(simd.columns[name]), bitsOf(js.columns[name]), `the back ends differ in ${name}`);
    // A plain loop has no say in the bits of the NaNs that it writes. Every other bit must agree.
    const comparable = (column) =>
      bitsOf(column).map((bits, slot) => (matches.has(slot) && Number.isNaN(column[slot]) ? -1 : bits));
    assert.deepEqual(comparable(simd.columns[name]), comparable(columns[name]), `the plain loop differs in ${name}`);
  }
}

test('random kernels on random worlds agree between both back ends and a plain loop', () => {
  const seed = fc.noShrink(fc.noBias(fc.nat()));
  const length = fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 150 }));
  const count = fc.oneof({ arbitrary: fc.integer({ min: 1, max: 300 }), weight: 9 }, fc.integer({ min: 1, max: 2200 }));
  fc.assert(
    fc.property(seed, length, seed, count, fc.boolean(), check),
    LONG ? { numRuns: 5000 } : { numRuns: 250, seed: 1 },
  );
});

test.run();
