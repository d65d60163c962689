// A client without a page: the browser, the tests and the stress test all use it.
import { Client, CloseCode, type InputHandle, type Room } from '@colyseus/sdk';
import { type Entity, World } from 'hookwright';
import { type Receiver, receiver } from 'hookwright/replication';
import { type Input, shipOf } from '../shared/flight.js';
import { ACK, NO_ANSWER, PACKET, PACKETS_PER_ACK, ROOM } from '../shared/messages.js';
import { Backlog, Heading, Position, PROTOCOL } from '../shared/protocol.js';
import { TICK_MS } from '../shared/rules.js';
import { watchdog } from './watchdog.js';

/** What one client can see of the largest room. Only the rows that are used cost memory. */
const CAPACITY = 8192;

/** A room of the server, mirrored in a world of the client's own. */
export class Connection {
  readonly world = new World({ capacity: CAPACITY, memory: 'plain' });
  readonly receiver: Receiver = receiver(this.world, PROTOCOL, { interpolate: [Position, Heading] });
  readonly stopWatchdog: () => void;
  status: 'playing' | 'reconnecting' | 'closed' = 'playing';
  /** Why it closed, if a packet was refused. */
  error: Error | null = null;
  packets = 0;
  bytes = 0;
  /** How far it is from the last input to the next, from 0 to 1. */
  phase = 0;
  private readonly commands: InputHandle<Input & { seen: number }>;

  constructor(readonly room: Room) {
    this.commands = room.input();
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

  /** Ours is the only player whose `Backlog` we are sent. NO_ENTITY until the first packet. */
  get player(): Entity {
    return this.world.query(Backlog).first();
  }

  /** NO_ENTITY while we wait for a new one. */
  get ship(): Entity {
    return shipOf(this.world, this.player);
  }

  /** Call it in each frame. For each tick that has passed, it takes an input and sends it. */
  update(milliseconds: number, takeInput: () => Input): void {
    const { world, player, commands } = this;
    if (this.status !== 'playing' || !world.isAlive(player)) return;
    // The server plays one input a tick, so what piles up there after a stall drains only if we slow down.
    const pace = world.get(player, Backlog).inputs > 1 ? 0.85 : 1;
    for (this.phase += (pace * Math.min(milliseconds, 250)) / TICK_MS; this.phase >= 1; this.phase--) {
      Object.assign(commands.data, takeInput(), { seen: this.receiver.tick });
      commands.send();
    }
  }

  /** At once, and for good. The SDK's `leave` waits for the server, and does not stop a reconnection. */
  leave(code: number = CloseCode.CONSENTED): void {
    this.room.connection.reconnect = () => {};
    this.room.connection.close(CloseCode.CONSENTED);
    this.room.onLeave.invoke(code);
  }

  private read(packet: Uint8Array): void {
    try {
      this.receiver.read(packet);
    } catch (error) {
      // Each packet builds on the last, so there is no going on. PROTOCOL_MISMATCH means that the page is out of date.
      this.error = error as Error;
      this.leave();
      return;
    }
    this.status = 'playing';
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
