import assert from 'node:assert/strict';
import {
  bool,
  ChildOf,
  component,
  entityRef,
  event,
  f32,
  f64,
  inbox,
  NO_ENTITY,
  onAdd,
  onChange,
  onDespawn,
  onExit,
  onInsert,
  onRemove,
  onReplace,
  ref,
  str,
  u32,
  vec,
  World,
} from 'hookwright';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, seededRandom, throwing, worldTest } from '../../support/worlds.js';

const Hit = event('Hit', { amount: f32 }, { bubbles: ChildOf });
const Body = component('Body', { id: f32 });

function drain(box, pick = (_, data) => data.amount) {
  const seen = [];
  box.each((...entry) => seen.push(pick(...entry)));
  return seen;
}

for (const debug of [false, true]) {
  worldTest(
    `an inbox keeps every kind of field, of an event and of a row that has gone${debug ? ' [debug]' : ''}`,
    ({ world }) => {
      const schema = { a: f64, big: u32, on: bool, who: entityRef, name: str, at: vec(f32, 2), thing: ref() };
      const [Rich, Told] = [component('Rich', schema), event('Told', schema)];
      const boxes = [inbox(world, onRemove(Rich)), inbox(world, Told)];
      const rows = Array.from({ length: 40 }, (_, k) => {
        const values = {
          a: k / 3,
          big: 4e9 + k,
          on: k % 2 === 0,
          who: world.spawn(),
          name: `n${k}`,
          at: [k, -0],
          thing: { k },
        };
        const entity = world.spawn(Rich(values));
        world.commands.trigger(Told(values), entity);
        world.despawn(entity);
        return [entity, values, false];
      });
      world.flush();
      for (const box of boxes) {
        assert.equal(box.count(), 40);
        assert.deepEqual(
          drain(box, (entity, data, loading) => [entity, { ...data, at: [...data.at] }, loading]),
          rows,
        );
        assert.equal(box.count(), 0);
      }
    },
    { debug },
  );
}

worldTest('a bubbling event is heard once, with its origin', ({ world }) => {
  const hits = inbox(world, Hit);
  const child = world.spawn(ChildOf({ target: world.spawn(ChildOf({ target: world.spawn() })) }));
  world.trigger(Hit, child);
  world.trigger(Hit);
  assert.deepEqual(
    drain(hits, (entity) => entity),
    [child, NO_ENTITY],
  );
});

worldTest('each trigger gives the values of its time, and one of several components gives none', ({ world }) => {
  const Tag = component('Tag');
  const triggers = [
    onAdd(Body),
    onInsert(Body),
    onReplace(Body),
    onChange(Body),
    onDespawn(Body),
    onDespawn(),
    onExit(Body),
    onRemove(Body, Tag),
  ];
  const boxes = triggers.map((on) => inbox(world, on));
  const e = world.spawn(Body({ id: 1 }), Tag);
  world.insert(e, Body({ id: 2 }));
  world.flush();
  world.set(e, Body, { id: 3 });
  world.despawnAll();
  const heard = boxes.map((box) => drain(box, (entity, data) => (entity === e ? (data.id ?? '-') : 'other')).join(''));
  assert.deepEqual(heard, ['1', '12', '13', '2', '3', '-', '-', '-']);
});

worldTest('batches and loads are heard, and a load says so', ({ world }) => {
  const added = inbox(world, onAdd(Body));
  const { id } = world.columns(Body);
  world.spawnBatch(2, Body, (slot, k) => (id[slot] = k + 1));
  load(world, save(world, { components: [Body] }), { components: [Body] });
  const heard = drain(added, (entity, data, loading) => `${world.slotOf(entity)}:${data.id}:${loading}`);
  assert.deepEqual(heard, ['0:1:false', '1:2:false', '2:1:true', '3:2:true']);
});

worldTest('past its limit the oldest go, with one warning until it is next read', ({ world, warnings }) => {
  const hits = inbox(world, Hit, { limit: 3 });
  for (const round of [1, 2]) {
    for (let amount = 1; amount <= 3; amount++) world.trigger(Hit({ amount }));
    assert.equal(warnings.length, round - 1);
    for (let amount = 4; amount <= 6; amount++) world.trigger(Hit({ amount }));
    assert.deepEqual([drain(hits), warnings.length, warnings.at(-1).code], [[4, 5, 6], round, 'INBOX_FULL']);
  }
});

test('by default an inbox holds more than a world, and to pass that is an error which drops no older entry', () => {
  const world = new World({ capacity: 600_000 });
  const Crate = component('Crate', { id: u32 });
  const removed = inbox(world, onRemove(Crate));
  for (const id of [1, 2]) {
    world.spawnBatch(600_000, Crate({ id }));
    world.despawnAll();
  }
  for (let round = 0; round < 2; round++) {
    refused(() => world.despawn(world.spawn(Crate({ id: 3 }))), 'INBOX_FULL', /onRemove\(Crate\).*1200000.*`limit`/);
  }
  const counts = [0, 0, 0, 0];
  removed.each((_, { id }) => counts[id]++);
  assert.deepEqual([counts, world.entityCount], [[0, 600_000, 600_000, 0], 0]);
  world.despawn(world.spawn(Crate));
  assert.equal(removed.count(), 1);
});

worldTest('an inbox agrees with an array, one under, at and over each size of its ring', ({ world }) => {
  const Note = event('Note', { amount: f32, text: str });
  for (const limit of [1, 15, 16, 17, 33, 200]) {
    const random = seededRandom(limit);
    const box = inbox(world, Note, { limit });
    let [model, sent] = [[], 0];
    const send = (count) => {
      for (let k = 0; k < count; k++) {
        world.trigger(Note({ amount: ++sent, text: `${sent}` }));
        model = [...model, sent].slice(-limit);
      }
    };
    for (let turn = 0; turn < 80; turn++) {
      send(random(turn + 2));
      const last = sent;
      box.each((_, data) => {
        const amount = model.shift();
        if (random(4) === 0) send(random(4));
        assert.deepEqual([data.amount, data.text, amount <= last], [amount, `${amount}`, true]);
      });
      assert.deepEqual([box.count(), model.some((amount) => amount <= last)], [model.length, false]);
    }
    box.close();
  }
});

worldTest('a visit can throw, clear or close, but cannot read the same inbox', ({ world }) => {
  const hits = inbox(world, Hit);
  const send = (...amounts) => amounts.map((amount) => world.trigger(Hit({ amount })));
  send(1, 2, 3, 4);
  assert.throws(() => hits.each(throwing()), /boom/);
  refused(() => hits.each(() => drain(hits)), 'INBOX_BUSY', /Hit/);
  assert.deepEqual(
    drain(hits, (_, { amount }) => [hits.clear(), send(5, 6)] && amount),
    [3],
  );
  assert.deepEqual(
    drain(hits, (_, { amount }) => [hits.close(), send(7)] && amount),
    [5],
  );
  hits.close();
  assert.deepEqual([hits.count(), drain(hits)], [0, []]);
});

worldTest('an inbox made in a hook does not hear that operation', ({ world }) => {
  const boxes = [];
  const Maker = component('Maker', {}, { onAdd: (deferred) => boxes.push(inbox(deferred, onAdd(Body))) });
  world.spawn(Maker, Body);
  world.spawn(Body);
  assert.equal(boxes[0].count(), 1);
});

worldTest('bad input to an inbox is refused', ({ world }) => {
  for (const on of [undefined, null, 'Hit', Body, Hit({ amount: 1 }), onAdd])
    refused(() => inbox(world, on), 'BAD_ARGUMENT', /onRemove/);
  for (const options of [
    null,
    5,
    { limit: 0 },
    { limit: 1.5 },
    { limit: '3' },
    { limit: 2 ** 25 },
    { restores: 1 },
    { entity: 1 },
  ]) {
    refused(() => inbox(world, Hit, options), 'BAD_ARGUMENT');
  }
  refused(() => inbox({}, Hit), 'BAD_ARGUMENT', /world/);
  const hits = inbox(world, Hit);
  world.trigger(Hit);
  refused(() => hits.each(), 'BAD_ARGUMENT', /visitor/);
  assert.equal(hits.count(), 1);
});

test.run();
