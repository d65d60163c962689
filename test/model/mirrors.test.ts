// Seeded churn, with whole words of entities and components on many mask pages, against plain sets.
import assert from 'node:assert/strict';
import { Added, AnyOf, bundle, Changed, component, Disabled, f32, onEnter, onExit, Without } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { LONG } from '../support/programs.js';
import { seededRandom, tags, worldTest } from '../support/worlds.js';

const ROUNDS = LONG ? 5000 : 150;
const V = component('V', { v: f32 });
const spread = tags(1100);
const [A, B, C, D] = [0, 40, 1000, 1099].map((k) => spread[k]);
const KINDS = [V, A, B, C, D, Disabled];

/** Returns a function that makes one random change. It tells `written` of each V that is added or changed. */
function churner(world, written = (_entity, _isNew) => {}) {
  for (const tag of spread) world.columns(tag);
  const random = seededRandom(Number(process.env.SEED ?? 1));
  const some = () => KINDS.filter(() => random(3) === 0);
  const everything = () => Array.from({ length: world.capacity }, (_, slot) => world.entityAt(slot)).filter(Boolean);
  const onSome = (act) => () => {
    for (const e of everything()) if (random(20) === 0) act(e, some(), world.has(e, V));
  };
  const changes = [
    () => {
      const [before, parts] = [new Set(everything()), some()];
      world.spawnBatch(Math.min(random(200), world.capacity - world.entityCount), bundle(...parts));
      for (const e of everything()) if (!before.has(e) && parts.includes(V)) written(e, true);
    },
    onSome((e, parts, had) => [world.insert(e, ...parts), parts.includes(V) && written(e, !had)]),
    onSome((e, parts, had) => [world.insertIfNew(e, ...parts), parts.includes(V) && !had && written(e, true)]),
    onSome((e, _, had) => had && [world.markChanged(e, V), written(e, false)]),
    onSome((e, parts) => world.remove(e, ...parts)),
    onSome((e) => world.despawn(e)),
    () => (random(4) ? world.despawnAll(world.query(KINDS[random(KINDS.length)])) : world.despawnAll()),
  ];
  return () => changes[random(changes.length)]();
}

worldTest('sets kept by onEnter and onExit equal their queries', ({ world }) => {
  const change = churner(world);
  const shapes = [[], [A, Without(C)], [AnyOf(B, D), AnyOf(V, C)], [Without(V, D)], [Disabled, B]];
  const mirrors = shapes.map((terms) => {
    const members = new Set();
    world.observe(onEnter(...terms), (_, { entity }) => assert.ok(!members.has(entity) && members.add(entity)));
    world.observe(onExit(...terms), (_, { entity }) => assert.ok(members.delete(entity)));
    return members;
  });
  for (let round = 0; round < ROUNDS; round++) {
    change();
    for (const [k, terms] of shapes.entries()) assert.deepEqual(mirrors[k], new Set(world.query(...terms)));
  }
});

worldTest('Added and Changed report exactly what was written since each was last read', ({ world }) => {
  const readers = [1, 4].flatMap((period) =>
    [Added, Changed].map((filter) => ({ filter, period, query: world.query(filter(V), Without(D)), news: new Set() })),
  );
  const change = churner(world, (entity, isNew) => {
    for (const { filter, news } of readers) if (isNew || filter === Changed) news.add(entity);
  });
  let reported = 0;
  for (let round = 0; round < ROUNDS; round++) {
    change();
    if (round % 10 === 0) audit(world);
    for (const { query, news } of readers.filter(({ period }) => round % period === 0)) {
      const expected = [...world.query(V, Without(D))].filter((e) => news.has(e));
      assert.deepEqual([...query], expected);
      reported += expected.length;
      for (const entity of news) if (!world.has(entity, Disabled)) news.delete(entity);
    }
  }
  assert.ok(reported > 100);
});

test.run();
