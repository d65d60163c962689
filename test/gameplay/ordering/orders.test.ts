import assert from 'node:assert/strict';
import {
  bool,
  byDepth,
  Changed,
  ChildOf,
  Children,
  component,
  connect,
  eachDescendant,
  eachPair,
  f32,
  f64,
  i8,
  i16,
  i32,
  NO_ENTITY,
  onAdd,
  onInsert,
  pair,
  related,
  relationship,
  reorder,
  sorted,
  str,
  u8,
  u16,
  u32,
  vec,
} from 'hookwright';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, seededRandom, slotsOf, spawnMany, throwing, worldTest } from '../../support/worlds.js';

const Place = component('Place', { y: f32, name: str, lit: bool, at: vec(f32, 2) });
const Shown = component('Shown');
const ODD_NUMBERS = [
  0,
  -0,
  Number.NaN,
  -Number.NaN,
  1 / 0,
  -1 / 0,
  5e-324,
  -5e-324,
  1e-45,
  2 ** 31,
  2 ** 32 - 1,
  -1,
  1 + 2 ** -52,
  1,
];

function visited(each) {
  const found = [];
  each((entity) => found.push(entity));
  return found;
}

const inOrder = (ordered) => visited((visit) => ordered.each(visit));
const below = (world, root, backlink = Children) => visited((visit) => eachDescendant(world, root, backlink, visit));
const childOf = (world, target, ...more) => world.spawn(ChildOf({ target }), ...more);

for (const [name, type] of Object.entries({ f32, f64, i8, u8, i16, u16, i32, u32 })) {
  worldTest(`sorted by ${name} follows column writes, with ties by slot and NaN last`, ({ world }) => {
    const Key = component('Key', { before: vec(u8, 2), key: type });
    const { key } = world.columns(Key);
    const query = world.query(Key);
    const random = seededRandom(1);
    const number = () =>
      random(3) === 0 ? ODD_NUMBERS[random(ODD_NUMBERS.length)] : (random(2001) - 1000) * 7 ** (random(16) - 8);
    const check = () => {
      for (const sign of [1, -1]) {
        const compare = (a, b) => Number.isNaN(key[a]) - Number.isNaN(key[b]) || sign * (key[a] - key[b]) || a - b;
        assert.deepEqual(slotsOf(sorted(query, Key, 'key', { descending: sign < 0 })), slotsOf(query).sort(compare));
      }
    };
    for (const more of [0, 25, 100, 600]) {
      world.spawnBatch(more, Key);
      for (const slot of slotsOf(query)) key[slot] = number();
      check();
      check();
      key[3] = 1;
      check();
      key[3] = 1 + 2 ** -51;
      world.despawn(world.entityAt(random(more + 1)));
      check();
    }
  });
}

worldTest('an order sees one match take the place of another with the same key', ({ world }) => {
  const [a, b] = spawnMany(world, 2, Place);
  const order = sorted(world.query(Place, Shown), Place, 'y');
  assert.equal(sorted(world.query(Place, Shown), Place, 'y'), order);
  world.insert(a, Shown);
  assert.deepEqual(inOrder(order), [a]);
  world.remove(a, Shown);
  world.insert(b, Shown);
  assert.deepEqual(inOrder(order), [b]);
  world.remove(b, Shown);
  assert.deepEqual([inOrder(order), order.count()], [[], 0]);
});

worldTest("an order's each is safe under any change, and under reading it again", ({ world }) => {
  const [c, b, a, d] = [3, 2, 1, 4].map((y) => world.spawn(Place({ y })));
  const order = sorted(world.query(Place), Place, 'y');
  const seen = [];
  order.each((entity, slot) => {
    seen.push(entity);
    assert.equal(world.entityAt(slot), entity);
    if (entity !== a) return;
    world.despawn(b);
    world.spawnBatch(100, Place);
    world.remove(c, Place);
    world.set(d, Place, { y: -1 });
    assert.equal(inOrder(order)[0], d);
  });
  assert.deepEqual(seen, [a, d]);
  assert.throws(() => order.each(throwing()), /boom/);
});

worldTest('an order of a Changed query consumes it, except by count', ({ world }) => {
  const [b, a] = [2, 1].map((y) => world.spawn(Place({ y })));
  const order = sorted(world.query(Changed(Place)), Place, 'y');
  assert.deepEqual([order.count(), inOrder(order), inOrder(order)], [2, [a, b], []]);
});

worldTest(
  'with debug, the matches of an order go stale',
  ({ world }) => {
    world.spawn(Place);
    const { slots } = sorted(world.query(Place), Place, 'y').matches();
    world.spawn(Place);
    refused(() => slots[0], 'STALE_READ');
  },
  { debug: true },
);

worldTest('byDepth counts ancestors that do not match, and follows re-parenting', ({ world }) => {
  const [leaf, twig, branch, root, loner] = spawnMany(world, 5, Shown);
  const order = byDepth(world.query(Shown), ChildOf);
  world.insert(leaf, ChildOf({ target: twig }));
  world.insert(twig, ChildOf({ target: childOf(world, root) }));
  world.insert(branch, ChildOf({ target: root }));
  assert.deepEqual(inOrder(order), [root, loner, branch, twig, leaf]);
  world.remove(twig, ChildOf);
  world.insert(root, ChildOf({ target: leaf }));
  assert.deepEqual(inOrder(order), [twig, loner, leaf, root, branch]);

  const seen = [];
  world.observe(onInsert(ChildOf), () => seen.push(order.matches().count));
  world.insert(twig, ChildOf({ target: branch }));
  assert.deepEqual(seen, [5], 'a link that closes a cycle is not followed while it waits to be refused');
});

worldTest('eachDescendant goes depth first in link order, and skips what has left', ({ world }) => {
  const root = world.spawn();
  const [a, b, c] = spawnMany(world, 3, ChildOf({ target: root }));
  const [a1, b1, a2] = [a, b, a].map((parent) => childOf(world, parent));
  const a11 = childOf(world, a1);
  assert.deepEqual(below(world, root), [a, a1, a11, a2, b, b1, c]);
  assert.deepEqual([below(world, a), below(world, c), below(world, NO_ENTITY)], [[a1, a11, a2], [], []]);
  const seen = [];
  eachDescendant(world, root, Children, (entity) => {
    seen.push(entity);
    if (entity !== a) return;
    world.despawn(a1);
    world.remove(b, ChildOf);
    spawnMany(world, 100, ChildOf({ target: c }));
    assert.equal(below(world, root).length, 103);
  });
  assert.deepEqual(seen, [a, a2, c]);
});

worldTest('eachDescendant goes round a cycle once', ({ world }) => {
  const [Follows, FollowedBy] = relationship('Follows', 'FollowedBy');
  const [a, b, c] = spawnMany(world, 3);
  for (const [source, target] of [
    [b, a],
    [a, b],
    [c, b],
  ])
    world.insert(source, Follows({ target }));
  assert.deepEqual(below(world, a, FollowedBy), [b, c]);
});

worldTest('reorder moves a source with no callback, marks the backlink, and is saved', ({ world, watch, take }) => {
  const root = world.spawn();
  const [a, b, c] = spawnMany(world, 3, ChildOf({ target: root }));
  const changed = world.query(Changed(Children));
  changed.matches();
  watch(ChildOf);
  watch(Children);
  for (const [source, before, expected] of [
    [c, a, [c, a, b]],
    [c, NO_ENTITY, [a, b, c]],
    [b, b, [a, b, c]],
    [b, c, [a, b, c]],
    [c, NO_ENTITY, [a, b, c]],
    [a, c, [b, a, c]],
  ]) {
    reorder(world, source, ChildOf, before);
    assert.deepEqual(related(world, root, Children), expected);
  }
  assert.deepEqual([take(), [...changed]], ['', [root]]);
  const copies = load(world, save(world, { components: [ChildOf] }), { components: [ChildOf] });
  assert.deepEqual(
    related(world, copies.get(root), Children),
    [b, a, c].map((one) => copies.get(one)),
  );
});

worldTest('reorder works on pairs, and on a source whose link is still being applied', ({ world }) => {
  const Holds = pair('Holds');
  const [hero, gold, gem] = spawnMany(world, 3);
  const first = connect(world, hero, Holds, gold);
  reorder(world, connect(world, hero, Holds, gem), Holds.source, first);
  assert.deepEqual(
    visited((visit) => eachPair(world, hero, Holds.outgoing, visit)),
    [gem, gold],
  );

  world.observe(onAdd(ChildOf), (_, { entity }) => {
    world.commands.run(() => reorder(world, entity, ChildOf, related(world, hero, Children)[0] ?? NO_ENTITY));
  });
  const children = spawnMany(world, 3, ChildOf({ target: hero }));
  assert.deepEqual(related(world, hero, Children), children.reverse());
});

worldTest('bad arguments are refused', ({ world }) => {
  const [Hunts] = relationship('Hunts', 'HuntedBy');
  const [root, dead] = spawnMany(world, 2);
  const child = childOf(world, root);
  const query = world.query(Place);
  world.despawn(dead);
  for (const field of ['name', 'lit', 'at']) refused(() => sorted(query, Place, field), 'BAD_ARGUMENT', /one number/);
  refused(() => sorted(query, Place, 'z'), 'BAD_ARGUMENT', /y, name/);
  refused(() => sorted(query, Place, 'y', { reverse: true }), 'BAD_ARGUMENT', /descending/);
  refused(() => sorted(world.query(Shown), Place, 'y'), 'BAD_ARGUMENT', /term of the query/);
  refused(() => sorted(world, Place, 'y'), 'BAD_ARGUMENT', /query/);
  refused(() => sorted(query, Place, 'y').each(), 'BAD_ARGUMENT', /visitor/);
  for (const link of [Hunts, Children, Place]) refused(() => byDepth(query, link), 'BAD_ARGUMENT', /linkedDespawn/);
  refused(() => eachDescendant(world, root, ChildOf, () => {}), 'BAD_ARGUMENT', /backlink/);
  refused(() => eachDescendant(world, root, Children), 'BAD_ARGUMENT', /visitor/);
  refused(() => reorder(world, child, Children, NO_ENTITY), 'BAD_ARGUMENT', /a link/);
  refused(() => reorder(world, child, ChildOf), 'BAD_ARGUMENT', /entity/);
  refused(() => reorder(world, child, ChildOf, root), 'BAD_ARGUMENT', /same ChildOf target/);
  refused(() => reorder(world, child, ChildOf, dead), 'DEAD_ENTITY');
  refused(() => reorder(world, dead, ChildOf, child), 'DEAD_ENTITY');
  refused(() => reorder(world, root, ChildOf, child), 'MISSING_COMPONENT');
  world.observe(onAdd(Shown), () => refused(() => reorder(world, child, ChildOf, child), 'STRUCTURAL_IN_CALLBACK'));
  world.spawn(Shown);
});

test.run();
