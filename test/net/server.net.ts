// One process, with no Redis.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import { MOST_BUFFERED_BYTES } from '../../examples/arena/src/server/seat.js';
import { settingsFrom } from '../../examples/arena/src/server/settings.js';
import { ACK } from '../../examples/arena/src/shared/messages.js';
import { read } from '../docs/pages.js';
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

test("the manual's predicted game runs, and its server rewinds for a tag", async () => {
  const folder = writeListings('predicted', 'servers', 'prediction');
  const server = await startNode([join(folder, 'server.js')], 'Listening');
  const options = { env: serverEnv({ PORT: new URL(server.url).port }), encoding: 'utf8' };
  const [, printed] = /^```text\n([\s\S]*?)^```/m.exec(read('docs/prediction.md'));
  assert.equal(execFileSync(process.execPath, [join(folder, 'client.js')], options), printed);

  // The room with no socket, so that no tick is late.
  writeFileSync(
    join(folder, 'tag.js'),
    `import { DotRoom } from './room.js';
    import { Tags } from './shared.js';
    const room = new DotRoom();
    const commands = {};
    room.inputs = { get: (id) => ({ next: () => commands[id], consumedCount: 0 }) };
    for (const sessionId of ['ann', 'bob']) room.onJoin({ sessionId, ref: { on() {} } });
    const tags = [];
    // Bob is beside Ann in tick 0, and then runs away.
    for (let tick = 0; tick < 14; tick++) {
      commands.bob = { steer: tick === 0 ? 0 : 1 };
      commands.ann = { steer: 0, tag: [5, 6, 13].includes(tick), seen: tick === 5 ? 4 : 0 };
      room.play(tick);
      if (commands.ann.tag) tags.push(room.world.get(room.seats.get('ann').dot, Tags).count);
    }
    console.log(tags.join());
    process.exit();`,
  );
  assert.equal(execFileSync(process.execPath, [join(folder, 'tag.js')], options), '0,1,1\n');
});

test('the demo says when Redis is not there', async () => {
  const env = serverEnv({ REDIS_URL: `redis://127.0.0.1:${await freePort()}`, PORT: `${await freePort()}` });
  const { status, stderr } = spawnSync(process.execPath, [DEMO], { env, encoding: 'utf8' });
  assert.equal(status, 1);
  assert.match(stderr, /cannot start: Redis does not answer at REDIS_URL/);
});

test.run();
