import assert from 'node:assert/strict';
import * as bitecs from 'bitecs';
import { AnyOf, Without } from 'hookwright';
import { test } from 'uvu';
import { LONG } from '../support/programs.js';
import { seededRandom, tags, worldTest } from '../support/worlds.js';

const TYPES = 8;
const ours = tags(TYPES);

// At most one group of alternatives a query: bitECS merges several into one.
function randomTerms(random) {
  const order = [...ours.keys()]
    .map((k) => [random(1000), k])
    .sort((a, b) => a[0] - b[0])
    .map(([, k]) => k);
  return { all: order.splice(0, 1 + random(2)), none: order.splice(0, random(3)), any: order.splice(0, 2 * random(2)) };
}

function termsFor({ all, none, any }, types, not, or) {
  const pick = (list) => list.map((k) => types[k]);
  return [...pick(all), ...(none.length ? [not(...pick(none))] : []), ...(any.length ? [or(...pick(any))] : [])];
}

worldTest('the same random operations give the same query members as bitECS', ({ world }) => {
  const random = seededRandom(Number(process.env.SEED ?? 1));
  const peer = bitecs.createWorld();
  const theirs = ours.map(() => ({}));
  const shapes = Array.from({ length: 24 }, () => randomTerms(random));
  const peerIds = new Map();
  const alive = [];
  let members = 0;
  for (let step = 0; step < (LONG ? 1_000_000 : 20_000); step++) {
    const [action, type, index] = [random(10), random(TYPES), random(alive.length)];
    const entity = alive[index];
    const target = step % 2 ? world : world.commands;
    if (alive.length === 0 || (action < 2 && alive.length < 500)) {
      alive.push(target.spawn(ours[type]));
      peerIds.set(alive.at(-1), bitecs.addEntity(peer));
      bitecs.addComponent(peer, peerIds.get(alive.at(-1)), theirs[type]);
    } else if (action < 7) {
      target.insert(entity, ours[type]);
      bitecs.addComponent(peer, peerIds.get(entity), theirs[type]);
    } else if (action < 9) {
      target.remove(entity, ours[type]);
      bitecs.removeComponent(peer, peerIds.get(entity), theirs[type]);
    } else {
      target.despawn(alive.splice(index, 1)[0]);
      bitecs.removeEntity(peer, peerIds.get(entity));
    }
    world.flush();
    if (random(10) > 0) continue;
    const shape = shapes[random(shapes.length)];
    const found = Array.from(world.query(...termsFor(shape, ours, Without, AnyOf)), (e) => peerIds.get(e));
    const expected = [...bitecs.query(peer, termsFor(shape, theirs, bitecs.Not, bitecs.Or))];
    assert.deepEqual(found.sort(), expected.sort(), `step ${step}: ${JSON.stringify(shape)}`);
    members += found.length;
  }
  assert.ok(members > 10_000);
});

test.run();
