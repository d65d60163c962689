import assert from 'node:assert/strict';
import { component, f32, i32, u32, World } from 'hookwright';
import { kernel } from 'hookwright/simd';
import { test } from 'uvu';
import { EDGES, NUMBER_TYPES, OPERATORS } from './reference.js';

const FIELDS = { f32, i32, u32 };
const BACKENDS = { wasm: 'simd', plain: 'js' };

/** Runs the operator on every pair of edge values. The second operand comes from a field, a parameter or a literal. */
function check(name, type, memory, source) {
  const { arity, gives = type, apply } = OPERATORS[name];
  const Cell = component('Cell', { a: FIELDS[type], b: FIELDS[type], out: FIELDS[gives] ?? i32 });
  const edges = EDGES[type];
  const world = new World({ memory, capacity: 1024 });
  for (const a of edges) for (const b of edges) world.spawn(Cell({ a, b }));
  const columns = world.columns(Cell);
  const build = (literal) =>
    kernel(world.query(Cell), { b: FIELDS[type] }, (row, params) => {
      const { a, b, out } = row(Cell);
      const result = a[name](...[{ field: b, param: params.b, literal }[source], 3].slice(0, arity - 1));
      out.assign(gives === 'condition' ? result.toI32() : result);
    });
  for (const shared of source === 'field'
    ? [0]
    : edges.filter((_, i) => source === 'param' || /^m(in|ax)$/.test(name) || i % 4 === 3)) {
    const built = build(shared);
    assert.equal(built.backend, BACKENDS[memory]);
    built.params.b = shared;
    built.run();
    for (let slot = 0; slot < edges.length ** 2; slot += source === 'field' ? 1 : edges.length) {
      const operands = [columns.a[slot], source === 'field' ? columns.b[slot] : shared, 3].slice(0, arity);
      assert.equal(columns.out[slot], Number(apply(type, operands)), `${memory} ${source} ${name}(${operands})`);
    }
  }
}

for (const [name, { types, arity }] of Object.entries(OPERATORS)) {
  for (const type of types.filter((each) => NUMBER_TYPES.includes(each))) {
    test(`${type} ${name} is right at the edges`, () => {
      const sources = arity === 2 && /shift|div|sub|min|max/.test(name) ? ['field', 'param', 'literal'] : ['field'];
      for (const memory of Object.keys(BACKENDS)) for (const source of sources) check(name, type, memory, source);
    });
  }
}

test.run();
