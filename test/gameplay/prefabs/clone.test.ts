import assert from 'node:assert/strict';
import {
  Added,
  bool,
  bundle,
  Changed,
  ChildOf,
  Children,
  clone,
  component,
  componentsOf,
  connect,
  Disabled,
  eachPair,
  entityRef,
  f32,
  f64,
  indexBy,
  NO_ENTITY,
  onAdd,
  onEnter,
  pair,
  pairOf,
  ref,
  related,
  relationship,
  str,
  u8,
  u32,
  vec,
  withChildren,
} from 'hookwright';
import { describe, trace } from 'hookwright/debug';
import { Transient } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, seededRandom, spawnMany, tags, throwing, worldTest } from '../../support/worlds.js';

const Name = component('Name', { text: str }, { immutable: true });
const Aim = component('Aim', { at: entityRef });
const Holds = pair('Holds', { count: u8 });
const [Follows, Followers] = relationship('Follows', 'Followers');
const [Owned, Owns] = relationship('Owned', 'Owns', { linkedDespawn: true });
const namesOf = (world, entities) => entities.map((entity) => world.get(entity, Name).text).join(' ');

worldTest('componentsOf lists what an entity has, backlinks too, in a callback as well', ({ world }) => {
  const many = tags(200);
  world.spawn(...many);
  const seen = [];
  world.observe(onAdd(Aim), (deferred, { entity }) => seen.push(componentsOf(deferred, entity)));
  world.observe(onAdd(Name), () => seen.push('name'));
  const entity = world.spawn(many[199], Aim, Name, many[3], withChildren(bundle()));
  assert.deepEqual(seen, [[many[3], many[199], Aim, Name], 'name']);
  assert.equal(componentsOf(world, entity).at(-1), Children);
  world.despawn(entity);
  refused(() => componentsOf(world, entity), 'DEAD_ENTITY', /componentsOf/);
});

worldTest('a clone has every value, its own ref where there is a create, and the same one otherwise', ({ world }) => {
  const Needed = component('Needed');
  const All = component(
    'All',
    { a: f64, b: u32, c: bool, d: vec(f32, 3), e: str, made: ref(() => []), shared: ref() },
    { requires: [Needed] },
  );
  const original = world.spawn(
    All({ a: -0, b: 4e9, c: true, d: [1, 2, 3], e: 'é', made: [1], shared: {} }),
    Disabled,
    Transient,
  );
  world.remove(original, Needed);
  const copy = clone(world, original);
  assert.deepEqual(componentsOf(world, copy), [All, Disabled, Transient]);
  assert.deepEqual(world.get(copy, All), world.get(original, All));
  assert.notEqual(world.get(copy, All).made, world.get(original, All).made);
  assert.equal(world.get(copy, All).shared, world.get(original, All).shared);
  assert.match(describe(world, copy), /b: 4000000000/);
});

worldTest('references to what was copied point to the copies, and the rest stay', ({ world }) => {
  const [fleet, enemy, dead] = spawnMany(world, 3);
  world.despawn(dead);
  // It takes the dead entity's slot.
  const ship = world.spawn(ChildOf({ target: fleet }), Aim({ at: dead }));
  const gun = world.spawn(ChildOf({ target: ship }), Aim({ at: enemy }), Follows({ target: enemy }));
  world.spawn(Owned({ target: gun }), Aim({ at: ship }), Follows({ target: ship }), Disabled);
  const fan = world.spawn(Follows({ target: ship }));

  const ship2 = clone(world, ship);
  const [gun2] = related(world, ship2, Children);
  const [drone2] = related(world, gun2, Owns);
  assert.equal(world.entityCount, 9);
  assert.deepEqual(related(world, fleet, Children), [ship, ship2]);
  assert.deepEqual(
    [ship2, gun2, drone2].map((entity) => world.get(entity, Aim).at),
    [dead, enemy, ship2],
  );
  assert.deepEqual(related(world, enemy, Followers), [gun, gun2]);
  assert.deepEqual(related(world, ship2, Followers), [drone2]);
  assert.equal(world.get(fan, Follows).target, ship);
});

worldTest('link order is kept, under a copied target and under one that is not', ({ create }) => {
  const random = seededRandom(7);
  for (let round = 0; round < 20; round++) {
    const world = create();
    const [root, leader] = spawnMany(world, 2);
    const children = Array.from({ length: 2 + random(9) }, (_, k) => world.spawn(Name({ text: `${k}` })));
    for (const [link, target] of [
      [ChildOf, root],
      [Follows, leader],
    ]) {
      for (const left = [...children]; left.length > 0; ) {
        world.insert(left.splice(random(left.length), 1)[0], link({ target }));
        spawnMany(world, random(3), Follows({ target: leader }));
      }
    }
    const before = related(world, leader, Followers);
    const copy = clone(world, root);
    assert.equal(namesOf(world, related(world, copy, Children)), namesOf(world, related(world, root, Children)));
    assert.equal(
      namesOf(world, related(world, leader, Followers).slice(before.length)),
      namesOf(
        world,
        before.filter((entity) => children.includes(entity)),
      ),
    );
  }
});

worldTest(
  'hooks see the whole copy with loading true, parents first, and their commands come last',
  ({ world, log, take }) => {
    const Ship = component(
      'Ship',
      {},
      {
        onAdd({ commands }, { entity, loading }) {
          if (!loading) commands.insert(entity, withChildren(Name({ text: 'turret' })));
        },
      },
    );
    const ship = world.spawn(Ship, Name({ text: 'ship' }));
    world.observe(onEnter(Name), (deferred, { entity, loading }) => {
      log(`${namesOf(deferred, [entity, ...related(deferred, entity, Children)])}:${loading}`);
      deferred.commands.spawn(Aim);
    });
    world.observe(onAdd(Aim), (_, { loading }) => log(`aim:${loading}`));
    clone(world, ship);
    assert.equal(take(), 'ship turret:true turret:true aim:false aim:false');
    assert.equal(world.query(Name).count(), 4);
  },
);

worldTest('change queries, indexes and the tracer hear of a clone', ({ world }) => {
  const parent = world.spawn(withChildren(Name({ text: 'a' })));
  const [child] = related(world, parent, Children);
  const index = indexBy(world, Name, 'text');
  const queries = [world.query(Added(Name)), world.query(Changed(Children))];
  for (const query of queries) query.matches();
  const traced = trace(world);
  const copy = clone(world, child);
  assert.deepEqual(
    queries.map((query) => [...query]),
    [[copy], [parent]],
  );
  assert.equal(index.count('a'), 2);
  assert.match(traced.format(), /^clone.*\n.*hook of ChildOf/);
  world.spawn(withChildren(Aim));
  assert.match(traced.format(), /withChildren.*\n.*commands.spawn\(Aim, ChildOf\)/);
});

worldTest('a pair goes with its source and never with its target', ({ world }) => {
  const [hero, gold, thief] = spawnMany(world, 3);
  const bag = world.spawn(ChildOf({ target: hero }));
  const pairs = [
    [hero, gold],
    [hero, bag],
    [hero, hero],
    [bag, gold],
    [thief, hero],
  ].map(([source, target], k) => connect(world, source, Holds({ count: k + 1 }), target));
  world.spawn(ChildOf({ target: pairs[0] }), Aim);
  // Being a child of the hero does not make the thief's pair the hero's.
  world.insert(pairs[4], ChildOf({ target: hero }), withChildren(Aim));

  const hero2 = clone(world, hero);
  const [bag2, ...others] = related(world, hero2, Children);
  const held = [];
  eachPair(world, hero2, Holds.outgoing, (other, entity) => held.push([other, world.get(entity, Holds).count]));
  assert.deepEqual(held, [
    [gold, 1],
    [bag2, 2],
    [hero2, 3],
  ]);
  assert.deepEqual(others, []);
  assert.notEqual(pairOf(world, bag2, Holds, gold), NO_ENTITY);
  assert.equal(pairOf(world, thief, Holds, hero2), NO_ENTITY);
  assert.equal(world.query(Aim).count(), 3);
  refused(() => clone(world, pairs[0]), 'BAD_ARGUMENT', /connect/);
  world.despawn(gold);
  assert.equal(world.query(Holds).count(), 5);
});

worldTest('a clone in the middle of a flush is linked as its original is', ({ world }) => {
  const [parent, gold] = spawnMany(world, 2);
  const Twin = component(
    'Twin',
    {},
    {
      onAdd({ commands }, { entity, loading }) {
        if (!loading) commands.run((whole) => clone(whole, entity));
      },
    },
  );
  world.spawn(Twin, ChildOf({ target: parent }));
  assert.equal(related(world, parent, Children).length, 2);

  const Dying = component('Dying', {}, { onDespawn: ({ commands }) => commands.run((whole) => clone(whole, parent)) });
  world.insert(gold, Dying);
  connect(world, parent, Holds, gold);
  world.despawn(gold);
  assert.deepEqual([world.entityCount, world.query(Holds).count()], [6, 0]);
});

worldTest('a clone that is refused makes nothing, and later handles are as they would have been', ({ create }) => {
  let onCreate = () => {};
  const Made = component('Made', { it: ref(() => onCreate() ?? new Date()) });
  const [world, twin] = [create({ capacity: 7 }), create({ capacity: 7 })];
  const [root] = [world, twin].map((one) => one.spawn(withChildren(Aim, Made)));
  onCreate = throwing();
  refused(() => clone(world, root), 'CALLBACK_FAILED', /`create` of Made/);
  onCreate = () => world.spawn();
  assert.equal(refused(() => clone(world, root), 'CALLBACK_FAILED').cause.code, 'STRUCTURAL_IN_CALLBACK');
  assert.deepEqual(spawnMany(world, 2), spawnMany(twin, 2));
  refused(() => clone(world, root), 'WORLD_FULL', /Cannot spawn 3/);
  assert.deepEqual(spawnMany(world, 2), spawnMany(twin, 2));
});

worldTest("a hook that throws leaves the copy whole, and the error has the copy's handle", ({ world }) => {
  const root = world.spawn(withChildren(Aim, Aim));
  world.observe(onAdd(Aim), throwing());
  const { entity, errors } = refused(() => clone(world, root), 'CALLBACK_FAILED');
  assert.notEqual(entity, root);
  assert.deepEqual([related(world, entity, Children).length, errors.length], [2, 2]);
});

worldTest('waiting commands go on waiting, and a deep chain needs no stack', ({ create }) => {
  const world = create({ capacity: 20_001 });
  const root = world.spawn();
  for (let depth = 1, target = root; depth < 10_000; depth++) target = world.spawn(ChildOf({ target }));
  const waiting = world.commands.spawn();
  clone(world, root);
  assert.deepEqual([world.entityCount, world.isAlive(waiting)], [20_000, false]);
});

worldTest('wrong arguments are refused', ({ world }) => {
  const entity = world.spawn();
  for (const call of [clone, componentsOf]) {
    for (const bad of [undefined, null, {}]) refused(() => call(bad, entity), 'BAD_ARGUMENT', /World/);
    for (const bad of [undefined, null, '1024', [entity], Aim])
      refused(() => call(world, bad), 'BAD_ARGUMENT', /entity/);
    for (const dead of [NO_ENTITY, world.commands.spawn()]) refused(() => call(world, dead), 'DEAD_ENTITY');
  }
  refused(() => clone(world.commands, entity), 'BAD_ARGUMENT', /commands.run/);
  world.observe(onAdd(Aim), () => clone(world, entity));
  assert.equal(refused(() => world.spawn(Aim), 'CALLBACK_FAILED').cause.code, 'STRUCTURAL_IN_CALLBACK');
});

test.run();
