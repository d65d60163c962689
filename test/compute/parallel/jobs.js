import { isMainThread } from 'node:worker_threads';
import {
  bool,
  ChildOf,
  Children,
  component,
  draft,
  entityRef,
  event,
  f32,
  f64,
  i32,
  resource,
  u8,
  vec,
} from 'hookwright';
import { job, sharedArray } from 'hookwright/parallel';

export const Counter = component('Counter', { n: i32, visits: i32, egg: entityRef });
export const Egg = component('Egg', { n: i32, weight: f64.default(0.5), sibling: entityRef, at: vec(f32, 2) });
export const Odd = component('Odd');
export const Label = component('Label', { n: i32 }, { immutable: true });
export const Seen = component('Seen', { parent: i32, parentIsOdd: bool, onWorker: bool });
export const Laid = event('Laid', { n: i32, egg: entityRef });
export const Stranger = component('Stranger');

/** Cell 0 is set once a worker is in a chunk. A worker that naps sleeps on cell 1, and one that fails sets cell 2. */
export const Gate = resource('Gate', () => sharedArray(Int32Array, 3));
export const Echo = resource('Echo', () => sharedArray(Float64Array, 5));

/** Holds the main thread until a worker has a chunk, so that no test passes on the main thread alone. */
function meet(gate, cell = 0) {
  if (!isMainThread) Atomics.store(gate, cell, 1);
  for (const end = Date.now() + 30_000; Atomics.load(gate, cell) === 0; ) {
    if (Date.now() > end) throw new Error('no worker came');
  }
}

/** A job on `Counter` that calls `visit(slot)` for each match. */
function counting(name, options, setup) {
  const writes = { counter: Counter, gate: Gate, ...options.writes };
  return job(name, { chunkSize: 10, ...options, writes }, (data, world) => {
    const visit = setup(data, world);
    return (slots, from, to, params) => {
      meet(data.gate);
      for (let k = from; k < to; k++) {
        visit(slots[k], params);
        data.counter.visits[slots[k]]++;
      }
    };
  });
}

export const count = counting('count', {}, () => () => {});

export const look = counting(
  'look',
  { reads: { link: ChildOf, label: Label }, writes: { seen: Seen }, uses: [Odd] },
  ({ link, label, seen }, world) =>
    (slot) => {
      const parent = link.target[slot];
      const linked = world.has(world.entityAt(slot), ChildOf) && world.isAlive(parent);
      seen.parent[slot] = linked ? label.n[world.slotOf(parent)] : -1;
      seen.parentIsOdd[slot] = linked && world.has(parent, Odd);
      seen.onWorker[slot] = !isMainThread;
    },
);

/** Every kind of command. `issue` is also run as a plain loop, for comparison. */
export function issue({ counter }, world) {
  const { commands } = world;
  const egg = draft(Egg);
  return (slot) => {
    const entity = world.entityAt(slot);
    const n = counter.n[slot] + counter.visits[slot];
    if (n % 3 === 0) {
      const first = commands.spawn(Egg({ n, at: [n / 3, 1] }), ChildOf({ target: entity }));
      egg.n = -n;
      egg.sibling = first;
      counter.egg[slot] = commands.spawn(egg, Odd, Label({ n }), Counter({ n: 3 * n + 1 }));
      commands.insert(first, Label({ n: n + 1 }));
      commands.trigger(Laid({ n, egg: counter.egg[slot] }), first);
    }
    if (n % 2 === 1) commands.insertIfNew(entity, Odd, Label({ n }));
    else commands.remove(entity, Odd, Label, Children);
    if (n % 5 === 0) commands.trigger(Laid);
    if (n % 7 === 0) commands.despawn(entity);
  };
}
export const breed = counting('breed', { uses: [Egg, Odd, Label, ChildOf, Children, Laid] }, issue);

export const flood = counting('flood', { uses: [Laid], params: { each: i32 } }, ({ counter }, { commands }) => {
  const laid = draft(Laid);
  return (slot, { each }) => {
    for (let k = 0; k < each; k++) {
      laid.n = counter.n[slot] * each + k;
      commands.trigger(laid);
    }
  };
});

export const echo = counting(
  'echo',
  { writes: { echoed: Echo }, params: { dt: f32, small: u8.default(7), on: bool, pair: vec(f64, 2) } },
  ({ echoed }) =>
    (_, { dt, small, on, pair }) => {
      if (!isMainThread) echoed.set([dt, small, on === true, ...pair]);
    },
);

class EggError extends RangeError {
  name = 'EggError';
  code = 'CRACKED';
}

export const crack = counting('crack', { uses: [Odd] }, ({ counter }, world) => {
  return function crackEgg(slot) {
    world.commands.insert(world.entityAt(slot), Odd);
    if (counter.n[slot] % 10 === 5) throw new EggError(`egg ${counter.n[slot]} 🥚`);
  };
});

export const MISUSES = [
  ['UNDECLARED', (world) => world.commands.spawn(Egg({ n: 1 }), Stranger)],
  ['UNDECLARED', (world, entity) => world.commands.remove(entity, Stranger)],
  ['UNDECLARED', (world) => world.commands.trigger(Laid)],
  ['UNDECLARED', (world, entity) => world.has(entity, Stranger)],
  ['BACKLINK_INSERT', (world, entity) => world.commands.insert(entity, Children)],
  ['BAD_ARGUMENT', (world, entity) => world.commands.insert(entity, Egg, 'Odd')],
  ['BAD_ARGUMENT', (world) => world.commands.despawn(undefined)],
  ['BAD_ARGUMENT', (world) => world.commands.despawn(-1000)],
  ['DEAD_ENTITY', (world) => world.slotOf(0)],
];

/** Makes one of the `MISUSES`, and with `caught` goes on to a sound command. */
export const misuse = counting(
  'misuse',
  { uses: [Egg, Children], params: { which: i32, caught: bool } },
  (_, world) => {
    return (slot, { which, caught }) => {
      try {
        MISUSES[which][1](world, world.entityAt(slot));
      } catch (error) {
        if (!caught) throw error;
      }
      world.commands.insert(world.entityAt(slot), Egg({ n: slot }));
    };
  },
);

export const [EXIT, HANG, NAP] = [0, 1, 2];

/** A worker fails at the fourth slot of its chunk. The main thread waits for that, so no timeout can come before it. */
export const fail = counting('fail', { uses: [Egg], params: { how: i32 } }, ({ counter, gate }, { commands }) => {
  return (slot, { how }) => {
    counter.egg[slot] = commands.spawn(Egg);
    if (isMainThread) meet(gate, 2);
    if (isMainThread || slot % 10 !== 3) return;
    meet(gate, 2);
    if (how === EXIT) process.exit(3);
    while (how === HANG);
    Atomics.wait(gate, 1, 0);
  };
});

export const Bird = component('Bird', { x: f32, y: f32, company: i32, runs: i32 });
export const Sky = resource('Sky');

export const mingle = job(
  'mingle',
  { reads: { sky: Sky }, writes: { bird: Bird, gate: Gate }, chunkSize: 10 },
  ({ sky, bird, gate }) =>
    (slots, from, to) => {
      meet(gate);
      for (const slot of slots.subarray(from, to))
        bird.company[slot] = sky.within([bird.x[slot], bird.y[slot]], 2).count;
    },
);

export const JOBS = [count, look, breed, flood, echo, crack, misuse, fail];
