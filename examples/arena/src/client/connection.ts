// A client without a page: the browser, the tests and the stress test all use it.
import { Client, CloseCode, type Room } from '@colyseus/sdk';
import { type Entity, World } from 'hookwright';
import { Owned, type Receiver, receiver } from 'hookwright/replication';
import { shipOf } from '../shared/flight.js';
import { ACK, NO_ANSWER, PACKET, PACKETS_PER_ACK, ROOM } from '../shared/messages.js';
import { Heading, Player, Position, PROTOCOL } from '../shared/protocol.js';
import { watchdog } from './watchdog.js';

/** What one client can see of the largest room. Only the rows that are used cost memory. */
const CAPACITY = 8192;

/** A room of the server, mirrored in a world of the client's own. */
export class Connection {
  readonly world = new World({ capacity: CAPACITY, memory: 'plain' });
  readonly receiver: Receiver = receiver(this.world, PROTOCOL, { interpolate: [Position, Heading] });
  readonly stopWatchdog: () => void;
  status: 'playing' | 'reconnecting' | 'closed' = 'playing';
  /** Why it closed, if a packet was refused. PROTOCOL_MISMATCH means that the page is out of date. */
  error: Error | null = null;
  packets = 0;
  bytes = 0;

  constructor(readonly room: Room) {
    // By default the SDK gives up on a room less than 5 s old, and soon waits 5 s between tries.
    Object.assign(room.reconnection, { minUptime: 0, maxDelay: 1000, maxRetries: 100 });
    room.onMessage(PACKET, (packet: Uint8Array) => this.read(packet));
    room.onDrop(() => (this.status = 'reconnecting'));
    room.onLeave(() => (this.status = 'closed'));
    this.stopWatchdog = watchdog(
      room,
      () => (this.status = 'reconnecting'),
      () => this.leave(NO_ANSWER),
    );
  }

  /** NO_ENTITY until the first packet. */
  get player(): Entity {
    return this.world.query(Player, Owned).first();
  }

  /** NO_ENTITY while we wait for a new one. */
  get ship(): Entity {
    return shipOf(this.world, this.player);
  }

  /** At once, and for good. The SDK's `leave` waits for the server, and does not stop a reconnection. */
  leave(code: number = CloseCode.CONSENTED): void {
    this.room.connection.reconnect = () => {};
    this.room.connection.close(CloseCode.CONSENTED);
    this.room.onLeave.invoke(code);
  }

  /** Each packet builds on the last, so if one is refused there is no going on. */
  orLeave(apply: () => void): void {
    try {
      apply();
    } catch (error) {
      this.error = error as Error;
      this.leave();
    }
  }

  private read(packet: Uint8Array): void {
    this.status = 'playing';
    this.orLeave(() => this.receiver.read(packet));
    this.bytes += packet.length;
    if (++this.packets % PACKETS_PER_ACK === 0) this.room.send(ACK);
  }
}

/** `endpoint` is any process of the server. `room` is an id, or 'new', or by default any room that has a free seat. */
export async function join(endpoint: string, { name, room }: { name?: string; room?: string }): Promise<Connection> {
  const client = new Client(endpoint);
  if (room === undefined) return new Connection(await client.joinOrCreate(ROOM, { name }));
  return new Connection(await (room === 'new' ? client.create(ROOM, { name }) : client.joinById(room, { name })));
}

/** Takes back a seat with a new world, as after the page is reloaded. `token` is the old room's `reconnectionToken`. */
export async function rejoin(endpoint: string, token: string): Promise<Connection> {
  return new Connection(await new Client(endpoint).reconnect(token));
}
