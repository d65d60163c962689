// Redis and two server processes, with real clients.
import assert from 'node:assert/strict';
import { test } from 'uvu';
import { MOST_UNREAD } from '../../examples/arena/src/server/seat.js';
import { PACKET } from '../../examples/arena/src/shared/messages.js';
import { Gem, Hold, Player } from '../../examples/arena/src/shared/protocol.js';
import { assertInStep, assertPlaying, enter, leaveAll, playersOf, socketOf } from './support/cases.js';
import { rejoin, until } from './support/clients.js';
import { startProbe, startRedis, stopAll } from './support/processes.js';

const redis = await startRedis();
const servers = await Promise.all([startProbe({ REDIS_URL: redis.url }), startProbe({ REDIS_URL: redis.url })]);
const [first, second] = servers;

/** A client in a new room of that process. The matchmaker picks the process, so rooms are opened until it picks that. */
async function enterOn(host, name, through = host) {
  for (;;) {
    const client = await enter(through, name);
    if (client.room.roomId in (await host.call('rooms'))) return client;
  }
}

const roomOf = async (host, { room }) => (await host.call('rooms'))[room.roomId];
const seatOf = async (host, client) => (await roomOf(host, client)).seats[client.room.sessionId];

test.after.each(leaveAll);
test.after(stopAll);

test('clients join a room of either process, through either', async () => {
  for (const [host, other] of [servers, [second, first]]) {
    const ann = await enterOn(host, 'Ann', other);
    const bob = await enter(host, 'Bob', ann.room.roomId);
    const cat = await enter(other, 'Cat', ann.room.roomId);
    assert.equal(Object.keys((await roomOf(host, ann)).seats).length, 3);
    assert.equal(await roomOf(other, ann), undefined);
    await until('Ann hears of both', () => playersOf(ann).Bob && playersOf(ann).Cat);
    await assertInStep(ann, bob, cat);
  }
});

test('a client has only its own secrets, and only what is in sight', async () => {
  const ann = await enter(first, 'Ann');
  const bob = await enter(second, 'Bob', ann.room.roomId);
  await assertInStep(ann, bob);
  for (const [name, { world }] of Object.entries({ Ann: ann, Bob: bob })) {
    assert.equal(world.query(Player).count(), 7);
    assert.equal(world.get(world.query(Hold).single(), Player).name, name);
    // Of about 170 gems, a sixth are in sight.
    assert.ok(world.query(Gem).count() > 0 && world.query(Gem).count() < 100);
  }
});

test('one joins late, and its first packet has the game so far', async () => {
  const ann = await enterOn(first, 'Ann');
  await first.call('fastForward', ann.room.roomId, 1200);
  const late = await enter(second, 'Late', ann.room.roomId);
  assert.ok(late.receiver.tick > 1200);
  assert.ok(Object.values(playersOf(late)).some(({ isBot, score }) => isBot && score > 0));
  await assertInStep(late, ann);
});

test('one drops and reconnects, to the same player and with the same world', async () => {
  const ann = await enterOn(second, 'Ann');
  const bob = await enter(first, 'Bob', ann.room.roomId);
  const { player } = bob;
  // Packets that were on their way are lost with the socket.
  socketOf(bob).onmessage = null;
  await until('packets are lost', async () => (await seatOf(second, bob)).sent > bob.packets + 2);
  // The SDK comes back by itself. This holds it off until the others have seen it away.
  const { connection } = bob.room;
  const reconnect = connection.reconnect.bind(connection);
  const attempt = new Promise((resolve) => (connection.reconnect = resolve));
  socketOf(bob).terminate();
  await until('Ann sees that Bob is away', () => playersOf(ann).Bob?.isAway && bob.status === 'reconnecting');
  await second.call('fastForward', ann.room.roomId, 200);
  reconnect(await attempt);
  await until('Bob is back', () => !playersOf(ann).Bob?.isAway && bob.status !== 'reconnecting');
  await assertInStep(bob, ann);
  assert.equal(playersOf(ann).Bob.isAway, false);
  assert.equal(bob.player, player);
});

test('one comes back through the other process with a new world, as a reloaded page does', async () => {
  const old = await enterOn(first, 'Ann');
  const handle = old.receiver.remoteOf(old.player);
  old.room.reconnection.enabled = false;
  socketOf(old).terminate();
  await until('the server notices', async () => !(await seatOf(first, old)).isConnected);
  const again = await rejoin(second.url, old.room.reconnectionToken);
  await assertInStep(again);
  assert.equal(again.receiver.remoteOf(again.player), handle);
  await again.room.leave();
});

test('one that leaves, or stays away, is taken out of the game, and an empty room closes', async () => {
  const ann = await enterOn(first, 'Ann');
  const [bob, cat] = [await enter(first, 'Bob', ann.room.roomId), await enter(first, 'Cat', ann.room.roomId)];
  await until('Ann hears of both', () => playersOf(ann).Bob && playersOf(ann).Cat);
  await first.call('configure', ann.room.roomId, { reconnectSeconds: 0.1 });
  await bob.room.leave();
  cat.room.reconnection.enabled = false;
  socketOf(cat).terminate();
  await until('both are gone', () => !playersOf(ann).Bob && !playersOf(ann).Cat);
  await assertInStep(ann);
  await ann.room.leave();
  await until('the room closes', async () => !(await roomOf(first, ann)));
  await until('its world is freed', async () => (await first.call('memory')).closedWorlds === 0);
});

test("one stops reading: nothing queues for it, the server's memory stays flat, and one packet catches it up", async () => {
  const ann = await enterOn(second, 'Ann');
  const slow = await enter(first, 'Slow', ann.room.roomId);
  const { roomId } = ann.room;
  socketOf(slow).pause();
  await second.call('fastForward', roomId, 4000);
  const before = { ...(await seatOf(second, slow)), ...(await second.call('memory')) };
  // Sixteen minutes of play, whose packets would be over 2 MB.
  await second.call('fastForward', roomId, 20_000);
  const after = { ...(await seatOf(second, slow)), ...(await second.call('memory')) };
  assert.deepEqual([after.sent, after.bufferedBytes, after.isConnected], [before.sent, 0, true]);
  assert.ok(after.sent <= slow.packets + MOST_UNREAD);
  // Compiled code comes and goes by some 600 kB.
  assert.ok(after.live - before.live < 1_500_000, `it grew by ${after.live - before.live} bytes`);
  await assertPlaying(ann);

  const ticks = [];
  const alreadySent = after.sent - slow.packets;
  slow.room.onMessage(PACKET, () => ticks.push(slow.receiver.tick));
  socketOf(slow).resume();
  await until('it has a new packet', () => ticks.length > alreadySent);
  assert.ok(ticks[alreadySent] > 24_000);
  await assertInStep(slow);
});

test('names are cut down', async () => {
  const rogue = await enter(first, `\u001b[2J\u202e${'é'.repeat(500)}`);
  assert.equal(rogue.world.get(rogue.player, Player).name, `[2J${'é'.repeat(11)}`);
});

test("a fault in one room's tick closes only that room", async () => {
  const [ann, bob] = [await enterOn(first, 'Ann'), await enterOn(first, 'Bob')];
  await first.call('breakGame', bob.room.roomId);
  await until('the room closes', async () => bob.status === 'closed' && !(await roomOf(first, bob)));
  await until('the fault is logged', () => first.output().includes('a planted fault'));
  await assertPlaying(ann);
});

test("one process is killed, and the other's rooms go on", async () => {
  // This one soon takes a silent process for dead, so it is asked nothing about the other until that is so.
  const starting = startProbe({ REDIS_URL: redis.url, COLYSEUS_PRESENCE_SHORT_TIMEOUT: '300' });
  const [survivor] = await Promise.all([starting, first.stop('SIGTERM')]);
  const ann = await enterOn(survivor, 'Ann', second);
  const doomed = await enterOn(second, 'Doomed');
  doomed.room.reconnection.enabled = false;
  await second.stop('SIGKILL');
  await until('its client is told', () => doomed.status === 'closed');
  await assertPlaying(ann);
  const bob = await enter(survivor, 'Bob', ann.room.roomId);
  // The matchmaker still lists the dead process, until it has waited for it in vain.
  const [fresh] = await Promise.all([
    enter(survivor, 'Fresh'),
    assert.rejects(enter(survivor, 'Lost', doomed.room.roomId), /not available/),
  ]);
  await assert.rejects(enter(survivor, 'Lost', doomed.room.roomId), /not found/);
  assert.ok(await roomOf(survivor, fresh));
  await assertInStep(ann, bob, fresh);
});

test.run();
