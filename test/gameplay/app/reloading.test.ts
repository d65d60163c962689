// After `replaceSystem`, a system goes on where its last version left off.
import assert from 'node:assert/strict';
import {
  Added,
  Changed,
  component,
  event,
  i32,
  inbox,
  onChange,
  onEnter,
  onRemove,
  resource,
  stateMachine,
  system,
  Update,
  Without,
} from 'hookwright';
import { test } from 'uvu';
import { refused } from '../../support/worlds.js';
import { appTest, printed } from './scene.js';

const Body = component('Body', { id: i32 });
const Tag = component('Tag');
const Hit = event('Hit');

/** A system whose `setup` is `make`, which gives the things to read in each step. */
const reader = (log, make) =>
  system('reader', (world) => {
    const sources = make(world);
    return () => {
      for (const [name, source] of Object.entries(sources)) {
        source.each((entity, data) => log(`${name}${data.id ?? world.get(entity, Body).id}`));
      }
    };
  });

appTest('an inbox keeps its entries, even across an edit that throws', ({ app, world, log, take }) => {
  const come = (id) => world.despawn(world.spawn(Body({ id })));
  const gone = () => inbox(world, onRemove(Body));
  app
    .addSystems(
      Update,
      reader(log, () => ({ gone: gone(), twin: gone() })),
    )
    .update(0);
  come(1);
  app.replaceSystem(reader(log, () => [gone(), assert.fail()]));
  come(2);
  refused(() => app.update(0), 'CALLBACK_FAILED');
  come(3);
  app
    .replaceSystem(reader(log, () => ({ hit: inbox(world, Hit), gone: gone(), twin: gone(), fresh: gone() })))
    .update(0);
  assert.equal(take(), 'gone1 gone2 gone3 twin1 twin2 twin3');
  come(4);
  app.replaceSystem(reader(log, () => ({ gone: inbox(world, onRemove(Body), { limit: 1 }) }))).update(0);
  come(5);
  come(6);
  app.update(0);
  assert.equal(take(), 'gone4 gone6');
});

appTest('an inbox that the new version does not ask for is closed, as all are by a removal', ({ app, world, log }) => {
  const made = [];
  const version = (...terms) =>
    reader(log, () => {
      made.push(inbox(world, onEnter(...terms)));
      return {};
    });
  app.addSystems(Update, version(Body)).update(0);
  app.replaceSystem(version(Body, Without(Tag))).update(0);
  world.spawn(Body);
  assert.deepEqual(
    made.map((one) => one.count()),
    [0, 1],
  );
  const last = version(Body, Without(Tag));
  app.replaceSystem(last).removeSystems(last);
  world.spawn(Body);
  assert.deepEqual(
    made.map((one) => one.count()),
    [0, 0],
  );
});

appTest('Added and Changed report what is new since the last version looked', ({ app, world, log, take }) => {
  const version = (...more) =>
    reader(log, () => ({ added: world.query(Added(Body), ...more), changed: world.query(Changed(Body)) }));
  const [first] = [1, 2].map((id) => world.spawn(Body({ id })));
  app.addSystems(Update, version()).update(0);
  assert.equal(take(), 'added1 added2 changed1 changed2');
  world.spawn(Body({ id: 3 }));
  app.replaceSystem(version());
  world.markChanged(first, Body);
  app.update(0);
  assert.equal(take(), 'added3 changed1 changed3');
  const edited = version(Without(Tag));
  app.replaceSystem(version()).replaceSystem(edited).update(0);
  assert.equal(take(), '');
  app.removeSystems(edited).addSystems(Update, edited).update(0);
  assert.equal(take(), 'added1 added2 added3 changed1 changed2 changed3');
});

appTest('observers are made again at once, wherever the system is', ({ app, world, log, take }) => {
  const Game = stateMachine('Game', ['level', 'menu']);
  const rules = (version) =>
    system('rules', () => {
      world.observe(Hit, () => log(`hit${version}`));
      world.observe(onChange(Body), () => log(`change${version}`));
      return () => log(`step${version}`);
    });
  app.addSystems(Game.enter('level'), rules(1)).update(0);
  world.spawn(Body);
  app.replaceSystem(rules(2));
  world.trigger(Hit);
  world.flush();
  app.update(0);
  assert.equal(take(), 'step1 hit2 change2');
});

appTest(
  'a setup that cannot run yet is reported, and tried again before its next step',
  ({ app, world, log, take }) => {
    const Level = resource('Level');
    const setup = () => {
      world.observe(Hit, () => log('hit'));
      const name = world.resource(Level);
      return () => log(name);
    };
    const version = () => system('rules', setup, { runIf: () => world.hasResource(Level) });
    world.insertResource(Level, 'one');
    app.addSystems(Update, version()).update(0);
    world.removeResource(Level);
    const lines = printed('error', () => app.replaceSystem(version()).update(0));
    assert.match(`${lines.length} ${lines}`, /^1 .*system rules.*tried again.*Level/);
    world.insertResource(Level, 'two');
    app.update(0);
    world.trigger(Hit);
    assert.equal(take(), 'one two hit');
  },
);

test.run();
