// One process, with no Redis.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'uvu';
import { MOST_BUFFERED_BYTES } from '../../examples/arena/src/server/seat.js';
import { settingsFrom } from '../../examples/arena/src/server/settings.js';
import { ACK } from '../../examples/arena/src/shared/messages.js';
import { assertInStep, enter, leaveAll, socketOf } from './support/cases.js';
import { until } from './support/clients.js';
import { writeListings } from './support/listings.js';
import { DEMO, freePort, serverEnv, startDemo, startNode, startProbe, stopAll } from './support/processes.js';

test.after.each(async () => {
  leaveAll();
  await stopAll();
});

test('the demo serves its page, says when its port is taken, and tells its clients when it stops', async () => {
  const server = await startDemo();
  assert.match(await (await fetch(server.url)).text(), /<title>Arena/);
  const env = serverEnv({ PORT: new URL(server.url).port });
  const { status, stderr } = spawnSync(process.execPath, [DEMO], { env, encoding: 'utf8' });
  assert.equal(status, 1);
  assert.match(stderr, /EADDRINUSE.* 127\.0\.0\.1:\d+\nSet PORT/);

  const ann = await enter(server, 'Ann');
  await server.stop('SIGTERM');
  await until('Ann is told', () => ann.status === 'closed');
  assert.equal(server.child.exitCode, 0);
});

test('the settings default to loopback, and refuse what cannot work', () => {
  assert.equal(settingsFrom({}).host, '127.0.0.1');
  assert.equal(settingsFrom({ REDIS_URL: 'redis://127.0.0.1:1', PORT: '9' }).publicAddress, '127.0.0.1:9');
  assert.throws(() => settingsFrom({ PORT: '80a' }), /PORT must be/);
  assert.throws(() => settingsFrom({ REDIS_URL: 'localhost' }), /redis:\/\//);
  assert.throws(() => settingsFrom({ PUBLIC_ADDRESS: 'ws://localhost' }), /no scheme/);
  assert.throws(() => settingsFrom({ REDIS_URL: 'redis://127.0.0.1:1', BIND: '0.0.0.0' }), /set PUBLIC_ADDRESS/);
});

test('a client that acknowledges without reading costs a bounded buffer', async () => {
  // Large packets, since the system's own buffers must fill first.
  const server = await startProbe({ ENTITIES: '10000' });
  const client = await enter(server, 'Ann');
  const { roomId, sessionId } = client.room;
  const playOn = async () => {
    for (let k = 0; k < 3; k++) client.room.send(ACK);
    await server.call('fastForward', roomId, 30);
    return (await server.call('rooms'))[roomId].seats[sessionId];
  };
  socketOf(client).pause();
  await until('the socket is full', async () => (await playOn()).bufferedBytes >= MOST_BUFFERED_BYTES);
  for (let k = 0; k < 10; k++) assert.ok((await playOn()).bufferedBytes < 2 * MOST_BUFFERED_BYTES);
  socketOf(client).resume();
  await assertInStep(client);
});

test("the manual's server and client run", async () => {
  const folder = writeListings('plain', 'servers');
  const server = await startNode([join(folder, 'server.js')], 'Listening');
  const options = { env: serverEnv({ PORT: new URL(server.url).port }), encoding: 'utf8' };
  assert.equal(execFileSync(process.execPath, [join(folder, 'client.js')], options), 'A dot got to 10\n');
});

test('the demo says when Redis is not there', async () => {
  const env = serverEnv({ REDIS_URL: `redis://127.0.0.1:${await freePort()}`, PORT: `${await freePort()}` });
  const { status, stderr } = spawnSync(process.execPath, [DEMO], { env, encoding: 'utf8' });
  assert.equal(status, 1);
  assert.match(stderr, /cannot start: Redis does not answer at REDIS_URL/);
});

test.run();
