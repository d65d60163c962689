import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import {
  Added,
  AllowDisabled,
  AnyOf,
  byDepth,
  Changed,
  ChildOf,
  Children,
  component,
  connect,
  Disabled,
  f32,
  insertAll,
  NO_ENTITY,
  onEnter,
  onExit,
  pair,
  relationship,
  Via,
  Without,
  World,
} from 'hookwright';
import { job, startPool } from 'hookwright/parallel';
import { timeline } from 'hookwright/rollback';
import { kernel } from 'hookwright/simd';
import { test } from 'uvu';
import { refused, seededRandom, slotsOf, spawnMany, tags, worldTest } from '../../support/worlds.js';

const Unit = component('Unit', { speed: f32 });
const [Alert, Picked] = tags(2);
const [InSquad] = relationship('InSquad', 'Members');
const Likes = pair('Likes');

/** Two squads of three, of which the first is alert. */
function army(world) {
  const squads = [world.spawn(Alert), world.spawn()];
  return [squads, ...squads.map((target) => spawnMany(world, 3, Unit, InSquad({ target })))];
}

worldTest('Via follows the target and the link', ({ world }) => {
  const [squads, first, second] = army(world);
  const alerted = world.query(Unit, Via(InSquad, Alert));
  assert.deepEqual([...alerted], first);
  world.insert(second[0], InSquad({ target: squads[0] }));
  assert.deepEqual([alerted.count(), alerted.has(second[0]), alerted.has(second[1])], [4, true, false]);
  world.insert(squads[0], Disabled);
  assert.equal(alerted.first(), NO_ENTITY);
  assert.equal(world.query(Via(InSquad, Alert, AllowDisabled)).count(), 4);
  assert.equal(world.query(Via(InSquad, squads[0])).count(), 4);
  assert.equal(world.query(Via(InSquad, NO_ENTITY)).count(), 0);
});

worldTest('equal terms give one query', ({ world }) => {
  const [[a, b]] = army(world);
  assert.equal(world.query(Unit, Via(InSquad, Alert, Picked)), world.query(Via(InSquad, Picked, Alert), Unit));
  assert.equal(world.query(Via(InSquad, a)), world.query(Via(InSquad, a)));
  const vias = [Via(InSquad, a), Via(InSquad, b), Via(Likes, a), Via(Likes.source, a), Via(Likes.target, a)];
  const all = [...vias, ...vias.map((via) => Without(via)), ...vias.map((via) => AnyOf(via, Alert))];
  assert.equal(new Set(all.map((term) => world.query(term))).size, 15);
});

worldTest('a loop skips an entity whose target has ceased to match', ({ world }) => {
  const [squads, first] = army(world);
  const alerted = world.query(Via(InSquad, Alert));
  const seen = [];
  alerted.each((entity) => seen.push(entity, world.remove(squads[0], Alert)));
  for (const squad of [...squads].reverse()) world.insert(squad, Alert);
  for (const entity of world.query(Via(InSquad, squads[0]))) {
    seen.push(entity, world.insert(first[1], InSquad({ target: squads[1] })));
  }
  assert.deepEqual(seen.filter(Boolean), [first[0], first[0], first[2]]);
});

worldTest('Via goes beside Added and Changed, and in one AnyOf with them', ({ world }) => {
  const [, first, second] = army(world);
  const both = world.query(Changed(Unit), Via(InSquad, Alert));
  const either = world.query(AnyOf(Changed(Unit), Via(InSquad, Alert)));
  assert.deepEqual([[...both], [...either]], [first, [...first, ...second]]);
  for (const entity of [first[1], second[1]]) world.set(entity, Unit, { speed: 1 });
  assert.deepEqual([[...both], [...either]], [[first[1]], [...first, second[1]]]);
  assert.deepEqual([[...both], [...either]], [[], first]);
});

worldTest('Via feeds kernels, jobs, orders and batches', async ({ world }) => {
  const [squads, first, second] = army(world);
  const alerted = world.query(Unit, Via(InSquad, Alert));
  const hurry = kernel(alerted, {}, (row) => {
    row(Unit).speed.assign(row(Unit).speed.add(1));
  });
  const double = job('double', { writes: { unit: Unit } }, ({ unit }) => (slots, from, to) => {
    for (let k = from; k < to; k++) unit.speed[slots[k]] *= 2;
  });
  const pool = await startPool(world, { jobs: [double], workers: 0 });
  hurry.run();
  pool.run(double, alerted);
  world.insert(squads[1], Alert);
  hurry.run();
  await pool.close();
  assert.deepEqual(
    [first[2], second[2]].map((entity) => world.get(entity, Unit).speed),
    [3, 1],
  );
  assert.deepEqual(slotsOf(byDepth(alerted, ChildOf)), slotsOf(alerted));
  insertAll(world, world.query(Via(InSquad, squads[1])), Picked);
  world.despawnAll(world.query(Unit, Without(Via(InSquad, squads[1]))));
  assert.deepEqual([[...world.query(Unit)], [...world.query(Picked)]], [second, second]);
});

worldTest(
  'reading a Via leaves the matches of another query valid',
  ({ world }) => {
    army(world);
    const { slots } = world.query(Unit).matches();
    assert.deepEqual([world.query(Via(InSquad, Alert)).count(), slots[0]], [3, 2]);
  },
  { debug: true },
);

worldTest('what Via cannot follow is refused', ({ world }) => {
  const squad = world.spawn();
  refused(() => Via(Children, Alert), 'BAD_ARGUMENT', /link such as ChildOf/);
  refused(() => Via(Alert, Unit), 'BAD_ARGUMENT', /link such as ChildOf/);
  for (const target of [[undefined], [null], [squad, Alert], ['squad']]) {
    refused(() => Via(InSquad, ...target), 'BAD_ARGUMENT', /one entity, or terms/);
  }
  refused(() => Via(InSquad, 1.5), 'BAD_ARGUMENT', /handle/);
  for (const term of [Added(Alert), AnyOf(Picked, Changed(Unit))])
    refused(() => Via(InSquad, term), 'BAD_ARGUMENT', /Changed/);
  const via = Via(InSquad, Alert);
  for (const on of [onEnter, onExit]) {
    for (const term of [via, Without(via), AnyOf(via, Unit)]) refused(() => on(term), 'BAD_ARGUMENT', /Via/);
  }
  refused(() => Without(AnyOf(Unit)), 'BAD_ARGUMENT', /Without/);
});

worldTest('a query that names a dead entity is right when a restore brings that back', ({ world }) => {
  const [[squad], first] = army(world);
  const past = timeline(world, { frames: 2, components: [Unit, Alert, InSquad] });
  const members = world.query(Via(InSquad, squad));
  past.checkpoint(0);
  world.despawn(squad);
  world.flush();
  world.insert(first[0], InSquad({ target: world.spawn() }));
  assert.equal(members.count(), 0);
  past.restore(0);
  assert.deepEqual([...members], first);
});

test('a query that names an entity is freed with it', async () => {
  setFlagsFromString('--expose-gc');
  const world = new World();
  const [doomed, lasting] = spawnMany(world, 2);
  const weakly = (entity) =>
    [Via(InSquad, entity), Without(Via(ChildOf, Via(Likes, entity)), Via(InSquad, lasting))].map(
      (term) => new WeakRef(world.query(term)),
    );
  const queries = [...weakly(doomed), ...weakly(lasting)];
  world.despawn(doomed);
  world.flush();
  await nextTurn();
  runInNewContext('gc')();
  assert.deepEqual(
    queries.map((query) => query.deref() !== undefined),
    [false, false, true, true],
  );
  assert.ok(world.isAlive(lasting));
});

test('a long list stays exact as a few scattered members come and go', () => {
  const random = seededRandom(1);
  const world = new World();
  const squads = spawnMany(world, 600);
  const units = Array.from({ length: 6000 }, () => world.spawn(InSquad({ target: squads[random(600)] })));
  for (const squad of squads) if (random(2) === 0) world.insert(squad, Alert);
  const alerted = world.query(Via(InSquad, Alert));
  const { target } = world.columns(InSquad);
  for (let round = 0; round < 150; round++) {
    for (let left = round % 50 === 49 ? 300 : random(5); left > 0; left--) {
      if (random(2) === 0) world.insert(squads[random(600)], Alert);
      else world.remove(squads[random(600)], Alert);
      if (random(3) === 0) alerted.count();
    }
    const expected = units.map((unit) => world.slotOf(unit)).filter((slot) => world.has(target[slot], Alert));
    assert.equal(`${slotsOf(alerted)}`, `${expected}`);
  }
});

test('a read tests only what has changed', () => {
  const world = new World();
  const squads = spawnMany(world, 500);
  for (let k = 0; k < 20_000; k++)
    connect(world, world.spawn(Unit, InSquad({ target: squads[k % 500] })), Likes, squads[k % 500]);
  for (const way of [InSquad, Likes]) {
    const queries = [world.query(Unit, Via(way, Alert)), world.query(Unit, Via(way, squads[7]))];
    let words = 0;
    for (const query of queries) {
      query.count();
      const { writeWord } = query.matcher;
      query.matcher.writeWord = (...given) => writeWord.apply(query.matcher, given, words++);
    }
    world.insert(squads[3], Alert);
    assert.deepEqual([queries[0].count(), words], [40, 40]);
    world.remove(squads[3], Alert);
    // Every word of `Unit` changes, which is nothing to one squad.
    for (const entity of [...world.query(Unit)]) world.insert(entity, Unit, world.remove(entity, Unit) ?? Unit);
    words = 0;
    assert.deepEqual([queries[1].count(), words], [40, 80]);
  }
});

test.run();
