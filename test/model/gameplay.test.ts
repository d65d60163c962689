// Random programs with pairs, indexes, inboxes, clones, orders and loads, against a naive model. `SEED=n` picks others.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { byDepth, ChildOf, indexBy, sorted } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { LONG } from '../support/programs.js';
import { MEMORY_MODES, PHASES, slotsOf } from '../support/worlds.js';
import { GameplayModel, INBOX_LIMIT, PAIR, SIDES } from './gameplay-model.js';
import { GameplaySubject, Holds } from './gameplay-subject.js';
import { BACKLINK, LINK } from './model.js';
import { TYPES } from './subject.js';

const REACTIONS_PER_STEP = 12;
/** These promise no order among their entities' callbacks, so here callbacks only throw, and are compared sorted. */
const REWRITES = ['clone', 'reload'];

/** So that the first steps have something to work on. */
const OPENING = [
  ['spawnBatch', 4, [[1, 2]]],
  ['connect', 0, 1, 1],
  ['connect', 2, 2, 1],
  ['connect', 1, 0, 3],
];

// An entity is named by how many spawns ago it came. In a reaction, 0 is the callback's entity, or its pair's source.
const entity = fc.nat(4);
const operation = (kind, ...args) => fc.tuple(fc.constant(kind), ...args);
const weighted = (...choices) => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const parts = fc.array(fc.oneof(fc.tuple(fc.nat(LINK - 1), fc.nat(5)), fc.tuple(fc.constant(LINK), entity)), {
  maxLength: 3,
});
const command = weighted(
  [4, operation('spawn', parts)],
  [2, operation('insert', entity, parts)],
  [1, operation('remove', entity, fc.tuple(fc.nat(BACKLINK)))],
  [1, operation('despawn', entity)],
  [1, operation('trigger', entity)],
  [7, operation('connect', entity, fc.nat(3), entity)],
  [3, operation('disconnect', entity, fc.constant(0), entity)],
);
const step = weighted(
  [24, command],
  [7, operation('queue', command)],
  [3, operation('flush')],
  [2, operation('spawnBatch', fc.nat(4), parts)],
  [3, operation('breakPair', entity, fc.nat(2), entity)],
  [2, operation('removeBacklink', entity, fc.nat(1))],
  [3, operation('reorder', entity, fc.nat(3))],
  [3, operation('clone', entity)],
  [1, operation('reload')],
  [1, operation('despawnAll', fc.option(fc.nat(BACKLINK), { nil: undefined }))],
  [2, operation('read')],
);
const reaction = fc.record({
  who: fc.constantFrom('H', 'O'),
  phase: fc.constantFrom(...PHASES.map(([, key]) => key)),
  type: fc.oneof(fc.constant(PAIR), fc.nat(BACKLINK)),
  commands: fc.array(command, { maxLength: 2 }),
  throws: fc.nat(2).map((n) => n === 1),
});
const program = fc.record({
  memory: fc.constantFrom(...MEMORY_MODES),
  debug: fc.nat(5).map((n) => n === 5),
  general: fc.nat(4).map((n) => n === 4),
  inboxes: fc.boolean(),
  rewritesThrow: fc.boolean(),
  capacity: fc.constantFrom(32, 8, 16),
  firstId: fc.constantFrom(0, 23),
  heard: fc.oneof(fc.constantFrom(255, 127, 0), fc.nat(255)),
  reactions: fc.array(reaction, { maxLength: 12, size: 'max' }),
  steps: fc.array(step, { minLength: 10, maxLength: 50, size: 'max' }),
});

/** Turns an operation's relative entities into numbers. */
function resolve(ecs, [kind, first, second, third], self) {
  const idOf = (ago) => (ago === 0 && self !== undefined ? (self.source ?? self) : Math.max(-1, ecs.nextId - 1 - ago));
  const withTargets = (list) => list.map(([type, v]) => [type, type === LINK ? idOf(v) : v]);
  if (kind === 'spawn') return [kind, withTargets(first)];
  if (kind === 'spawnBatch') return [kind, first, withTargets(second)];
  if (kind === 'insert') return [kind, idOf(first), withTargets(second)];
  return third === undefined ? [kind, idOf(first), second] : [kind, idOf(first), second, idOf(third)];
}

function describe(ecs, id) {
  const [outgoing, incoming] = SIDES.map((side) =>
    ecs.pairsOf(id, side).map((pair) => `${pair}=${ecs.read(pair, PAIR)}`),
  );
  return `${id}{${TYPES.map((_, type) => ecs.read(id, type))}}[${ecs.descendantsOf(id)}] ${outgoing} ${incoming.sort()}`;
}

/** Returns an ECS, and a function that plays one step on it and tells all that could be seen. */
function createPlayer(given, Ecs) {
  let trace = [];
  let fuel = 0;
  let isRewrite = false;
  const { reactions, rewritesThrow, steps: _, ...options } = given;
  const ecs = new Ecs(options, (who, phase, type, id) => {
    if (phase === 'event' || !(given.heard & (1 << type))) return;
    const value = isRewrite ? 0 : ecs.read(id, type);
    trace.push([who, phase, type, id, value, type === PAIR && !isRewrite && ecs.countPairs(value)]);
    if (isRewrite && rewritesThrow) throw new Error('on purpose');
    for (const r of isRewrite ? [] : reactions) {
      if (r.who !== who || r.phase !== phase || r.type !== type || fuel-- <= 0) continue;
      for (const queued of r.commands) ecs.enqueue(resolve(ecs, queued, id));
      if (r.throws) throw new Error('on purpose');
    }
  });
  const attempt = (step, doomed) => {
    try {
      if (step[0] === 'read') return ecs.readInboxes().join('|');
      if (step[0] === 'queue') return ecs.enqueue(resolve(ecs, step[1]));
      const [code, failures] = ecs.call(step[0] === 'despawnAll' ? [step[0], doomed, step[1]] : resolve(ecs, step));
      // Of two faults that the library finds, the model keeps the last, and an error holds at most 100.
      return [code === 'BUBBLE_CYCLE' ? 'WORLD_FULL' : code, Math.min(100, failures)];
    } catch (error) {
      return error.code ?? error.stack;
    }
  };
  const play = (step, doomed) => {
    trace = [];
    fuel = REACTIONS_PER_STEP;
    isRewrite = REWRITES.includes(step[0]);
    const outcome = attempt(step, doomed);
    const lines = trace.map(String);
    if (isRewrite) {
      lines.sort().push(...ecs.readInboxes().map((entries) => entries.length < INBOX_LIMIT && entries.sort()));
    }
    const entities = Array.from({ length: ecs.nextId }, (_, id) => describe(ecs, id));
    return [...lines, outcome, `${ecs.warnings} warnings`, ...entities].join('\n');
  };
  return [ecs, play];
}

function checkOrders(model, { world, byValue }, slotOf) {
  const ids = [...model.entities.keys()].sort((a, b) => slotOf(a) - slotOf(b));
  const holding = (type) => ids.filter((id) => model.read(id, type) !== undefined);
  const depthOf = (id) => (model.read(id, LINK) === undefined ? 0 : 1 + depthOf(model.read(id, LINK)));
  const assertOrder = (order, members, rank) =>
    assert.deepEqual(slotsOf(order), members.toSorted((a, b) => rank(a) - rank(b)).map(slotOf));
  assertOrder(byDepth(world.query(), ChildOf), ids, depthOf);
  assertOrder(sorted(world.query(TYPES[1]), TYPES[1], 'v'), holding(1), (id) => model.read(id, 1));
  assertOrder(
    sorted(world.query(Holds), Holds, 'v', { descending: true }),
    holding(PAIR),
    (id) => -model.read(id, PAIR),
  );

  const assertIndex = (index, key, members) => {
    const found = [];
    index.each(key, (_, slot) => found.push(slot));
    assert.deepEqual(found, members.map(slotOf));
  };
  for (const v of [0, 1, 2, 3])
    assertIndex(
      byValue,
      v,
      ids.filter((id) => model.read(id, PAIR) === v),
    );
  for (const parent of holding(BACKLINK)) {
    const children = ids.filter((id) => model.read(id, LINK) === parent);
    assertIndex(indexBy(world, ChildOf, 'target'), world.entityAt(slotOf(parent)), children);
  }
}

/** What the programs reached, so that a change to the weights cannot quietly empty the test. */
const reached = new Set();

function check(given) {
  const [model, playModel] = createPlayer(given, GameplayModel);
  const [subject, playSubject] = createPlayer(given, GameplaySubject);
  const { world } = subject;
  const slotOf = (id) => world.slotOf(subject.handleOf(id));
  // A save needs a world with no waiting commands.
  const before = { clone: [['read']], reload: [['flush'], ['read']] };
  for (const step of [...OPENING, ...given.steps].flatMap((one) => [...(before[one[0]] ?? []), one])) {
    const isDoomed = (id) =>
      step[0] === 'despawnAll' && (step[1] === undefined || model.read(id, step[1]) !== undefined);
    const doomed = [...model.entities.keys()].filter(isDoomed).sort((a, b) => slotOf(a) - slotOf(b));
    const pairs = model.pairs.length;
    const [actual, expected] = [playSubject(step, doomed), playModel(step, doomed)];
    if (actual !== expected) throw new Error(`After ${JSON.stringify(step)}, got\n${actual}\nand not\n${expected}`);
    audit(world);
    assert.equal(world.entityCount, model.entities.size);
    checkOrders(model, subject, slotOf);
    if (model.pairs.length !== pairs && !OPENING.includes(step)) reached.add(`${step[0]} changes pairs`);
    for (const code of expected.match(/WORLD_FULL|CALLBACK_FAILED/g) ?? []) reached.add(`${step[0]} meets ${code}`);
  }
}

test('random programs give the same callbacks, pairs, indexes, inboxes and orders as the model', () => {
  const { warn } = console;
  console.warn = () => {};
  try {
    const seed = Number(process.env.SEED ?? 1);
    fc.assert(fc.property(program, check), { seed, numRuns: LONG ? 800 : 50, includeErrorInReport: true });
  } finally {
    console.warn = warn;
  }
  if (process.env.SEED !== undefined && !LONG) return;
  const wanted = [
    ...['connect', 'disconnect', 'despawn', 'flush', 'breakPair', 'removeBacklink', 'clone'].map(
      (kind) => `${kind} changes pairs`,
    ),
    ...['connect', 'flush', 'clone'].map((kind) => `${kind} meets WORLD_FULL`),
    ...['connect', 'clone', 'reload'].map((kind) => `${kind} meets CALLBACK_FAILED`),
  ];
  assert.deepEqual(
    wanted.filter((one) => !reached.has(one)),
    [],
  );
});

test.run();
