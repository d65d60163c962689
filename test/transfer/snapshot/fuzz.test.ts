import assert from 'node:assert/strict';
import { ChildOf, Disabled, EcsError, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { LONG } from '../../support/programs.js';
import { seededRandom, spawnMany } from '../../support/worlds.js';
import { sealed, varint } from './files.js';
import {
  Aim,
  assertGridExact,
  Cell,
  contents,
  everyone,
  Label,
  Likes,
  Motto,
  Numbers,
  options,
  Vectors,
} from './zoo.js';

const HEADER = 20;
const random = seededRandom(6);

/** Between them, these use every form of members and every field type. */
function samples() {
  const world = new World({ capacity: 32 });
  world.despawn(world.spawn());
  const entities = spawnMany(world, 12, Cell);
  for (const k of [5, 1, 3, 2, 4]) world.insert(entities[k], ChildOf({ target: entities[k >> 1] }));
  for (const k of [0, 1, 2]) world.insert(entities[k], Likes({ target: entities[(k + 1) % 3] }));
  const linksOnly = save(world, options);
  world.insert(entities[7], Numbers, Vectors, Disabled, Aim({ at: entities[9] }));
  world.insert(entities[8], Label({ text: 'né', data: Uint8Array.of(1, 2) }));
  world.insert(entities[9], Label({ text: '語', data: 'text' }));
  world.insertResource(Motto, 'onward');
  return [linksOnly, save(world, options), save(world, { ...options, roots: [entities[1]] })];
}

/** Each changes a list of bytes at `at`. */
const MUTATIONS = [
  (bytes, at) => bytes.splice(at, 1, bytes[at] ^ (1 << random(8))),
  (bytes, at) => bytes.splice(at, 1, random(14)),
  (bytes, at) => bytes.splice(at, 1, random(256)),
  (bytes, at) => bytes.splice(at, 1, ...varint(2 ** (1 + random(32)) - random(2))),
  (bytes, at) => bytes.splice(at, random(9)),
  (bytes, at) => bytes.splice(at, 0, ...bytes.slice(random(bytes.length)).slice(0, 8 * random(5))),
  (bytes, at) => bytes.splice(at),
];

test('a mutated file with a repaired checksum gives a sound world or an EcsError', () => {
  const seeds = samples();
  const world = new World({ capacity: 16 });
  const resident = world.spawn(Cell({ cell: 3 }));
  const outcomes = new Map();
  for (let run = 0; run < (LONG ? 1_000_000 : 20_000); run++) {
    const bytes = [...seeds[random(seeds.length)]];
    for (let left = 1 + random(2); left > 0; left--)
      MUTATIONS[random(MUTATIONS.length)](bytes, HEADER + random(bytes.length - HEADER));
    let outcome = 'loaded';
    let loaded = [];
    try {
      loaded = [...load(world, sealed(Uint8Array.from(bytes)), options).values()];
    } catch (error) {
      assert.ok(error instanceof EcsError, `run ${run}: ${error.stack}`);
      outcome = error.code;
    }
    outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
    assert.equal(world.entityCount, 1 + loaded.length, `run ${run}`);
    audit(world);
    assertGridExact(world);
    if (loaded.length === 0) continue;

    const again = new World({ capacity: 16, memory: 'plain' });
    load(again, save(world, options), options);
    assert.deepEqual(contents(again, everyone(again)), contents(world, everyone(world)), `run ${run}`);
    for (const entity of loaded) world.despawn(entity);
  }
  assert.deepEqual(contents(world, [resident]), [{ Cell: { cell: 3 } }]);
  // The mutations must get past the header, and a fair share right through.
  for (const outcome of ['loaded', 'SNAPSHOT_DAMAGED', 'SNAPSHOT_MISMATCH'])
    assert.ok(outcomes.get(outcome) > 1000, outcome);
  assert.equal(outcomes.has('CALLBACK_FAILED'), false);
});

test.run();
