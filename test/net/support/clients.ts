import { setTimeout as sleep } from 'node:timers/promises';
import { audit } from 'hookwright/debug';
import type { Connection } from '../../../examples/arena/src/client/connection.js';
import { actualView, differencesOf, VIEW, type View } from './views.js';

// The SDK then takes the `ws` package on every version of Node. Its sockets can be paused and cut.
Reflect.deleteProperty(globalThis, 'WebSocket');
const arena = await import('../../../examples/arena/src/client/connection.js');

/** On a busy machine, or with a socket that a test has paused, a slow answer must not pass for a dead link. */
function unwatched(client: Connection): Connection {
  client.stopWatchdog();
  return client;
}

export const watchedJoin = arena.join;
export const join: typeof arena.join = (...args) => arena.join(...args).then(unwatched);
export const rejoin: typeof arena.rejoin = (...args) => arena.rejoin(...args).then(unwatched);

/** Only turns a hang into a message. Nothing should come near it, however busy the machine. */
const PATIENCE_MS = 90_000;

/** Waits for a condition, and returns its value. */
export async function until<T>(what: string, condition: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Gave up waiting until ${what}.`);
}

/** How a client's world differs from what it should see. The view follows a packet, so both are of one tick. */
export async function differences(client: Connection): Promise<string[]> {
  const { room, world, receiver } = client;
  let found: string[] | undefined;
  const stopListening = room.onMessage(VIEW, (expected: View) => {
    found = differencesOf(expected, actualView(world, receiver.remoteOf.bind(receiver)));
    try {
      audit(world);
    } catch (error) {
      found.push(String(error));
    }
  });
  room.send(VIEW);
  await until('the server sends the view', () => found ?? client.status !== 'playing');
  stopListening();
  return found ?? [client.error ? `it refused a packet: ${client.error.message}` : 'it lost its connection'];
}
