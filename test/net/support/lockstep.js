// Real clients and a real room, on a clock that the test turns. So a busy machine changes no delay, and a minute is quick.
import { setImmediate } from 'node:timers/promises';
import { seededRandom } from '../../../bench/support/random.js';
import { Pilot } from '../../../examples/arena/src/client/pilot.js';
import { IDLE } from '../../../examples/arena/src/shared/flight.js';
import { PACKET } from '../../../examples/arena/src/shared/messages.js';
import { TICK_MS } from '../../../examples/arena/src/shared/rules.js';
import { enter, socketOf } from './cases.js';
import { until } from './clients.js';

const FRAMES_PER_TICK = 3;
export const FRAME_MS = TICK_MS / FRAMES_PER_TICK;

/** A room whose players each have a round trip of 100 ± 30 ms. Set a player's `input` to steer it. */
export async function lockstep(server, count) {
  const random = seededRandom(23);
  const clients = [await enter(server, 'P0')];
  const { roomId } = clients[0].room;
  while (clients.length < count) clients.push(await enter(server, `P${clients.length}`, roomId));
  await server.call('stopClock', roomId);
  const status = async () => (await server.call('rooms'))[roomId];
  const hasAll = ({ seats }) => clients.every(({ room, packets }) => seats[room.sessionId].sent === packets);
  await until('every packet is read', async () => hasAll(await status()));
  let now = 0;

  function wire(deliver) {
    const waiting = [];
    return {
      put: (item) => waiting.push({ item, due: now + 35 + random(31) }),
      run() {
        while (waiting[0]?.due <= now + FRAME_MS / 2) deliver(waiting.shift().item);
      },
      clear: () => waiting.splice(0),
    };
  }

  const players = clients.map((client) => {
    const { connection } = client.room;
    const [send, receive] = [connection.send.bind(connection), connection.events.onmessage];
    const player = { client, pilot: new Pilot(client), input: IDLE, up: wire(send), down: wire(receive) };
    Object.assign(player, { arrived: client.packets, isStalled: false, isDirect: false });
    connection.send = (bytes) => (player.isDirect ? send(bytes) : player.up.put(Uint8Array.from(bytes)));
    connection.events.onmessage = (event) => {
      if (String.fromCharCode(new Uint8Array(event.data)[2]) === PACKET && new Uint8Array(event.data)[0] === 17)
        player.arrived++;
      return player.isDirect ? receive(event) : player.down.put(event);
    };
    return player;
  });

  /** `onFrame` is called after each player's frame. */
  async function run(ticks, onFrame = () => {}) {
    for (let tick = 0; tick < ticks; tick++) {
      for (let frame = 0; frame < FRAMES_PER_TICK; frame++) {
        now += FRAME_MS;
        for (const player of players) {
          player.down.run();
          player.pilot.update(FRAME_MS, () => player.input);
          if (!player.isStalled) player.up.run();
          onFrame(player);
        }
      }
      await server.call('fastForward', roomId, 1);
      const { seats } = await status();
      const isAwaited = ({ client, arrived }) =>
        client.status !== 'closed' && arrived < seats[client.room.sessionId].sent;
      while (players.some(isAwaited)) await setImmediate();
    }
  }

  /** Cuts a player's socket, with all that is on its way, and waits until the SDK has another. */
  async function reconnect(player) {
    const { room } = player.client;
    const back = new Promise((resolve) => room.onReconnect(resolve));
    for (const one of [player.up, player.down]) one.clear();
    player.isDirect = true;
    socketOf(player.client).terminate();
    await back;
    await until('its seat is ready', async () => (await status()).seats[room.sessionId].isReady);
    player.isDirect = false;
  }

  const setShip = ({ client }, fields) => server.call('setShip', roomId, client.room.sessionId, fields);
  return { players, run, status, reconnect, setShip };
}
