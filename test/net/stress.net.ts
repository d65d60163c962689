import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import { ROOT } from '../support/programs.js';

function stress(flags) {
  const env = { ...process.env, TSX_TSCONFIG_PATH: 'tsconfig.json' };
  const args = ['--import', 'tsx', 'test/net/stress/main.ts', ...flags.split(' ')];
  return spawnSync(process.execPath, args, { cwd: ROOT, env, encoding: 'utf8' });
}

test('it measures rooms on two processes, and exits with 0', () => {
  const { status, stdout, stderr } = stress('--rooms 4 --clients 2 --entities 80 --processes 2 --seconds 1 --json');
  assert.equal(status, 0, stderr);
  const { roomsPerProcess, meanEntities, tickMs, perClient, bytesPerRoom, comparisons } = JSON.parse(stdout);
  assert.equal(roomsPerProcess[0] + roomsPerProcess[1], 4);
  assert.ok(meanEntities >= 80 && meanEntities < 150);
  assert.ok(tickMs.p50 > 0 && tickMs.p99 >= tickMs.p50 && perClient.bytesPerSecond > 0 && bytesPerRoom.live > 0);
  assert.ok(comparisons >= 8);
});

test("it exits with 1 if a client's world differs", () => {
  const { status, stdout } = stress('--rooms 5 --clients 1 --churn 10 --tamper');
  assert.equal(status, 1);
  assert.match(stdout, /FAILED: 1 of 10 comparisons\.\n.*Position\.x of entity \d+ is 1000000, and should be/);
  assert.match(stdout, /^Rooms closed.*\n0 .*\n5 .*\n10 /m);
});

test('a bad value exits with 2', () => {
  const { status, stderr } = stress('--clients 9');
  assert.equal(status, 2);
  assert.match(stderr, /--clients takes a whole number from 1 to 8.*\n.*--help/);
});

test.run();
