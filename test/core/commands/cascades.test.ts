import assert from 'node:assert/strict';
import { ChildOf, Children, component, draft, event, i32, related } from 'hookwright';
import { test } from 'uvu';
import { refused, worldTest } from '../../support/worlds.js';

const Tag = component('Tag');
const small = { capacity: 64 };

worldTest(
  'a cascade as deep as the capacity uses no call stack',
  ({ world }) => {
    const onAdd = ({ commands }, { slot, columns }) => {
      next.left = columns.left[slot] - 1;
      if (next.left > 0) commands.spawn(next);
    };
    const Fuse = component('Fuse', { left: i32 }, { onAdd });
    const next = draft(Fuse);
    world.spawn(Fuse({ left: 100_000 }));
    assert.equal(world.entityCount, 100_000);
  },
  { capacity: 100_000 },
);

worldTest(
  'many waiting commands are no runaway when no cascade queued them',
  ({ world }) => {
    const e = world.spawn();
    for (let k = 0; k < 300_000; k++) world.commands.insert(e, Tag);
    world.flush();
    assert.ok(world.has(e, Tag));
  },
  small,
);

worldTest(
  'an endless cascade is stopped, and names its components',
  ({ world, later, take }) => {
    const Flip = component(
      'Flip',
      {},
      {
        onAdd: ({ commands }, { entity }) => commands.remove(entity, Flip),
        onRemove: ({ commands }, { entity }) => commands.insert(entity, Flip),
      },
    );
    later('before');
    world.commands.spawn(Flip);
    const outside = world.commands.spawn(Tag);
    later('after');
    refused(() => world.flush(), 'RUNAWAY_CASCADE', /Flip/);
    assert.equal(take(), 'before after');
    assert.ok(world.has(outside, Tag));
    world.flush();
    assert.ok(world.despawn(outside));
  },
  small,
);

worldTest(
  'an endless event is stopped, however it fans out',
  ({ world }) => {
    for (const width of [1, 3]) {
      const Echo = event(`Echo${width}`);
      world.observe(Echo, ({ commands }) => {
        for (let k = 0; k < width; k++) commands.trigger(Echo);
      });
      refused(() => world.trigger(Echo), 'RUNAWAY_CASCADE', /Echo/);
    }
  },
  small,
);

worldTest(
  'a custom command that queues itself for ever is stopped',
  ({ world }) => {
    const again = (inner) => inner.commands.run(again);
    world.commands.run(again);
    refused(() => world.flush(), 'RUNAWAY_CASCADE');
  },
  small,
);

worldTest(
  'custom commands that nest for ever are stopped before the call stack overflows',
  ({ world }) => {
    const onInsert = ({ commands }, { entity }) => commands.run((inner) => inner.insert(entity, Loop));
    const Loop = component('Loop', {}, { onInsert });
    refused(() => world.spawn(Loop), 'RUNAWAY_CASCADE');
    world.commands.spawn(Tag);
    world.flush();
    assert.equal(world.query(Tag).count(), 1);
  },
  small,
);

worldTest(
  "a stopped cascade's handles are released, and its links are kept up",
  ({ world }) => {
    const parent = world.spawn();
    const reserved = [];
    const Echo = event('Echo');
    world.observe(Echo, ({ commands }) => commands.trigger(Echo));
    const onAdd = ({ commands }) => {
      commands.trigger(Echo);
      for (let k = 0; k < 10; k++) reserved.push(commands.spawn(Tag));
    };
    const Spark = component('Spark', {}, { onAdd });
    refused(() => world.spawn(Spark, ChildOf({ target: parent })), 'RUNAWAY_CASCADE');
    assert.deepEqual(related(world, parent, Children), [world.query(Spark).single()]);
    world.spawnBatch(62, Tag);
    assert.ok(reserved.every((e) => !world.isAlive(e)));
  },
  small,
);

worldTest(
  'a stopped cascade leaves no child linked to a dead parent',
  ({ world }) => {
    const Echo = event('Echo');
    world.observe(Echo, ({ commands }) => commands.trigger(Echo));
    const parent = world.spawn(component('Bomb', {}, { onDespawn: ({ commands }) => commands.trigger(Echo) }));
    world.spawn(ChildOf({ target: world.spawn(ChildOf({ target: parent })) }));
    refused(() => world.despawn(parent), 'RUNAWAY_CASCADE');
    assert.equal(world.entityCount, 0);
  },
  small,
);

worldTest('onError takes a runaway too', ({ create, log, take }) => {
  const world = create({ ...small, onError: (error) => log(error.code) });
  const Echo = event('Echo');
  world.observe(Echo, ({ commands }) => commands.trigger(Echo));
  world.trigger(Echo);
  assert.equal(take(), 'RUNAWAY_CASCADE');
});

test.run();
