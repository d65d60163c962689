// What a match must go on through. Redis is down for half a minute, and the other cases run meanwhile.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import { seededRandom } from '../../bench/support/random.js';
import { BAD_MESSAGE, NO_MATCHMAKER } from '../../examples/arena/src/shared/messages.js';
import { socketOf } from './support/cases.js';
import { until } from './support/clients.js';
import { GAMES, players } from './support/games.js';
import { LOOPBACK, startRedis, stopAll } from './support/processes.js';
import { startProxy } from './support/proxy.js';

const OUTAGE_MS = 30_000;

async function assertGoesOn(player) {
  const { packets } = player;
  await until('more packets arrive', () => player.packets > packets + 2 || player.status === 'closed');
  assert.notEqual(player.status, 'closed');
}

const matches = await Promise.all(
  GAMES.map(async (game) => {
    const redis = await startRedis();
    const servers = await Promise.all([1, 2].map(() => game.start({ REDIS_URL: redis.url })));
    const stayer = await game.enter(servers[0], 'Stayer');
    const [leaver, dropper] = await Promise.all(servers.map((server) => game.enter(server, 'Other', stayer.room)));
    const loner = await game.enter(servers[1], 'Loner');
    await redis.stop();
    // Each of these makes its server write to Redis.
    for (const player of [leaver, loner]) player.leave();
    return { game, redis, servers, stayer, dropper, loner };
  }),
);
const outage = sleep(OUTAGE_MS);

test.after(async () => {
  for (const player of players) player.leave();
  await stopAll();
});

const raw =
  (...bytes) =>
  (room) =>
    room.connection.send(Uint8Array.from(bytes));
const EJECTED = {
  'an unknown type': (room) => room.send('teleport', { x: 0 }),
  'a long unknown type': (room) => room.send('x'.repeat(100)),
  'a type that every object has': (room) => room.send('constructor'),
  'a type that is not text': raw(13, 0xc1),
  'bytes with a long unknown type': (room) => room.sendBytes('x'.repeat(200), Uint8Array.of(1)),
  'a request': (room) => room.request('x').catch(() => {}),
  'an empty frame': raw(),
  'an unreliable input that counts billions': raw(0x80 | 20, 0xce, 0xff, 0xff, 0xff, 0xef),
  'a message whose handler throws': (room) => room.send('throw'),
};
const DROPPED = {
  'half a message': raw(13, 0xa3, ...Buffer.from('ack'), 0x85),
  'a message of 5 kB': (room) => room.send('ack', 'x'.repeat(5000)),
  'too many messages': (room) => Array.from({ length: 600 }, () => raw(19)(room)),
};

/** Sends raw HTTP, and waits until the server has answered or hung up, or has had a moment to. */
async function request(server, text) {
  const socket = connect(Number(new URL(server.url).port), LOOPBACK).on('error', () => {});
  socket.write(text);
  const answer = await Promise.race([once(socket, 'data'), once(socket, 'close'), sleep(200)]).catch(() => {});
  socket.destroy();
  return String(answer);
}

async function silence(proxy, player) {
  proxy.silence();
  // By beats, as the client counts, so that a busy machine stretches both alike.
  let beats = 0;
  const timer = setInterval(() => beats++, 250);
  await until('it says so', () => player.status !== 'playing');
  clearInterval(timer);
  assert.equal(player.status, 'reconnecting');
  assert.ok(beats < 12, `it took ${beats / 4} s`);
}

for (const game of GAMES) {
  const server = await game.start();
  const ann = await game.enter(server, 'Ann');
  const enterRoom = (name, through = server) => game.enter(through, name, ann.room);
  const it = (name, run) => test(`${game.title}: ${name}`, run);
  // In a room of its own, since a seat that is kept for a dropped client counts towards the eight.
  async function rogueAndVictim() {
    const victim = await game.enter(server, 'Victim');
    const rogue = await game.enter(server, 'Rogue', victim.room);
    rogue.room.reconnection.enabled = false;
    return { victim, rogue, closed: new Promise((resolve) => rogue.room.onLeave(resolve)) };
  }

  it('an unknown, oversized or malformed message ends only its sender', async () => {
    const sendOne = async ([what, send]) => {
      const { victim, rogue, closed } = await rogueAndVictim();
      send(rogue.room);
      await until(
        `${what} closes the socket`,
        () => rogue.status === 'closed' || void (what in DROPPED && send(rogue.room)),
      );
      if (what in EJECTED) assert.equal(await closed, BAD_MESSAGE, what);
      await assertGoesOn(victim);
      victim.leave();
    };
    await Promise.all(Object.entries({ ...EJECTED, ...DROPPED }).map(sendOne));
    await assertGoesOn(ann);
  });

  it('so do random frames, also after a reconnection', async () => {
    const random = seededRandom(20);
    const byte = () => random(256);
    const victim = await game.enter(server, 'Victim');
    const rogue = await game.enter(server, 'Rogue', victim.room);
    const back = new Promise((resolve) => rogue.room.onReconnect(resolve));
    socketOf(rogue).terminate();
    await back;
    await assertGoesOn(rogue);
    const closed = new Promise((resolve) => rogue.room.onLeave(resolve));
    for (let k = 0; k < 150; k++) raw(19, ...Array.from({ length: k % 24 }, byte))(rogue.room);
    await assertGoesOn(rogue);
    EJECTED['an unreliable input that counts billions'](rogue.room);
    assert.equal(await closed, BAD_MESSAGE);
    await assertGoesOn(victim);
    victim.leave();
  });

  it('a malformed or huge request ends nothing', async () => {
    const post = (host, body) =>
      `POST /matchmake/create/${game.roomType} HTTP/1.1\r\nHost: ${host}\r\nContent-Type: application/json\r\n` +
      `Content-Length: ${body.length}\r\n\r\n${body}`;
    const upgrade = (path) =>
      `GET ${path} HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n` +
      `Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${btoa('sixteen letters.')}\r\n\r\n`;
    const texts = [post('[', '{}'), post('a', '{'), post('a', 'null'), post('a', '{"hasOwnProperty":1}')];
    texts.push(upgrade('http://a:b:c/'), upgrade('/a/constructor?sessionId=1'), upgrade('/a/b?sessionId=__proto__'));
    await Promise.all(texts.map((text) => request(server, text)));
    await assert.rejects(enterRoom('x'.repeat(100_000)));
    await assertGoesOn(ann);
  });

  it('a join that onAuth or onJoin refuses, at once or ticks later, ends nothing and keeps no seat', async () => {
    for (let k = 0; k < 8; k++) {
      for (const name of ['Banned', 'Unlucky']) await assert.rejects(enterRoom(name), new RegExp(name));
    }
    await assert.rejects(enterRoom('SlowUnlucky'), /SlowUnlucky/);
    await assertGoesOn(await enterRoom('SlowWelcome'));
    await assertGoesOn(ann);
  });

  it('a client whose proxy goes silent says so within 3 s, and gets its seat back', async () => {
    // The server drops a socket after 3 s at most.
    const ways = [
      ['resume', 0],
      ['resume', 2500],
      ['forget', 0],
      ['forget', 2500],
    ];
    const goSilent = async ([recover, furtherMs]) => {
      const proxy = await startProxy(server);
      const player = await enterRoom('Bob', proxy);
      const before = [player.room.sessionId, player.player];
      await silence(proxy, player);
      await sleep(furtherMs);
      await assertGoesOn(ann);
      proxy[recover]();
      await assertGoesOn(player);
      await until('it has stayed', () => player.status !== 'reconnecting');
      await assertGoesOn(player);
      assert.deepEqual([player.room.sessionId, player.player], before);
      player.leave();
      proxy.close();
    };
    await Promise.all(ways.map(goSilent));
  });
}

test('while Redis is down, a dropped client gets back in, and a new one is refused at once', async () => {
  for (const { game, servers, stayer, dropper } of matches) {
    socketOf(dropper).terminate();
    await new Promise((resolve) => dropper.room.onReconnect(resolve));
    await assertGoesOn(dropper);
    await assert.rejects(game.enter(servers[0], 'Early', stayer.room), { code: NO_MATCHMAKER });
  }
});

test('after 30 s the matches are still going, and once Redis is back empty they can be joined', async () => {
  await outage;
  const joinAgain = async ({ game, redis, servers, stayer, loner }) => {
    await assertGoesOn(stayer);
    const fresh = await startRedis(Number(new URL(redis.url).port));
    // A request that a server takes just as Redis goes, or before all its connections are back, waits. So ask again.
    const briefly = (joining) => Promise.race([joining, sleep(3000)]);
    const refusal = (server) => briefly(game.enter(server, 'Lost', loner.room).catch((error) => error));
    for (const server of servers) {
      await until('the room is listed', () => briefly(game.enter(server, 'Late', stayer.room).catch(() => null)));
    }
    await assertGoesOn(await game.enter(servers[0], 'Founder'));
    await assertGoesOn(stayer);

    // A process that is told to stop does not wait for Redis.
    await fresh.stop();
    await until('it notices', async () => (await refusal(servers[0]))?.code === NO_MATCHMAKER);
    await servers[0].stop('SIGTERM');
  };
  await Promise.all(matches.map(joinAgain));
});

test.run();
