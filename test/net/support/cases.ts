import assert from 'node:assert/strict';
import type { Connection } from '../../../examples/arena/src/client/connection.js';
import { Player } from '../../../examples/arena/src/shared/protocol.js';
import { differences, join, until } from './clients.js';

// The SDK narrates its reconnections.
console.info = () => {};

const entered: Connection[] = [];

/** Joins, and waits for the first packet. */
export async function enter(server: { url: string }, name: string, room: string = 'new'): Promise<Connection> {
  const client = await join(server.url, { name, room });
  entered.push(client);
  await until(`${name} has a packet`, () => client.packets > 0);
  return client;
}

export function socketOf({ room }: Connection) {
  return (room.connection.transport as unknown as { ws: Record<'pause' | 'resume' | 'terminate', () => void> }).ws;
}

/** Leaves every room that `enter` joined, for good. */
export function leaveAll(): void {
  for (const client of entered.splice(0)) {
    socketOf(client).resume();
    client.leave();
  }
}

export async function assertInStep(...clients: Connection[]): Promise<void> {
  for (const client of clients) assert.deepEqual(await differences(client), []);
}

/** Waits until the client has been sent later ticks, and then checks its world. */
export async function assertPlaying(client: Connection): Promise<void> {
  const { tick } = client.receiver;
  await until('later ticks arrive', () => client.receiver.tick > tick + 3 || client.status !== 'playing');
  await assertInStep(client);
}

export function playersOf({ world }: Connection) {
  return Object.fromEntries(
    [...world.query(Player)].map((one) => [world.get(one, Player).name, world.get(one, Player)]),
  );
}
