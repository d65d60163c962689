/** Mirroring a world to a client, against @colyseus/schema and bitECS's observer and diff serializers. */
import { loadBundled } from '../harness/bundler.js';
import {
  type Effort,
  isOurs,
  type Measurement,
  OURS,
  type Scenario,
  type Suite,
  type Target,
} from '../harness/suite.js';
import { BUDGETS, TURN_MS } from '../harness/timing.js';
import { endTurn } from '../harness/turns.js';
import { type ReplicationLibrary, type Room, scriptFor } from '../scenarios/replication.js';
import { heapActivityOf } from '../support/heap.js';

const COLYSEUS = '@colyseus/schema';
const QUANTIZED = `${OURS}:step`;
const CHECKED_TICKS = 5;
const HEAP_TICKS = 16;

type Side = 'server' | 'client';

/** A room that plays its script. */
class Game {
  private played = 0;
  readonly checksum: number;
  readonly bytesPerTick: number;

  constructor(
    private readonly room: Room,
    private readonly script: ReturnType<typeof scriptFor>,
  ) {
    let bytes = 0;
    for (let k = 0; k < CHECKED_TICKS; k++) {
      bytes += this.serve();
      room.receive();
    }
    this.checksum = room.checksum();
    this.bytesPerTick = bytes / CHECKED_TICKS;
  }

  private serve(): number {
    return this.room.serve(this.script.ticks[this.played++ % this.script.ticks.length]);
  }

  /** Plays for `ms`, and returns the milliseconds that one side took in each tick. The other must keep up with it. */
  time(side: Side, ms: number): number[] {
    const samples: number[] = [];
    for (let now = performance.now(), end = now + ms; now < end; ) {
      const start = now;
      this.serve();
      const sent = performance.now();
      this.room.receive();
      now = performance.now();
      samples.push(side === 'server' ? sent - start : now - sent);
    }
    return samples;
  }

  /** Of both sides together. */
  garbagePerTick(): number {
    const play = (ticks: number): number =>
      heapActivityOf(() => {
        for (let k = 0; k < ticks; k++) {
          this.serve();
          this.room.receive();
        }
      }).allocatedBytes;
    return Math.max(0, Math.min(play(HEAP_TICKS), play(HEAP_TICKS)) - play(0)) / HEAP_TICKS;
  }
}

async function gameFor(contender: string, count: number, percent: number): Promise<Game> {
  const name = isOurs(contender) ? OURS : contender === COLYSEUS ? 'colyseus' : contender;
  const library = await loadBundled<ReplicationLibrary>(`packages/replication/${name}.ts`);
  const script = scriptFor(count, percent);
  return new Game(library.room(script, contender.endsWith(':step')), script);
}

/** The lowest decile of the ticks, over several short turns, as in timing.ts. */
async function timeSide(
  game: Game,
  side: Side,
  count: number,
  effort: Effort,
  withHeap: boolean,
): Promise<Measurement> {
  const { warmMs, turns } = BUDGETS[effort];
  const samples: number[] = [];
  game.time(side, 2 * warmMs);
  for (let turn = 0; turn < turns; turn++) {
    await endTurn();
    samples.push(...game.time(side, TURN_MS));
  }
  const value = (samples.sort((a, b) => a - b)[Math.floor(samples.length / 10)] * 1e6) / count;
  return { value, bytes: withHeap ? game.garbagePerTick() / count : undefined, checksum: game.checksum };
}

function describe(count: number, percent: number): string {
  return `${count.toLocaleString('en-US')} entities with position, velocity and health, of which 1% are replaced and ${percent}% move each tick`;
}

function sideScenario(side: Side, name: string, count: number, percent: number, contenders: string[]): Scenario {
  const work = side === 'server' ? 'Make the changes and one packet' : 'Apply one packet';
  return {
    name: `${side}_${name}`,
    work: `${work}, for ${describe(count, percent)}. Per entity. The garbage is that of both sides.`,
    unit: 'ns',
    setsUpFirst: true,
    contenders,
    measure: async (contender, effort) =>
      timeSide(await gameFor(contender, count, percent), side, count, effort, isOurs(contender)),
  };
}

/** By the percentage that move: the most bytes, raw and quantized, and the server's share of @colyseus/schema's time. */
const LIMITS = [
  { percent: 10, bytes: 14_000, quantized: 6000, server: 0.25 },
  { percent: 100, bytes: 100_000, quantized: 33_000, server: 0.15 },
];
const CLIENT_SHARE = 0.2;
const COUNT = 10_000;
const EVERYONE = [OURS, QUANTIZED, COLYSEUS, 'bitecs'];
const SIDES: readonly Side[] = ['server', 'client'];

export const replication: Suite = {
  name: 'replication',
  title: 'Replication',
  package: 'packages/replication',
  scenarios: [
    ...LIMITS.flatMap(({ percent }): Scenario[] => [
      {
        name: `packet_${percent}pct`,
        work: `The bytes of one tick, for ${describe(COUNT, percent)}. \`step\` quantizes position and velocity to 1/64.`,
        unit: 'bytes',
        setsUpFirst: true,
        contenders: EVERYONE,
        async measure(contender) {
          const { bytesPerTick, checksum } = await gameFor(contender, COUNT, percent);
          return { value: bytesPerTick, checksum };
        },
      },
      ...SIDES.map((side) => sideScenario(side, `${percent}pct`, COUNT, percent, EVERYONE)),
    ]),
  ],
  targets: [
    ...LIMITS.flatMap(({ percent, bytes, quantized, server }): Target[] => [
      { row: `packet_${percent}pct`, atMost: bytes },
      { row: `packet_${percent}pct:step`, atMost: quantized },
      ...['', ':step'].flatMap((variant): Target[] => [
        { row: `server_${percent}pct${variant}`, times: +(1 / server).toFixed(2), rivals: [COLYSEUS] },
        { row: `client_${percent}pct${variant}`, times: 1 / CLIENT_SHARE, rivals: [COLYSEUS] },
        { row: `server_${percent}pct${variant}`, garbageFree: true },
      ]),
    ]),
  ],
};
