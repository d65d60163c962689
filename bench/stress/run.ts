import { startBevy } from '../harness/bevy.js';
import { collectYoungGarbage, heapActivityOf } from '../support/heap.js';
import { rounded, showProgress } from '../support/text.js';
import type { EngineFactory } from './engine.js';
import { FrameTimes } from './frame-times.js';
import { framesOf } from './frames.js';
import type { Load } from './options.js';

export interface Outcome {
  readonly library: string;
  readonly seconds: number;
  readonly frames: number;
  /** Spawns and despawns. */
  readonly operations: number;
  readonly operationsPerSecond: number;
  readonly frameMs: { readonly p50: number; readonly p99: number; readonly max: number };
  /** These two are for JavaScript alone. */
  readonly gc?: { readonly count: number; readonly pauseMs: number };
  readonly memory?: {
    readonly heapBytesPerOperation: number;
    /** Of the whole process, at the end. */
    readonly residentBytes: number;
    readonly residentGrowthBytes: number;
  };
  /** Empty if the ledgers, the observers and the world agree. */
  readonly mismatches: readonly string[];
}

const WARM_UP_MS = 250;
const PROGRESS_MS = 250;

/** Fills a world, plays some frames untimed, and then times frames until `load.seconds` have passed. */
export function stress<Handle>(library: string, create: EngineFactory<Handle>, load: Load): Outcome {
  showProgress(`${library}: spawning`);
  const residentBefore = process.memoryUsage.rss();
  const { step: frame, mismatches } = framesOf(create, load);
  const { churn } = load;
  const warmUpMs = Math.min(WARM_UP_MS, load.seconds * 100);
  play(frame, warmUpMs, new FrameTimes(), () => {});

  const times = new FrameTimes();
  let seconds = 0;
  collectYoungGarbage();
  const heap = heapActivityOf(() => {
    seconds = play(frame, load.seconds * 1000, times, (elapsedMs) => {
      const rate = rounded((2000 * churn * times.count) / elapsedMs);
      showProgress(`${library}: ${(elapsedMs / 1000).toFixed(1)} of ${load.seconds} s, ${rate} operations/s`);
    });
  });
  const residentBytes = process.memoryUsage.rss();
  showProgress();

  const timing = timingOf(library, load, times, seconds);
  return {
    ...timing,
    gc: { count: heap.collections, pauseMs: heap.pauseMs },
    memory: {
      heapBytesPerOperation: heap.allocatedBytes / timing.operations,
      residentBytes,
      residentGrowthBytes: Math.max(0, residentBytes - residentBefore),
    },
    mismatches: mismatches(),
  };
}

/** The same in bench/bevy, which times its own frames. */
export async function stressBevy(load: Load): Promise<Outcome> {
  const ask = startBevy(['table', 'stress', load]);
  const times = new FrameTimes();
  let seconds = 0;
  await ask(`sample 1 ${Math.min(WARM_UP_MS, load.seconds * 100)}`);
  while (seconds < load.seconds) {
    showProgress(`bevy: ${seconds.toFixed(1)} of ${load.seconds} s`);
    for (const ns of await ask(`sample 1 ${Math.min(PROGRESS_MS, (load.seconds - seconds) * 1000)}`)) {
      times.record(ns / 1e6);
      seconds += ns / 1e9;
    }
  }
  const [checksum] = await ask('checksum');
  ask.end();
  showProgress();
  return {
    ...timingOf('bevy', load, times, seconds),
    mismatches: checksum < 0 ? ['the ledger and the world differ'] : [],
  };
}

function timingOf(library: string, load: Load, times: FrameTimes, seconds: number): Omit<Outcome, 'mismatches'> {
  const operations = 2 * load.churn * times.count;
  const frameMs = { p50: times.quantile(0.5), p99: times.quantile(0.99), max: times.longest };
  return { library, seconds, frames: times.count, operations, operationsPerSecond: operations / seconds, frameMs };
}

/** Plays at least one frame, and returns the seconds taken. Progress is reported only to a terminal. */
function play(frame: () => void, ms: number, times: FrameTimes, onProgress: (elapsedMs: number) => void): number {
  const start = performance.now();
  let progressAt = process.stderr.isTTY ? start + PROGRESS_MS : Number.POSITIVE_INFINITY;
  let now = start;
  do {
    const before = now;
    frame();
    now = performance.now();
    times.record(now - before);
    if (now >= progressAt) {
      onProgress(now - start);
      now = performance.now();
      progressAt = now + PROGRESS_MS;
    }
  } while (now - start < ms);
  return (now - start) / 1000;
}
