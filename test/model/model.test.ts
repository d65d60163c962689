// Random programs, with throwing callbacks, against a naive model. `SEED=n` picks other programs.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { AnyOf, Without } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { LONG } from '../support/programs.js';
import { MEMORY_MODES, PHASES } from '../support/worlds.js';
import { BACKLINK, LINK, Model } from './model.js';
import { Subject, TYPES } from './subject.js';

const REACTIONS_PER_STEP = 12;
const ALL_TYPES = [...TYPES.keys()];

// An entity is named by how many spawns ago it came. In a reaction, 0 is the callback's own entity.
const entity = fc.nat(7);
const type = fc.nat(BACKLINK);
const part = fc.oneof(fc.tuple(fc.nat(LINK - 1), fc.nat(99)), fc.tuple(fc.constant(LINK), entity));
const parts = fc.array(part, { maxLength: 4 });
const fewParts = fc.array(fc.tuple(fc.nat(LINK - 1), fc.nat(99)), { maxLength: 2 });
const operation = (kind, ...args) => fc.tuple(fc.constant(kind), ...args);
const command = fc.oneof(
  { weight: 3, arbitrary: operation('spawn', parts) },
  { weight: 2, arbitrary: operation('insert', entity, parts) },
  operation('insertIfNew', entity, parts),
  operation('remove', entity, fc.array(type, { minLength: 1, maxLength: 3 })),
  operation('despawn', entity),
  operation('trigger', entity),
);
const step = fc.oneof(
  { weight: 12, arbitrary: command },
  { weight: 5, arbitrary: operation('queue', command) },
  { weight: 2, arbitrary: operation('flush') },
  operation('spawnBatch', fc.nat(4), parts),
  operation('despawnAll', fc.option(type, { nil: undefined, freq: 4 })),
);
const reaction = fc.record({
  who: fc.constantFrom('H', 'O'),
  phase: fc.constantFrom('event', ...PHASES.map(([, key]) => key)),
  type,
  commands: fc.array(command, { maxLength: 2 }),
  throws: fc.nat(3).map((n) => n === 3),
});
const settings = {
  memory: fc.constantFrom(...MEMORY_MODES),
  debug: fc.nat(4).map((n) => n === 4),
  general: fc.nat(5).map((n) => n === 5),
  reactions: fc.array(reaction, { maxLength: 20, size: 'max' }),
};
const smallProgram = fc.record({
  ...settings,
  capacity: fc.constantFrom(40, 3, 8),
  firstId: fc.constantFrom(0, 0, 27, 30),
  heard: fc.oneof(fc.constant(127), fc.nat(127)),
  steps: fc.array(step, { maxLength: 40, size: 'max' }),
});

// Batches that fill whole words of slots, mostly unheard, with ids on both sides of 32 and of 1,024.
const crowdStep = fc.oneof(
  { weight: 3, arbitrary: step },
  { weight: 3, arbitrary: operation('spawnBatch', fc.integer({ min: 33, max: 100 }), fewParts) },
  { weight: 2, arbitrary: operation('despawnAll', fc.option(type, { nil: undefined, freq: 2 })) },
  operation('insert', fc.nat(99), fewParts),
  operation('despawn', fc.nat(99)),
);
const crowdProgram = fc.record({
  ...settings,
  capacity: fc.constantFrom(128, 200),
  firstId: fc.constantFrom(0, 28, 989, 1020),
  heard: fc.constantFrom(0, 0, 1, 4, 64),
  steps: fc.array(crowdStep, { minLength: 6, maxLength: 12 }),
});

/** Turns an operation's relative entities into numbers. */
function resolve(ecs, [kind, ...args], self) {
  const idOf = (ago) => (ago === 0 && self !== undefined ? self : Math.max(-1, ecs.nextId - 1 - ago));
  const withTargets = (list) => list.map(([type, v]) => [type, type === LINK ? idOf(v) : v]);
  if (kind === 'spawn') return [kind, withTargets(args[0])];
  if (kind === 'spawnBatch') return [kind, args[0], withTargets(args[1])];
  return [kind, idOf(args[0]), kind.startsWith('insert') ? withTargets(args[1]) : args[1]];
}

const describe = (ecs, id) => `${id}{${ALL_TYPES.map((type) => ecs.read(id, type))}}[${ecs.childrenOf(id)}]`;

/** Returns an ECS, and a function that plays one step on it and tells all that could be seen. */
function createPlayer({ reactions, heard }, create) {
  let trace = [];
  let fuel = 0;
  const ecs = create((who, phase, type, id) => {
    if (phase !== 'event' && !(heard & (1 << type))) return;
    trace.push(`${who}.${phase}(${type}) ${describe(ecs, id)}`);
    for (const r of reactions) {
      if (r.who !== who || r.phase !== phase || (r.type !== type && phase !== 'event') || fuel-- <= 0) continue;
      for (const queued of r.commands) ecs.enqueue(resolve(ecs, queued, id));
      if (r.throws) throw new Error('on purpose');
    }
  });
  const play = (step, idsInSlotOrder) => {
    trace = [];
    fuel = REACTIONS_PER_STEP;
    try {
      if (step[0] === 'queue') ecs.enqueue(resolve(ecs, step[1]));
      else if (step[0] === 'despawnAll') trace.push(ecs.call([step[0], idsInSlotOrder, step[1]]));
      else trace.push(ecs.call(resolve(ecs, step)));
    } catch (error) {
      trace.push(error.code ?? error.stack);
    }
    return [...trace, `${ecs.warnings} warnings`, ...Array.from({ length: ecs.nextId }, (_, id) => describe(ecs, id))];
  };
  return [ecs, play];
}

const QUERIES = [
  [[], () => true],
  [[TYPES[1], Without(TYPES[0])], (held) => held.has(1) && !held.has(0)],
  [[AnyOf(TYPES[3], TYPES[BACKLINK])], (held) => held.has(3) || held.has(BACKLINK)],
];

/** Shrinking fails thousands of times, and a whole diff for each would take minutes. */
function assertSameLines(actual, expected) {
  for (let line = 0; line < Math.max(actual.length, expected.length); line++) {
    if (`${actual[line]}` !== `${expected[line]}`) throw new Error(`Got ${actual[line]}, not ${expected[line]}`);
  }
}

function check(given) {
  const { memory, debug, capacity, heard, firstId, general } = given;
  const [model, playModel] = createPlayer(given, (listener) => new Model(capacity, listener));
  const [subject, playSubject] = createPlayer(
    given,
    (listener) => new Subject({ memory, debug, capacity, heard, firstId, general }, listener),
  );
  const { world } = subject;
  const slotOf = (id) => world.slotOf(subject.handleOf(id));
  const inSlotOrder = (wanted) =>
    [...model.entities.keys()].filter((id) => wanted(model.entities.get(id))).sort((a, b) => slotOf(a) - slotOf(b));
  for (const step of given.steps) {
    const doomed = step[0] === 'despawnAll' && inSlotOrder((held) => step[1] === undefined || held.has(step[1]));
    assertSameLines(playSubject(step, doomed), playModel(step, doomed));
    audit(world);
    assert.equal(world.entityCount, model.entities.size);
    for (const [terms, wanted] of QUERIES) {
      assert.deepEqual(
        [...world.query(...terms)],
        inSlotOrder(wanted).map((id) => subject.handleOf(id)),
      );
    }
  }
}

for (const [size, program, runs] of [
  ['small', smallProgram, 300],
  ['crowded', crowdProgram, 50],
]) {
  test(`random ${size} programs give the same callbacks, errors, warnings and world as the model`, () => {
    const { warn } = console;
    console.warn = () => {};
    try {
      const seed = Number(process.env.SEED ?? 1);
      fc.assert(fc.property(program, check), { seed, numRuns: LONG ? 60 * runs : runs, includeErrorInReport: true });
    } finally {
      console.warn = warn;
    }
  });
}

test.run();
