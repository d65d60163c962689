import assert from 'node:assert/strict';
import { test } from 'uvu';
import { runNode } from '../../support/programs.js';

const { into, fresh, predicting, opened, closed, growth } = JSON.parse(
  runNode('--expose-gc', 'test/transfer/replication/memory.js'),
);

test('with `into`, a tick of spawns, links, pairs, events, fog and sampling makes no garbage at either end', () => {
  assert.ok(into.spawnsPerTick > 1 && into.eventsPerTick > 0.9, JSON.stringify(into));
  assert.ok(into.bytes < 4, `${into.bytes} bytes per tick`);
});

test('predicting, correcting, waiting for a playhead and rewinding make no garbage', () => {
  assert.ok(predicting.bytes < 4 && predicting.correctionsPerTick > 0.9, JSON.stringify(predicting));
});

test('garbage is caught: without `into`', () => assert.ok(fresh.bytes > 100, `${fresh.bytes} bytes per tick`));

test("a sender's memory follows the entities and not the capacity, and `close` gives it back", () => {
  assert.ok(opened < 150_000, `${opened} bytes`);
  assert.ok(closed < opened / 10, `${closed} bytes of ${opened}`);
});

// Their events alone would take 500 kB, and compiled code comes and goes by tens of kB.
test('peers that are never written take no more memory', () => assert.ok(growth < 200_000, `${growth} bytes`));

test.run();
