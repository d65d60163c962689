import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { App, component, FixedUpdate, PostUpdate, PreUpdate, system, Time, Update } from 'hookwright';
import { test } from 'uvu';
import { refused, throwing, worldTest } from '../../support/worlds.js';

const Tag = component('Tag');
const boom = new Error('boom');

function appTest(name, run) {
  worldTest(name, (scene) => {
    const createApp = (options) => {
      const app = new App({ capacity: 64, memory: scene.memory, ...options });
      scene.worlds.push(app.world);
      return app;
    };
    const logging = (label, options) => system(label, () => () => scene.log(label), options);
    return run({ ...scene, app: createApp({ fixedHz: 16 }), createApp, logging });
  });
}

appTest('stages run in their order, and systems in the order added', ({ app, logging, take }) => {
  app.addSystems(PostUpdate, logging('post')).addSystems(Update, logging('u1'), logging('u2'));
  app.addSystems(FixedUpdate, logging('fixed')).addSystems(PreUpdate, logging('pre'));
  app.addSystems(Update, logging('u3')).update(1 / 8);
  assert.equal(take(), 'pre fixed fixed u1 u2 u3 post');
  app.update(0);
  assert.equal(take(), 'pre u1 u2 u3 post');
});

appTest('before and after reorder only what they must', ({ app, logging, take }) => {
  const [a, b] = [logging('a'), logging('b')];
  const late = logging('late', { after: [b] });
  app.addSystems(Update, late, a, b, logging('z')).update(0);
  assert.match(take(), /^(a b late|b late a) z$/);
  app.addSystems(Update, logging('early', { before: [a, late] })).update(0);
  const order = take().split(' ');
  const inOrder = (...names) =>
    assert.deepEqual(
      order.filter((name) => names.includes(name)),
      names,
    );
  inOrder('early', 'a');
  inOrder('early', 'late');
  inOrder('b', 'late');
});

appTest('an order against a system that was not added is ignored', ({ app, logging, take }) => {
  app.addSystems(Update, logging('a', { after: [logging('absent')] })).update(0);
  assert.equal(take(), 'a');
});

appTest('a cycle of systems throws and names them', ({ app, logging }) => {
  const first = logging('first');
  const second = logging('second', { after: [first] });
  const third = logging('third', { after: [second], before: [first] });
  const error = refused(
    () => app.addSystems(Update, logging('bystander'), first, second, third).update(0),
    'SYSTEM_CYCLE',
    /first/,
    /second/,
    /third/,
  );
  assert.doesNotMatch(error.message, /bystander/);
});

appTest("a system's commands are applied before the next system", ({ app, log, take }) => {
  const A = component('A', {}, { onAdd: () => log('hook') });
  const spawner = system('spawner', (world) => () => {
    world.commands.spawn(A);
    log(`queued:${world.query(A).count()}`);
  });
  const counter = system('counter', (world) => () => log(`seen:${world.query(A).count()}`));
  app.addSystems(Update, spawner, counter).update(0);
  assert.equal(take(), 'queued:0 hook seen:1');
});

appTest('a command queued between frames is applied by the next, even with no system', ({ app }) => {
  const e = app.world.commands.spawn(Tag);
  app.update(0);
  assert.ok(app.world.isAlive(e));
});

appTest("setup runs once per app, just before the system's first step", ({ app, createApp, logging, log, take }) => {
  const counter = system('counter', () => {
    log('setup');
    let steps = 0;
    return () => log(++steps);
  });
  app.addSystems(Update, logging('first'), counter);
  assert.equal(take(), '');
  app.update(0);
  app.update(0);
  createApp().addSystems(Update, counter).update(0);
  assert.equal(take(), 'first setup 1 first 2 setup 1');
});

appTest('runIf is asked each frame, and holds back setup too', ({ app, log, take }) => {
  const setup = () => {
    log('setup');
    return () => log('step');
  };
  app.addSystems(Update, system('gated', setup, { runIf: (world) => world.entityCount > 0 })).update(0);
  assert.equal(take(), '');
  const e = app.world.spawn();
  app.update(0);
  app.world.despawn(e);
  app.update(0);
  assert.equal(take(), 'setup step');
});

appTest('plugins run at once, in order, with the app', ({ app, log, take }) => {
  const plugin = (name) => (given) => log(`${name}:${given === app}`);
  assert.equal(app.addPlugins(plugin('a'), plugin('b')), app);
  assert.equal(take(), 'a:true b:true');
});

appTest('a system added by a system does not disturb the frame', ({ app, logging, take }) => {
  const first = logging('first');
  const adder = system('adder', () => {
    app.addSystems(Update, logging('new', { before: [first] }));
    return () => {};
  });
  app.addSystems(Update, first, adder, logging('last')).update(0);
  assert.equal(take(), 'first last');
  app.update(0);
  assert.deepEqual(take().split(' ').sort(), ['first', 'last', 'new']);
});

appTest('a system that throws has its commands applied, and the others run', ({ app, logging, take }) => {
  const faulty = system('faulty', (world) => () => {
    world.commands.spawn(Tag);
    throw boom;
  });
  app.addSystems(Update, faulty, logging('next')).addSystems(PostUpdate, logging('post'));
  for (const frame of [1, 2]) {
    assert.equal(refused(() => app.update(0), 'CALLBACK_FAILED', /faulty/).cause, boom);
    assert.deepEqual([take(), app.world.entityCount], ['next post', frame]);
  }
});

appTest('a setup, a runIf or a hook that throws does not stop the frame', ({ createApp, logging, log, take }) => {
  const Faulty = component('Faulty', {}, { onAdd: throwing(boom) });
  const systems = [
    system('setup', throwing(boom)),
    logging('gated', { runIf: throwing(boom) }),
    system('hooked', (world) => () => {
      world.spawn(Faulty);
      log('carried-on');
    }),
  ];
  const errors = [];
  const app = createApp({ onError: (error) => errors.push(...error.errors) });
  app.addSystems(Update, ...systems, logging('last')).update(0);
  assert.deepEqual([take(), errors], ['carried-on last', [boom, boom, boom]]);
});

appTest('Time is one object, changed in place', ({ app }) => {
  const time = app.world.resource(Time);
  app.update(1 / 32);
  const { frame } = time;
  app.update(1 / 8);
  assert.equal(app.world.resource(Time), time);
  assert.deepEqual([time.delta, time.elapsed, time.frame, time.alpha], [1 / 8, 5 / 32, frame + 1, 0.5]);
});

appTest('FixedUpdate sees the fixed step, and carries the remainder over', ({ app, log, take }) => {
  const deltas = (name) => system(name, (world) => () => log(`${name}:${world.resource(Time).delta * 32}`));
  app.addSystems(FixedUpdate, deltas('fixed')).addSystems(Update, deltas('frame'));
  for (const thirtySeconds of [1, 1, 5, 1]) app.update(thirtySeconds / 32);
  assert.equal(take(), 'frame:1 fixed:2 frame:1 fixed:2 fixed:2 frame:5 fixed:2 frame:1');
});

appTest('frames of exactly one fixed step run one step each', ({ createApp, logging, take }) => {
  for (const fixedHz of [30, 50, 60, 144]) {
    const app = createApp({ fixedHz }).addSystems(FixedUpdate, logging('step'));
    for (let frame = 0; frame < 1000; frame++) {
      app.update(1 / fixedHz);
      assert.equal(take(), 'step');
    }
  }
});

appTest("a frame's delta is capped at a quarter of a second", ({ app, logging, take }) => {
  app.addSystems(FixedUpdate, logging('step')).update(60);
  assert.deepEqual([app.world.resource(Time).delta, take()], [0.25, 'step step step step']);
});

appTest('Time has the fixed step from the start', ({ app }) => {
  assert.equal(app.world.resource(Time).step, 1 / 16);
});

appTest('a timeScale of 0 runs no fixed step, and holds all of Time but the frame', ({ app, logging, take }) => {
  const time = app.world.resource(Time);
  app.addSystems(FixedUpdate, logging('step')).addSystems(Update, logging('frame'));
  app.update(3 / 32);
  app.timeScale = 0;
  app.update(0.2);
  app.update(Number.POSITIVE_INFINITY);
  assert.deepEqual(time, { delta: 0, elapsed: 3 / 32, frame: 3, alpha: 0.5, step: 1 / 16 });
  app.timeScale = 1;
  app.update(1 / 32);
  assert.equal(take(), 'step frame frame frame step frame');
});

appTest('timeScale multiplies the capped frame, from the next one on, and not the step', ({ app, log, take }) => {
  const hurry = system('hurry', (world) => () => {
    log(world.resource(Time).delta * 16);
    app.timeScale = 2;
  });
  app.addSystems(FixedUpdate, hurry).update(1 / 8);
  assert.equal(take(), '1 1');
  app.update(60);
  assert.deepEqual([app.world.resource(Time).delta, take()], [0.5, '1 1 1 1 1 1 1 1']);
});

appTest('a bad timeScale is refused', ({ app }) => {
  for (const timeScale of [-1, 1001, Number.NaN, '1', null, undefined, false]) {
    refused(() => Object.assign(app, { timeScale }), 'BAD_ARGUMENT', /timeScale/);
  }
  assert.equal(app.timeScale, 1);
});

appTest('with no argument, the clock gives the delta', async ({ app }) => {
  app.update();
  await sleep(12);
  app.update();
  const { delta } = app.world.resource(Time);
  assert.ok(delta >= 0.01 && delta <= 0.25, `${delta}`);
});

appTest('bad input to an app is refused', ({ app, logging }) => {
  const twice = logging('twice');
  const calls = [
    () => app.update(-1),
    () => app.update(Number.NaN),
    () => app.update('1'),
    () => app.addSystems(logging('no stage')),
    () => app.addSystems(Update, () => {}),
    () => app.addPlugins({}),
    () => system('no setup'),
    () => system(() => () => {}),
    () => logging('a', { after: ['b'] }),
    () => logging('a', { runIf: true }),
    () => logging('a', { before: logging('b') }),
    () => app.addSystems(Update, twice, twice),
    () => new App(60),
    () => new App({ fixedHz: 0 }),
    () => new App({ fixedHz: Number.POSITIVE_INFINITY }),
  ];
  for (const call of calls) refused(call, 'BAD_ARGUMENT');
  const stepless = system('stepless', () => {});
  assert.throws(() => app.addSystems(Update, stepless).update(0), /stepless/);
});

appTest('a system cannot start another frame', ({ app }) => {
  let steps = 0;
  const nested = system('nested', () => () => ++steps < 5 && app.update(0));
  assert.equal(refused(() => app.addSystems(Update, nested).update(0), 'CALLBACK_FAILED').cause.code, 'APP_BUSY');
  assert.equal(steps, 1);
});

test('run makes frames by timer until it is stopped, even from inside a frame', async () => {
  let frames = 0;
  const step = () => ++frames === 3 && stop();
  const stop = new App({ capacity: 8 })
    .addSystems(
      Update,
      system('count', () => step),
    )
    .run();
  while (frames < 3) await sleep(5);
  await sleep(60);
  stop();
  assert.equal(frames, 3);
});

/** Runs `body` with a hand-driven requestAnimationFrame. `tick` gives one frame. */
function withAnimationFrames(body) {
  const waiting = new Map();
  let id = 0;
  globalThis.requestAnimationFrame = (callback) => waiting.set(++id, callback) && id;
  globalThis.cancelAnimationFrame = (handle) => waiting.delete(handle);
  const tick = () => {
    const callbacks = [...waiting.values()];
    waiting.clear();
    for (const callback of callbacks) callback(performance.now());
  };
  try {
    body(tick);
  } finally {
    delete globalThis.requestAnimationFrame;
    delete globalThis.cancelAnimationFrame;
  }
}

test('run uses requestAnimationFrame where there is one', () => {
  withAnimationFrames((tick) => {
    let frames = 0;
    const stop = new App({ capacity: 8 })
      .addSystems(
        Update,
        system('count', () => () => frames++),
      )
      .run();
    const atStart = frames;
    tick();
    tick();
    stop();
    tick();
    assert.equal(frames - atStart, 2);
  });
});

test('a running app refuses a second run, until it is stopped', () => {
  withAnimationFrames(() => {
    const app = new App({ capacity: 8 });
    const stop = app.run();
    refused(() => app.run(), 'APP_BUSY', /stop/);
    stop();
    app.run()();
  });
});

test('run stops on an unhandled error, and goes on after a handled one', () => {
  withAnimationFrames((tick) => {
    let frames = 0;
    const faulty = system('faulty', () => () => ++frames > 1 && throwing(boom)());
    new App({ capacity: 8 }).addSystems(Update, faulty).run();
    refused(() => [tick(), tick()], 'CALLBACK_FAILED');
    tick();
    assert.equal(frames, 2);
    const stop = new App({ capacity: 8, onError() {} }).addSystems(Update, faulty).run();
    for (let k = 0; k < 3; k++) tick();
    stop();
    assert.ok(frames >= 5);
  });
});

test.run();
