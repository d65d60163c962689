import assert from 'node:assert/strict';
import {
  bool,
  bundle,
  Children,
  component,
  draft,
  entityRef,
  f32,
  i8,
  onAdd,
  oneOf,
  patch,
  ref,
  related,
  str,
  u8,
  vec,
  withChildren,
} from 'hookwright';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, worldTest } from '../../support/worlds.js';

const Health = component('Health', { points: u8.default(1), max: u8.default(2), title: str });
const Speed = component('Speed', { value: f32 });
const Orc = bundle(Health({ points: 5, max: 9, title: 'orc' }), Speed({ value: 3 }));

worldTest('a patch changes only its fields, and leaves its base as it was', ({ world }) => {
  const health = (part) => world.get(world.spawn(part), Health);
  const hurt = patch(Orc, Health, { points: 0, max: undefined });
  assert.deepEqual(health(hurt), { points: 0, max: 9, title: 'orc' });
  assert.deepEqual(health(patch(hurt, Health, { title: '' })), { points: 0, max: 9, title: '' });
  assert.deepEqual(health(Orc), { points: 5, max: 9, title: 'orc' });
  assert.deepEqual(health(patch(Speed, Health, { max: 7 })), { points: 1, max: 7, title: '' });
  assert.deepEqual(health(patch(bundle(Orc, Health({ max: 4 })), Health, { points: 3 })), {
    points: 3,
    max: 4,
    title: '',
  });
  assert.equal(world.get(world.spawn(hurt), Speed).value, 3);
});

worldTest('a patch starts from the value that its base requires', ({ world }) => {
  const Troll = component('Troll', {}, { requires: [Health({ max: 50 })] });
  const Rat = component('Rat', {}, { requires: [Health({ max: 3 })] });
  assert.equal(world.get(world.spawn(patch(bundle(Troll, Rat), Health, { points: 7 })), Health).max, 50);
});

worldTest('a patch keeps the order of hooks, children, created refs and the other drafts', ({ world, log, take }) => {
  const Bag = component('Bag', { size: u8, items: ref(() => []) });
  const [speed, bag] = [draft(Speed), draft(Bag)];
  const part = patch(patch(bundle(Health, speed, bag, withChildren(bundle())), Health, { max: 3 }), Bag, {});
  for (const type of [Speed, Health]) world.observe(onAdd(type), () => log(type.name));
  speed.value = bag.size = 8;
  const [first, second] = [world.spawn(part), world.spawn(part)];
  assert.equal(take(), 'Health Speed Health Speed');
  assert.deepEqual([world.get(first, Speed).value, world.get(first, Bag).size], [8, 0]);
  assert.notEqual(world.get(first, Bag).items, world.get(second, Bag).items);
  assert.equal(related(world, second, Children).length, 1);
});

worldTest('debug checks the values that a patch ends up with', ({ create }) => {
  const world = create({ debug: true });
  refused(() => world.spawn(patch(Orc, Health, { points: 300 })), 'BAD_VALUE', /Health.points/);
  refused(() => world.spawn(patch(Health({ max: 300 }), Health, { points: 3 })), 'BAD_VALUE', /Health.max/);
  assert.equal(world.get(world.spawn(patch(Health({ max: 300 }), Health, { max: 3 })), Health).max, 3);
});

test('patch refuses wrong arguments', () => {
  refused(() => patch([Orc], Health, {}), 'BAD_ARGUMENT', /A part/);
  refused(() => patch(Orc, Health({ max: 1 }), {}), 'BAD_ARGUMENT', /A component/);
  for (const bad of [undefined, null, 5, Health({ max: 1 })])
    refused(() => patch(Orc, Health, bad), 'BAD_ARGUMENT', /values of Health/);
  refused(() => patch(Orc, Health, { hp: 1 }), 'BAD_VALUE', /Health.hp.*no such field/);
  refused(() => patch(Orc, Health, { max: 1n }), 'BAD_VALUE', /Health.max/);
});

enum Job {
  Mine = 2,
  Haul = -1,
}
const Worker = component('Worker', {
  mood: oneOf(str, ['calm', 'angry']),
  job: oneOf(i8, Job),
  size: oneOf(u8, [1, 4]).default(4),
});

worldTest(
  'a narrowed field starts at its first choice, is checked by debug, and is saved as its plain type',
  ({ world, create }) => {
    assert.deepEqual(world.get(world.spawn(Worker), Worker), { mood: 'calm', job: 2, size: 4 });
    const strict = create({ debug: true });
    const worker = strict.spawn(Worker({ job: Job.Haul, mood: 'angry' }));
    refused(() => strict.spawn(Worker({ mood: 'sad' })), 'BAD_VALUE', /Worker.mood must be one of calm, ?angry/);
    refused(() => strict.set(worker, Worker, { size: 2 }), 'BAD_VALUE', /Worker.size/);
    const Plain = component('Worker', { mood: str, job: i8, size: u8 });
    const next = create();
    load(next, save(strict, { components: [Worker] }), { components: [Plain] });
    assert.deepEqual(next.get(next.query(Plain).single(), Plain), { mood: 'angry', job: -1, size: 4 });
  },
);

test('oneOf refuses other types, and choices that its type cannot hold', () => {
  for (const type of [bool, entityRef, ref(), vec(u8, 2), 'u8', undefined])
    refused(() => oneOf(type, [1]), 'BAD_ARGUMENT', /type of `oneOf`/);
  for (const choices of [[], {}, 'ab', null, undefined]) refused(() => oneOf(str, choices), 'BAD_ARGUMENT', /choices/);
  for (const [type, choice] of [
    [u8, 256],
    [u8, -1],
    [u8, 0.5],
    [u8, '1'],
    [str, 1],
    [f32, 0.1],
    [f32, Number.NaN],
  ]) {
    refused(() => oneOf(type, [choice]), 'BAD_ARGUMENT', /A choice/);
  }
  refused(() => oneOf(u8, [1, 2]).default(3), 'BAD_ARGUMENT', /one of 1, 2/);
});

test.run();
