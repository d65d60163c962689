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
import { protocol, receiver, sender } from 'hookwright/replication';
import { timeline } from 'hookwright/rollback';
import { codec, load, save, Transient } from 'hookwright/snapshot';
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

appTest('a machine that was never added changes when it is asked to, as any other', (scene) => {
  const { app, world, doing, logging, take } = scene;
  const Level = stateMachine('Level', ['cave', 'tower']);
  world.spawn(Game.scoped('menu'));
  app.addSystems(PreUpdate, doing('start', ask('playing')));
  app.addSystems(Update, logging('play', { runIf: Game.is('playing') }));
  app.update(0);
  assert.deepEqual([take(), world.entityCount], ['play', 0]);
  world.insertResource(Level, { current: 'cave', next: 'cave' });
  app.update(0);
  world.resource(Level).next = 'tower';
  app.runStage(PostUpdate);
  assert.equal(world.resource(Level).current, 'cave');
  app.update(0);
  assert.equal(world.resource(Level).current, 'tower');
});

appTest('under a timeline such a change is refused, and a read alters no checksum', ({ createApp }) => {
  const [app, other] = [createApp(), createApp()];
  const [line, theirs] = [app, other].map(({ world }) => timeline(world, { frames: 2, components: [] }));
  const game = app.world.resource(Game);
  for (const one of [app, other]) one.step();
  for (const one of [line, theirs]) one.checkpoint(1);
  assert.equal(line.checksum(1), theirs.checksum(1));
  game.next = 'playing';
  refused(() => app.step(), 'BAD_VALUE', /Game.*addStates/);
  app.step();
  assert.deepEqual([game.current, game.next], ['menu', 'menu']);
  line.close();
  game.next = 'playing';
  app.step();
  assert.equal(game.current, 'playing');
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

appTest('`restart` leaves the value and enters it again, unless `next` is written later', (scene) => {
  const { app, world, take } = scene;
  const game = watch(scene);
  Game.restart(world);
  app.update(0);
  assert.equal(take(), '+menu', 'a value that has not been entered is not left');
  world.spawn(Game.scoped('menu'));
  game.next = 'playing';
  Game.restart(world);
  const line = timeline(world, { frames: 2, components: [Game.scope] });
  line.checkpoint(0);
  const options = { components: [Game.scope], codecs: [codec(Game)], replace: true };
  const bytes = save(world, options);
  for (const goBack of [
    () => {},
    () => line.restore(0),
    () => line.import(line.export(0)),
    () => load(world, bytes, options),
  ]) {
    goBack();
    app.update(0);
    app.update(0);
    assert.deepEqual([take(), world.entityCount], ['-menu +menu', 0]);
  }
  Game.restart(world);
  game.next = 'menu';
  app.update(0);
  assert.equal(take(), '');
  refused(() => Game.restart(app), 'BAD_ARGUMENT', /a World/);
});

appTest('a scope ends with a spawn that is still queued, and with a value that is put aside', ({ app, world }) => {
  app.addStates(Game).update(0);
  world.commands.spawn(Game.scoped('menu'));
  world.resource(Game).next = 'playing';
  app.update(0);
  assert.equal(world.entityCount, 0);
  const [old, early] = [world.spawn(Game.scoped('playing')), world.spawn(Game.scoped('paused'))];
  world.insertResource(Game, { current: 'paused', next: 'paused' });
  app.update(0);
  assert.deepEqual([world.isAlive(old), world.isAlive(early)], [false, true]);
});

appTest('a state that was saved before it was entered is entered after the load', (scene) => {
  const { app, world, take } = scene;
  const options = { components: [Game.scope], codecs: [codec(Game)] };
  watch(scene);
  const bytes = save(world, options);
  app.update(0);
  world.spawn(Game.scoped('menu'));
  take();
  load(world, bytes, options);
  app.update(0);
  assert.deepEqual([take(), world.entityCount], ['+menu', 0]);
});

appTest('a load that leaves a value ends its scope, but for what it brings', ({ createApp }) => {
  const Litter = component('Litter', {}, { onRemove: (world) => world.commands.spawn(Game.scoped('playing')) });
  const options = { components: [Game.scope], codecs: [codec(Game)] };
  for (const replace of [false, true]) {
    const app = createApp().addStates(Game);
    const { world } = app;
    app.update(0);
    const ahead = world.spawn(Game.scoped('playing'));
    const bytes = save(world, options);
    world.despawn(ahead);
    const cursor = world.spawn(Transient, Game.scoped('menu'));
    load(world, save(world, options), { ...options, replace });
    assert.ok(world.isAlive(cursor), 'the value is the same');
    ask('playing')(world);
    app.update(0);
    world.spawn(Transient, Litter, Game.scoped('playing'));
    const menu = world.spawn(Transient, Game.scoped('menu'));
    const loaded = load(world, bytes, { ...options, replace });
    assert.deepEqual(new Set(world.query()), new Set([menu, loaded.get(ahead)]));
  }
});

appTest("a client follows the server's state, runs no stage, and ends its own scoped entities", (scene) => {
  const { app, world, createApp, take } = scene;
  const server = createApp().addStates(Game);
  const shared = protocol({ version: 1, components: [Game.scope], codecs: [codec(Game)] });
  const source = sender(server.world.query(Game.scope), shared);
  const [peer, remote, game] = [source.addPeer(), receiver(world, shared), watch(scene)];
  let tick = 0;
  const send = () => {
    source.scan(tick++);
    remote.read(peer.write());
    app.update(0);
  };
  app.update(0);
  const label = world.spawn(Game.scoped('menu'));
  send();
  server.update(0);
  server.world.resource(Game).next = 'playing';
  send();
  assert.deepEqual([game, world.isAlive(label)], [{ current: 'menu', next: 'menu' }, true]);
  server.update(0);
  const ahead = server.world.spawn(Game.scoped('menu'));
  send();
  assert.deepEqual([game.current, [...world.query()]], ['playing', [remote.localOf(ahead)]]);
  const spark = world.spawn(Game.scoped('playing'));
  Game.restart(server.world);
  server.update(0);
  send();
  assert.deepEqual([world.isAlive(spark), take()], [false, '']);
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
