// A client without a page: the browser, the tests and the stress test all use it.
import { Client, type Room } from '@colyseus/sdk';
import { type Entity, NO_ENTITY, related, World } from 'hookwright';
import { type Receiver, receiver } from 'hookwright/replication';
import { type Input, Message, PACKETS_PER_ACK, ROOM } from '../shared/messages.js';
import { Flies, Heading, Hold, Position, PROTOCOL } from '../shared/protocol.js';

export type Status = 'playing' | 'reconnecting' | 'closed';

/** What one client can see of the largest room. Only the rows that are used cost memory. */
const CAPACITY = 8192;

/** A room of the server, mirrored in a world of the client's own. */
export class Connection {
  readonly world = new World({ capacity: CAPACITY, memory: 'plain' });
  readonly receiver: Receiver = receiver(this.world, PROTOCOL, { interpolate: [Position, Heading] });
  status: Status = 'playing';
  /** Why it closed, if a packet was refused. */
  error: Error | null = null;
  packets = 0;
  bytes = 0;
  private lastInput = '';

  constructor(readonly room: Room) {
    // By default the SDK gives up on a room less than 5 s old, and tries for longer than the server keeps the seat.
    Object.assign(room.reconnection, { minUptime: 0, maxRetries: 8 });
    room.onMessage(Message.Packet, (packet: Uint8Array) => this.read(packet));
    room.onDrop(() => (this.status = 'reconnecting'));
    room.onLeave(() => (this.status = 'closed'));
    room.onReconnect(() => {
      this.status = 'playing';
      // The server let go of the controls when the connection dropped.
      this.lastInput = '';
    });
  }

  /** Ours is the only player whose `Hold` we are sent. NO_ENTITY until the first packet. */
  get player(): Entity {
    const holders = this.world.query(Hold);
    return holders.count() === 1 ? holders.single() : NO_ENTITY;
  }

  /** NO_ENTITY while we wait for a new one. */
  get ship(): Entity {
    const { world, player } = this;
    return world.has(player, Flies) ? related(world, player, Flies)[0] : NO_ENTITY;
  }

  /** Sends the input, unless the server has it already. */
  steer(input: Readonly<Input>): void {
    const text = JSON.stringify(input);
    if (this.status !== 'playing' || text === this.lastInput) return;
    this.lastInput = text;
    this.room.send(Message.Input, input);
  }

  private read(packet: Uint8Array): void {
    if (this.error) return;
    try {
      this.receiver.read(packet);
    } catch (error) {
      // Each packet builds on the last, so there is no going on. PROTOCOL_MISMATCH means that the page is out of date.
      this.error = error as Error;
      this.room.leave();
      return;
    }
    this.bytes += packet.length;
    if (++this.packets % PACKETS_PER_ACK === 0) this.room.send(Message.Ack);
  }
}

export interface Destination {
  readonly name?: string;
  /** A room's id, or 'new' for a room of one's own. By default, any room that has a free seat. */
  readonly room?: string;
}

/** `endpoint` is any process of the server. Its matchmaker sends us on to the one that has the room. */
export async function join(endpoint: string, { name, room }: Destination = {}): Promise<Connection> {
  const client = new Client(endpoint);
  if (room === undefined) return new Connection(await client.joinOrCreate(ROOM, { name }));
  return new Connection(await (room === 'new' ? client.create(ROOM, { name }) : client.joinById(room, { name })));
}

/** Takes back a seat with a new world, as after the page is reloaded. `token` is the old room's `reconnectionToken`. */
export async function rejoin(endpoint: string, token: string): Promise<Connection> {
  return new Connection(await new Client(endpoint).reconnect(token));
}
