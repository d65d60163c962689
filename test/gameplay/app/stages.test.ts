import assert from 'node:assert/strict';
import {
  Added,
  AnyOf,
  Changed,
  component,
  FixedUpdate,
  PostUpdate,
  PreUpdate,
  stage,
  stateMachine,
  system,
  Time,
  Timing,
  Update,
} from 'hookwright';
import { test } from 'uvu';
import { refused, throwing } from '../../support/worlds.js';
import { appTest, printed } from './scene.js';

const Tag = component('Tag');
const Render = stage('Render');

appTest(
  'a stage of your own runs only on demand, and applies its commands',
  ({ app, world, doing, logging, log, take }) => {
    const spawner = doing('spawner', ({ commands }) => commands.spawn(Tag));
    app
      .addSystems(
        Render,
        spawner,
        doing('count', () => log(world.entityCount)),
      )
      .update(1);
    assert.equal(take(), '');
    app.runStage(Render);
    app.runStage(stage('Empty'));
    app
      .addSystems(
        Update,
        doing('draw', () => app.runStage(Render)),
        logging('after'),
      )
      .update(0);
    assert.equal(take(), '1 2 after');
  },
);

appTest('a stage cannot run inside itself, or in a callback', ({ app, world, doing, logging, take }) => {
  app.addSystems(
    Render,
    doing('again', () => app.runStage(Render)),
    logging('next'),
  );
  assert.equal(refused(() => app.runStage(Render), 'CALLBACK_FAILED', /Render/).cause.code, 'APP_BUSY');
  assert.equal(take(), 'next');
  const one = logging('one');
  const calls = [
    () => app.runStage(Render),
    () => app.step(),
    () => app.removeSystems(one),
    () => app.replaceSystem(one),
  ];
  for (const onAdd of calls) {
    const Hooked = component('Hooked', {}, { onAdd });
    assert.equal(refused(() => world.spawn(Hooked), 'CALLBACK_FAILED').cause.code, 'STRUCTURAL_IN_CALLBACK');
  }
});

appTest('step runs one fixed step and nothing else', ({ app, world, doing, logging, log, take }) => {
  const [time, timing] = [world.resource(Time), world.resource(Timing)];
  app.addSystems(
    FixedUpdate,
    doing('fixed', () => log(`${timing.tick}:${time.delta * 16}:${time.elapsed * 16}`)),
  );
  for (const other of [PreUpdate, Update, PostUpdate]) app.addSystems(other, logging('-'));
  app.update(3 / 32);
  const frame = { ...time };
  app.timeScale = 0;
  app.step();
  assert.deepEqual(time, frame);
  app.timeScale = 1;
  app.update(1 / 32);
  assert.equal(take(), '- 1:1:1 - - 2:1:2 - 3:1:3 - -');
});

appTest('a system may step, unless it is in a fixed step', ({ app, world, doing, log, take }) => {
  const stepper = doing('stepper', () => app.step());
  app
    .addSystems(
      Update,
      stepper,
      doing('delta', () => log(world.resource(Time).delta * 64)),
    )
    .update(1 / 64);
  assert.deepEqual([take(), world.resource(Timing).tick], ['1', 1]);
  app.addSystems(FixedUpdate, stepper);
  assert.equal(refused(() => app.step(), 'CALLBACK_FAILED').cause.code, 'APP_BUSY');
});

appTest('realDelta is capped, and ignores timeScale', ({ app, world }) => {
  app.timeScale = 0.5;
  app.update(1 / 8);
  assert.deepEqual(world.resource(Timing), { tick: 1, realDelta: 1 / 8 });
  app.update(60);
  assert.deepEqual(world.resource(Timing), { tick: 3, realDelta: 0.25 });
});

appTest('an app goes on after any error in a frame', ({ createApp, doing, logging, take }) => {
  const app = createApp({ capacity: 4, onError: throwing(new RangeError('handler')) });
  const overflow = () => app.world.commands.run(overflow) + app.world.flush();
  const faulty = [doing('deep', overflow), doing('full', (world) => world.spawnBatch(5, Tag))];
  app.addSystems(FixedUpdate, ...faulty).addSystems(Update, logging('frame'));
  for (const run of [() => app.update(1 / 16), () => app.step(), () => app.runStage(FixedUpdate)])
    assert.throws(run, /handler/);
  app.removeSystems(...faulty).update(1 / 16);
  assert.deepEqual([take(), app.world.resource(Timing).tick], ['frame frame', 3]);
});

appTest('every wrong argument is refused, and changes nothing', ({ app, logging, take }) => {
  const Game = stateMachine('Game', ['menu']);
  const [kept, added] = [logging('kept'), logging('added')];
  app.addSystems(Update, kept);
  const calls = [
    (bad) => app.addSystems(bad, added),
    (bad) => app.addSystems(Update, added, bad),
    (bad) => app.removeSystems(kept, bad),
    (bad) => app.replaceSystem(bad),
    (bad) => app.addStates(Game, bad),
    (bad) => app.runStage(bad),
    (bad) => system('s', () => () => {}, { after: [bad] }),
    (bad) => stage(bad),
    (bad) => stateMachine(bad, ['a']),
    (bad) => stateMachine('M', bad),
    (bad) => Game.enter(bad),
    (bad) => Game.is('menu')(bad),
  ];
  for (const call of calls) {
    for (const bad of [
      undefined,
      null,
      1,
      1n,
      '',
      Symbol('s'),
      {},
      { name: 'kept' },
      [],
      [kept],
      () => {},
      Tag,
      Time,
    ]) {
      refused(() => call(bad), 'BAD_ARGUMENT');
    }
  }
  refused(() => app.addSystems(added), 'BAD_ARGUMENT', /stage must come first.*"added"/);
  refused(() => app.addSystems(Update, added, kept), 'BAD_ARGUMENT', /only once/);
  refused(() => app.replaceSystem(kept, added), 'BAD_ARGUMENT', /second argument/);
  refused(() => app.runStage(Update, Render), 'BAD_ARGUMENT', /second argument/);
  app.update(0);
  assert.deepEqual([take(), app.world.hasResource(Game)], ['kept', false]);
});

appTest('debug prints three warnings about systems, each once', ({ createApp, doing, logging, debug }) => {
  const heard = [];
  const app = createApp({ onWarning: (code) => heard.push(code) });
  const [input, both] = [logging('input'), logging('both')];
  let lazy = null;
  const lines = printed('warn', () => {
    app.addSystems(
      Update,
      logging('twin'),
      logging('twin'),
      logging('move', { after: [input, both, logging('absent')] }),
    );
    app.addSystems(PreUpdate, input, both, logging('twin')).addSystems(Update, both);
    app.addSystems(PostUpdate, logging('gated', { runIf: (world) => world.query(Changed(Tag)).count() > 0 }));
    app.addSystems(
      PostUpdate,
      doing('anew', (world) => world.query(AnyOf(Added(Tag)))),
    );
    app.addSystems(
      PostUpdate,
      doing('lazy', (world) => (lazy ??= world.query(Changed(Tag)))),
    );
    for (let frame = 0; frame < 10; frame++) app.addSystems(Render, logging(`r${frame}`)).update(0);
  });
  const wanted = [
    /Two systems in "Update" are named "twin"/,
    /"move".* after "input"/,
    /"gated".*"Tag" anew/,
    /"anew"/,
  ];
  assert.equal(lines.length, debug ? wanted.length : 0, lines.join('\n'));
  for (const [k, line] of lines.entries()) assert.match(line, wanted[k]);
  assert.deepEqual(heard, []);
});

test.run();
