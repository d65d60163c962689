import { aligned, size } from '../../../bench/support/text.js';
import type { Crowd } from './crowd.js';
import type { Options } from './options.js';

const SAMPLES = 10;
const PACKETS_PER_ROOM = 5;

export type Churn = Awaited<ReturnType<typeof measureChurn>>;

/** Opens and closes rooms in waves. The server's memory is read between waves, when it has no room. */
export async function measureChurn(crowd: Crowd, { rooms, churn }: Options, progress: (line: string) => void) {
  const samples = [{ closed: 0, ...(await crowd.memory()) }];
  for (let closed = 0; closed < churn; ) {
    const wave = Math.min(rooms, churn - closed);
    await crowd.open(wave, PACKETS_PER_ROOM);
    await crowd.compare();
    await crowd.close();
    closed += wave;
    progress(`Closed ${closed} of ${churn} rooms`);
    if (closed >= (samples.length * churn) / SAMPLES || closed === churn)
      samples.push({ closed, ...(await crowd.memory()) });
  }
  // The first half pays for compiled code and for tables that grow to the size of a wave.
  const [middle, last] = [samples[(samples.length - 1) >> 1], samples[samples.length - 1]];
  return { samples, bytesKeptPerRoom: (last.live - middle.live) / (last.closed - middle.closed) };
}

export function describeChurn({ samples, bytesKeptPerRoom }: Churn): string {
  const rows = samples.map(({ closed, live, rss, closedWorlds }) => [
    `${closed}`,
    size(live),
    size(rss),
    `${closedWorlds}`,
  ]);
  const table = aligned([['Rooms closed', 'Heap and buffers', 'Resident', 'Worlds not freed'], ...rows]);
  return `${table}\n\nOver the second half, the heap and buffers changed by ${size(bytesKeptPerRoom)} per room.`;
}
