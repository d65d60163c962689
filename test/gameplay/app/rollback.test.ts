import assert from 'node:assert/strict';
import {
  component,
  event,
  FixedUpdate,
  f64,
  inbox,
  onAdd,
  onChange,
  onDespawn,
  onEnter,
  onExit,
  onInsert,
  onRemove,
  onReplace,
  ref,
  stateMachine,
  str,
  system,
  Time,
  Timing,
} from 'hookwright';
import { timeline } from 'hookwright/rollback';
import { test } from 'uvu';
import { seededRandom } from '../../support/worlds.js';
import { appTest } from './scene.js';

const Body = component('Body', { id: f64 });
const Note = event('Note', { value: f64, text: str });
const Game = stateMachine('Game', ['warmup', 'round']);
const open = (world) => timeline(world, { frames: 16, components: [Body, Game.scope] });

function drain(box, pick = (_, data) => data.value) {
  const seen = [];
  box.each((...entry) => seen.push(pick(...entry)));
  return seen;
}

function advance(app, line, from, to) {
  for (let tick = from; tick <= to; tick++) {
    if (tick > 0) app.step();
    line.checkpoint(tick);
  }
}

appTest('a restore rewinds the tick and the states, and runs no stage', ({ app, world, doing, logging, log, take }) => {
  const [game, timing] = [world.resource(Game), world.resource(Timing)];
  app.addSystems(Game.enter('warmup'), logging('+warmup')).addSystems(Game.enter('round'), logging('+round'));
  const referee = () => {
    log(world.resource(Time).elapsed * 16);
    if (timing.tick === 2) game.next = 'round';
  };
  app.addSystems(FixedUpdate, doing('referee', referee));
  const line = open(world);
  advance(app, line, 0, 3);
  const played = take();
  assert.equal(played, '+warmup 1 2 +round 3');
  line.restore(1);
  assert.deepEqual([take(), timing.tick, game], ['', 1, { current: 'warmup', next: 'warmup' }]);
  line.restore(3);
  app.step();
  assert.deepEqual([take(), game.current], ['4', 'round']);
  line.replay(0, 3, () => app.step());
  assert.equal(take(), played);
});

appTest('a replay gives the simulation what it heard the first time, and other inboxes nothing', (scene) => {
  const { app, world, doing, log, take } = scene;
  const [early, shown, told] = [inbox(world, Note), inbox(world, Note), inbox(world, Note, { restores: true })];
  const send = (name, more) => doing(name, () => world.trigger(Note({ value: world.resource(Timing).tick + more })));
  const reader = system('reader', () => {
    const late = inbox(world, Note);
    world.observe(Note, () => log('.'));
    return () => log(`${drain(early)}|${drain(late)}`);
  });
  app.addSystems(FixedUpdate, send('before', 0), reader, send('after', 0.5));
  shown.clear();
  world.trigger(Note({ value: 0 }));
  const line = open(world);
  advance(app, line, 0, 2);
  assert.equal(take(), '0,1| . . 1.5,2|1.5,2 .');
  line.replay(0, 2, () => app.step());
  assert.equal(take(), '0,1| . . 1.5,2|1.5,2 .');
  line.restore(0);
  line.replay(1, 2, () => app.step());
  assert.equal(take(), '. 1.5,2|1.5,2 .');
  for (const box of [shown, told]) assert.deepEqual(drain(box), [0, 1, 1.5, 2, 2.5]);
});

appTest('with restores, an inbox hears the net difference of a replay or a restore', ({ app, world, doing }) => {
  const ons = { onAdd, onEnter, onRemove, onExit, onDespawn, onInsert, onReplace };
  const boxes = Object.entries(ons).map(([name, on]) => [name, inbox(world, on(Body), { restores: true })]);
  const everyone = world.query();
  let guess = 0;
  const churn = () => {
    const { tick } = world.resource(Timing);
    const random = seededRandom(tick * 7919 + (tick % 3 === 0 ? guess : 0));
    for (let k = 0; k < 4; k++) {
      const entity = world.entityAt(random(48));
      if (!entity) world.spawn(Body({ id: random(1000) }));
      else if (random(3) === 0) world.despawn(entity);
      else if (random(2) === 0) world.remove(entity, Body);
      else world.insert(entity, Body({ id: random(1000) }));
    }
  };
  app.addSystems(FixedUpdate, doing('churn', churn));
  const present = () => new Map([...everyone].filter((e) => world.has(e, Body)).map((e) => [e, world.get(e, Body).id]));
  const line = open(world);
  advance(app, line, 0, 9);
  let total = 0;
  for (let tick = 10; tick < 70; tick++) {
    advance(app, line, tick, tick);
    for (const [, box] of boxes) box.clear();
    const old = present();
    guess += tick % 2;
    if (tick === 69) line.restore(60);
    else line.replay(tick - 6, tick, () => app.step());
    const now = present();
    const only = (a, b) => new Map([...a].filter(([e]) => !b.has(e)));
    const heard = {};
    for (const [name, box] of boxes) {
      const entries = drain(box, (e, { id }, loading) => (loading ? [e, id] : []));
      heard[name] = new Map(entries);
      assert.equal(heard[name].size, entries.length);
    }
    assert.deepEqual(heard.onAdd, only(now, old));
    assert.deepEqual(new Set(heard.onRemove.keys()), new Set(only(old, now).keys()));
    assert.deepEqual(new Set(heard.onEnter.keys()), new Set(heard.onAdd.keys()));
    assert.deepEqual(new Set(heard.onExit.keys()), new Set(heard.onRemove.keys()));
    for (const e of heard.onDespawn.keys()) assert.ok(old.has(e) && !world.isAlive(e));
    for (const [e, id] of heard.onInsert) assert.equal(now.get(e), id);
    for (const e of heard.onReplace.keys()) assert.ok(old.has(e));
    total += heard.onAdd.size + heard.onRemove.size;
  }
  assert.ok(total > 50, `${total}`);
});

appTest(
  'marks that wait are part of a checkpoint, for those who were to hear them',
  ({ world, createApp, log, take }) => {
    const listen = (world, name) =>
      world.observe(onChange(Body), (_, { columns, slot }) => log(name + columns.id[slot]));
    listen(world, 'early');
    const line = open(world);
    const entity = world.spawn(Body({ id: 1 }));
    listen(world, 'late');
    line.checkpoint(0);
    world.flush();
    line.checkpoint(1);
    world.set(entity, Body, { id: 2 });
    line.restore(1);
    world.flush();
    assert.equal(take(), 'early1');
    line.restore(0);
    world.flush();
    world.flush();
    assert.equal(take(), 'early1');
    const guest = createApp().world;
    listen(guest, 'guest');
    open(guest).import(line.export(0));
    guest.flush();
    assert.equal(take(), 'guest1');
    open(createApp().world).import(line.export(0));
  },
);

appTest(
  'with `restores`, onChange reports each row that a restore, a replay or an import leaves different',
  ({ world }) => {
    const [byObserver, byInbox] = [new Map(), new Map()];
    const box = inbox(world, onChange(Body), { restores: true });
    const show = (_, { entity, columns, slot, loading }) => {
      byObserver.set(entity, columns.id[slot]);
      if (loading) world.commands.spawn(Body);
    };
    world.observe(onChange(Body), show, { restores: true });
    const [hit, still, dies] = [1, 2, 3].map((id) => world.spawn(Body({ id })));
    const line = open(world);
    world.flush();
    line.checkpoint(0);
    const bytes = line.export(0);
    const drift = () => world.columns(Body).id[world.slotOf(hit)]++;
    for (const goBack of [() => line.restore(0), () => line.replay(0, 2, drift), () => line.import(bytes)]) {
      world.set(hit, Body, { id: 9 });
      world.despawn(dies);
      world.flush();
      box.clear();
      byObserver.clear();
      byInbox.clear();
      goBack();
      box.each((entity, { id }, loading) => byInbox.set(entity, loading && id));
      const wanted = new Map([hit, dies].map((entity) => [entity, world.get(entity, Body).id]));
      assert.deepEqual([byObserver, byInbox, world.entityCount, world.get(still, Body).id], [wanted, wanted, 3, 2]);
    }
    world.set(hit, Body, { id: 9 });
    world.flush();
    world.set(hit, Body, { id: 1 });
    line.restore(0);
    assert.equal(byObserver.get(hit), 1, 'the restore has changed nothing, but the last write was never heard');
  },
);

appTest("an export carries the tick, the states and the simulation's inboxes", ({ createApp, doing, log, take }) => {
  const start = (on) => {
    const app = createApp().addStates(Game);
    const notes = on && inbox(app.world, on);
    const read = () => log(drain(notes, (_, { value, text }) => `${text}${1 / value}`));
    return { app: app.addSystems(FixedUpdate, doing('read', read)), world: app.world, line: open(app.world) };
  };
  const [host, guest, lacking] = [start(Note), start(Note), start(null)];
  host.world.resource(Game).next = 'round';
  host.app.step();
  for (const value of [-0, Number.POSITIVE_INFINITY, 4]) host.world.trigger(Note({ value, text: 'x' }));
  host.line.checkpoint(1);
  take();
  guest.line.import(host.line.export(1));
  assert.equal(guest.line.checksum(1), host.line.checksum(1));
  guest.app.step();
  assert.deepEqual([guest.world.resource(Game).current, guest.world.resource(Timing).tick], ['round', 2]);
  assert.equal(take(), 'x-Infinity,x0,x0.25');
  assert.throws(() => lacking.line.import(host.line.export(1)), /inbox of Note.*plugin/);
  assert.equal(lacking.world.resource(Timing).tick, 0);

  const Held = event('Held', { thing: ref(() => new Date()) });
  const holder = start(Held);
  holder.app.step();
  holder.world.trigger(Held);
  holder.line.checkpoint(1);
  assert.throws(() => start(Held).line.import(holder.line.export(1)), /Held hold a ref/);
  holder.app.step();
  holder.world.trigger(Held({ thing: [1] }));
  holder.line.checkpoint(2);
  assert.equal(start(Held).line.import(holder.line.export(2)), 2, 'plain data travels');
});

test.run();
