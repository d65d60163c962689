// Each allocation of a random program is refused in turn. The call must end in an EcsError, or succeed without the
// memory, and leave a sound world whose hooks have kept count.
import assert from 'node:assert/strict';
import {
  Added,
  bundle,
  Changed,
  ChildOf,
  Children,
  component,
  draft,
  EcsError,
  event,
  f32,
  i32,
  insertAll,
  onEnter,
  onRemove,
  ref,
  related,
  relationship,
  removeAll,
  str,
  vec,
  Without,
  World,
} from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { LONG } from '../support/programs.js';
import { withRefusals } from '../support/refusals.js';
import { seededRandom, tags, throwing } from '../support/worlds.js';

const holders = new Set();
const Counted = component(
  'Counted',
  { n: i32 },
  {
    onAdd: (_, { entity }) => assert.equal(holders.size + 1, holders.add(entity).size),
    onRemove: (_, { entity }) => assert.ok(holders.delete(entity)),
  },
);
const Path = component('Path', { points: vec(f32, 100) });
const Name = component('Name', { text: str, items: ref(() => []) }, { requires: [Counted] });
const Ping = event('Ping', { points: vec(f32, 70) }, { bubbles: ChildOf });
const Storm = component(
  'Storm',
  {},
  {
    onAdd({ commands }, { entity }) {
      for (let k = 0; k < 90; k++) commands.trigger(Ping, entity);
    },
  },
);
const [Likes, LikedBy] = relationship('Likes', 'LikedBy');
const TAGS = tags(70);
const TYPES = [Counted, Path, Name, Storm, ...TAGS.slice(0, 3)];

const OPERATIONS = [
  ({ world, type }) => world.spawn(type(), type()),
  ({ world, type, entity }) => world.spawn(type(), ChildOf({ target: entity() })),
  ({ world, entity }) => world.insert(entity(), Likes({ target: entity() })),
  ({ world, entity }) => world.insert(entity(), ChildOf({ target: entity() })),
  ({ world, type, entity }) => world.insert(entity(), draft(type()), Path({ points: new Array(100).fill(1) })),
  ({ world, type, entity }) => world.remove(entity(), type(), LikedBy),
  ({ world, entity }) => world.despawn(entity()),
  ({ world, random }) => world.spawn(...TAGS.slice(random(60))),
  ({ world, type, entity }) => world.spawnBatch(70, bundle(type(), ChildOf({ target: entity() }))),
  ({ world, type, entity }) => world.spawnBatch(70, bundle(type(), Likes({ target: entity() })), { fill() {} }),
  ({ world, type }) => world.despawnAll(world.query(type()).matches()),
  ({ world, type }) => insertAll(world, world.query(Without(type())), type()),
  ({ world, type }) => removeAll(world, world.query(), type()),
  ({ world, type }) => [...world.query(Changed(type()), Added(type()))],
  ({ world, type }) => world.query(type()).each(() => {}),
  ({ world, entity }) => world.observe(Ping, () => {}, { entity: entity() }),
  ({ world, type }) => world.observe(onEnter(type()), () => {}),
  ({ world, type }) => world.observe(onRemove(type()), ({ commands }) => commands.trigger(Ping)),
  ({ world, entity }) => world.trigger(Ping, entity()),
  ({ world, entity }) => related(world, entity(), Children),
  ({ world }) => world.set(world.spawn(Path), Path, world.get(world.spawn(Path), Path)),
  ({ world, type, entity }) => {
    for (let k = 0; k < 70; k++) world.commands.insert(world.commands.spawn(type()), ChildOf({ target: entity() }));
    world.flush();
  },
];

/** Returns how many allocations it made, and how many of its calls failed. */
function play(seed, isRefused) {
  holders.clear();
  const random = seededRandom(seed);
  const world = new World({ capacity: 2048, memory: 'plain' });
  const type = () => TYPES[random(TYPES.length)];
  const entity = () => world.entityAt(random(12)) || world.spawn();
  const step = () => OPERATIONS[random(OPERATIONS.length)]({ world, random, type, entity });
  let armed = true;
  let failures = 0;
  const attempt = (run) => {
    try {
      run();
      return true;
    } catch (error) {
      assert.ok(error instanceof EcsError, error.stack);
      for (const { code, stack } of error.code === 'CALLBACK_FAILED' ? error.errors : [error]) {
        assert.ok(code === 'OUT_OF_MEMORY' || code === 'RUNAWAY_CASCADE', stack);
      }
      failures++;
      return false;
    }
  };
  const check = () => {
    audit(world);
    assert.deepEqual(holders, new Set(world.query(Counted)));
  };
  const allocations = withRefusals(
    (n) => armed && isRefused(n),
    () => {
      for (let k = 0; k < 30; k++) {
        if (attempt(step)) continue;
        armed = false;
        world.flush();
        check();
        armed = true;
      }
    },
  );
  for (let k = 0; k < 5; k++) step();
  check();
  assert.throws(() => world.spawn(component('Bad', {}, { onAdd: throwing() })), { code: 'CALLBACK_FAILED' });
  world.despawnAll();
  assert.equal(holders.size, 0);
  return { allocations, failures };
}

for (let seed = 2; seed <= (LONG ? 40 : 2); seed++) {
  test(`program ${seed} survives the refusal of each allocation in turn`, () => {
    const { allocations } = play(seed, () => false);
    let failures = 0;
    for (let refused = 0; refused < allocations; refused++) failures += play(seed, (n) => n === refused).failures;
    assert.ok(allocations > 50 && failures > 0.9 * allocations, `${failures} of ${allocations}`);
  });
}

for (const [name, backlink, link, survivors] of [
  ['children die', Children, ChildOf, 0],
  ['links are taken off', LikedBy, Likes, 500],
]) {
  test(`${name} with their target even when nothing more can be queued`, () => {
    const world = new World({ capacity: 1024 });
    const target = world.spawn();
    for (let k = 0; k < 500; k++) world.spawn(link({ target }));
    assert.equal(related(world, target, backlink).length, 500);
    withRefusals(
      () => true,
      () => assert.throws(() => world.despawn(target), { code: 'OUT_OF_MEMORY' }),
    );
    audit(world);
    assert.deepEqual([world.entityCount, world.query(link).count()], [survivors, 0]);
  });
}

test('a cascade that keeps running out of memory is stopped', () => {
  const world = new World({ capacity: 64 });
  const Echo = event('Echo');
  let calls = 0;
  world.observe(Echo, ({ commands }) => {
    assert.ok(calls++ < 10_000);
    for (let k = 0; k < 8; k++) commands.trigger(Echo);
  });
  withRefusals(
    (n) => n > 6,
    () => assert.throws(() => world.trigger(Echo), { code: 'RUNAWAY_CASCADE' }),
  );
  assert.ok(calls < 1000);
  audit(world);
});

test.run();
