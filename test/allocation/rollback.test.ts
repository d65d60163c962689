import assert from 'node:assert/strict';
import { test } from 'uvu';
import { runNode } from '../support/programs.js';
import { BYTES_PER_OPERATION_LIMIT as LIMIT } from './measure.js';

test('checkpoints, replays and checksums make no garbage, with hooks, links, locals, effects and inboxes', () => {
  const { bytes, calls, tick } = JSON.parse(runNode('test/allocation/rollback.js'));
  assert.ok(calls > 10 * tick, `${calls} calls in ${tick} ticks`);
  assert.ok(bytes < LIMIT, `${bytes} bytes per call`);
});

test.run();
