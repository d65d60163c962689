import assert from 'node:assert/strict';
import { component, onEnter, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { load } from 'hookwright/snapshot';
import { refused, spawnMany } from '../../support/worlds.js';

const Resident = component('Resident');

function busyWorld(capacity) {
  const world = new World({ capacity, memory: 'plain' });
  const residents = spawnMany(world, 4, Resident);
  world.despawn(residents[1]);
  world.commands.spawn(Resident);
  world.despawn(residents[2]);
  return world;
}

/**
 * Asserts that a load into a busy world is refused, and that the world then goes on exactly as its twin does.
 * `options` may be a function of that world. Returns the error.
 */
export function refusedLoad(bytes, options, code, ...patterns) {
  const [world, twin] = [busyWorld(64), busyWorld(64)];
  let heard = 0;
  world.observe(onEnter(), () => heard++);
  const given = typeof options === 'function' ? options(world) : options;
  const error = refused(() => load(world, bytes, given), code, ...patterns);
  assert.equal(heard, 0);
  audit(world);
  const [future, expected] = [world, twin].map((one) => {
    one.flush();
    return [one.entityCount, spawnMany(one, 60)];
  });
  assert.deepEqual(future, expected);
  return error;
}
