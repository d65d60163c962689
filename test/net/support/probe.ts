// The arena's server, with instruments that the parent process reads. It is started by `startProbe`.
import assert from 'node:assert/strict';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Entity } from 'hookwright';
import { FrameTimes } from '../../../bench/stress/frame-times.js';
import { collectGarbage } from '../../../bench/support/heap.js';
import type { GameOptions } from '../../../examples/arena/src/game/index.js';
import { ArenaRoom } from '../../../examples/arena/src/server/room.js';
import { isReady, type Seat } from '../../../examples/arena/src/server/seat.js';
import { startServer } from '../../../examples/arena/src/server/server.js';
import { settingsFrom } from '../../../examples/arena/src/server/settings.js';
import { shipOf } from '../../../examples/arena/src/shared/flight.js';
import { Hit, Position, Ship } from '../../../examples/arena/src/shared/protocol.js';
import { expectedView, VIEW } from './views.js';

const rooms = new Map<string, ProbedRoom>();
/** Those of closed rooms that were still there at the last look. */
let closedWorlds: WeakRef<object>[] = [];
let timing = { times: new FrameTimes(), from: 0, cpu: process.cpuUsage(), entities: 0 };

class ProbedRoom extends ArenaRoom {
  timedFromTick = 0;
  /** By the shooter. */
  private readonly hits = new Map<Entity, number>();
  /** Those of clients that are away too. */
  private readonly seats = new Map<string, Seat>();
  private readonly asking = new Set<string>();
  private readonly sent = new WeakMap<Seat, number>();
  /** Spent on the ticks that have not been sent yet. */
  private playMs = 0;

  override onCreate(options: GameOptions): void {
    super.onCreate(options);
    this.reconnectSeconds = 300;
    this.onMessage(VIEW, ({ sessionId }) => this.asking.add(sessionId));
    this.onMessage('throw', () => assert.fail('a planted fault in a handler'));
    const { game, hits } = this;
    const play = game.play.bind(game);
    let shooter: Entity;
    game.play = (player, ...rest) => {
      shooter = player;
      return play(player, ...rest);
    };
    game.world.observe(Hit, () => void hits.set(shooter, (hits.get(shooter) ?? 0) + 1));
    rooms.set(this.roomId, this);
  }

  override onAuth(_: unknown, { name }: { name?: string }): boolean {
    assert.notEqual(name, 'Banned');
    return true;
  }

  override async onJoin(...[client, options]: Parameters<ArenaRoom['onJoin']>): Promise<void> {
    const { name } = options as { name?: string };
    // As if it asked a database: ticks pass while the client is in the room and has no seat.
    if (name?.startsWith('Slow')) await sleep(150);
    assert.ok(!name?.endsWith('Unlucky'), name);
    super.onJoin(client, options);
    this.seats.set(client.sessionId, client.userData);
  }

  override onLeave(...[client]: Parameters<ArenaRoom['onLeave']>): void {
    super.onLeave(client);
    this.seats.delete(client.sessionId);
  }

  override onDispose(): void {
    rooms.delete(this.roomId);
    closedWorlds.push(new WeakRef(this.game.world));
  }

  override play(): number {
    const start = performance.now();
    const tick = super.play();
    this.playMs += performance.now() - start;
    return tick;
  }

  override publish(): void {
    const ready = this.seated.filter(isReady);
    const start = performance.now();
    super.publish();
    timing.times.record(this.playMs + performance.now() - start);
    timing.entities += this.game.world.entityCount;
    this.playMs = 0;
    for (const client of ready) {
      const seat: Seat = client.userData;
      this.sent.set(seat, (this.sent.get(seat) ?? 0) + 1);
      if (this.asking.delete(client.sessionId)) client.send(VIEW, expectedView(this.game.world, seat.player));
    }
  }

  /** Makes the next tick throw, as a bug in a system would. */
  breakGame(): void {
    this.game.step = () => {
      throw new Error('a planted fault');
    };
  }

  /** Sets fields of a client's ship. */
  setShip(id: string, { hull, ...position }: { hull?: number; x?: number; y?: number }): void {
    const { world } = this.game;
    const ship = shipOf(world, (this.seats.get(id) as Seat).player);
    world.set(ship, Position, position);
    if (hull !== undefined) world.set(ship, Ship, { hull });
  }

  status() {
    const seats = [...this.seats].map(([id, seat]) => {
      const client = this.clients.get(id);
      const bufferedBytes = (client?.ref as { bufferedAmount?: number } | undefined)?.bufferedAmount ?? 0;
      const link = {
        bufferedBytes,
        isReady: client !== undefined && isReady(client),
        isConnected: client !== undefined,
      };
      return [
        id,
        {
          sent: this.sent.get(seat) ?? 0,
          hits: this.hits.get(seat.player) ?? 0,
          backlog: this.inputs.get(id).size,
          ...link,
        },
      ] as const;
    });
    return { ticks: this.game.tick, seats: Object.fromEntries(seats) };
  }
}

const roomOf = (id: string): ProbedRoom => rooms.get(id) as ProbedRoom;

const calls = {
  rooms: () => Object.fromEntries([...rooms].map(([id, room]) => [id, room.status()])),
  configure: (id: string, fields: object) => void Object.assign(roomOf(id), fields),
  /** From now on, only `fastForward` plays it. */
  stopClock: (id: string) => roomOf(id).setTimestep(),
  setShip: (id: string, ...args: Parameters<ProbedRoom['setShip']>) => roomOf(id).setShip(...args),
  breakGame: (id: string) => roomOf(id).breakGame(),

  /** Runs ticks without waiting for their time. Sockets have a turn after each. */
  async fastForward(id: string, ticks: number) {
    // Its clients' acknowledgements speed up too.
    roomOf(id).maxMessagesPerSecond = Number.POSITIVE_INFINITY;
    for (let k = 0; k < ticks; k++) {
      roomOf(id).play();
      roomOf(id).publish();
      await setImmediate();
    }
  },

  /** `live` is the heap and the array buffers, after a full collection. */
  async memory() {
    // The second frees the buffers that the first found dead.
    await collectGarbage();
    await collectGarbage();
    closedWorlds = closedWorlds.filter((world) => world.deref() !== undefined);
    const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
    return { live: heapUsed + arrayBuffers, rss, closedWorlds: closedWorlds.length };
  },

  startTiming() {
    timing = { times: new FrameTimes(), from: performance.now(), cpu: process.cpuUsage(), entities: 0 };
    for (const room of rooms.values()) room.timedFromTick = room.status().ticks;
  },

  timing() {
    const { times, from, cpu, entities } = timing;
    const seconds = (performance.now() - from) / 1000;
    const { user, system } = process.cpuUsage(cpu);
    return {
      rates: [...rooms.values()].map((room) => (room.status().ticks - room.timedFromTick) / seconds),
      p50: times.quantile(0.5),
      p99: times.quantile(0.99),
      entities: entities / Math.max(1, times.count),
      cores: (user + system) / 1e6 / seconds,
    };
  },
};

export type Calls = typeof calls;

process.on('disconnect', () => process.exit());
process.on('message', async ({ id, name, args }: { id: number; name: keyof Calls; args: never[] }) => {
  process.send?.({ id, result: await (calls[name] as (...given: never[]) => unknown)(...args) });
});
await startServer(settingsFrom(process.env), ProbedRoom);
console.log('Listening');
