import assert from 'node:assert/strict';
import * as ecs from 'hookwright';
import { useComponent, useQuery } from 'hookwright/react';
import { timeline } from 'hookwright/rollback';
import { kernel } from 'hookwright/simd';
import { load, save } from 'hookwright/snapshot';
import { act, Fragment, createElement as h, startTransition } from 'react';
import { seededRandom, spawnMany } from '../support/worlds.js';
import { Health, reactTest } from './render.js';

const { component, f32, NO_ENTITY, World } = ecs;
const rowsOf = (Row, entities) => entities.map((entity) => h(Row, { key: entity, entity }));

reactTest('of 500 rows, a quiet refresh renders none, and a plain column write renders one', (scene) => {
  const { world, show, Row, refresh, rendered, text } = scene;
  const entities = spawnMany(world, 500, Health({ points: 1 }));
  let lists = 0;
  const List = () => {
    lists++;
    return rowsOf(Row, useQuery(Health));
  };
  show(h(List));
  assert.equal(rendered().length, 500);
  lists = 0;
  refresh();
  refresh();
  assert.deepEqual(rendered(), []);
  world.columns(Health).points[world.slotOf(entities[321])] = 7;
  refresh();
  assert.deepEqual([rendered(), lists], [[entities[321]], 0]);
  assert.equal(text(), `${'[1]'.repeat(321)}[7]${'[1]'.repeat(178)}`);
  world.set(entities[321], Health, { points: 7 });
  refresh();
  assert.deepEqual(rendered(), []);
});

reactTest("a kernel's writes and a load show up", ({ world, show, Row, refresh, text }) => {
  world.spawn(Health({ points: 1 }));
  const bytes = save(world, { components: [Health] });
  const List = () => rowsOf(Row, useQuery(Health));
  show(h(List));
  refresh();
  kernel(world.query(Health), {}, (row) => row(Health).points.addAssign(2)).run();
  refresh();
  assert.equal(text(), '[3]');
  load(world, bytes, { components: [Health], replace: true });
  refresh();
  assert.equal(text(), '[1]');
});

reactTest(
  'a restore that only swaps who has a slot, and a despawnAll, show up',
  ({ world, show, Row, refresh, text }) => {
    const line = timeline(world, { frames: 2, components: [Health] });
    const first = world.spawn(Health);
    line.checkpoint(0);
    world.despawn(first);
    const second = world.spawn(Health);
    line.checkpoint(1);
    show(rowsOf(Row, [first, second]));
    refresh();
    const changes = [() => line.restore(0), () => line.restore(1), () => world.despawnAll()];
    const texts = changes.map((change) => {
      change();
      refresh();
      return text();
    });
    assert.deepEqual(texts, ['[0][gone]', '[gone][0]', '[gone][gone]']);
  },
);

reactTest('a write to any kind of field is seen, and the row is the same object until then', (scene) => {
  const { world, hook, refresh } = scene;
  const { f64, i8, u8, i16, u16, i32, u32, bool, entityRef, str, ref, vec } = ecs;
  const numbers = { f32, f64, i8, u8, i16, u16, i32, u32 };
  const others = { bool, entityRef, str, ref: ref(() => ({})), bytes: vec(u8, 3), doubles: vec(f64, 2) };
  const All = component('All', { ...numbers, ...others });
  const [before, entity, after] = spawnMany(world, 3, All);
  const row = hook(() => useComponent(entity, All));
  const changes = [
    ...Object.keys(numbers).map((name) => ({ [name]: -1 })),
    ...[{ f64: -1 - 2 ** -52 }, { f64: 0 }, { f64: -0 }, { f32: Number.NaN }, { bool: true }, { entityRef: after }],
    ...[{ str: 'a' }, { ref: {} }, { ref: Number.NaN }, { bytes: [0, 0, 1] }, { doubles: [0, Number.NaN] }],
  ];
  for (const change of changes) {
    const old = row();
    world.set(before, All, change);
    world.set(after, All, change);
    refresh();
    hook(() => useComponent(entity, All));
    assert.equal(row(), old);
    world.set(entity, All, change);
    refresh();
    assert.notEqual(row(), old, JSON.stringify(change));
    assert.deepEqual(row(), world.get(entity, All));
    assert.equal(row().bytes === old.bytes, !('bytes' in change));
  }
  assert.ok(Object.isFrozen(row()));
});

reactTest("a change inside a ref's object is seen once the row is written or marked", ({ world, hook, refresh }) => {
  const Bag = component('Bag', { items: ecs.ref(() => []), owner: ecs.ref(() => null) });
  const [hero, other] = spawnMany(world, 2, Bag);
  const { items } = world.get(hero, Bag);
  const shown = hook(() => {
    const bag = useComponent(hero, Bag);
    return { bag, count: bag.items.length };
  });
  const writes = [
    () => world.markChanged(hero, Bag),
    () => world.set(hero, Bag, { items }),
    () => world.insert(hero, Bag({ items })),
    () => ecs.accessors(world, Bag).items.set(hero, items),
  ];
  for (const write of writes) {
    items.push('axe');
    write();
    refresh();
    const { bag, count } = shown();
    assert.ok(count === items.length && bag.items === items, `${write}`);
    world.markChanged(other, Bag);
    refresh();
    assert.equal(shown().bag, bag);
  }
  world.set(hero, Bag, { items: 'none' });
  refresh();
  const { bag } = shown();
  world.markChanged(hero, Bag);
  refresh();
  assert.equal(shown().bag, bag);
});

reactTest('a tag, a lost component, a reused slot and a foreign handle', ({ world, hook, refresh }) => {
  const Tag = component('Tag');
  const entity = world.spawn();
  const tag = hook(() => useComponent(entity, Tag));
  const steps = [
    [() => world.insert(entity, Tag), {}],
    [() => world.remove(entity, Tag), undefined],
    [() => world.insert(entity, Tag), {}],
    [() => world.despawn(entity) && world.spawn(Tag), undefined],
  ];
  for (const [change, wanted] of steps) {
    refresh();
    change();
    refresh();
    assert.deepEqual(tag(), wanted);
  }
  for (const none of [NO_ENTITY, new World({ capacity: 1 << 14 }).spawn(), ecs.entityFromNumber(-1)]) {
    hook(() => useComponent(none, Tag));
    refresh();
    assert.equal(tag(), undefined);
  }
});

reactTest("a despawn between a parent's render and its child's", ({ world, show, Row, refresh, text }) => {
  const [doomed] = [1, 2].map((points) => world.spawn(Health({ points })));
  const texts = [];
  const Kill = () => void world.despawn(doomed);
  const Child = ({ entity }) => void texts.push(useComponent(entity, Health)?.points);
  const Parent = () => {
    const entities = useQuery(Health);
    return h(Fragment, null, h(Kill), rowsOf(Child, entities), rowsOf(Row, entities));
  };
  show(h(Parent));
  assert.equal(texts[0], undefined);
  assert.ok(texts.includes(2));
  assert.equal(text(), '[2]');
  refresh();
  assert.equal(text(), '[2]');
});

reactTest('a transition never shows two values of one row', ({ world, show, Row, text }) => {
  const entity = world.spawn(Health({ points: 1 }));
  const Write = () => void world.set(entity, Health, { points: 2 });
  act(() => startTransition(() => show(h(Row, { entity }), h(Write), h(Row, { entity }))));
  assert.equal(text(), '[2][2]');
});

reactTest('a value that a render saw, and that went back before the next refresh, does not stay', (scene) => {
  const { world, hook, refresh } = scene;
  const entity = world.spawn(Health({ points: 1 }));
  const use = () => [useComponent(entity, Health).points, useQuery(Health).length];
  const shown = hook(use);
  refresh();
  world.set(entity, Health, { points: 2 });
  const other = world.spawn(Health);
  hook(use);
  assert.deepEqual(shown(), [2, 2]);
  world.set(entity, Health, { points: 1 });
  refresh();
  assert.deepEqual(shown(), [1, 2]);
  world.despawn(other);
  hook(use);
  world.spawn(Health);
  refresh();
  assert.deepEqual(shown(), [1, 2]);
});

reactTest('rows that come, go and change at random always show the world', ({ world, show, Row, refresh, text }) => {
  const random = seededRandom(5);
  const entities = spawnMany(world, 60, Health);
  let mounted = [];
  for (let round = 0; round < 120; round++) {
    const k = random(entities.length);
    if (random(3) === 0) {
      mounted = entities.filter(
        (entity, i) => i < round && (mounted.includes(entity) ? random(8) > 0 : random(4) === 0),
      );
      show(rowsOf(Row, mounted));
    }
    for (const entity of entities)
      if (world.isAlive(entity) && random(4) === 0) world.insert(entity, Health({ points: random(2) }));
    if (random(2) === 0 && world.despawn(entities[k])) entities[k] = world.spawn(Health);
    refresh();
    const wanted = mounted.map((entity) => `[${world.isAlive(entity) ? world.get(entity, Health).points : 'gone'}]`);
    assert.equal(text(), wanted.join(''));
  }
});
