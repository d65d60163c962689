import assert from 'node:assert/strict';
import fc from 'fast-check';
import { ChildOf, Disabled, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { LONG } from '../../support/programs.js';
import { MEMORY_MODES, spawnMany, tags } from '../../support/worlds.js';
import {
  Aim,
  assertGridExact,
  Cell,
  components,
  contents,
  everyone,
  Label,
  Likes,
  Motto,
  Numbers,
  options,
  Vectors,
} from './zoo.js';

const MAX_STEPS = 100;
const MAX_BATCH = 40;
const PADDING = tags(40);

const number = fc.oneof(fc.double(), fc.integer(), fc.constantFrom(Number.NaN, -0));
const triple = fc.tuple(number, number, number);
const anyText = fc
  .array(fc.oneof(fc.nat(0xff), fc.nat(0xffff), fc.constantFrom(0xd800, 0xdfff)))
  .map((units) => String.fromCharCode(...units));
const value = fc.oneof(
  fc.record({ cell: fc.nat(5) }).map(Cell),
  fc.record(Object.fromEntries(Object.keys(Numbers.schema).map((key) => [key, number]))).map(Numbers),
  fc.record({ floats: triple, shorts: triple }).map(Vectors),
  fc.record({ text: anyText, data: fc.oneof(anyText, fc.uint8Array()) }).map(Label),
  fc.constant(Disabled),
);
const step = fc.oneof(
  fc.tuple(fc.constant('spawn'), fc.oneof(fc.constant(1), fc.nat(MAX_BATCH)), fc.array(value, { maxLength: 3 })),
  fc.tuple(fc.constant('insert'), fc.nat(), value),
  fc.tuple(fc.constant('remove'), fc.nat(), fc.constantFrom(...components)),
  fc.tuple(fc.constant('despawn'), fc.nat()),
  { weight: 4, arbitrary: fc.tuple(fc.constant('point'), fc.nat(), fc.constantFrom(Aim, ChildOf, Likes), fc.nat(5)) },
);
const plan = fc.record({
  steps: fc.array(step, { maxLength: MAX_STEPS, size: 'max' }),
  capacity: fc.integer({ min: 400, max: 1100 }),
  memory: fc.constantFrom(...MEMORY_MODES),
  /** Moves the components past the first page of the entity masks. */
  padded: fc.boolean(),
});

/** A world that is at most half full. */
function build({ steps, capacity, memory, padded }) {
  const world = new World({ capacity, memory });
  if (padded) for (const tag of PADDING) world.columns(tag);
  let living = [];
  for (const [verb, n, what, to] of steps) {
    living = living.filter((one) => world.isAlive(one));
    const entity = living[n % living.length];
    const target = living[to % living.length];
    if (verb === 'spawn') living.push(...spawnMany(world, Math.min(n, 200 - living.length), ...what));
    else if (entity === undefined) continue;
    else if (verb === 'point') world.insert(entity, what === Aim ? Aim({ at: target }) : what({ target }));
    else world[verb](entity, what);
  }
  return world;
}

test('a random world round-trips, also into a busy world of another capacity', () => {
  const roundTrips = fc.property(plan, plan, anyText, (from, into, motto) => {
    const source = build(from);
    source.insertResource(Motto, motto);
    const saved = everyone(source);
    const bytes = save(source, options);

    for (const world of [new World({ capacity: saved.length || 1 }), build(into), source]) {
      const residents = everyone(world);
      const before = contents(world, residents);
      const handles = load(world, bytes, options);
      const copies = everyone(world).filter((entity) => !residents.includes(entity));
      assert.deepEqual([[...handles.keys()], [...handles.values()]], [saved, copies]);
      assert.deepEqual(contents(world, copies), contents(source, saved));
      assert.deepEqual(contents(world, residents), before);
      assert.equal(world.resource(Motto), motto);
      audit(world);
      assertGridExact(world);
    }
    const replaced = build(into);
    load(replaced, bytes, { ...options, replace: true });
    assert.deepEqual(contents(replaced, everyone(replaced)), contents(source, saved));
    audit(replaced);
    assertGridExact(replaced);

    source.despawnAll();
    audit(source);
    assertGridExact(source);
  });
  fc.assert(roundTrips, { seed: 6, numRuns: LONG ? 3000 : 80 });
});

test.run();
