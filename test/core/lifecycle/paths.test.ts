// One component can take a fast path. Each case is run on it and on the general path, directly and queued.
import assert from 'node:assert/strict';
import { bundle, component, f64, onDespawn, onEnter, onExit } from 'hookwright';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { PHASES, tags, worldTest } from '../../support/worlds.js';

const EXPECTED = {
  arrival: 'H.add O.add H.ins O.ins',
  replacement: 'O.rep H.rep H.ins O.ins',
  removal: 'O.rep H.rep O.rem H.rem',
  despawn: 'O.des H.des O.rep H.rep O.rem H.rem',
};
const STEPS = [...new Set(Object.values(EXPECTED).join(' ').split(' '))];

/** What makes a world leave the fast paths, or its components the first page of the masks. */
const SETTINGS = {
  fast: () => {},
  'second page': (world) => world.spawn(...tags(40)),
  'far page': (world) => world.spawn(...tags(100)),
  general(world, type) {
    for (const trigger of [onEnter(type), onExit(type), onDespawn()]) world.observe(trigger, () => {});
  },
};

for (const [name, prepare] of Object.entries(SETTINGS)) {
  worldTest(`all steps, and each alone, run in order: ${name}`, ({ create, log, take }) => {
    for (const steps of [STEPS, ...STEPS.map((step) => [step])]) {
      const hooks = PHASES.filter(([phase]) => steps.includes(`H.${phase}`));
      const A = component(
        'A',
        { v: f64 },
        Object.fromEntries(hooks.map(([phase, key]) => [key, () => log(`H.${phase}`)])),
      );
      const world = create({ capacity: 32 });
      prepare(world, A);
      for (const [phase, , on] of PHASES)
        if (steps.includes(`O.${phase}`)) world.observe(on(A), () => log(`O.${phase}`));
      const expect = (operation) => {
        world.flush();
        const expected = EXPECTED[operation].split(' ').filter((step) => steps.includes(step));
        assert.equal(take(), expected.join(' '), operation);
      };
      for (const via of [world, world.commands]) {
        for (const part of [A, bundle(A, A)]) {
          const e = via.spawn(part);
          expect('arrival');
          via.insert(e, part);
          expect('replacement');
          via.remove(e, ...(part === A ? [A] : [A, A]));
          expect('removal');
          via.insert(e, part);
          expect('arrival');
          via.despawn(e);
          expect('despawn');
        }
      }
    }
  });
}

worldTest('onEnter observers of different components run in the order attached, each once', ({ world, log, take }) => {
  const [A, B] = tags(2);
  const e = world.spawn();
  world.observe(onEnter(A), () => log('scoped'), { entity: e });
  for (const [name, terms] of Object.entries({ b: [B], ab: [A, B], a: [A], ba: [B, A] })) {
    world.observe(onEnter(...terms), () => log(name));
  }
  world.insert(e, A, B);
  assert.equal(take(), 'b ab a ba scoped');
});

worldTest('onEnter, onExit and a bare onDespawn know that they are loading', ({ world, log, take }) => {
  const [A] = tags(1);
  for (const trigger of [onEnter(A), onExit(A), onDespawn()]) world.observe(trigger, (_, { loading }) => log(loading));
  world.spawn(A);
  load(world, save(world, { components: [A] }), { components: [A], replace: true });
  world.despawnAll();
  assert.equal(take(), 'false true true true false false');
});

test.run();
