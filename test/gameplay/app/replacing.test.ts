import assert from 'node:assert/strict';
import { component, event, inbox, PostUpdate, stage, system, Update } from 'hookwright';
import { test } from 'uvu';
import { refused, throwing } from '../../support/worlds.js';
import { appTest, onDisplay, printed } from './scene.js';

const Ping = event('Ping');
const Tag = component('Tag');
const boom = new Error('boom');

/** A system named "edited" that logs each part of its life under `version`, and then runs that part of `more`. */
function edited(log, version, more = {}, options = {}) {
  const setup = (world, { onDispose }) => {
    log(`setup${version}`);
    world.observe(Ping, () => log(`ping${version}`));
    onDispose(() => {
      log(`dispose${version}`);
      more.dispose?.();
    });
    more.setup?.();
    return () => {
      log(`step${version}`);
      more.step?.();
    };
  };
  return system('edited', setup, options);
}

appTest('a removed system leaves every stage, and what its setup made ends', ({ app, world, log, take }) => {
  const made = {};
  const one = system('one', (_, life) => {
    world.observe(Ping, () => log('ping'));
    Object.assign(made, { pings: inbox(world, Ping), life });
    life.onDispose(() => log(`first:${made.pings.count()}`));
    life.onDispose(() => log(`second:${world.isAlive(world.commands.spawn(Tag))}`));
    return () => log('step');
  });
  app.addSystems(Update, one).addSystems(PostUpdate, one).update(0);
  world.trigger(Ping);
  assert.equal(app.removeSystems(one, one), app);
  world.trigger(Ping);
  app.removeSystems(one).update(0);
  assert.deepEqual([take(), made.pings.count(), world.entityCount], ['step step ping second:false first:1', 0, 1]);
  made.life.onDispose(() => log('late'));
  refused(() => made.life.onDispose('x'), 'BAD_ARGUMENT', /onDispose/);
  app.addSystems(Update, one).update(0);
  world.trigger(Ping);
  assert.equal(take(), 'late step ping');
});

appTest("observers of a step, a hook, a command or another system are not a setup's", ({ app, world, log, take }) => {
  const listen = (name) => void world.observe(Ping, () => log(name));
  const onAdd = () => {
    listen('hook');
    world.commands.run(() => listen('command'));
  };
  const Inner = stage('Inner');
  const outer = system('outer', () => {
    world.spawn(component('Hooked', {}, { onAdd }));
    app.runStage(Inner);
    listen('setup');
    return () => listen('step');
  });
  app.addSystems(
    Inner,
    system('inner', () => listen('inner') ?? (() => listen('inner-step'))),
  );
  app.addSystems(Update, outer).update(0);
  app.removeSystems(outer).world.trigger(Ping);
  assert.equal(take(), 'hook command inner inner-step step');
});

appTest('a system removed in a frame runs no more, and ends after its own step', ({ app, logging, log, take }) => {
  const later = logging('later');
  const self = edited(log, 1, { step: () => app.removeSystems(self, later) && log('returned') });
  app.addSystems(Update, self, later, logging('last')).update(0);
  app.update(0);
  assert.equal(take(), 'setup1 step1 returned dispose1 last last');
});

appTest('a disposer that throws stops neither the others nor the removal', ({ app, world, log, take }) => {
  const systems = [edited(log, 1, { dispose: throwing(boom) }), edited(log, 2)];
  app.addSystems(Update, ...systems).update(0);
  take();
  assert.equal(
    refused(() => app.removeSystems(...systems), 'CALLBACK_FAILED', /onDispose of system edited/).cause,
    boom,
  );
  world.trigger(Ping);
  app.update(0);
  assert.equal(take(), 'dispose1 dispose2');
});

appTest("a replacement takes the place in every stage and in others' order", ({ app, world, logging, log, take }) => {
  const first = edited(log, 1);
  app.addSystems(Update, logging('after', { after: [first] }), logging('a'), first, logging('b'));
  app.addSystems(PostUpdate, logging('c'), first, logging('d')).update(0);
  assert.equal(take(), 'setup1 step1 after a b c step1 d');
  app.replaceSystem(edited(log, 2)).replaceSystem(edited(log, 3)).update(0);
  world.trigger(Ping);
  assert.equal(take(), 'dispose1 setup2 dispose2 setup3 step3 after a b c step3 d ping3');
  app.addSystems(PostUpdate, logging('early', { before: [first] })).runStage(PostUpdate);
  app.removeSystems(first).runStage(PostUpdate);
  assert.equal(take(), 'c early step3 d dispose3 c d early');
});

appTest('the systems of a reloaded module can be replaced in any order', ({ app, logging, take }) => {
  const load = () => {
    const a = logging('a');
    return [logging('b', { after: [a] }), a];
  };
  app.addSystems(Update, ...load());
  load().forEach(app.replaceSystem, app);
  app.update(0);
  assert.equal(take(), 'a b');
});

appTest('a replacement that is refused leaves the old system running', ({ app, logging, log, take }) => {
  const first = edited(log, 1);
  const follower = logging('follower', { after: [first] });
  app.addSystems(Update, first, follower, logging('twin')).addSystems(PostUpdate, logging('twin')).update(0);
  take();
  refused(() => app.replaceSystem(edited(log, 2, {}, { after: [follower] })), 'SYSTEM_CYCLE', /follower/);
  refused(() => app.replaceSystem(edited(log, 2, {}, { before: [first] })), 'SYSTEM_CYCLE', /edited, edited/);
  refused(() => app.replaceSystem(logging('twin')), 'BAD_ARGUMENT', /2 systems named "twin"/);
  refused(() => app.replaceSystem(logging('new')), 'BAD_ARGUMENT', /0 systems named "new".*addSystems/);
  app.update(0);
  assert.equal(take(), 'step1 follower twin twin');
});

appTest('a system can replace itself', ({ app, log, take }) => {
  app.addSystems(Update, edited(log, 1, { step: () => app.replaceSystem(edited(log, 2)) })).update(0);
  app.update(0);
  assert.equal(take(), 'setup1 step1 dispose1 setup2 step2');
});

appTest('a setup that throws leaves nothing behind for its next try', ({ app, world, log, take }) => {
  app.addSystems(Update, edited(log, 1)).replaceSystem(edited(log, 2, { setup: throwing(boom) }));
  for (let frame = 0; frame < 2; frame++) assert.equal(refused(() => app.update(0), 'CALLBACK_FAILED').cause, boom);
  app.replaceSystem(edited(log, 3)).update(0);
  world.trigger(Ping);
  assert.equal(take(), 'setup2 dispose2 setup2 dispose2 setup3 step3 ping3');
});

for (const [part, failing] of [
  ['setup', 'setup2 dispose2 other other'],
  ['step', 'setup2 step2 other other dispose2'],
]) {
  appTest(`run goes on past a replacement whose ${part} throws`, ({ app, logging, log, take }) => {
    onDisplay((frame) => {
      const stop = app.addSystems(Update, edited(log, 1), logging('other')).run();
      app.replaceSystem(edited(log, 2, { [part]: throwing(boom) }));
      const lines = printed('error', () => [frame(), frame()]);
      app.replaceSystem(edited(log, 3));
      frame();
      stop();
      assert.equal(take(), `${failing} setup3 step3 other`);
      assert.equal(lines.length, 1);
      assert.match(lines[0], /system edited.*replaced again.*boom/);
    });
  });
}

appTest('a replacement starts a run that an error has stopped, but not one that stop has', ({ app, log, take }) => {
  onDisplay((frame) => {
    const stop = app.addSystems(Update, edited(log, 1, { step: throwing(boom) })).run();
    refused(() => frame(), 'CALLBACK_FAILED');
    frame();
    const Faulty = component('Faulty', {}, { onAdd: throwing(boom) });
    app.replaceSystem(edited(log, 2, { step: () => app.world.commands.spawn(Faulty) }));
    refused(() => frame(), 'CALLBACK_FAILED');
    stop();
    app.replaceSystem(edited(log, 3));
    frame();
    assert.equal(take(), 'setup1 step1 dispose1 setup2 step2 dispose2 setup3');
  });
});

test.run();
