// One recorded match, played over a bad link with its rollbacks, has the same checksum at every tick everywhere.
import { playRecording } from '../../transfer/rollback/duel.js';
import recording from '../../transfer/rollback/fixtures/duel.json';

export const run = () => playRecording(recording, { delay: 0.1, jitter: 0.05, loss: 0.1 });

export function verify([first, second], { assert, inNode }) {
  assert.equal(first.checksums.length, recording.ticks);
  assert.ok(first.rollbacks > 100 && first.rounds > 0, `${first.rollbacks} rollbacks, ${first.rounds} rounds`);
  assert.deepEqual(first.checksums, second.checksums);
  assert.deepEqual([first, second], inNode);
  return `${recording.ticks} ticks, ${first.rollbacks} rollbacks, last checksum ${first.checksums.at(-1)}`;
}
