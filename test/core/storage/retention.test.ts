import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import {
  bundle,
  Changed,
  ChildOf,
  component,
  draft,
  event,
  f32,
  onAdd,
  onEnter,
  ref,
  resource,
  str,
  World,
} from 'hookwright';
import { test } from 'uvu';
import { worldTest } from '../../support/worlds.js';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

/** Whether the object that `make` returns can be collected once `make` has returned. */
async function isLetGo(make) {
  const weak = new WeakRef(make());
  for (let attempt = 0; attempt < 5; attempt++) {
    await nextTurn();
    collect();
    if (weak.deref() === undefined) return true;
  }
  return false;
}

const Holder = component('Holder', { thing: ref(), text: str });
const Message = event('Message', { thing: ref() });

worldTest('a ref value is let go however it leaves', async ({ world }) => {
  const dead = world.spawn();
  world.despawn(dead);
  const letGo = (use) =>
    isLetGo(() => {
      const thing = {};
      use(Holder({ thing }), thing);
      world.flush();
      return thing;
    });
  const uses = [
    (part) => world.remove(world.spawn(part), Holder),
    (part) => world.despawn(world.spawn(part)),
    (part) => world.insert(world.spawn(part), Holder({ thing: 1 })),
    (part) => world.insertIfNew(world.spawn(Holder({ thing: 1 })), part),
    (part) => world.commands.despawn(world.commands.spawn(part)),
    (part) => world.commands.insert(dead, part),
    (part) => [world.spawnBatch(70, part), world.despawnAll()],
    (_, thing) => [world.observe(Message, () => {}), world.trigger(Message({ thing }))],
    (_, thing) => world.commands.trigger(Message({ thing })),
    (_, thing) => world.commands.run(() => thing),
  ];
  for (const use of uses) assert.ok(await letGo(use), `${use}`);
  assert.equal(await letGo((part) => world.spawn(part)), false);
});

worldTest('a bundle does not keep what its draft held when it was made', async ({ world }) => {
  const holder = draft(Holder);
  let prefab: unknown;
  const make = () => {
    const thing = {};
    holder.thing = thing;
    prefab = bundle(holder);
    holder.thing = 1;
    return thing;
  };
  assert.ok(await isLetGo(make));
  assert.equal(world.get(world.spawn(prefab), Holder).thing, 1);
});

worldTest('a removed str leaves its column', ({ world }) => {
  const e = world.spawn(Holder({ thing: 1, text: 'a long story' }));
  world.remove(e, Holder);
  assert.ok(!world.columns(Holder).text.includes('a long story'));
});

worldTest("a detached observer, and a dead entity's, are let go", async ({ world }) => {
  const ends = [
    (run) => world.observe(onAdd(Holder), run).detach(),
    (run) => world.observe(onEnter(Holder), run).detach(),
    (run) => {
      const entity = world.spawn();
      world.observe(Message, run, { entity });
      world.despawn(entity);
    },
  ];
  for (const end of ends) {
    const make = () => {
      const run = () => {};
      end(run);
      return run;
    };
    assert.ok(await isLetGo(make), `${end}`);
  }
});

worldTest('definitions, drafts and bundles never keep a world alive', async ({ memory }) => {
  const P = component('P', { x: f32, text: str }, { onAdd() {} });
  const [drafted, value, trigger, Score] = [draft(P), P({ x: 1 }), onAdd(P), resource('Score', () => ({}))];
  const prefab = bundle(drafted, component('Needy', {}, { requires: [P] }));
  const use = () => {
    const world = new World({ capacity: 64, memory });
    world.observe(trigger, () => world);
    world.observe(Message, () => world);
    world.spawn(prefab, ChildOf({ target: world.spawn(value) }));
    world.commands.spawn(drafted, P);
    world.trigger(Message({ thing: 1 }));
    world.query(Changed(P)).matches();
    world.resource(Score);
    return world;
  };
  assert.ok(await isLetGo(use));
  assert.ok(await isLetGo(() => use().columns(P).text));
});

test('a component that was listed after a lasting one does not keep the world that its hook captured', async () => {
  const Lasting = component('Lasting');
  const play = () => {
    const world = new World({ capacity: 8 });
    world.spawn(Lasting, component('Local', {}, { onAdd: () => world.entityCount }));
    return world;
  };
  assert.ok(await isLetGo(() => [play(), play()][0]));
});

function heapGrowthOver(round) {
  const settle = () => {
    for (let k = 0; k < 100; k++) round();
    // Twice, since dead buffers are counted until the next collection has waited for their sweep.
    collect();
    collect();
    const { used_heap_size, external_memory } = getHeapStatistics();
    return used_heap_size + external_memory;
  };
  const before = settle();
  return settle() - before;
}

test('memory does not grow as pairs of parent and child come and go', () => {
  const world = new World({ capacity: 1000 });
  const growth = heapGrowthOver(() => {
    const parents = Array.from({ length: 500 }, () => world.spawn());
    for (const target of parents) {
      world.observe(Message, () => {}, { entity: world.spawn(ChildOf({ target })) });
    }
    for (const parent of parents) world.despawn(parent);
  });
  assert.ok(growth < 200_000, `${growth} bytes over 50,000 pairs`);
});

test('memory does not grow when each spawn has a bundle of its own', () => {
  const world = new World({ capacity: 500 });
  const growth = heapGrowthOver(() => {
    for (let k = 0; k < 500; k++) world.commands.despawn(world.commands.spawn(bundle(Holder({ thing: k }))));
    world.flush();
  });
  assert.ok(growth < 200_000, `${growth} bytes over 50,000 bundles`);
});

test.run();
