import assert from 'node:assert/strict';
import {
  ChildOf,
  component,
  Disabled,
  FixedUpdate,
  onDespawn,
  PostUpdate,
  PreUpdate,
  stage,
  stateMachine,
  Update,
} from 'hookwright';
import { trace } from 'hookwright/debug';
import { codec, load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, throwing } from '../../support/worlds.js';
import { appTest } from './scene.js';

const VALUES = ['menu', 'playing', 'paused'];
const Game = stateMachine('Game', VALUES);

/** Logs each enter as "+value" and each exit as "-value". Returns the state. */
function watch({ app, logging }, machine = Game) {
  for (const value of VALUES) {
    app.addSystems(machine.enter(value), logging(`+${value}`)).addSystems(machine.exit(value), logging(`-${value}`));
  }
  return app.world.resource(machine);
}

const ask = (value) => (world) => Object.assign(world.resource(Game), { next: value });

appTest('the first value is entered at the start of the first update or step', (scene) => {
  const { app, logging, take } = scene;
  assert.deepEqual(watch(scene), { current: 'menu', next: 'menu' });
  app.addSystems(PreUpdate, logging('pre')).runStage(PreUpdate);
  app.update(0);
  app.update(0);
  assert.equal(take(), 'pre +menu pre pre');
  watch(scene, stateMachine('Other', VALUES)).next = 'paused';
  app.addSystems(FixedUpdate, logging('fixed')).step();
  assert.equal(take(), '+menu -menu +paused fixed');
});

appTest('a change is exit, despawn, current, enter', ({ app, world, doing, log, take }) => {
  const note = (name) => () => log(`${name}:${world.resource(Game).current}:${world.entityCount}`);
  app.addSystems(Game.exit('menu'), doing('exit', note('exit')));
  app.addSystems(Game.enter('playing'), doing('enter', note('enter'))).update(0);
  const kept = world.spawn(Game.scoped('playing'));
  world.spawn(ChildOf({ target: world.spawn(Game.scoped('menu'), Disabled) }));
  world.observe(onDespawn(Game.scope), note('despawn'));
  ask('playing')(world);
  assert.equal(take(), '');
  app.update(0);
  assert.deepEqual([take(), world.isAlive(kept)], ['exit:menu:3 despawn:menu:3 enter:playing:1', true]);
});

appTest('a change waits for the end of its stage, and a pause stops the next fixed step', (scene) => {
  const { app, doing, logging, take } = scene;
  watch(scene).next = 'playing';
  const runIf = Game.is('playing', 'menu');
  app.addSystems(FixedUpdate, doing('pause', ask('paused'), { runIf }), logging('fixed', { runIf }));
  app.addSystems(Update, doing('quit', ask('menu')), logging('update')).addSystems(PostUpdate, logging('post'));
  app.update(0.25);
  assert.equal(take(), '+menu -menu +playing fixed -playing +paused update -paused +menu post');
});

appTest('asking for the current value does nothing, and takes back a request', (scene) => {
  const game = watch(scene);
  game.next = 'paused';
  game.next = 'menu';
  scene.app.update(0);
  assert.equal(scene.take(), '+menu');
});

appTest('runStage applies the changes that its stage asks for, and no earlier one', (scene) => {
  const { app, doing, take } = scene;
  const [Idle, Pause] = [stage('Idle'), stage('Pause')];
  const game = watch(scene);
  app.addSystems(Pause, doing('pause', ask('paused'))).update(0);
  game.next = 'playing';
  app.runStage(Idle);
  assert.equal(take(), '+menu');
  app.update(0);
  app.runStage(Pause);
  assert.equal(take(), '-menu +playing -playing +paused');
});

appTest('changes can cause changes, but not for ever', (scene) => {
  const { app, doing, take } = scene;
  const game = watch(scene);
  app.addSystems(Game.exit('menu'), doing('on', ask('paused')));
  game.next = 'playing';
  app.update(0);
  assert.equal(take(), '+menu -menu +playing -playing +paused');
  app.addSystems(Game.enter('playing'), doing('there', ask('paused')));
  app.addSystems(Game.enter('paused'), doing('back', ask('playing')));
  game.next = 'playing';
  refused(() => app.update(0), 'RUNAWAY_STATES', /Game/);
  take();
  app.update(0);
  assert.deepEqual([take(), game.next], ['', game.current]);
});

appTest('debris that is scoped to the old value goes too, unless it never ends', ({ app, world }) => {
  let left = 3;
  world.observe(onDespawn(), ({ commands }) => left-- > 0 && commands.spawn(Game.scoped(world.resource(Game).current)));
  world.spawn(Game.scoped('menu'));
  ask('playing')(app.addStates(Game, Game).world);
  app.update(0);
  assert.deepEqual([left, world.entityCount], [-1, 0]);
  left = Number.POSITIVE_INFINITY;
  world.spawn(Game.scoped('playing'));
  ask('menu')(world);
  refused(() => app.update(0), 'RUNAWAY_STATES', /scoped to "playing"/);
  assert.equal(world.resource(Game).current, 'menu');
});

appTest('a system or a hook that throws does not stop a change', (scene) => {
  const { app, world, doing, take } = scene;
  watch(scene).next = 'playing';
  world.spawn(Game.scoped('menu'), component('Faulty', {}, { onRemove: throwing() }));
  app.addSystems(Game.exit('menu'), doing('faulty', throwing()));
  assert.equal(refused(() => app.update(0), 'CALLBACK_FAILED').errors.length, 2);
  assert.deepEqual([take(), world.entityCount], ['+menu -menu +playing', 0]);
});

appTest('each app has its own state, and insertResource starts one afresh', (scene) => {
  const { app, world, createApp, take } = scene;
  watch(scene);
  world.insertResource(Game, { current: 'paused', next: 'paused' });
  app.update(0);
  assert.deepEqual([take(), createApp().world.resource(Game).current], ['+paused', 'menu']);
  world.insertResource(Game, { current: 'lost' });
  refused(() => app.update(0), 'CALLBACK_FAILED', /Game.*"lost"/);
  assert.equal(take(), '+menu');
});

appTest('a value that the machine lacks is refused', ({ world }) => {
  const game = world.resource(Game);
  refused(() => Object.assign(game, { next: 'plaiyng' }), 'BAD_VALUE', /Game.next.*"playing".*"plaiyng"/);
  refused(() => Object.assign(game, { current: 'playing' }), 'BAD_VALUE', /`next`/);
  for (const method of ['is', 'enter', 'exit', 'scoped']) {
    for (const given of [[], ['over']]) refused(() => Game[method](...given), 'BAD_ARGUMENT', /"menu"/);
  }
  for (const values of [['a', 'a'], ['a', 1], [''], new Array(2)])
    refused(() => stateMachine('M', values), 'BAD_ARGUMENT');
  assert.deepEqual(game, { current: 'menu', next: 'menu' });
});

appTest('a load writes the state in place, runs no stage, and keeps the scopes', (scene) => {
  const { app, world, createApp, logging, take } = scene;
  watch(scene).next = 'playing';
  app.update(0);
  world.spawn(Game.scoped('playing'));
  const bytes = save(world, { components: [Game.scope], codecs: [codec(Game)] });
  take();
  for (const isAddedFirst of [true, false]) {
    const Later = stateMachine('Game', ['intro', 'paused', 'playing', 'menu']);
    const other = createApp();
    const held = isAddedFirst && watch({ app: other, logging }, Later);
    load(other.world, bytes, { components: [Later.scope], codecs: [codec(Later)], replace: true });
    const game = held || watch({ app: other, logging }, Later);
    other.update(0);
    assert.deepEqual([take(), game.current, other.world.entityCount], ['', 'playing', 1]);
    game.next = 'menu';
    other.update(0);
    assert.deepEqual([take(), other.world.entityCount], ['-playing +menu', 0]);
  }
  const Fewer = stateMachine('Game', ['menu']);
  const empty = createApp().world;
  assert.throws(() => load(empty, bytes, { components: [Fewer.scope], codecs: [codec(Fewer)] }), /"playing"/);
  assert.equal(empty.entityCount, 0);
});

appTest('a trace shows the despawn of a scoped entity', ({ app, world }) => {
  const entity = world.spawn(Game.scoped('menu'), component('Button', {}, { onRemove() {} }));
  ask('playing')(app.addStates(Game).world);
  const causes = trace(world, { entity });
  app.update(0);
  causes.stop();
  assert.match(causes.format(), /despawnAll.*onRemove hook of Button/s);
});

test.run();
