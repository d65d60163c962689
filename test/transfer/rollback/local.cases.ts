import assert from 'node:assert/strict';
import { ChildOf, clone, component, event, f32, indexBy, ref, u8, u16, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { effect, timeline } from 'hookwright/rollback';
import { test } from 'uvu';
import { refused, throwing } from '../../support/worlds.js';

const Place = component('Place', { x: f32 });
const Kind = component('Kind', { id: u8 }, { immutable: true });
const Bang = event('Bang', { size: u8, x: f32 }, { bubbles: ChildOf });

/** Sprites are kept packed, as instances are: the last one moves into the place of one that goes. */
function scene(options = {}) {
  const world = new World({ capacity: 64, ...options });
  const log = [];
  const owners = [];
  let made = 0;
  const Sprite = component('Sprite', { index: u16, tint: u8.default(5), mesh: ref(() => ({ id: ++made })) });
  const line = timeline(world, { frames: 8, components: [Place, Kind], local: [Sprite] });
  world.registerHooks(Sprite, {
    onAdd(_, { entity, slot, columns }) {
      columns.index[slot] = owners.push(entity) - 1;
      log.push(`+${columns.mesh[slot].id}`);
      world.observe(Bang, () => log.push(`!${columns.mesh[slot].id}`), { entity });
    },
    onRemove(_, { entity, slot, columns }) {
      const last = owners.pop();
      if (last !== entity) owners[columns.index[slot]] = last;
      columns.index[world.slotOf(last)] = columns.index[slot];
      log.push(`-${columns.mesh[slot].id}@${world.get(entity, Place).x}`);
    },
  });
  const take = () => {
    audit(world);
    assert.deepEqual(
      owners.map((entity) => world.get(entity, Sprite).index),
      owners.map((_, index) => index),
    );
    assert.equal(owners.length, world.query(Sprite).count());
    return log.splice(0).join(' ');
  };
  const spawn = (x, id = 0) => world.spawn(Place({ x }), Kind({ id }), Sprite({ tint: 9 }));
  return { world, line, Sprite, spawn, take };
}

for (const debug of [false, true]) {
  test(`a replay after a right guess runs no local hook and no \`create\`${debug ? ', with debug' : ''}`, () => {
    const { world, line, Sprite, spawn, take } = scene({ debug });
    const first = spawn(1);
    let shot = null;
    const step = (tick) => {
      if (tick === 1) shot = spawn(2);
      if (tick === 2) world.despawn(first);
      if (tick === 3) spawn(3);
    };
    line.checkpoint(0);
    for (const tick of [1, 2, 3]) {
      step(tick);
      line.checkpoint(tick);
    }
    assert.equal(take(), '+1 +2 -1@1 +3');
    const row = { ...world.get(shot, Sprite) };
    line.replay(0, 3, step);
    assert.equal(take(), '');
    assert.deepEqual({ ...world.get(shot, Sprite) }, row);
    world.trigger(Bang, shot);
    assert.equal(take(), '!2', "the hook's observer lives on");
    spawn(4);
    assert.equal(take(), '+4');
  });
}

test('after a wrong guess they run once for the net difference, and leaving hooks see the world as it was shown', () => {
  const { world, line, Sprite, spawn, take } = scene();
  const [victim, spared, bystander] = [spawn(1), spawn(2), spawn(3)];
  line.checkpoint(0);
  world.set(victim, Place, { x: 7 });
  const wrong = spawn(4);
  world.despawn(spared);
  line.checkpoint(1);
  take();
  let right = null;
  line.replay(0, 1, () => {
    right = spawn(5, 1);
    world.despawn(spawn(6));
    world.despawn(victim);
  });
  assert.equal(right, wrong, 'the handle is issued again, to an entity of another kind');
  assert.equal(take(), '-1@7 -4@4 +5 +6');
  const rows = [spared, bystander, right].map((entity) => world.get(entity, Sprite));
  assert.deepEqual(
    rows.map(({ tint, mesh }) => [tint, mesh.id]),
    [
      [5, 5],
      [9, 3],
      [9, 6],
    ],
  );
  world.trigger(Bang, right);
  assert.equal(take(), '!6');
});

test('a restore builds anew what comes back or has other immutable rows, and leaves the rest', () => {
  const { world, line, Sprite, spawn, take } = scene();
  const [dies, changes, moves] = [spawn(1), spawn(2), spawn(3)];
  line.checkpoint(0);
  world.despawn(dies);
  world.insert(changes, Kind({ id: 1 }));
  world.set(moves, Place, { x: 9 });
  world.set(moves, Sprite, { tint: 1 });
  take();
  line.restore(0);
  assert.equal(take(), '-2@2 +4 +5');
  assert.deepEqual(
    [dies, changes, moves].map((entity) => world.get(entity, Sprite).tint),
    [5, 5, 1],
  );
  world.trigger(Bang, changes);
  assert.equal(take(), '!5', 'the observer of the old row has gone with it');
  line.checkpoint(1);
  assert.equal(line.checksum(1), line.checksum(0));
  line.replay(0, 1, () => world.insert(moves, Kind({ id: 2 })));
  assert.equal(take(), '-3@3 +6');
  world.trigger(Bang, moves);
  assert.equal(take(), '!6');
  line.replay(0, 1, () => {});
  line.close();
  take();
  world.despawn(moves);
  assert.equal(take(), '-7@3');
});

test('an index of a local component follows a row that a replay wrote and that is put back', () => {
  const Look = component('Look', { id: u8 }, { immutable: true });
  const world = new World({ capacity: 8 });
  const byId = indexBy(world, Look, 'id');
  const line = timeline(world, { frames: 4, components: [], local: [Look] });
  line.checkpoint(0);
  const entity = world.spawn(Look({ id: 4 }));
  line.checkpoint(1);
  line.replay(0, 1, () => world.spawn(Look({ id: 5 })));
  assert.deepEqual([world.get(entity, Look).id, byId.first(4), byId.count(5)], [4, entity, 0]);
  audit(world);
});

test('a clone in a replay gets each of its refs from the right `create`', () => {
  const Mesh = component('Mesh', { it: ref(() => 'mesh') });
  const Stock = component('Stock', { it: ref(() => 'stock') }, { immutable: true });
  const world = new World({ capacity: 8 });
  const parent = world.spawn(Mesh, Stock);
  world.spawn(Mesh, Stock, ChildOf({ target: parent }));
  const line = timeline(world, { frames: 4, components: [Stock], local: [Mesh] });
  line.checkpoint(0);
  line.replay(0, 1, () => clone(world, parent));
  const refs = [...world.query(Mesh)].map((entity) => [Mesh, Stock].map((type) => world.get(entity, type).it));
  assert.deepEqual(refs, new Array(4).fill(['mesh', 'stock']));
});

test('local rows are settled after a step that throws', () => {
  const { line, spawn, take } = scene();
  line.checkpoint(0);
  spawn(1, 1);
  take();
  assert.throws(() => line.replay(0, 3, (tick) => (tick < 2 ? spawn(2) : throwing()())), /boom/);
  assert.equal(take(), '-1@1 +2');
});

function sounds(options = {}) {
  const world = new World({ capacity: 8 });
  const parent = world.spawn();
  const child = world.spawn(ChildOf({ target: parent }));
  const line = timeline(world, { frames: 5, components: [] });
  const log = [];
  const play = ({ size }, entity, tick) => {
    log.push(`play ${size}${entity === child ? '' : '?'}@${tick}`);
    return size;
  };
  const handle = effect(line, Bang, { play, cancel: (size) => log.push(`cancel ${size}`), ...options });
  /** A step that makes the bangs of each tick, by size. */
  const stepOf =
    (script, x = 0) =>
    (tick) =>
      script[tick]?.map((size) => world.trigger(Bang({ size, x }), child));
  const run = (from, to, script) => {
    for (let tick = from; tick <= to; tick++) {
      stepOf(script)(tick);
      line.checkpoint(tick);
    }
  };
  line.checkpoint(0);
  return { line, handle, stepOf, run, take: () => log.splice(0).join(', ') };
}

test('an effect plays once however often it is replayed, and is cancelled when a replay lacks it', () => {
  const { line, stepOf, run, take, handle } = sounds();
  const guessed = { 1: [1, 1, 2], 3: [3] };
  run(1, 3, guessed);
  assert.equal(take(), 'play 1@1, play 1@1, play 2@1, play 3@3');
  for (const from of [0, 1, 0]) line.replay(from, 3, stepOf(guessed));
  assert.equal(take(), '');
  line.replay(0, 3, stepOf({ 1: [2, 1], 2: [3] }));
  assert.equal(take(), 'cancel 1, cancel 3, play 3@2');
  line.restore(1);
  line.restore(3);
  assert.equal(take(), 'cancel 3, play 3@2', 'undo cancels it, and redo plays it');
  handle.close();
  line.replay(0, 1, stepOf({ 1: [9] }));
  assert.equal(take(), '');
});

test('many events of one tick are matched in any order, equal ones one to one', () => {
  const world = new World({ capacity: 8 });
  const line = timeline(world, { frames: 4, components: [] });
  const log = [];
  effect(line, Bang, { play: ({ x }) => log.push(x) && x, cancel: (x) => log.push(`stop ${x}`) });
  const bang = (xs) => () => xs.map((x) => world.trigger(Bang({ x })));
  const xs = Array.from({ length: 300 }, (_, i) => (i === 7 ? Number.NaN : i % 100));
  line.checkpoint(0);
  line.replay(0, 1, bang(xs));
  assert.deepEqual(log.splice(0), xs);
  line.replay(0, 1, bang([...xs.slice(1), 5].reverse()));
  assert.deepEqual(log, ['stop 0', 5]);
});

test('a checkpoint under an earlier tick takes over the effects of those that it drops', () => {
  const world = new World({ capacity: 8 });
  const line = timeline(world, { frames: 4, components: [] });
  const log = [];
  effect(line, Bang, { play: () => log.push('play'), cancel: () => log.push('stop') });
  world.trigger(Bang);
  line.checkpoint(5);
  line.checkpoint(3);
  line.restore(3);
  assert.deepEqual(log, ['play']);
});

test('`key` says which fields tell events apart', () => {
  for (const [key, wanted] of [
    [undefined, 'cancel 1, play 1@1'],
    [['size'], ''],
  ]) {
    const { line, stepOf, run, take } = sounds({ key });
    run(1, 1, { 1: [1] });
    take();
    line.replay(0, 1, stepOf({ 1: [1] }, 0.5));
    assert.equal(take(), wanted);
  }
});

test('with `confirmed` it waits until its tick is confirmed, or is too old to restore', () => {
  const { line, stepOf, run, take } = sounds({ confirmed: true });
  run(1, 3, { 1: [1], 2: [2] });
  line.replay(1, 3, stepOf({ 3: [3] }));
  assert.equal(take(), '');
  line.confirm(2);
  line.confirm(2);
  assert.equal(take(), 'play 1@1');
  run(4, 6, {});
  assert.equal(take(), '');
  run(7, 9, {});
  assert.equal(take(), 'play 3@3');
});

test('a `play` that throws is reported once, and bad options are refused', () => {
  const { line, stepOf, run, take } = sounds({ play: throwing() });
  refused(() => run(1, 1, { 1: [1] }), 'CALLBACK_FAILED', /`play` of the Bang effect/);
  line.replay(0, 1, stepOf({ 1: [1] }));
  line.restore(0);
  assert.equal(take(), '');
  const play = () => {};
  for (const bad of [
    {},
    { play, key: ['y'] },
    { play, key: 'x' },
    { play, confirmed: 1 },
    { play, cancel: 1 },
    { play, y: 1 },
  ]) {
    refused(() => effect(line, Bang, bad), 'BAD_ARGUMENT');
  }
  refused(() => effect(line, Place, { play }), 'BAD_ARGUMENT', /event type/);
  refused(() => effect({}, Bang, { play }), 'BAD_ARGUMENT', /timeline/);
});
