import { setTimeout as sleep } from 'node:timers/promises';
import { aligned, duration, rounded, size } from '../../../bench/support/text.js';
import { TICKS_PER_SECOND } from '../../../examples/arena/src/shared/rules.js';
import { type Crowd, sum } from './crowd.js';
import type { Options } from './options.js';

const SECONDS_PER_COMPARISON = 5;
const STEPS_PER_SECOND = 5;

export type Load = Awaited<ReturnType<typeof measureLoad>>;

/** Fills the rooms, and times them while the clients play. */
export async function measureLoad(crowd: Crowd, { rooms, seconds }: Options, progress: (line: string) => void) {
  const empty = await crowd.memory();
  await crowd.open(rooms, 2 * TICKS_PER_SECOND, (count) => progress(`Opened ${count} of ${rooms} rooms`));
  const { servers, clients } = crowd;
  const traffic = () => ({
    at: performance.now() / 1000,
    bytes: sum(clients.map(({ bytes }) => bytes)),
    packets: sum(clients.map(({ packets }) => packets)),
  });

  await Promise.all(servers.map((server) => server.call('startTiming')));
  const start = traffic();
  const groups = SECONDS_PER_COMPARISON * STEPS_PER_SECOND;
  for (let step = 0, played = 0; played < seconds; step++, played = performance.now() / 1000 - start.at) {
    progress(`Played ${Math.floor(played)} of ${seconds} s`);
    await Promise.all([
      crowd.compare(clients.filter((_, k) => k % groups === step % groups)),
      sleep(1000 / STEPS_PER_SECOND),
    ]);
  }
  const timings = await Promise.all(servers.map((server) => server.call('timing')));
  const end = traffic();
  await crowd.compare();
  const full = await crowd.memory();

  const rates = timings.flatMap(({ rates }) => rates);
  const clientSeconds = clients.length * (end.at - start.at);
  return {
    roomsPerProcess: timings.map(({ rates }) => rates.length),
    meanEntities: sum(timings.map(({ entities, rates }) => entities * rates.length)) / rates.length,
    ticksPerSecond: { mean: sum(rates) / rates.length, slowest: Math.min(...rates) },
    /** Of the process where it is longest. */
    tickMs: { p50: Math.max(...timings.map(({ p50 }) => p50)), p99: Math.max(...timings.map(({ p99 }) => p99)) },
    serverCores: sum(timings.map(({ cores }) => cores)),
    perClient: {
      bytesPerSecond: (end.bytes - start.bytes) / clientSeconds,
      packetsPerSecond: (end.packets - start.packets) / clientSeconds,
    },
    bytesPerRoom: { live: (full.live - empty.live) / rooms, rss: (full.rss - empty.rss) / rooms },
  };
}

export function describeLoad(load: Load): string {
  const { ticksPerSecond, tickMs, perClient, bytesPerRoom } = load;
  return aligned([
    ['Rooms in each process', load.roomsPerProcess.join(', ')],
    ['Entities in a room, on average', rounded(load.meanEntities)],
    [`Ticks a second, of ${TICKS_PER_SECOND}: the mean`, ticksPerSecond.mean.toFixed(1)],
    ['  the slowest room', ticksPerSecond.slowest.toFixed(1)],
    ["One room's tick, with its sending: p50", duration(tickMs.p50 * 1e6)],
    ['  p99', duration(tickMs.p99 * 1e6)],
    ["The server's CPU, in cores", load.serverCores.toFixed(2)],
    ['Bytes per client, without framing', `${size(perClient.bytesPerSecond)}/s`],
    ['  packets', `${perClient.packetsPerSecond.toFixed(1)}/s`],
    ['Memory per room: heap and buffers', size(bytesPerRoom.live)],
    ['  resident', size(bytesPerRoom.rss)],
  ]);
}
