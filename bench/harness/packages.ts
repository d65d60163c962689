/** The packages under bench/, which hold the rivals and tools that the root package does not have. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The tests load this file as it is, and the benchmark from .build. */
export const ROOT = new URL(import.meta.url.endsWith('.ts') ? '../../' : '../../../', import.meta.url);
export const BENCH = new URL('bench/', ROOT);
export const PEERS_FOLDER = new URL('peers/', BENCH);

export function manifestIn(folder: URL): { version?: string; dependencies?: Record<string, string> } {
  const file = new URL('package.json', folder);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
}

export function installedVersion(name: string, folder: URL): string | undefined {
  return manifestIn(new URL(`node_modules/${name}/`, folder)).version;
}

/** The folder of the nearest package.json above a file. */
export function packageOf(file: URL): URL {
  let folder = new URL('./', file);
  while (!existsSync(new URL('package.json', folder))) folder = new URL('../', folder);
  return folder;
}

/** Output goes to stderr, which leaves stdout to `--json`. */
export function runIn(folder: URL, command: string): void {
  const { status } = spawnSync(command, { cwd: folder, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`\`${command}\` failed in ${fileURLToPath(folder)}.`);
}

/** Does nothing if the package is up to date. */
export function install(folder: URL): void {
  const wanted = Object.entries(manifestIn(folder).dependencies ?? {});
  if (wanted.every(([name, version]) => installedVersion(name, folder) === version)) return;
  console.error(`Installing the packages of ${folder.href.slice(ROOT.href.length)}`);
  runIn(folder, 'npm ci --ignore-scripts --no-audit --no-fund');
}

/** The root's compiler leaves these packages out, and the bundler checks no types. */
export function checkTypes(folder: URL): void {
  runIn(folder, `node "${fileURLToPath(new URL('node_modules/typescript/bin/tsc', ROOT))}" --noEmit`);
}
