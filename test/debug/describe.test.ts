import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import {
  bool,
  ChildOf,
  component,
  Disabled,
  entityFromNumber,
  entityRef,
  f32,
  f64,
  ref,
  str,
  u8,
  vec,
  World,
} from 'hookwright';
import { describe } from 'hookwright/debug';
import { test } from 'uvu';

const Position = component('Position', { x: f32, y: f64 });
const Tag = component('Tag');

test('a world prints on one line', () => {
  for (const debug of [false, true]) {
    const world = new World({ capacity: 8, memory: 'plain', debug });
    world.spawn();
    assert.equal(inspect(world), "World { entityCount: 1, capacity: 8, memory: 'plain' }");
  }
});

test('a described world counts each component that has been used, disabled entities too', () => {
  const world = new World({ capacity: 2000, memory: 'plain' });
  assert.equal(describe(world), 'World: 0 of 2,000 entities, plain memory');
  world.query(Tag);
  world.spawnBatch(1200, Position);
  world.spawn(Position, Disabled);
  assert.deepEqual(describe(world).split('\n'), [
    'World: 1,201 of 2,000 entities, plain memory',
    '  Disabled      1',
    '  Position  1,201',
  ]);
});

test('a described entity shows every kind of field', () => {
  const Other = component('Other', { on: bool, name: str, path: vec(u8, 18), mesh: ref<object>() });
  const Aim = component('Aim', { at: entityRef, next: entityRef });
  const world = new World();
  const gone = world.spawn();
  const ship = world.spawn(
    Position({ x: 0.1, y: 1 / 3 }),
    Tag,
    Other({ on: true, name: 'x'.repeat(81), mesh: new Map() }),
    Aim({ at: gone }),
  );
  const turret = world.spawn(ChildOf({ target: ship }));
  world.despawn(gone);
  assert.deepEqual(describe(world, ship).split('\n'), [
    `Entity #${ship} in slot 1`,
    '  Position  x: 0.1, y: 0.3333333333333333',
    '  Tag',
    `  Other     on: true, name: "${'x'.repeat(80)}"…, path: [${'0, '.repeat(16)}… 2 more], mesh: <Map>`,
    `  Aim       at: #${gone} (not alive), next: none`,
    `  Children  [#${turret}]`,
  ]);
});

test('an entity that is not alive says which way', () => {
  const world = new World();
  const dead = world.spawn(Tag);
  world.despawn(dead);
  world.spawn(Tag);
  const reserved = world.commands.spawn(Tag);
  assert.equal(describe(world, dead), `Entity #${dead} is dead`);
  assert.equal(describe(world, reserved), `Entity #${reserved} is not yet spawned`);
  assert.throws(() => describe(world, 'ship' as never), { code: 'BAD_ARGUMENT' });
});

test('a handle that the world never gave out is not called dead', () => {
  const world = new World({ capacity: 100 });
  const [dead, alive] = [world.spawn(), world.spawn()].map(Number);
  world.despawn(entityFromNumber(dead));
  const nextGenerations = [dead + 128, alive + 128];
  const unusedSlots = [dead + 2, dead + 99, dead + 127];
  for (const handle of [0, 1, ...nextGenerations, ...unusedSlots]) {
    assert.equal(describe(world, entityFromNumber(handle)), `Entity #${handle} does not exist in this world`);
  }
  world.commands.spawn();
  assert.equal(describe(world, entityFromNumber(dead)), `Entity #${dead} is dead`);
});

test('a handle is still called dead when its slot has run out of generations', () => {
  const world = new World({ capacity: 2 ** 20, memory: 'plain' });
  const handles = Array.from({ length: 1030 }, () => {
    const entity = world.spawn();
    world.despawn(entity);
    return entity;
  });
  for (const entity of handles) assert.equal(describe(world, entity), `Entity #${entity} is dead`);
});

test('names and strings cannot steer a terminal', () => {
  const Odd = component('A\u001b[31m', { 'b\r': str });
  const world = new World();
  const entity = world.spawn(Odd({ 'b\r': '\u009b\u2028\n' }));
  assert.equal(describe(world, entity).split('\n')[1], '  A\\u001b[31m  b\\u000d: "\\u009b\\u2028\\n"');
  assert.equal(describe(world).split('\n')[1], '  A\\u001b[31m  1');
});

test.run();
