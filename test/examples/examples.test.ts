import assert from 'node:assert/strict';
import { test } from 'uvu';
import { runNode } from '../support/programs.js';
import { LEDGER_OUTPUT } from './ledger-output.js';

const outputOf = (name, ...flags) =>
  runNode(...flags, `.build/examples/${name}.js`)
    .trimEnd()
    .split('\n');

test('the weapon ledger prints its hooks outside its observers', () => {
  assert.deepEqual(outputOf('weapon-ledger'), LEDGER_OUTPUT);
});

test('the package works where code cannot be made from strings', () => {
  assert.deepEqual(outputOf('weapon-ledger', '--disallow-code-generation-from-strings'), LEDGER_OUTPUT);
});

test('one-hook-per-phase shows both refusals, each with a remedy', () => {
  const [taken, hook, inUse, ...rest] = outputOf('one-hook-per-phase');
  assert.match(taken, /^HOOK_TAKEN: Component Weapon already has an onAdd hook.*observe/);
  assert.equal(hook, 'hook: a weapon was added');
  assert.match(inUse, /^COMPONENT_IN_USE: .*Weapon.*before/);
  assert.deepEqual(rest, ['hook: a weapon was added', 'observer: a weapon was added']);
});

test('the spatial hash follows moves, despawns and removals', () => {
  assert.deepEqual(outputOf('spatial-hash'), [
    'spawned: camp [knight,archer], forest [wolf], 2 in use',
    'the knight moves: camp [archer], forest [wolf,knight], 2 in use',
    'the wolf dies: camp [archer], forest [knight], 2 in use',
    'the archer leaves the map: camp [], forest [knight], 1 in use',
  ]);
});

test('the sprite pool grows only to the most sparks alive at once', () => {
  assert.deepEqual(outputOf('sprite-pool'), [
    'after 5000 spawns: 10 sparks, 10 sprites visible, 15 ever made',
    'after despawnAll: 0 sparks, 0 sprites visible, 15 ever made',
  ]);
});

test('turrets pass damage up to their ship and die with it', () => {
  assert.deepEqual(outputOf('ship/main'), [
    'Marauder bow absorbs 5',
    'Marauder takes 3',
    'Marauder stern absorbs 5',
    'Marauder takes 3',
    'Kestrel bow absorbs 7',
    'Kestrel stern absorbs 7',
    'Marauder takes 8',
    'Marauder takes 8',
    'Marauder is destroyed',
    'Marauder bow is destroyed',
    'Marauder stern is destroyed',
    'Kestrel bow absorbs 3',
    'Kestrel takes 4',
    'Kestrel wins with 26 hull points',
    '2 turrets are left',
  ]);
});

test.run();
