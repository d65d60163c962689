import assert from 'node:assert/strict';
import { Added, AllowDisabled, AnyOf, Changed, ChildOf, component, Disabled, Without } from 'hookwright';
import { test } from 'uvu';
import { refused, slotsOf, tags, worldTest } from '../../support/worlds.js';

const [A, B, C, D] = tags(4);

worldTest('every kind of term agrees with its definition, through every reader', ({ world }) => {
  const all = Array.from({ length: 16 }, (_, bits) => world.spawn(...[A, B, C, D].filter((_, k) => bits & (1 << k))));
  const cases = [
    [[], () => true],
    [[A], (a) => a],
    [[A, B, A], (a, b) => a && b],
    [[A, Without(B, C)], (a, b, c) => a && !b && !c],
    [[Without(A), Without(D)], (a, _b, _c, d) => !a && !d],
    [[AnyOf(A, B)], (a, b) => a || b],
    [[AnyOf(A, B), AnyOf(C, D)], (a, b, c, d) => (a || b) && (c || d)],
    [[D, AnyOf(A, B), Without(B)], (a, b, _c, d) => d && a && !b],
    [[A, Without(A)], () => false],
    [[component('Unused')], () => false],
  ];
  for (const [terms, wanted] of cases) {
    const query = world.query(...terms);
    const expected = all.filter((e) => wanted(...[A, B, C, D].map((tag) => world.has(e, tag))));
    const visited = [];
    query.each((entity, slot) => visited.push([entity, slot]));
    assert.deepEqual([...query], expected, `${wanted}`);
    assert.deepEqual(
      all.filter((e) => query.has(e)),
      expected,
    );
    assert.deepEqual(
      slotsOf(query).map((slot) => world.entityAt(slot)),
      expected,
    );
    assert.deepEqual(
      visited,
      expected.map((e) => [e, world.slotOf(e)]),
    );
    assert.equal(query.count(), expected.length);
  }
});

worldTest('a query that only excludes follows spawns and despawns', ({ world }) => {
  const query = world.query(Without(A));
  assert.equal(query.count(), 0);
  const [empty, other] = [world.spawn(), world.spawn(B)];
  assert.deepEqual([...query], [empty, other]);
  world.despawn(empty);
  world.spawnBatch(40, B);
  assert.equal(query.count(), 41);
  world.despawnAll();
  assert.equal(query.count(), 0);
});

worldTest('the same terms give the same query, unless they track changes', ({ world, create }) => {
  assert.equal(world.query(A, Without(B), AnyOf(C, D)), world.query(A, Without(B), AnyOf(C, D)));
  assert.equal(world.query(A, B), world.query(B, A));
  assert.notEqual(world.query(AnyOf(A, B), AnyOf(C, D)), world.query(AnyOf(A, B, C, D)));
  assert.notEqual(world.query(A), world.query(A, AllowDisabled));
  assert.notEqual(world.query(A), create().query(A));
  assert.notEqual(world.query(Added(A)), world.query(Added(A)));
  assert.notEqual(world.query(Changed(A)), world.query(Changed(A)));
});

worldTest('single gives the only match, and refuses none or several', ({ world }) => {
  const query = world.query(A);
  refused(() => query.single(), 'NOT_SINGLE', /0|no/);
  const only = world.spawn(A);
  assert.equal(query.single(), only);
  world.spawn(A);
  refused(() => query.single(), 'NOT_SINGLE', /2/);
});

worldTest('disabled entities match only a query that names Disabled or AllowDisabled', ({ world }) => {
  world.spawn(A);
  const hidden = world.spawn(A, Disabled);
  world.spawn(A, Disabled);
  const counts = () =>
    [[], [Disabled], [AllowDisabled], [Without(Disabled)], [AnyOf(A, Disabled)]].map((terms) =>
      world.query(A, ...terms).count(),
    );
  assert.deepEqual(counts(), [1, 2, 3, 1, 3]);
  assert.deepEqual([world.query().count(), world.query(A).has(hidden), world.has(hidden, A)], [1, false, true]);
  world.remove(hidden, Disabled);
  assert.deepEqual(counts(), [2, 1, 3, 2, 3]);
});

worldTest('Disabled is not inherited, and hooks and links ignore it', ({ world, traced, take }) => {
  const parent = world.spawn(Disabled);
  const child = world.spawn(A, ChildOf({ target: parent }));
  assert.ok(world.query(A).has(child));
  world.insert(parent, traced('X'));
  assert.equal(take(), 'H.add(X) O.add(X) H.ins(X) O.ins(X)');
  world.insert(child, Disabled);
  world.despawn(parent);
  assert.equal(world.entityCount, 0);
});

test.run();
