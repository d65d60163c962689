// The arena and the manual's dots behind one interface, for what both must survive.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { until, watchedJoin } from './clients.js';
import { writeListings } from './listings.js';
import { startNode, startProbe } from './processes.js';

const folder = writeListings('faults', 'servers');
// The listings as they are, with the same planted refusals and fault as the arena's probe.
writeFileSync(
  join(folder, 'planted.js'),
  `import assert from 'node:assert/strict';
  import { DotRoom } from './room.js';
  const { onCreate, onJoin } = DotRoom.prototype;
  Object.assign(DotRoom.prototype, {
    onCreate() {
      onCreate.call(this);
      this.onMessage('throw', () => assert.fail('a planted fault in a handler'));
    },
    onAuth: (_, { name }) => assert.notEqual(name, 'Banned') ?? true,
    async onJoin(client, { name }) {
      if (name.startsWith('Slow')) await new Promise((resolve) => setTimeout(resolve, 150));
      assert.ok(!name.endsWith('Unlucky'), name);
      onJoin.call(this, client);
    },
  });
  await import('./server.js');`,
);
writeFileSync(
  join(folder, 'player.js'),
  `import { Client } from '@colyseus/sdk';
  import { World } from 'hookwright';
  import { receiver } from 'hookwright/replication';
  import { DOTS } from './shared.js';
  import { watchdog } from './watchdog.js';
  export async function join(url, { name, room: id }) {
    const client = new Client(url);
    const room = await (id === 'new' ? client.create('dots', { name }) : client.joinById(id, { name }));
    const remote = receiver(new World({ capacity: 64, memory: 'plain' }), DOTS);
    const player = { room, packets: 0, status: 'playing' };
    player.leave = () => {
      room.connection.reconnect = () => {};
      room.connection.close(4000);
      room.onLeave.invoke(4000);
    };
    room.onMessage('packet', (packet) => {
      remote.read(packet);
      Object.assign(player, { packets: player.packets + 1, status: 'playing' });
    });
    room.onLeave(() => (player.status = 'closed'));
    watchdog(room, () => (player.status = 'reconnecting'));
    return player;
  }`,
);
const dots = await import(pathToFileURL(join(folder, 'player.js')));

export const players = [];

const entering = (joinRoom) => async (server, name, room) => {
  const player = await joinRoom(server.url, { name, room: room?.roomId ?? 'new' });
  players.push(player);
  await until(`${name} has a packet`, () => player.packets > 0);
  return player;
};

export const GAMES = [
  {
    title: 'the arena',
    roomType: 'arena',
    start: (settings) => startProbe({ PING_MS: '1000', BOTS: '1', ENTITIES: '50', ...settings }),
    enter: entering(watchedJoin),
  },
  {
    title: "the manual's server",
    roomType: 'dots',
    start: (settings) => startNode([join(folder, 'planted.js')], 'Listening', settings),
    enter: entering(dots.join),
  },
];
