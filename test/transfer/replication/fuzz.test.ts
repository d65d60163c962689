import assert from 'node:assert/strict';
import { EcsError, NO_ENTITY, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { sender } from 'hookwright/replication';
import { test } from 'uvu';
import { seededRandom } from '../../support/worlds.js';
import { player } from './play.js';
import { createClient, everyone, Rough, Shout, sharedOf, zoo } from './zoo.js';

const FIRST_SEED = Number(process.env.SEED ?? 1);
const GAMES = process.env.LONG ? 40 : 2;
const TICKS = 12;
const TRIES_PER_PACKET = process.env.LONG ? 60 : 15;
/** Far above what any of these packets needs, and far below what one unchecked count would take. */
const MOST_BYTES = 1 << 20;
const MOST_CPU_MS = 1000;
/** The kind, the hash and the sequence, where most damage would only be refused at once. */
const PREFIX = 7;
const CODES = ['BAD_PACKET', 'PROTOCOL_MISMATCH', 'OUT_OF_SEQUENCE', 'WORLD_FULL'];

function damaged(packet, other, random) {
  const bytes = [...packet];
  for (let blows = 1 + (random(3) === 0 ? random(4) : 0); blows > 0; blows--) {
    // Slots, sections and links are near the start, and the rest is mostly values.
    const at = random(30) === 0 ? random(PREFIX) : PREFIX + random(random(3) === 0 ? 40 : bytes.length - PREFIX);
    const from = random(other.length);
    [
      () => (bytes[at] ^= 1 << random(8)),
      () => (bytes[at] += random(2) ? 1 : -1),
      () => (bytes[at] = random(24)),
      () => (bytes[at] = bytes[Math.max(0, at - 1 - random(3))]),
      () =>
        bytes.splice(
          at,
          1,
          ...[
            [0xff, 0xff, 0xff, 0x07],
            [0xfe, 0xff, 0xff, 0xff, 0x03],
            [0xff, 0xff, 0xff, 0xff, 0xff],
          ][random(3)],
        ),
      () => bytes.splice(at, random(4), ...other.subarray(from, from + random(9))),
      () => bytes.splice(at),
    ][random(7)]();
  }
  return Uint8Array.from(bytes);
}

/** Returns what it threw, if anything. */
function readUnderCaps(remote, packet) {
  const bytes = process.memoryUsage().arrayBuffers;
  const cpu = process.cpuUsage();
  try {
    remote.read(packet);
  } catch (error) {
    return error;
  } finally {
    assert.ok(process.memoryUsage().arrayBuffers - bytes < MOST_BYTES, 'a read took too much memory');
    assert.ok(process.cpuUsage(cpu).user < MOST_CPU_MS * 1000, 'a read took too long');
  }
}

function play(seed, totals) {
  const random = seededRandom(Math.imul(seed, 0x9e3779b1));
  const world = new World({ capacity: seed % 2 ? 20 : 1 << 14, memory: 'plain', onWarning() {} });
  const move = player(world, random);
  const source = sender(sharedOf(world), zoo);
  const peer = source.addPeer();
  const packets = [];
  for (let tick = 0; tick < TICKS; tick++) {
    for (let moves = 0; moves < 25; moves++) move();
    for (const entity of everyone(world)) if (random(3) === 0) random(2) ? peer.own(entity) : peer.claim(entity, tick);
    world.trigger(Shout({ text: 'hey' }), everyone(world)[random(4)] ?? NO_ENTITY);
    if (random(4) === 0) peer.reset();
    source.scan(tick);
    packets.push(peer.write());
  }

  const client = createClient({ onWarning: assert.fail });
  let { remote } = client;
  packets.forEach((packet, tick) => {
    let before = null;
    for (let tries = 0; tries < TRIES_PER_PACKET; tries++) {
      if (before === null) {
        remote = client.restart();
        for (const earlier of packets.slice(0, tick)) remote.read(earlier);
        // A client may have despawned some of its replicas.
        if (random(3) === 0) client.world.despawn(everyone(client.world)[random(8)] ?? NO_ENTITY);
        before = client.dump();
      }
      const error = readUnderCaps(remote, damaged(packet, packets[random(TICKS)], random));
      if (error === undefined) {
        totals.accepted++;
        remote.sample(Rough, remote.tick - 0.5);
        before = null;
      } else {
        if (!(error instanceof EcsError && CODES.includes(error.code))) throw error;
        totals.reasons.add(error.message.replace(/\d+|(?<= of |its |a |packet: )[A-Z][\w.]+/g, ''));
        assert.deepEqual(client.dump(), before);
      }
      client.checkModel();
      audit(client.world);
    }
    // Refusals have left nothing behind that the true packet could trip on.
    if (before !== null) remote.read(packet);
    client.checkModel();
  });
}

test('a damaged packet is refused with nothing changed, or leaves a sound world, in bounded memory and time', () => {
  const totals = { accepted: 0, reasons: new Set() };
  for (let seed = FIRST_SEED; seed < FIRST_SEED + GAMES; seed++) {
    try {
      play(seed, totals);
    } catch (error) {
      error.message = `With SEED=${seed}: ${error.message}`;
      throw error;
    }
  }
  assert.ok(
    totals.accepted > 10 * GAMES && totals.reasons.size > 10,
    `${totals.accepted}, ${[...totals.reasons].join('\n')}`,
  );
});

test.run();
