import assert from 'node:assert/strict';
import { component, EcsError, f64, onAdd, onDespawn, onInsert, onRemove, onReplace, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';

export const MEMORY_MODES = ['wasm', 'shared', 'plain'];

/** Each phase's name in a trace, with its hook's key and its observers' trigger. */
export const PHASES = [
  ['add', 'onAdd', onAdd],
  ['ins', 'onInsert', onInsert],
  ['rep', 'onReplace', onReplace],
  ['rem', 'onRemove', onRemove],
  ['des', 'onDespawn', onDespawn],
];

/** One test's world, and the trace of what happens in it. `H.add(A)` is a hook and `O.add(A)` an observer. */
function createScene(options) {
  const worlds = [];
  const warnings = [];
  const trace = [];
  const names = new Map();
  const create = (more = {}) => {
    const onWarning = (code, entity, about) => warnings.push({ code, entity, component: about });
    worlds.push(new World({ capacity: 1024, onWarning, ...options, ...more }));
    return worlds.at(-1);
  };
  const world = create();
  const log = (step) => void trace.push(step);
  const at = (entity) => (names.has(entity) ? `@${names.get(entity)}` : '');

  /** Logs an observer's call in every phase of `type`. */
  const watch = (type) => {
    for (const [phase, , on] of PHASES) {
      world.observe(on(type), (_, { entity }) => log(`O.${phase}(${type.name})${at(entity)}`));
    }
  };

  /** A watched component `{ v }` whose hooks log, and then run the hook of the same key in `more`. */
  const traced = (name, more = {}) => {
    const hooks = PHASES.map(([phase, key]) => [
      key,
      (deferred, context) => {
        log(`H.${phase}(${name})${at(context.entity)}`);
        more[key]?.(deferred, context);
      },
    ]);
    const type = component(name, { v: f64 }, { ...more, ...Object.fromEntries(hooks) });
    watch(type);
    return type;
  };

  return {
    world,
    worlds,
    warnings,
    memory: options.memory,
    create,
    log,
    at,
    watch,
    traced,
    /** Gives entities their names in the trace. */
    name: (entities) => {
      for (const [name, entity] of Object.entries(entities)) names.set(entity, name);
    },
    /** Queues a command that logs `step`. */
    later: (step) => world.commands.run(() => log(step)),
    /** Empties the trace and returns what it held. */
    take: () => trace.splice(0).join(' '),
  };
}

/** Registers a test for each memory mode. Every world that it makes must pass `audit` at its end. */
export function worldTest(name, run, options = {}) {
  for (const memory of MEMORY_MODES) {
    test(`${name} [${memory}]`, async () => {
      const scene = createScene({ memory, ...options });
      await run(scene);
      for (const world of scene.worlds) audit(world);
    });
  }
}

/** Asserts that `call` throws an `EcsError` of this code whose message matches every pattern, and returns it. */
export function refused(call, code, ...patterns) {
  let caught: unknown;
  assert.throws(call, (error) => {
    caught = error;
    return true;
  });
  assert.ok(caught instanceof EcsError, `${call} threw ${caught?.stack ?? caught}`);
  assert.equal(caught.code, code, `${call} threw ${caught.code}, not ${code}: ${caught.message}`);
  for (const pattern of patterns) assert.match(caught.message, pattern);
  return caught;
}

/** A callback that throws `thrown`. */
export function throwing(thrown = new Error('boom')) {
  return () => {
    throw thrown;
  };
}

export function spawnMany(world, count, ...parts) {
  return Array.from({ length: count }, () => world.spawn(...parts));
}

export function slotsOf(query) {
  const { slots, count } = query.matches();
  return Array.from({ length: count }, (_, k) => slots[k]);
}

export function tags(count, prefix = 'T') {
  return Array.from({ length: count }, (_, k) => component(`${prefix}${k}`));
}

/** A seeded source of whole numbers below a bound. */
export function seededRandom(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}
