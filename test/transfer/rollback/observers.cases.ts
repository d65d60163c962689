// An observer that a hook attaches belongs to that row.
import assert from 'node:assert/strict';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import * as ecs from 'hookwright';
import { seededRandom } from '../../support/worlds.js';
import { debugTest, open, Place, Poke } from './scene.js';

const { component, entityRef, NO_ENTITY, u8 } = ecs;

/** Each guard's hooks hold two observers with the same text: one of its ward, and a trap that springs once. */
function guards(world, attach = (hooks) => component('Guard', { ward: entityRef, id: u8 }, hooks)) {
  const heard = [];
  const held = new Map();
  const Guard = attach({
    onAdd(world, { entity, columns, slot }) {
      const id = columns.id[slot];
      const listen = (name, scope) => {
        const hear = () => heard.push(name + id) && name === 't' && observer.detach();
        const observer = world.observe(Poke, hear, { entity: scope });
        return observer;
      };
      held.set(entity, [listen('w', columns.ward[slot] || undefined), listen('t', entity)]);
    },
    onRemove(_, { entity }) {
      for (const observer of held.get(entity)) observer.detach();
      held.delete(entity);
    },
  });
  const poke = (entity) => [world.trigger(Poke, entity), heard.splice(0).join(' ')][1];
  return { Guard, poke, held };
}

debugTest('observers of one entity with the same text keep their rows and their order', (create) => {
  const world = create();
  const { Guard, poke } = guards(world);
  const ward = world.spawn();
  const [a, b, c] = [1, 2, 3].map((id) => world.spawn(Guard({ ward, id })));
  const line = open(world, [Guard]);
  world.despawn(b);
  world.despawn(a);
  line.restore(0);
  assert.equal(poke(ward), 'w1 w2 w3');
  world.despawn(ward);
  line.restore(0);
  world.remove(b, Guard);
  assert.deepEqual([poke(ward), poke(b), poke(c)], ['w1 w3', '', 't3']);
});

debugTest("a row that has come anew gets the checkpoint's observers, and its hooks hold those", (create) => {
  for (const goBack of [
    (line) => line.restore(0),
    (line) => line.replay(0, 1, () => {}),
    (line, bytes) => line.import(bytes),
  ]) {
    const world = create();
    const { Guard, poke } = guards(world);
    const [first, second] = [world.spawn(), world.spawn()];
    const guard = world.spawn(Guard({ ward: first, id: 1 }));
    const line = open(world, [Guard]);
    const bytes = line.export(0);
    world.remove(guard, Guard);
    world.insert(guard, Guard({ ward: second, id: 2 }));
    goBack(line, bytes);
    assert.deepEqual([poke(first), poke(second), poke(guard)], ['w1', '', 't1']);
    world.remove(guard, Guard);
    assert.equal(poke(first), '');
  }
});

debugTest('in any history, a restore and an import attach exactly the observers of the checkpoint', (create) => {
  for (let seed = 1; seed <= 6; seed++) {
    const roll = seededRandom(seed);
    const [world, guest] = [create(), create()];
    const Guard = component('Guard', { ward: entityRef, id: u8 });
    const [ours, theirs] = [world, guest].map((one) => guards(one, (hooks) => one.registerHooks(Guard, hooks)));
    const [line, joined] = [world, guest].map((one) => open(one, [Guard], { frames: 100 }));
    /** It springs every trap, so go back afterwards. */
    const survey = (one, { poke }) => [...one.query()].map(poke);
    const surveys = [[]];
    for (let round = 0; round < 60; round++) {
      for (let left = roll(5); left > 0; left--) {
        const all = [...world.query(), world.entityCount < 6 ? world.spawn() : world.query().first()];
        const [one, other] = [all[roll(all.length)], all[roll(all.length)]];
        const action = roll(6);
        if (action === 0) world.despawn(one);
        else if (action === 1) ours.poke(one);
        else world.remove(one, Guard);
        if (action > 2) world.insert(one, Guard({ ward: action === 3 ? NO_ENTITY : other, id: roll(200) }));
      }
      line.checkpoint(surveys.length);
      surveys.push(survey(world, ours));
      const tick = roll(surveys.length);
      line.restore(tick);
      assert.deepEqual(survey(world, ours), surveys[tick], `seed ${seed}, round ${round}`);
      line.restore(tick);
      joined.import(line.export(tick));
      assert.deepEqual(survey(guest, theirs), surveys[tick], `seed ${seed}, round ${round}, imported`);
      if (roll(2)) joined.restore(tick);
    }
    for (const [one, scene] of [
      [world, ours],
      [guest, theirs],
    ]) {
      ecs.removeAll(one, one.query(Guard), Guard);
      assert.equal(survey(one, scene).join(''), '');
    }
  }
});

debugTest('a hook that attaches nothing when `loading`, or to what it spawns, has its observer back', (create) => {
  const world = create();
  let calls = 0;
  let turret = null;
  const count = () => void calls++;
  const Shy = component(
    'Shy',
    {},
    { onAdd: (w, { entity, loading }) => void (loading || w.observe(Poke, count, { entity })) },
  );
  const onAdd = (w) => {
    const spawned = w.commands.spawn();
    turret ??= spawned;
    w.observe(Poke, (_, { entity }) => entity === spawned && count(), { entity: spawned });
  };
  const Ship = component('Ship', {}, { onAdd });
  const ship = world.spawn(Shy, Ship);
  const line = open(world, [Shy, Ship]);
  world.despawnAll();
  line.restore(0);
  for (const entity of [ship, turret]) world.trigger(Poke, entity);
  assert.equal(calls, 2);
});

debugTest('what an observer with `restores` attaches is kept as what a hook does', (create) => {
  const world = create();
  const { Guard, poke } = guards(world, (hooks) => {
    const type = component('Guard', { ward: entityRef, id: u8 });
    world.observe(ecs.onAdd(type), hooks.onAdd, { restores: true });
    world.observe(ecs.onRemove(type), hooks.onRemove, { restores: true });
    return type;
  });
  const ward = world.spawn();
  const guard = world.spawn(Guard({ ward, id: 1 }));
  const line = open(world, [Guard]);
  world.despawn(guard);
  line.restore(0);
  assert.equal(poke(ward), 'w1');
  world.remove(guard, Guard);
  assert.equal(poke(ward), '');
});

debugTest('an import leaves the observers of hooks that the exporter lacks to those hooks', (create) => {
  const [host, guest] = [create(), create()];
  const Guard = component('Guard', { ward: entityRef, id: u8 });
  const { poke } = guards(guest, (hooks) => guest.registerHooks(Guard, hooks));
  const guard = host.spawn(Guard({ id: 1 }));
  const line = open(guest, [Guard]);
  const bytes = open(host, [Guard]).export(0);
  line.import(bytes);
  line.import(bytes);
  assert.equal(poke(guard), 'w1 t1');
});

debugTest("a local hook's observer of another entity follows that entity, and goes with its own row", (create) => {
  const world = create();
  const ward = world.spawn();
  let calls = 0;
  const Label = component('Label', {}, { onAdd: (w) => void w.observe(Poke, () => void calls++, { entity: ward }) });
  const line = open(world, [], { local: [Label] });
  world.spawn(Label);
  line.checkpoint(1);
  const heard = () => {
    calls = 0;
    world.trigger(Poke, ward);
    return calls;
  };
  for (const goBack of [() => line.restore(1), () => line.replay(1, 2, () => {})]) {
    world.despawn(ward);
    line.checkpoint(2);
    goBack();
    assert.equal(heard(), 1);
  }
  line.restore(0);
  assert.equal(heard(), 0);
  line.restore(1);
  assert.equal(heard(), 1);
});

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

async function countAlive(references) {
  await new Promise(setImmediate);
  collect();
  return references.filter((one) => one.deref() !== undefined).length;
}

debugTest('nothing keeps a closed timeline, or a dead observer that no checkpoint has', async (create) => {
  const world = create();
  const hero = world.spawn(Place);
  const panel = world.observe(Poke, () => {}, { entity: hero });
  const closed = Array.from({ length: 3 }, () => {
    const line = open(world, [Place]);
    line.close();
    return new WeakRef(line.subject.observers);
  });
  const line = open(world, [Place], { frames: 3 });
  const liveAndDie = (tick) => {
    const run = () => {};
    const entity = world.spawn();
    world.observe(Poke, run, { entity });
    if (tick !== null) line.checkpoint(tick);
    world.despawn(entity);
    return new WeakRef(run);
  };
  const dead = [1, 2, 3, 4, null, null].map(liveAndDie);
  assert.deepEqual([await countAlive(closed), await countAlive(dead)], [0, 3]);
  line.checkpoint(3);
  assert.equal(await countAlive(dead), 1);
  panel.detach();
});
