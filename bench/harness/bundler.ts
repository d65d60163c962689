/**
 * A player runs what a bundler made of the game and the library together, which is not the code that we ship: top-level
 * constants become variables, for one. So each contender's module is bundled and minified, with our package inside.
 * Other packages stay outside, as their authors published them.
 */
import { spawnSync } from 'node:child_process';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { HostJob } from './on-host.js';
import { BENCH, packageOf, ROOT } from './packages.js';

/** In a contender's environment: the folder of another build of our package, to use in place of this one. */
export const BASELINE_FOLDER = 'BENCH_BASELINE_FOLDER';

/** esbuild comes with tsx, at the version that the lock file holds. */
const besideEsbuild = createRequire(createRequire(createRequire(ROOT).resolve('tsx')).resolve('esbuild'));

/** Runs the program, since esbuild's API would leave a thread in the process that is about to be timed. */
export function esbuild(entry: URL, flags: readonly string[]): string {
  const { platform, arch, env } = process;
  const program = `@esbuild/${platform}-${arch}/${platform === 'win32' ? 'esbuild.exe' : 'bin/esbuild'}`;
  const ours = `--alias:hookwright=${env[BASELINE_FOLDER] ?? fileURLToPath(ROOT)}dist`;
  const common = ['--bundle', '--format=esm', '--target=es2022', '--log-level=error', ours];
  const { status, stdout, stderr, error } = spawnSync(
    besideEsbuild.resolve(program),
    [fileURLToPath(entry), ...common, ...flags],
    { encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY },
  );
  if (status !== 0) throw error ?? new Error(stderr);
  return stdout;
}

function outputFor(path: string): URL {
  const build = process.env[BASELINE_FOLDER] ? 'baseline' : 'current';
  return new URL(`.build/bundles/${build}/${path.replace(/\.tsx?$/, '.js')}`, packageOf(new URL(path, BENCH)));
}

function writeBundle(entry: URL, out: URL, ...flags: string[]): URL {
  const minify = process.env.BENCH_KEEP_NAMES ? '--minify-syntax' : '--minify';
  const code = esbuild(entry, [minify, ...flags]);
  // Another process may be reading the same bundle, so it is replaced in one step.
  const draft = new URL(`${out.href}.${process.pid}`);
  mkdirSync(new URL('./', out), { recursive: true });
  writeFileSync(draft, code);
  renameSync(draft, out);
  return out;
}

/** Bundles a TypeScript file, given by its path under bench/. For a worker, or else see `loadBundled`. */
export function bundled(path: string): URL {
  return writeBundle(new URL(path, BENCH), outputFor(path), '--platform=node', '--packages=external');
}

/** One script that runs a module's workload on another host. A browser finds no packages, so it has them all inside. */
export function bundledForHost(path: string, job: HostJob): URL {
  // The job is inside, and contenders that share a module may set up side by side.
  const out = outputFor(path.replace(/\.ts$/, `.host-${job.call.join('-')}.ts`));
  const entry = new URL(out.href.replace(/\.js$/, '-entry.js'));
  const [library, driver] = [path, 'harness/on-host.ts'].map((each) =>
    JSON.stringify(fileURLToPath(new URL(each, BENCH))),
  );
  mkdirSync(new URL('./', entry), { recursive: true });
  writeFileSync(
    entry,
    `import * as library from ${library};\nimport { serve } from ${driver};\nserve(library, ${JSON.stringify(job)});\n`,
  );
  return writeBundle(entry, out);
}

/** Each call's module has a copy of our package to itself, so a process should make one call. */
export function loadBundled<Module>(path: string): Promise<Module> {
  return import(bundled(path).href);
}
