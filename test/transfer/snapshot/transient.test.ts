import assert from 'node:assert/strict';
import {
  AllowDisabled,
  bundle,
  ChildOf,
  Children,
  component,
  connect,
  Disabled,
  entityRef,
  NO_ENTITY,
  onDespawn,
  pair,
  ref,
  related,
  relationship,
  str,
  withChildren,
} from 'hookwright';
import { load, save, Transient } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, seededRandom, spawnMany, worldTest } from '../../support/worlds.js';

const Name = component('Name', { text: str });
const Aim = component('Aim', { at: entityRef });
const Mesh = component('Mesh', { it: ref() });
const Holds = pair('Holds');
const [Follows] = relationship('Follows', 'Followers');
const options = { components: [Name, Aim, Holds, Follows] };
const named = (text, ...parts) => bundle(Name({ text }), ...parts);
const names = (world) =>
  [...world.query(Name, AllowDisabled)]
    .map((entity) => world.get(entity, Name).text)
    .sort()
    .join(' ');

worldTest('a save leaves out a transient entity, its descendants and its pairs', ({ world, create }) => {
  const camera = world.spawn(named('camera', Transient, Disabled, withChildren(named('lens', Mesh({ it: {} })))));
  const hero = world.spawn(
    named('hero', Aim({ at: camera }), withChildren(named('a'), named('glow', Transient), named('b'))),
  );
  connect(world, hero, Holds, camera);
  connect(world, camera, Holds, hero);
  for (const roots of [undefined, [hero]]) {
    const next = create();
    const handles = load(next, save(world, { ...options, roots }), options);
    assert.deepEqual([names(next), next.entityCount], ['a b hero', 3]);
    assert.equal(next.get(handles.get(hero), Aim).at, NO_ENTITY);
  }
  for (const roots of [[camera], related(world, camera, Children), world.query(Name)]) {
    refused(() => save(world, { ...options, roots }), 'BAD_ARGUMENT', /Transient.*`roots`/);
  }
});

worldTest('a replacing load keeps them, unless an ancestor is replaced', ({ world, warnings }) => {
  const hero = world.spawn(named('hero', withChildren(named('glow', Transient, withChildren(named('spark'))))));
  const camera = world.spawn(named('camera', Transient, Follows({ target: hero }), withChildren(named('lens'))));
  const cursor = world.spawn(named('cursor', Transient));
  const own = connect(world, camera, Holds, cursor);
  connect(world, camera, Holds, hero);
  connect(world, hero, Holds, cursor);
  const gone = [];
  world.observe(onDespawn(Name), (_, { slot, columns }) => gone.push(columns.text[slot]));
  load(world, save(world, options), { ...options, replace: true });
  assert.equal(names(world), 'camera cursor hero lens');
  assert.deepEqual(gone, ['hero', 'glow', 'spark']);
  assert.deepEqual([...world.query(Holds)], [own]);
  assert.deepEqual([world.isAlive(camera), world.has(camera, Follows), warnings], [true, false, []]);
});

worldTest('their slots do not count as room, and no new handle lands on one', ({ create }) => {
  const random = seededRandom(3);
  for (let round = 0; round < 30; round++) {
    const world = create({ capacity: 40 });
    const all = Array.from({ length: 40 }, () => (random(3) === 0 ? world.spawn(Transient) : world.spawn(Aim)));
    for (const entity of all) if (random(4) === 0) world.despawn(entity);
    const kept = [...world.query(Transient)];
    const bytesOf = (count) => {
      const source = create({ capacity: 64 });
      spawnMany(source, count, Name);
      return save(source, options);
    };
    refused(() => load(world, bytesOf(41 - kept.length), { ...options, replace: true }), 'WORLD_FULL');
    const count = round % 2 ? 40 - kept.length : random(40 - kept.length);
    const handles = load(world, bytesOf(count), { ...options, replace: true });
    assert.deepEqual([...world.query(Transient)], kept);
    assert.deepEqual([...world.query(Name)], [...handles.values()]);
    assert.equal(world.entityCount, kept.length + count);
  }
});

worldTest('a child that lost its transient parent is saved again', ({ world, create }) => {
  const child = world.spawn(named('child', ChildOf({ target: world.spawn(Transient) })));
  world.remove(child, ChildOf);
  const next = create();
  load(next, save(world, options), options);
  assert.equal(names(next), 'child');
});

test.run();
