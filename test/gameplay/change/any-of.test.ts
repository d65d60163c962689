import assert from 'node:assert/strict';
import { Added, AllowDisabled, AnyOf, Changed, component, Disabled, onEnter, Without } from 'hookwright';
import { test } from 'uvu';
import { refused, seededRandom, spawnMany, worldTest } from '../../support/worlds.js';

const [A, B, C, D] = ['A', 'B', 'C', 'D'].map((name) => component(name));

worldTest('AnyOf over Added, Changed and components agrees with a plain model', ({ world }) => {
  const random = seededRandom(3);
  const entities = spawnMany(world, 100);
  const readers = [
    [[AnyOf(Changed(A), Added(B))], (e, news) => news(e, 'changed', A) || news(e, 'added', B)],
    [[AnyOf(Added(A), AnyOf(C, Changed(A)))], (e, news) => world.has(e, C) || news(e, 'changed', A)],
    [
      [AnyOf(Changed(A), Changed(B)), AnyOf(Changed(B), Added(C)), Without(D)],
      (e, news) => (news(e, 'changed', B) || (news(e, 'changed', A) && news(e, 'added', C))) && !world.has(e, D),
    ],
    [[Changed(A), AnyOf(Changed(A), Added(D))], (e, news) => news(e, 'changed', A)],
  ].map(([terms, rule]) => ({ query: world.query(...terms), rule, marks: new Set() }));
  let total = 0;
  for (let turn = 0; turn < 3000; turn++) {
    const [e, type] = [entities[random(100)], [A, B, C, D][random(4)]];
    const kinds = world.has(e, type) ? ['changed'] : ['added', 'changed'];
    if (random(3) === 0) {
      world.remove(e, type);
    } else {
      world.insert(e, type);
      for (const { marks } of readers) for (const kind of kinds) marks.add(`${e} ${kind} ${type.name}`);
    }
    if (random(30) > 0) continue;
    const { query, rule, marks } = readers[random(readers.length)];
    const news = (one, kind, of) => world.has(one, of) && marks.has(`${one} ${kind} ${of.name}`);
    const expected = entities.filter((one) => rule(one, news));
    assert.deepEqual([query.count(), entities.filter((one) => query.has(one))], [expected.length, expected]);
    assert.deepEqual([...query], expected);
    marks.clear();
    total += expected.length;
  }
  assert.ok(total > 500);
});

worldTest('each such query has its own memory, and leaves out disabled entities', ({ world }) => {
  const term = AnyOf(Changed(A), Changed(B));
  const [both, hidden] = [world.spawn(A, B), world.spawn(A, Disabled)];
  const query = world.query(term);
  assert.deepEqual([[...query], [...query], [...world.query(term, AllowDisabled)]], [[both], [], [both, hidden]]);
  assert.equal(world.query(AnyOf(A, AnyOf(B))), world.query(AnyOf(B, A)));
});

test('AnyOf refuses other filters, and onEnter refuses it with a change in it', () => {
  for (const terms of [[], [Without(A)], [A, AllowDisabled], [A, {}]]) refused(() => AnyOf(...terms), 'BAD_ARGUMENT');
  refused(() => onEnter(AnyOf(A, Changed(B))), 'BAD_ARGUMENT', /Changed/);
});

test.run();
