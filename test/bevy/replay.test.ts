import assert from 'node:assert/strict';
import { test } from 'uvu';
import { FeatureCounts } from './features.js';
import { findMismatch } from './mismatch.js';
import { readRecording } from './recording.js';

const cases = readRecording();

test('every recorded program gives the trace that Bevy gave', () => {
  assert.ok(cases.length >= 300);
  for (const [k, recorded] of cases.entries()) {
    const mismatch = findMismatch(recorded);
    if (mismatch) assert.fail(`Recorded program ${k + 1}. ${mismatch}`);
  }
});

test('the recorded programs show every feature several times', () => {
  const features = new FeatureCounts();
  for (const { trace } of cases) features.add(trace);
  const rare = features.rows.filter(({ count }) => count < 5).map(({ name }) => name);
  assert.deepEqual(rare, []);
});

test('a trace with a line changed, missing or added is a mismatch', () => {
  const { program, trace } = cases[0];
  for (const wrong of [[`${trace[0]} `, ...trace.slice(1)], trace.slice(0, -1), [...trace, 'world 0']]) {
    assert.match(findMismatch({ program, trace: wrong }) ?? '', /^The traces differ at line/);
  }
});

test.run();
