import assert from 'node:assert/strict';
import {
  App,
  accessors,
  Changed,
  clone,
  component,
  Disabled,
  f32,
  insertAll,
  onChange,
  system,
  Update,
} from 'hookwright';
import { trace } from 'hookwright/debug';
import { timeline } from 'hookwright/rollback';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, seededRandom, spawnMany, worldTest } from '../../support/worlds.js';

const Health = component('Health', { points: f32 });
const Bar = component('Bar', { width: f32 });

/** Logs "slot=points" for each change. */
function watch({ world, log }, options) {
  return world.observe(onChange(Health), (_, { slot, columns }) => log(`${slot}=${columns.points[slot]}`), options);
}

for (const debug of [false, true]) {
  worldTest(
    `onChange fires at a flush, in slot order, once for each entity that still has the component${debug ? ' [debug]' : ''}`,
    (scene) => {
      const { world, take } = scene;
      const [a, b, removed, dead, disabled] = spawnMany(world, 6, Health);
      watch(scene);
      for (const points of [1, 2]) for (const e of [disabled, dead, removed, b, a]) world.set(e, Health, { points });
      world.remove(removed, Health);
      world.despawn(dead);
      world.insert(disabled, Disabled);
      world.commands.spawn(Bar);
      world.commands.run(() => world.flush());
      assert.equal(take(), '');
      world.flush();
      world.flush();
      assert.equal(take(), '0=2 1=2');
      world.flush();
      world.remove(disabled, Disabled);
      world.flush();
      world.flush();
      assert.equal(take(), '4=2');
    },
    { debug },
  );
}

worldTest('onChange hears what Changed reports, on every path', ({ world }) => {
  const random = seededRandom(7);
  const heard = [];
  world.observe(onChange(Health), (_, { entity }) => heard.push(entity));
  const [changed, bars, { points }] = [world.query(Changed(Health)), world.query(Bar), accessors(world, Health)];
  const options = { components: [Health, Bar] };
  const acts = [
    () => world.spawn(Health, Bar),
    () => world.commands.spawn(Health),
    () => world.spawnBatch(40, Health),
    () => insertAll(world, bars, Health),
    (e) => world.despawn(e),
    (e) => world.remove(e, Health),
    (e) => world.insert(e, [Health, Disabled][random(2)]),
    (e) => world.remove(e, Disabled),
    (e) => world.has(e, Health) && points.set(e, 1),
    (e) => world.has(e, Health) && world.markChanged(e, Health),
    (e) => clone(world, e),
    (e) => load(world, save(world, { ...options, roots: [e] }), options),
  ];
  let total = 0;
  for (let round = 0; round < 150; round++) {
    if (world.entityCount > 400) world.despawnAll();
    for (let k = 0; k < 6; k++) {
      const act = random(acts.length);
      if (act < acts.length - 1 || k === 0) acts[act](world.entityAt(random(100)) || world.spawn());
    }
    world.flush();
    total += heard.length;
    assert.deepEqual(heard.splice(0), [...changed]);
  }
  assert.ok(total > 1000);
});

worldTest('onChange runs after each system', ({ memory, worlds, log, take }) => {
  const app = new App({ capacity: 8, memory });
  const { world } = app;
  const hero = world.spawn(Health);
  worlds.push(world);
  watch({ world, log });
  const hurt = (points) =>
    system(`hurt${points}`, () => () => {
      world.set(hero, Health, { points });
      log('step');
    });
  app.addSystems(Update, hurt(1), hurt(2)).update(0);
  assert.equal(take(), 'step 0=1 step 0=2');
});

worldTest('what an observer changes is heard the next time, so it cannot loop', ({ world, log, take }) => {
  world.observe(onChange(Health), (deferred, { entity, slot }) => {
    log(`health${slot}`);
    deferred.markChanged(second, Health);
    deferred.markChanged(entity, Bar);
    deferred.commands.insert(entity, Bar({ width: 5 }));
  });
  world.observe(onChange(Bar), (_, { slot, columns }) => log(`bar${slot}=${columns.width[slot]}`));
  const [first, second] = spawnMany(world, 2, Health, Bar);
  world.flush();
  assert.deepEqual([take(), world.get(first, Bar).width], ['health0 health1 bar0=0 bar1=0', 5]);
  world.flush();
  assert.equal(take(), 'health1 bar0=5 bar1=5');
});

worldTest('an observer of changes can be scoped, can detach, and can only queue', (scene) => {
  const { world, take } = scene;
  const [a, b] = spawnMany(world, 2, Health);
  const scoped = watch(scene, { entity: b });
  const faulty = world.observe(onChange(Health), () => world.despawn(a));
  insertAll(world, world.query(Health), Health({ points: 3 }));
  const { errors } = refused(() => world.flush(), 'CALLBACK_FAILED', /onChange observer of Health/);
  assert.deepEqual([errors.length, errors[0].code, take()], [2, 'STRUCTURAL_IN_CALLBACK', '1=3']);
  world.markChanged(b, Health);
  faulty.detach();
  scoped.detach();
  world.flush();
  assert.equal(take(), '');
});

worldTest('an observer hears no mark from before it was attached, whatever other observers there are', (scene) => {
  const { world, take } = scene;
  world.registerHooks(Health, { onAdd: (_, { entity }) => watch(scene, { entity }) });
  const [a, b] = spawnMany(world, 2, Health);
  world.spawnBatch(2, Health);
  world.flush();
  assert.equal(take(), '');
  world.set(a, Health, { points: 1 });
  watch(scene);
  world.set(b, Health, { points: 2 });
  world.flush();
  assert.equal(take(), '0=1 1=2 1=2');
});

worldTest('a trace puts a command down to its onChange observer', ({ world }) => {
  world.observe(onChange(Health), ({ commands }, { entity }) => commands.insert(entity, Bar));
  const causes = trace(world, { entity: world.spawn(Health) });
  world.flush();
  causes.stop();
  assert.match(causes.format(), /onChange observer of Health.*commands.insert/s);
});

test('onChange takes one component', () => {
  for (const given of [[], [{}], [Health({ points: 1 })], [Changed(Health)], [Health, Bar]]) {
    refused(() => onChange(...given), 'BAD_ARGUMENT');
  }
  assert.equal([Health, Bar].map(onChange).length, 2);
});

worldTest(
  'a row that a restore changed while it was disabled is reported once it is enabled',
  ({ world, log, take }) => {
    const past = timeline(world, { frames: 2, components: [Health] });
    const pooled = world.spawn(Health({ points: 1 }));
    for (const restores of [false, true]) {
      world.observe(onChange(Health), (_, { columns, slot }) => log(`${restores}:${columns.points[slot]}`), {
        restores,
      });
    }
    world.flush();
    world.insert(pooled, Disabled);
    past.checkpoint(0);
    world.set(pooled, Health, { points: 2 });
    past.restore(0);
    world.flush();
    assert.equal(take(), '');
    world.remove(pooled, Disabled);
    world.flush();
    world.flush();
    assert.equal(take(), 'true:1');
  },
);

test.run();
