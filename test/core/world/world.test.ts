import assert from 'node:assert/strict';
import * as hookwright from 'hookwright';
import { component, EcsError, f64, NO_ENTITY, resource } from 'hookwright';
import { test } from 'uvu';
import { refused, worldTest } from '../../support/worlds.js';

const P = component('P', { x: f64, y: f64 });

test('the exports are exactly these', () => {
  const expected = `
    Added AllowDisabled AnyOf App Changed ChildOf Children Disabled EcsError FixedUpdate NO_ENTITY PostUpdate PreUpdate
    Time Update Without World bool bundle component draft eachRelated entityFromNumber entityRef entityToNumber event
    f32 f64 i16 i32 i8 onAdd onDespawn onEnter onExit onInsert onRemove onReplace ref related relationship resource str
    system u16 u32 u8 vec
    Timing Via accessors byDepth clone componentsOf connect disconnect eachDescendant eachPair inbox indexBy insertAll onChange
    oneOf pair pairOf patch removeAll reorder sorted stage stateMachine withChildren`;
  assert.deepEqual(Object.keys(hookwright).sort(), expected.trim().split(/\s+/).sort());
});

worldTest('set writes only the fields that it is given', ({ world }) => {
  const e = world.spawn(P({ x: 1, y: 2 }));
  world.set(e, P, { y: 5 });
  assert.deepEqual(world.get(e, P), { x: 1, y: 5 });
});

worldTest('get, set and markChanged refuse a component that the entity lacks', ({ world }) => {
  const e = world.spawn();
  refused(() => world.get(e, P), 'MISSING_COMPONENT', /\bP\b/);
  refused(() => world.set(e, P, { x: 1 }), 'MISSING_COMPONENT');
  refused(() => world.markChanged(e, P), 'MISSING_COMPONENT');
  assert.equal(world.has(e, P), false);
});

worldTest('worlds that share definitions share nothing else', ({ world, create }) => {
  const other = create({ capacity: 8 });
  const Only = component('Only', { x: f64 });
  other.spawn(Only({ x: 9 }));
  const value = P({ x: 1 });
  const [a, b] = [world.spawn(value), other.spawn(value)];
  world.set(a, P, { x: 2 });
  assert.deepEqual([world.get(a, P).x, other.get(b, P).x, world.has(a, Only)], [2, 1, false]);
  assert.notEqual(world.columns(P).x, other.columns(P).x);
});

worldTest('each world creates its own resource, once, on first use', ({ world, create }) => {
  let made = 0;
  const Score = resource('Score', () => ({ id: ++made }));
  assert.equal(made, 0);
  assert.equal(world.resource(Score), world.resource(Score));
  assert.deepEqual([Score.name, create().resource(Score).id, world.hasResource(Score)], ['Score', 2, true]);
  world.removeResource(Score);
  assert.equal(world.resource(Score).id, 3);
});

worldTest('a resource with no create must be inserted, and may hold any value', ({ world }) => {
  const Level = resource('Level');
  refused(() => world.resource(Level), 'MISSING_RESOURCE', /Level/, /insertResource/);
  for (const value of [0, null, undefined, 'one']) {
    world.insertResource(Level, value);
    assert.deepEqual([world.hasResource(Level), world.resource(Level)], [true, value]);
  }
  world.removeResource(Level);
  world.removeResource(Level);
  assert.equal(world.hasResource(Level), false);
});

worldTest('two definitions of one name are two components, with one warning', ({ world, warnings }) => {
  const Reloaded = component('P', { x: f64, y: f64 });
  const e = world.spawn(P({ x: 1 }));
  assert.equal(world.has(e, Reloaded), false);
  world.insert(e, Reloaded({ x: 2 }));
  world.spawn(Reloaded);
  assert.deepEqual([world.get(e, P).x, world.get(e, Reloaded).x], [1, 2]);
  assert.deepEqual(warnings, [{ code: 'DUPLICATE_NAME', entity: NO_ENTITY, component: Reloaded }]);
});

worldTest('onWarning may queue commands, even when a command is what met the duplicate', ({ create }) => {
  const Note = component('Note', { v: f64 });
  const world = create({ onWarning: () => world.commands.spawn(Note({ v: 9 })) });
  world.spawn(P);
  const Reloaded = component('P', { x: f64 });
  const e = world.commands.spawn(Reloaded({ x: 2 }));
  world.flush();
  assert.deepEqual([world.get(e, Reloaded), world.get(world.query(Note).single(), Note)], [{ x: 2 }, { v: 9 }]);
});

worldTest('a set that fails on one field writes none', ({ world }) => {
  const e = world.spawn(P);
  assert.throws(() => world.set(e, P, { x: 1, y: 1n }));
  assert.deepEqual(world.get(e, P), { x: 0, y: 0 });
});

worldTest('an EcsError is an Error with a code, an entity and a list of errors', ({ world }) => {
  const error = refused(() => world.resource(resource('Absent')), 'MISSING_RESOURCE');
  assert.ok(error instanceof Error && error instanceof EcsError);
  assert.deepEqual([error.name, error.entity, error.errors], ['EcsError', NO_ENTITY, []]);
});

worldTest("set never writes to the slot's next owner, even if a getter despawns its entity", ({ world }) => {
  const Count = component('Count', { v: f64 });
  const e = world.spawn(Count);
  const values = {
    get v() {
      world.despawn(e);
      world.spawn(Count({ v: 1 }));
      return 2;
    },
  };
  refused(() => world.set(e, Count, values), 'DEAD_ENTITY');
  assert.equal(world.get(world.query(Count).single(), Count).v, 1);
});

test.run();
