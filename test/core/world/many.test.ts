// A call on many entities must do what single calls would, in a churned world, whatever listens.
import assert from 'node:assert/strict';
import {
  Added,
  AllowDisabled,
  bundle,
  Changed,
  component,
  f32,
  i16,
  insertAll,
  onDespawn,
  onEnter,
  onExit,
  ref,
  removeAll,
  str,
  vec,
  World,
} from 'hookwright';
import { audit, trace } from 'hookwright/debug';
import { test } from 'uvu';
import { PHASES, refused, seededRandom, slotsOf, tags, throwing, worldTest } from '../../support/worlds.js';

const Tag = component('Tag');
const Body = component('Body', { x: f32, at: vec(i16, 2) });
const Name = component('Name', { text: str, items: ref(() => []) });
const Hero = component('Hero', {}, { requires: [Body({ x: 9 })] });
const TYPES = [Tag, Body, Name, Hero];
const PARTS = [Tag, Body({ x: 2, at: [3, 4] }), Name({ text: 'a' }), Hero, bundle(Tag, Body({ x: 5 }))];
const FILLERS = tags(70);

function churned(seed) {
  const random = seededRandom(seed);
  const world = new World({ capacity: 1500, memory: 'plain' });
  const heard = [];
  world.spawn(...FILLERS.slice(0, [0, 31, 70][random(3)]));
  const entities = Array.from({ length: 400 }, () => world.spawn(PARTS[random(random(2) ? 2 : 5)]));
  const holes = random(3);
  for (const entity of entities) if (random(4) < holes) world.despawn(entity);
  const triggers = [
    ...TYPES.flatMap((type) => [...PHASES.map(([, , on]) => on(type)), onEnter(type), onExit(type)]),
    onDespawn(),
  ];
  for (const [k, trigger] of triggers.entries()) {
    if (random(30) === 0) world.observe(trigger, (_, { entity }) => heard.push([k, entity]));
  }
  const news = random(2) ? TYPES.flatMap((type) => [world.query(Added(type)), world.query(Changed(type))]) : [];
  for (const query of news) query.matches();
  const state = () => {
    audit(world);
    const rows = [...world.query(AllowDisabled)].map((e) => [
      e,
      TYPES.map((type) => world.has(e, type) && world.get(e, type)),
    ]);
    return JSON.stringify([rows, heard, news.map((query) => [...query]), world.spawn()]);
  };
  return { world, state };
}

test('each call on many equals the single calls', () => {
  for (let seed = 1; seed <= 240; seed++) {
    const [many, single] = [churned(seed), churned(seed)];
    const random = seededRandom(seed * 7919);
    const [part, type, queried] = [PARTS[random(5)], TYPES[random(4)], TYPES[random(2)]];
    const slots = Array.from({ length: 300 }, (_, k) => (random(8) ? k : random(1500)));
    const byList = random(2) === 0;
    const which = byList ? { slots, count: 290 } : many.world.query(queried);
    const listed = new Set(slots.slice(0, 290).map((slot) => single.world.entityAt(slot)));
    const targets = byList ? [...listed].filter(Boolean) : [...single.world.query(queried)];
    const count = random(700);
    const fill = (filled, total) =>
      assert.ok(total === count && (total === 0 || many.world.entityAt(filled[total - 1])));
    const [batch, each] = [
      [() => insertAll(many.world, which, part), (e) => single.world.insert(e, part)],
      [() => removeAll(many.world, which, type), (e) => single.world.remove(e, type)],
      [() => many.world.despawnAll(which), (e) => single.world.despawn(e)],
      [() => many.world.spawnBatch(count, part, random(2) ? { fill } : undefined), () => single.world.spawn(part)],
    ][seed % 4];
    batch();
    for (const entity of seed % 4 === 3 ? new Array(count) : targets) each(entity);
    assert.equal(many.state(), single.state(), `seed ${seed}`);
  }
});

worldTest('fill gets the slots in spawn order, after every row and before any hook', ({ world, log, take }) => {
  const onAdd = ({ entityCount }, { slot, columns }) => log(`${columns.x[slot]}/${entityCount}`);
  const Lit = component('Lit', { x: f32 }, { onAdd });
  const gone = [0, 1, 2].map(() => world.spawn())[1];
  world.despawn(gone);
  const { x } = world.columns(Lit);
  world.spawnBatch(3, Lit({ x: 10 }), {
    fill(slots, count) {
      refused(() => world.spawn(), 'STRUCTURAL_IN_CALLBACK');
      for (let k = 0; k < count; k++) x[slots[k]] += slots[k];
    },
  });
  assert.equal(take(), '11/5 13/5 14/5');
  refused(() => world.spawnBatch(1, Lit, { fill: throwing() }), 'CALLBACK_FAILED', /fill/);
  refused(() => world.spawnBatch(2000, Lit, { fill: throwing() }), 'WORLD_FULL');
  refused(() => world.spawnBatch(1, Lit, { fill() {}, init() {} }), 'BAD_ARGUMENT');
  assert.equal(take(), '0/6');
});

worldTest(
  'a batch of several chunks is listed and written whole',
  ({ world }) => {
    let listed = [];
    const fill = (slots, count) => {
      listed = Array.from({ length: count }, (_, k) => slots[k]);
    };
    world.spawnBatch(9000, PARTS[1], { fill });
    assert.ok(
      listed.length === 9000 && listed.every((slot, k) => slot === k && world.columns(Body).at[2 * k + 1] === 4),
    );
  },
  { capacity: 9000 },
);

worldTest('the commands of a call on many are applied once, at its end', ({ world, later, log, take }) => {
  const note = () => [log('hook'), later('command')];
  const A = component('A', {}, { onAdd: note, onRemove: note });
  world.spawnBatch(2, Tag);
  const recording = trace(world);
  insertAll(world, world.query(Tag), A);
  removeAll(world, world.query(Tag), A);
  assert.equal(take(), 'hook hook command command hook hook command command');
  assert.match(recording.format(), /^insertAll\(A\)[\s\S]*^removeAll\(A\)/m);
});

worldTest('a list with a bad slot changes nothing, and nor does a missing one', ({ world }) => {
  world.spawnBatch(3, Tag);
  for (const slots of [[0, 1024], [0, -1], [0, 0.5], [0]]) {
    refused(() => world.despawnAll({ slots, count: 2 }), 'BAD_ARGUMENT', /slot/);
  }
  refused(() => removeAll(world, undefined, Tag), 'BAD_ARGUMENT');
  assert.equal(world.query(Tag).count(), 3);
});

worldTest('whole words of a list are taken as they are listed, up to its count', ({ world }) => {
  world.spawnBatch(200, Tag);
  const slots = Array.from({ length: 200 }, (_, k) => (k === 95 ? 199 : k));
  world.despawnAll({ slots, count: 159 });
  assert.deepEqual(slotsOf(world.query(Tag)), [95, ...slots.slice(159, 199)]);
  const beyond = Array.from({ length: 64 }, (_, k) => 992 + k);
  refused(() => world.despawnAll({ slots: beyond, count: 64 }), 'BAD_ARGUMENT', /slot/);
});

worldTest('an observer that a hook attaches in a call on many hears the rest of it', ({ world, log, take }) => {
  const listen =
    (trigger, name) =>
    (deferred, { slot }) => {
      log(slot);
      if (slot === 1) deferred.observe(trigger, (_, context) => log(`${name}${context.slot}`));
    };
  const Hooked = component('Hooked', {}, { onAdd: listen(onEnter(Tag), 'in'), onRemove: listen(onExit(Tag), 'out') });
  world.spawnBatch(4, bundle(Tag, Hooked), { fill() {} });
  assert.equal(take(), '0 1 2 in2 3 in3');
  world.despawnAll();
  assert.equal(take(), '0 1 out2 2 out3 3');
});

test.run();
