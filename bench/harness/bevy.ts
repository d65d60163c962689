/** Builds and runs bench/bevy, which does the workloads on bevy_ecs. */
import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { BENCH, runIn } from './packages.js';
import { type Remote, timeRemotes } from './remote.js';
import type { Effort, Measurement } from './suite.js';

const FOLDER = new URL('bevy/', BENCH);
const TARGET = resolve(fileURLToPath(FOLDER), process.env.CARGO_TARGET_DIR ?? 'target');
const PROGRAM = resolve(TARGET, `release/bevy-peer${process.platform === 'win32' ? '.exe' : ''}`);

/** Returns the version of bevy_ecs, or undefined where there is no cargo. */
export function buildBevy(): string | undefined {
  const { error, stdout } = spawnSync('cargo', ['pkgid', 'bevy_ecs'], { cwd: FOLDER, encoding: 'utf8' });
  if (error) return undefined;
  if (!existsSync(PROGRAM)) console.error('Compiling bench/bevy, which takes a minute or two');
  runIn(FOLDER, `cargo build --release --locked --quiet --target-dir "${TARGET}"`);
  return stdout.trim().split('@').pop();
}

/** The program ends with its input: at `end`, or with this process. An object in `args` is passed as `key=value` words. */
export function startBevy(args: readonly unknown[]): Remote & { end(): void } {
  const words = args.flatMap((each) =>
    typeof each === 'object' ? Object.entries(each as object).map((entry) => entry.join('=')) : String(each),
  );
  const child = spawn(PROGRAM, words, { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask: Remote = async (request) => {
    child.stdin.write(`${request}\n`);
    const { done, value } = await lines.next();
    if (done) throw new Error('The Bevy program ended without an answer.');
    return JSON.parse(value);
  };
  return Object.assign(ask, { end: () => void child.stdin.end() });
}

/** In the faster of its two storages. A workload that only iterates has nothing to gain from a sparse set. */
export async function timeBevy(
  call: readonly unknown[],
  structural: boolean,
  operations: number,
  effort: Effort,
): Promise<Measurement> {
  const storages = structural ? ['table', 'sparse-set'] : ['table'];
  const remotes = storages.map((storage) => startBevy([storage, ...call]));
  const results = await timeRemotes(remotes, operations, effort);
  if (results.some(({ checksum }) => checksum !== results[0].checksum))
    throw new Error("The storages' checksums differ.");
  const best = results.reduce((a, b) => (b.value < a.value ? b : a));
  return structural ? { ...best, note: `${storages[results.indexOf(best)]} storage` } : best;
}
