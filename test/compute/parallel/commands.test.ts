import assert from 'node:assert/strict';
import { App, ChildOf, NO_ENTITY, onAdd, onDespawn, onInsert, onRemove, system, Update } from 'hookwright';
import { audit } from 'hookwright/debug';
import { startPool } from 'hookwright/parallel';
import { test } from 'uvu';
import { refused, slotsOf } from '../../support/worlds.js';
import { breed, Counter, crack, Egg, flood, Gate, issue, Label, Laid, Odd } from './jobs.js';
import { scene } from './support.js';

const COMPONENTS = [Counter, Egg, Odd, Label, ChildOf];

function contents(world) {
  const row = (entity, component) => world.has(entity, component) && world.get(entity, component);
  return [...world.query()].map((entity) => [entity, ...COMPONENTS.map((component) => row(entity, component))]);
}

/** Three generations, each queued between two other commands. Returns all that happened, and the world after. */
function history({ world }, generation) {
  const trace = [];
  world.registerHooks(Egg, {
    onAdd: (_, { entity, slot, columns }) => trace.push(`hook ${entity} ${columns.n[slot]}`),
  });
  for (const [name, on] of Object.entries({ onAdd, onInsert, onRemove, onDespawn })) {
    for (const component of COMPONENTS) {
      world.observe(on(component), (_, { entity }) => trace.push(`${name} ${component.name} ${entity}`));
    }
  }
  world.observe(Laid, (_, { entity, data }) => trace.push(`Laid ${entity} ${data.n} ${data.egg}`));
  for (let round = 0; round < 3; round++) {
    world.commands.spawn(Egg({ n: 9000 }));
    const before = trace.length;
    generation();
    assert.equal(trace.length, before, 'nothing is applied before the flush');
    world.commands.spawn(Egg({ n: 9001 }));
    world.flush();
  }
  audit(world);
  return { trace, contents: contents(world) };
}

const plain = await scene({ workers: 0 });
const expected = history(plain, () => {
  const counter = plain.world.columns(Counter);
  const visit = issue({ counter }, plain.world);
  for (const slot of slotsOf(plain.counters)) {
    visit(slot);
    counter.visits[slot]++;
  }
});

for (const [name, options, fallback] of [
  ['0 workers', { workers: 0 }],
  ['1 worker', { workers: 1 }],
  ['4 workers', { workers: 4 }],
  ['separate shared buffers', { world: { memory: 'shared' } }],
  ['debug', { world: { debug: true } }],
  ['the fallback', { world: { memory: 'plain' } }, 'PLAIN_MEMORY'],
]) {
  test(`hooks, events, handles and values are those of a plain loop with ${name}`, async () => {
    const pooled = await scene(options);
    assert.equal(pooled.pool.fallback?.code, fallback);
    assert.ok(expected.trace.length > 3000);
    const actual = history(pooled, () => pooled.run(breed));
    // Item by item, because a diff of the whole would take minutes.
    for (const key of ['trace', 'contents']) {
      for (const [k, item] of actual[key].entries()) assert.deepEqual(item, expected[key][k]);
      assert.equal(actual[key].length, expected[key].length);
    }
    await pooled.pool.close();
  });
}

test('a buffer grows to hold any number of commands, in order', async () => {
  const { world, pool, run } = await scene({ size: 40, workers: 2 });
  let next = 0;
  world.observe(Laid, (_, { data }) => assert.equal(data.n, next++));
  // A chunk's 25,000 triggers fill a worker's outbox twice over.
  for (const each of [2500, 1, 2500]) {
    next = 0;
    flood.params.each = each;
    run(flood);
    world.flush();
    assert.equal(next, 40 * each);
  }
  await pool.close();
});

test('spawns that do not fit are all refused, and the other commands are kept', async () => {
  const results = [];
  for (const workers of [0, 1]) {
    const { world, pool, run, counters, visits } = await scene({ workers, world: { capacity: 333 } });
    const targets = [];
    world.observe(Laid, (_, { entity }) => targets.push(entity));
    refused(() => run(breed), 'WORLD_FULL', /Job breed cannot spawn 134: 133 of the world's 333.*`capacity`/);
    world.flush();
    assert.deepEqual(new Set(visits()), new Set([1]));
    assert.deepEqual([world.entityCount, world.query(Egg).count(), world.query(Odd).count()], [200 - 29, 0, 100 - 14]);
    assert.deepEqual(targets, new Array(40).fill(NO_ENTITY));
    for (const entity of counters) assert.equal(world.get(entity, Counter).egg, NO_ENTITY);
    run(breed);
    world.flush();
    assert.ok(world.query(Egg).count() > 0);
    audit(world);
    results.push(contents(world));
    await pool.close();
  }
  assert.deepEqual(results[1], results[0]);
});

test('spawns that just fit are made', async () => {
  const { world, run } = await scene({ workers: 0, world: { capacity: 334 } });
  run(breed);
  world.flush();
  assert.ok(world.query(Egg).count() > 100);
});

test('in a system, the commands apply before the next system, even if the job throws', async () => {
  const app = new App({ capacity: 64 });
  const { world } = app;
  for (let n = 0; n < 10; n++) world.spawn(Counter({ n }));
  world.resource(Gate)[0] = 1;
  const pool = await startPool(world, { jobs: [crack], workers: 0 });
  let odd = 0;
  app.addSystems(
    Update,
    system('cracking', () => () => pool.run(crack, world.query(Counter))),
    system('later', () => () => {
      odd = world.query(Odd).count();
    }),
  );
  assert.equal(refused(() => app.update(0), 'CALLBACK_FAILED', /system cracking/).cause.code, 'JOB_FAILED');
  assert.equal(odd, 6);
});

test.run();
