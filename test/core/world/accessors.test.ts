import assert from 'node:assert/strict';
import { accessors, bool, Changed, component, entityRef, f32, f64, i8, ref, str, u16, u32, vec } from 'hookwright';
import { test } from 'uvu';
import { refused, worldTest } from '../../support/worlds.js';

const All = component('All', {
  a: f32,
  b: f64,
  c: i8,
  d: u16,
  e: u32,
  on: bool,
  foe: entityRef,
  name: str,
  bag: ref(() => 0),
});
const Path = component('Path', { at: vec(f32, 2) });

worldTest('accessors read and write each type of field as get and set do, and mark the change', ({ world }) => {
  const [one, twin] = [world.spawn(All), world.spawn(All)];
  const fields = accessors(world, All);
  const changed = world.query(Changed(All));
  const values = { a: 0.1, b: 0.1, c: 200, d: -1, e: -1, on: true, foe: twin, name: 'x', bag: [1] };
  world.set(twin, All, values);
  changed.matches();
  for (const [name, value] of Object.entries(values)) {
    fields[name].set(one, value);
    assert.deepEqual([fields[name].get(one), [...changed]], [world.get(twin, All)[name], [one]]);
  }
  assert.deepEqual(world.get(one, All), world.get(twin, All));
});

worldTest('an element of a vec cannot reach into the next row', ({ world }) => {
  const [first, second] = [world.spawn(Path), world.spawn(Path)];
  const { at } = accessors(world, Path);
  at.set(second, 1, 7);
  for (const index of [2, -1, 0.5]) refused(() => at.set(first, index, 1), 'BAD_ARGUMENT', /index/);
  assert.deepEqual([at.get(second, 1), [...world.columns(Path).at.subarray(0, 4)]], [7, [0, 0, 0, 7]]);
});

worldTest(
  'accessors refuse the dead and those without the component, and give no set if it is immutable',
  ({ world }) => {
    const { a } = accessors(world, All);
    const dead = world.spawn(All);
    world.despawn(dead);
    const heir = world.spawn(All);
    refused(() => a.set(dead, 1), 'DEAD_ENTITY');
    refused(() => a.get(world.spawn()), 'MISSING_COMPONENT', /All/);
    assert.equal(a.get(heir), 0);
    assert.deepEqual(Object.keys(accessors(world, component('Id', { n: u32 }, { immutable: true })).n), ['get']);
  },
);

worldTest(
  'with debug, accessors refuse doubtful values',
  ({ world }) => refused(() => accessors(world, All).c.set(world.spawn(All), 200), 'BAD_VALUE', /All\.c/),
  { debug: true },
);

worldTest('set takes fields in any order, from a prototype, and from a getter that calls set', ({ world }) => {
  const [one, other] = [world.spawn(All), world.spawn(All)];
  class Values {
    a = 1;
    get b() {
      world.set(other, All, { a: 5, b: 6 });
      return 2;
    }
  }
  world.set(one, All, new Values());
  world.set(one, All, { d: 4, c: 3, a: undefined });
  const read = (entity) => Object.values(world.get(entity, All)).slice(0, 4);
  assert.deepEqual([...read(one), ...read(other)], [1, 2, 3, 4, 5, 6, 0, 0]);
});

test.run();
