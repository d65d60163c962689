import assert from 'node:assert/strict';
import { test } from 'uvu';
import { runNode } from '../support/programs.js';
import { BYTES_PER_OPERATION_LIMIT as LIMIT } from './measure.js';

const { bytes, ships, turrets } = JSON.parse(runNode('test/allocation/prefabs.js'));

for (const [name, made] of Object.entries(bytes)) {
  test(`no garbage from a patched prefab with children: ${name}`, () => assert.ok(made < LIMIT, `${made} bytes`));
}

test('each of those ships got its three turrets', () => assert.ok(ships > 100_000 && turrets === 3 * ships));

test.run();
