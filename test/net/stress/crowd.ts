import type { Connection } from '../../../examples/arena/src/client/connection.js';
import { Position, Rock } from '../../../examples/arena/src/shared/protocol.js';
import { TICK_MS } from '../../../examples/arena/src/shared/rules.js';
import { differences, join, until } from '../support/clients.js';
import type { Probe } from '../support/processes.js';
import type { Options } from './options.js';

/** How many rooms are being opened at any moment. */
const OPENERS = 8;
/** The clients take turns, so that their inputs are spread over a tick. */
const STEER_GROUPS = 5;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The clients of all the rooms, flying about and firing, and what has been found wrong with their worlds. */
export class Crowd {
  clients: Connection[] = [];
  comparisons = 0;
  readonly faults: string[] = [];
  private turn = 0;
  private hasTampered = false;

  constructor(
    readonly servers: readonly Probe[],
    private readonly options: Options,
  ) {
    setInterval(() => this.steer(), TICK_MS / STEER_GROUPS).unref();
  }

  private steer(): void {
    for (let k = this.turn++ % STEER_GROUPS; k < this.clients.length; k += STEER_GROUPS) {
      const angle = k + this.turn / 250 + Math.random();
      const [x, y] = [Math.cos(angle), Math.sin(angle)];
      const { room, receiver } = this.clients[k];
      const command = { moveX: x, moveY: y, aimX: y, aimY: -x, fire: Math.random() < 0.1, seen: receiver.tick - 2 };
      Object.assign(room.input<object>().data, command);
      room.input().send();
    }
  }

  /** Clients take turns at the processes, whichever has their room. Resolves when each has read `packets`. */
  async open(rooms: number, packets: number, onOpened: (count: number) => void = () => {}): Promise<void> {
    let [started, opened, joins] = [0, 0, 0];
    const opener = async (): Promise<void> => {
      while (started++ < rooms) {
        for (let k = 0, room = 'new'; k < this.options.clients; k++) {
          const client = await join(this.servers[joins++ % this.servers.length].url, { room });
          room = client.room.roomId;
          this.clients.push(client);
        }
        onOpened(++opened);
      }
    };
    await Promise.all(Array.from({ length: OPENERS }, opener));
    const hasPlayed = (client: Connection): boolean => client.packets >= packets || client.status === 'closed';
    await until('every client has its packets', () => this.clients.every(hasPlayed));
    if (this.options.tamper && !this.hasTampered) {
      const { world } = this.clients[0];
      world.set([...world.query(Rock)][0], Position, { x: 1e6 });
      this.hasTampered = true;
    }
  }

  async compare(clients: readonly Connection[] = this.clients): Promise<void> {
    const compareOne = async (client: Connection): Promise<void> => {
      const [first, ...others] = await differences(client);
      this.comparisons++;
      const more = others.length > 0 ? `, and ${others.length} more` : '';
      if (first) this.faults.push(`client ${client.room.sessionId} of room ${client.room.roomId}: ${first}${more}`);
    };
    await Promise.all(clients.map(compareOne));
  }

  async close(): Promise<void> {
    for (const { room, status } of this.clients.splice(0)) if (status !== 'closed') room.leave();
    for (const server of this.servers) {
      await until('the rooms have closed', async () => Object.keys(await server.call('rooms')).length === 0);
    }
  }

  /** Of all the processes together. */
  async memory(): Promise<{ live: number; rss: number; closedWorlds: number }> {
    const all = await Promise.all(this.servers.map((server) => server.call('memory')));
    const total = (key: keyof (typeof all)[0]): number => sum(all.map((one) => one[key]));
    return { live: total('live'), rss: total('rss'), closedWorlds: total('closedWorlds') };
  }
}
