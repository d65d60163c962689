import assert from 'node:assert/strict';
import { ChildOf, component, f64, onAdd, onEnter, onExit, ref } from 'hookwright';
import { test } from 'uvu';
import { PHASES, refused, spawnMany, throwing, worldTest } from '../../support/worlds.js';

const boom = new Error('boom');
const Tag = component('Tag');
const Faulty = component('Faulty', {}, { onAdd: throwing(boom) });

worldTest('a hook that throws stops nothing, and is reported at the end', ({ world, traced, later, take }) => {
  const onAdd = () => {
    later('queued');
    throw boom;
  };
  const [A, B] = [traced('Alpha', { onAdd }), traced('B')];
  const error = refused(() => world.spawn(A({ v: 1 }), B), 'CALLBACK_FAILED', /onAdd/, /Alpha/, /boom/);
  const expected = 'H.add(A) H.add(B) O.add(A) O.add(B) H.ins(A) H.ins(B) O.ins(A) O.ins(B) queued';
  assert.equal(take(), expected.replaceAll('(A)', '(Alpha)'));
  assert.equal(error.cause, boom);
  assert.deepEqual(error.errors, [boom]);
  assert.equal(world.get(error.entity, A).v, 1);
  assert.ok(error.message.includes(String(error.entity)));
  assert.ok(world.isAlive(world.spawn(B)));
});

for (const [, key, on] of PHASES) {
  worldTest(`an entity lives its whole life past an ${key} hook or observer that throws`, ({ world, warnings }) => {
    const Watched = component('Watched');
    world.observe(on(Watched), throwing(boom));
    for (const type of [component('Hooked', {}, { [key]: throwing(boom) }), Watched]) {
      const e = world.commands.spawn(type, Tag);
      world.commands.despawn(e);
      const error = refused(() => world.flush(), 'CALLBACK_FAILED', new RegExp(key), new RegExp(type.name));
      assert.deepEqual([error.entity, error.errors], [e, [boom]]);
      assert.deepEqual([world.isAlive(e), world.entityCount, world.query(Tag).count(), warnings], [false, 0, 0, []]);
    }
  });
}

worldTest('a Remove hook that throws leaves the entity and its children wholly gone', ({ world }) => {
  const Fragile = component('Fragile', {}, { onRemove: throwing(boom) });
  const parent = world.spawn(Fragile);
  world.spawn(Fragile, ChildOf({ target: parent }));
  assert.equal(refused(() => world.despawn(parent), 'CALLBACK_FAILED').errors.length, 2);
  assert.deepEqual([world.entityCount, world.query(Fragile).count()], [0, 0]);
  assert.equal(world.has(world.spawn(), Fragile), false);
});

worldTest('each direct call completes before it throws', ({ world }) => {
  const Leaky = component('Leaky', {}, { onReplace: throwing(boom) });
  const [a, b, c] = [world.spawn(), world.spawn(), world.spawn(Leaky)];
  refused(() => world.insert(a, Faulty), 'CALLBACK_FAILED');
  refused(() => world.insertIfNew(b, Faulty), 'CALLBACK_FAILED');
  refused(() => world.remove(c, Leaky), 'CALLBACK_FAILED');
  assert.deepEqual([world.has(a, Faulty), world.has(b, Faulty), world.has(c, Leaky)], [true, true, false]);
  spawnMany(world, 3, Leaky);
  assert.equal(refused(() => world.despawnAll(), 'CALLBACK_FAILED').errors.length, 3);
  assert.equal(world.entityCount, 0);
});

worldTest('onEnter and onExit observers that throw are reported', ({ world }) => {
  world.observe(onEnter(Tag), throwing(boom));
  world.observe(onExit(Tag), throwing(boom));
  const { entity } = refused(() => world.spawn(Tag), 'CALLBACK_FAILED', /onEnter/);
  refused(() => world.despawn(entity), 'CALLBACK_FAILED', /onExit/);
  assert.equal(world.entityCount, 0);
});

worldTest('the first hundred errors are kept, and the first is the cause', ({ world }) => {
  const error = refused(() => world.spawnBatch(150, Tag, (_, k) => throwing(k)()), 'CALLBACK_FAILED', /init/);
  assert.equal(error.cause, 0);
  assert.deepEqual(error.errors, [...Array(100).keys()]);
  assert.equal(world.query(Tag).count(), 150);
  assert.deepEqual(refused(() => world.spawn(Faulty), 'CALLBACK_FAILED').errors, [boom]);
});

worldTest('anything at all can be thrown', ({ world }) => {
  for (const thrown of [undefined, null, 'text', Symbol('odd'), Object.create(null), 10n]) {
    const observer = world.observe(onAdd(Tag), () => {
      throw thrown;
    });
    assert.deepEqual(refused(() => world.spawn(Tag), 'CALLBACK_FAILED').errors, [thrown]);
    observer.detach();
  }
});

worldTest('onError takes the error once the queue has drained, in place of the throw', ({ create, log, take }) => {
  const world = create({ onError: (error) => log(`${error.code}:${error.cause.message}:${world.entityCount}`) });
  const Spawner = component('Spawner', {}, { onAdd: ({ commands }) => void commands.spawn() });
  assert.ok(world.isAlive(world.spawn(Faulty, Spawner)));
  assert.equal(take(), 'CALLBACK_FAILED:boom:2');
});

worldTest('onError may change the world, and may throw', ({ create }) => {
  const cleaning = create({ onError: (error) => cleaning.despawn(error.entity) });
  assert.equal(cleaning.isAlive(cleaning.spawn(Faulty)), false);
  const rethrowing = create({ onError: throwing(new RangeError('again')) });
  assert.throws(() => rethrowing.spawn(Faulty), RangeError);
  assert.ok(rethrowing.isAlive(rethrowing.spawn(Tag)));
});

worldTest('an onWarning that throws does not stop the queue', ({ create }) => {
  const world = create({ onWarning: throwing(boom) });
  const dead = world.spawn();
  world.despawn(dead);
  world.commands.insert(dead, Tag);
  const next = world.commands.spawn(Tag);
  assert.throws(() => world.flush(), /boom/);
  assert.ok(world.isAlive(next));
});

worldTest('a command that throws does not stop the queue, and only the outermost call throws', (scene) => {
  const { world, log, later, take } = scene;
  later('1');
  world.commands.run((inner) => {
    later('2');
    inner.commands.run(throwing(boom));
    later('3');
    inner.flush();
    inner.spawn(Faulty);
    log('returned');
  });
  later('4');
  assert.deepEqual(refused(() => world.flush(), 'CALLBACK_FAILED').errors, [boom, boom]);
  assert.equal(take(), '1 2 3 returned 4');
  world.flush();
  assert.equal(take(), '');
});

worldTest('a throw from an each visitor just propagates', ({ world }) => {
  spawnMany(world, 3, Tag);
  const query = world.query(Tag);
  assert.throws(
    () => query.each(throwing(boom)),
    (error) => error === boom,
  );
  query.each((entity) => world.despawn(entity));
  assert.equal(world.entityCount, 0);
});

worldTest("a ref's create that throws leaves nothing half done", ({ world }) => {
  const Bag = component('Bag', { v: f64, items: ref(throwing(boom)) });
  const e = world.spawn();
  const calls = [
    () => world.spawn(Tag, Bag),
    () => world.insert(e, Tag, Bag),
    () => world.spawnBatch(3, Bag),
    () => {
      world.commands.spawn(Tag, Bag);
      world.flush();
    },
  ];
  for (const call of calls) {
    assert.throws(call, /boom/);
    assert.equal(world.query(Tag, Bag).count(), world.query(Tag).count());
    assert.ok(world.despawn(world.spawn()));
  }
});

worldTest('an error that cannot be described is reported once, like any other', ({ world }) => {
  for (const message of [{ get: throwing() }, { value: Object.create(null) }]) {
    const odd = Object.defineProperty(new Error(), 'message', message);
    world.commands.run(throwing(odd));
    assert.equal(refused(() => world.flush(), 'CALLBACK_FAILED').cause, odd);
    world.flush();
  }
});

worldTest('a callback that overflows the stack is one more that throws', ({ world }) => {
  const recurse = () => recurse() + 1;
  const Deep = component('Deep', {}, { onAdd: recurse });
  const { cause, entity } = refused(() => world.spawn(Deep), 'CALLBACK_FAILED', /onAdd hook of Deep/);
  assert.ok(cause instanceof RangeError);
  assert.ok(world.despawn(entity));
});

test.run();
