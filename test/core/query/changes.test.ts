import assert from 'node:assert/strict';
import {
  Added,
  AllowDisabled,
  AnyOf,
  Changed,
  ChildOf,
  Children,
  component,
  Disabled,
  f64,
  onAdd,
  Without,
} from 'hookwright';
import { test } from 'uvu';
import { slotsOf, spawnMany, worldTest } from '../../support/worlds.js';

const A = component('A', { v: f64 });
const B = component('B', { v: f64 });

worldTest('Added and Changed report each kind of step', ({ world }) => {
  const [added, changed] = [world.query(Added(A)), world.query(Changed(A))];
  const e = world.spawn(A);
  const steps = [
    [() => {}, 1, 1],
    [() => {}, 0, 0],
    [() => world.insert(e, A), 0, 1],
    [() => world.insertIfNew(e, A), 0, 0],
    [() => world.insert(e, B), 0, 0],
    [() => world.set(e, B, { v: 1 }), 0, 0],
    [() => world.set(e, A, { v: 0 }), 0, 1],
    [() => world.markChanged(e, A), 0, 1],
    [() => world.columns(A).v.fill(3), 0, 0],
    [() => [world.remove(e, A), world.insert(e, A)], 1, 1],
    [() => [world.set(e, A, { v: 1 }), world.remove(e, A)], 0, 0],
    [() => [world.commands.insert(e, A), world.flush()], 1, 1],
    [() => [world.markChanged(e, A), world.despawn(e), world.spawn(B)], 0, 0],
    [() => world.spawnBatch(70, A), 70, 70],
    [() => [world.despawnAll(), world.spawn(component('Needy', {}, { requires: [A] }))], 1, 1],
  ];
  for (const [step, ...expected] of steps) {
    step();
    assert.deepEqual([added.matches().count, changed.matches().count], expected, `${step}`);
  }
});

worldTest('a change query reports everything the first time, however late it is made', ({ world }) => {
  const entities = spawnMany(world, 40, A);
  assert.deepEqual([...world.query(Added(A))], entities);
  assert.deepEqual([...world.query(Changed(A))], entities);
  assert.deepEqual([...world.query(Changed(A))], entities);
});

worldTest('each query keeps its own place', ({ world }) => {
  const [a, b] = spawnMany(world, 2, A);
  const [often, seldom] = [world.query(Changed(A)), world.query(Changed(A))];
  for (const query of [often, seldom]) query.matches();
  world.markChanged(b, A);
  assert.deepEqual([...often], [b]);
  world.markChanged(a, A);
  assert.deepEqual([...often], [a]);
  assert.deepEqual([...seldom], [a, b]);
});

worldTest('matches, each and iteration consume; count, has and single do not', ({ world }) => {
  const e = world.spawn(A);
  const query = world.query(Changed(A));
  for (const consume of [() => query.matches(), () => query.each(() => {}), () => [...query]]) {
    world.markChanged(e, A);
    for (let k = 0; k < 2; k++) assert.deepEqual([query.count(), query.has(e), query.single()], [1, true, e]);
    consume();
    assert.deepEqual([query.count(), query.has(e)], [0, false]);
  }
});

worldTest('count on a change query leaves the matches being walked alone', ({ world }) => {
  const entities = spawnMany(world, 3, A);
  const query = world.query(Changed(A));
  const matches = query.matches();
  world.markChanged(entities[2], A);
  assert.deepEqual([query.count(), query.single()], [1, entities[2]]);
  assert.deepEqual([matches.count, matches.slots[0]], [3, world.slotOf(entities[0])]);
});

worldTest('Added beside other terms sees each entity once', ({ world }) => {
  const query = world.query(Added(A), B);
  for (let round = 0; round < 3; round++) {
    const e = world.spawn(A, B);
    world.spawn(A);
    assert.deepEqual([...query], [e]);
  }
});

worldTest(
  'a change that happened while an entity did not match is not reported later, unless it was disabled',
  ({ world }) => {
    const query = world.query(Changed(A), Without(B));
    const [excluded, disabled] = [world.spawn(A, B), world.spawn(A, Disabled)];
    assert.deepEqual([...query], []);
    world.remove(excluded, B);
    world.remove(disabled, Disabled);
    assert.deepEqual([...query], [disabled]);
  },
);

worldTest('several change terms must all hold', ({ world }) => {
  const [both, one] = spawnMany(world, 2, A, B);
  const query = world.query(Changed(A), Changed(B));
  query.matches();
  for (const e of [both, one]) world.markChanged(e, A);
  world.markChanged(both, B);
  assert.deepEqual(slotsOf(query), [world.slotOf(both)]);
});

worldTest('a loop over a change query is safe, and its own changes come next time', ({ world }) => {
  const [a, b, c] = spawnMany(world, 3, A);
  const query = world.query(Changed(A));
  const visited = [];
  query.each((e) => {
    visited.push(e);
    world.despawn(b);
    world.set(a, A, { v: 1 });
  });
  assert.deepEqual(visited, [a, c]);
  assert.deepEqual([...query], [a]);
});

worldTest('an Add observer already finds its entity in Added', ({ world, log, take }) => {
  const query = world.query(Added(A));
  query.matches();
  world.observe(onAdd(A), (_, { entity }) => log(query.has(entity)));
  world.insert(world.spawn(), A);
  assert.equal(take(), 'true');
});

worldTest('despawnAll of a change query takes what it reports', ({ world }) => {
  const [kept, marked] = spawnMany(world, 2, A);
  const query = world.query(Changed(A));
  query.matches();
  world.markChanged(marked, A);
  world.despawnAll(query);
  assert.deepEqual([...world.query()], [kept]);
});

worldTest('linking and unlinking mark the backlink changed', ({ world }) => {
  const parent = world.spawn();
  const query = world.query(Changed(Children));
  world.spawn(ChildOf({ target: parent }));
  assert.deepEqual([[...query], [...query]], [[parent], []]);
  const second = world.spawn(ChildOf({ target: parent }));
  assert.deepEqual([...query], [parent]);
  world.despawn(second);
  assert.deepEqual([...query], [parent]);
});

worldTest('news from while an entity is disabled waits until it is enabled', ({ world }) => {
  const queries = [Changed(A), Added(A), AnyOf(Changed(A), Added(B))].map((term) => world.query(term));
  const allowed = world.query(Changed(A), AllowDisabled);
  const read = () => [...queries, allowed].map((query) => [...query]);
  world.spawnBatch(70, component('Filler'));
  const [quiet, written] = [world.spawn(A), world.spawn(A)];
  read();
  world.set(written, A, { v: 1 });
  for (const entity of [quiet, written]) world.insert(entity, Disabled);
  const pooled = world.spawn(A, Disabled);
  assert.deepEqual(read(), [[], [], [], [written, pooled]]);
  assert.deepEqual(read(), [[], [], [], []]);
  for (const entity of [quiet, written, pooled]) world.remove(entity, Disabled);
  assert.deepEqual([queries[0].has(written), queries[0].has(quiet)], [true, false]);
  assert.deepEqual(read(), [[written, pooled], [pooled], [written, pooled], []]);
  assert.deepEqual(read(), [[], [], [], []]);
});

test.run();
