import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { Bot } from '../../../examples/duel/src/bot.js';
import { LONG } from '../../support/programs.js';
import { duel, playRecording } from './duel.js';
import { randomOf } from './network.js';

test('the recorded duel has the same checksums over a perfect link and a bad one', () => {
  const recording = JSON.parse(readFileSync(new URL('./fixtures/duel.json', import.meta.url), 'utf8'));
  const short = { ...recording, ticks: LONG ? recording.ticks : 300 };
  const [clean] = playRecording(short, { delay: 0, jitter: 0, loss: 0 });
  assert.equal(clean.rollbacks, 0);
  for (const { checksums, rollbacks } of playRecording(short, { delay: 0.1, jitter: 0.05, loss: 0.1 })) {
    assert.deepEqual(checksums, clean.checksums);
    assert.ok(rollbacks > 10);
  }
});

test('two computer players pass the sync test', () => {
  const bots = new Map();
  const press = ({ world, player, match }) => {
    if (!bots.has(player)) bots.set(player, new Bot(world, player, randomOf(player + 5)));
    bots.get(player).play(match.input, 1 / 60);
  };
  const [first, second] = duel(LONG ? 5000 : 150, press, { syncTest: 2 });
  assert.deepEqual(first.all, second.all);
  assert.ok(!LONG || first.winners.length > 2);
  audit(first.world);
});

test.run();
