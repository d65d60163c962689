// Random `Via` queries give the same matches everywhere, through loads, restores and packets.
import { play } from '../../gameplay/via/model.js';

export const run = () => [4, 5].map((seed) => play(seed, { steps: 80 }));

export function verify(results, { assert, inNode }) {
  for (const { mismatches, matches } of results) {
    assert.deepEqual(mismatches, []);
    assert.ok(matches > 500, `${matches} matches`);
  }
  assert.deepEqual(results, inNode);
  return `checksums ${results.map(({ checksum }) => checksum).join(' and ')}`;
}
