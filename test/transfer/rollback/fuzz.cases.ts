import assert from 'node:assert/strict';
import { getHeapStatistics } from 'node:v8';
import { EcsError } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { sealOf } from '../../../src/transfer/rollback/export.js';
import { LONG } from '../../support/programs.js';
import { seededRandom } from '../../support/worlds.js';
import { chaos } from './chaos.js';
import { network } from './network.js';

const SEED = Number(process.env.SEED ?? 1);
const EDGES = [0, 1, -1, 2, 31, 32, 255, 2048, 2049, 65_535, 2 ** 30, 2 ** 30 - 1, 2 ** 31 - 1, -(2 ** 31), 2 ** 28];
/** No call on a few kilobytes may come near these. Time is the process's own, so a busy machine does not count. */
const CAP = { bytes: 32 << 20, microseconds: 2e6 };

/** Damages a copy. Most are sealed again, or the seal would be the only check that they met. */
function mutate(original, roll) {
  let bytes = Uint8Array.from(original);
  for (let left = 1 + roll(2); left > 0 && bytes.length >= 8; left--) {
    const view = new DataView(bytes.buffer);
    const [at, other] = [roll(bytes.length - 3), roll(bytes.length - 3)];
    [
      () => (bytes[at] ^= 1 << roll(8)),
      () => (bytes[at] += roll(2) ? 1 : -1),
      () => (bytes[at] = roll(20)),
      () => view.setInt32(at, EDGES[roll(EDGES.length)], true),
      () => bytes.copyWithin(at, other, other + 4),
      () => bytes.copyWithin(at, at + 4, at + 8),
      () => (bytes = bytes.slice(0, at)),
      () => (bytes = Uint8Array.of(...bytes.subarray(0, at), ...bytes.subarray(other))),
    ][roll(8)]();
  }
  const end = bytes.length - 4;
  if (end >= 0 && roll(10) > 0) new DataView(bytes.buffer).setUint32(end, sealOf(bytes, end), true);
  return bytes;
}

/** The code of the EcsError that `call` throws, or 'accepted'. */
function outcomeOf(call) {
  const inUse = () => getHeapStatistics().used_heap_size + getHeapStatistics().external_memory;
  const [bytes, time] = [inUse(), process.cpuUsage()];
  let outcome = 'accepted';
  try {
    call();
  } catch (error) {
    assert.ok(error instanceof EcsError, error.stack);
    outcome = error.code;
  }
  assert.ok(inUse() - bytes < CAP.bytes && process.cpuUsage(time).user < CAP.microseconds);
  return outcome;
}

function played(seed) {
  const game = chaos({ capacity: 96, frames: 2, memory: 'plain' });
  for (let tick = 1; tick <= 60; tick++) game.step(seed * 1000 + tick);
  game.line.checkpoint(60);
  return game;
}

test('a damaged checkpoint is refused with nothing changed, or gives a sound world', () => {
  const counts = { accepted: 0, BAD_CHECKPOINT: 0, CHECKPOINT_MISMATCH: 0 };
  for (let seed = SEED; seed < SEED + (LONG ? 30 : 2); seed++) {
    const roll = seededRandom(seed);
    const original = played(seed).line.export(60);
    const { line, world } = played(seed + 1);
    const own = line.export(60);
    const checksum = line.checksum(60);
    for (let round = 0; round < (LONG ? 1000 : 150); round++) {
      const bytes = mutate(original, roll);
      const outcome = outcomeOf(() => line.import(bytes));
      assert.ok(outcome in counts, outcome);
      counts[outcome]++;
      assert.equal(
        outcomeOf(() => line.diff(outcome === 'accepted' ? line.import(own) : 60, bytes)),
        outcome,
      );
      if (outcome === 'accepted') {
        line.import(bytes);
        audit(world);
        // A sound world can be filled and emptied.
        if (round % 4 === 0) world.despawnAll();
        for (let left = Math.min(40, world.capacity - world.entityCount); left > 0; left--)
          assert.ok(world.isAlive(world.spawn()));
        audit(world);
        line.import(own);
      }
      line.checkpoint(60);
      assert.equal(line.checksum(60), checksum, `seed ${seed}, round ${round}`);
    }
  }
  assert.ok(counts.accepted > 10 && counts.BAD_CHECKPOINT > 150, JSON.stringify(counts));
});

test('a damaged packet is refused and changes nothing: the match ends as it would have', () => {
  const frames = LONG ? 3000 : 60;
  const roll = seededRandom(SEED);
  const net = network(3);
  let refusals = 0;
  net.tap = (from, to, packet) => {
    for (let round = 0; round < 3; round++) {
      const bytes = mutate(packet, roll);
      // One that is whole and possible would be taken, so those are left to the next test.
      const { match } = net.machines[to];
      const outcome = outcomeOf(() => probe(match, from, bytes));
      if (outcome === 'accepted') continue;
      assert.equal(
        outcomeOf(() => match.receive(from, bytes)),
        'BAD_PACKET',
      );
      refusals++;
    }
  };
  const summary = ({ machines }) => machines.map(({ checksums, match }) => [checksums, match.stats, match.alpha]);
  assert.deepEqual(summary(net.run(frames)), summary(network(3).run(frames)));
  assert.ok(refusals > 5 * frames);
});

/** Gives the packet to a stand-in for the match's peers, which takes nothing. */
function probe({ peers, tick }, from, bytes) {
  const present = peers.present.map((peer) => ({ ...structuredClone(peer), contact: { hear() {} } }));
  const packets = Object.create(peers.packets, { takeInputs: { value() {} } });
  Object.create(peers, { present: { value: present, writable: true }, packets: { value: packets } }).receive(
    from,
    bytes,
    tick,
  );
}

test('a forged packet that passes can cause a desync or end a player, and leaves the world sound', () => {
  let accepted = 0;
  for (let seed = SEED; seed < SEED + (LONG ? 300 : 6); seed++) {
    const roll = seededRandom(seed);
    const net = network(3, { seed, options: { timeout: 0.5 } }).run(10);
    net.tap = (from, to, packet) => {
      const outcome = outcomeOf(() => net.machines[to].match.receive(from, mutate(packet, roll)));
      assert.ok(['accepted', 'BAD_PACKET'].includes(outcome), outcome);
      accepted += +(outcome === 'accepted');
    };
    for (let frame = 0; frame < 40; frame++) {
      const outcome = outcomeOf(net.frame);
      assert.ok(['accepted', 'BAD_PACKET', 'DESYNC'].includes(outcome), outcome);
    }
    for (const { app, match } of net.machines) {
      audit(app.world);
      assert.ok(match.confirmed <= match.tick && match.tick <= match.confirmed + 12);
    }
  }
  assert.ok(accepted > 20, `${accepted}`);
});
