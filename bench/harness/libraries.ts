/** Where each contender's code is, and the installation of those that the root package does not have. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { libraryOf, OURS } from './suite.js';

/** This file runs from .build/bench/harness. */
export const ROOT = new URL('../../../', import.meta.url);
export const PEERS_FOLDER = new URL('bench/peers/', ROOT);

/** The package name of each library in bench/peers. bitECS is not among them: the root package has it. */
const PEER_PACKAGES: Readonly<Record<string, string>> = {
  koota: 'koota',
  piecs: 'piecs',
  'wolf-ecs': 'wolf-ecs',
  oecs: '@oasys/oecs',
  elics: 'elics',
};
export const PEERS: readonly string[] = ['bitecs', ...Object.keys(PEER_PACKAGES)];

export function isInPeersFolder(contender: string): boolean {
  return Object.hasOwn(PEER_PACKAGES, contender);
}

/** `hookwright:kernel` is libraries/hookwright/kernel.ts, `bitecs` is libraries/bitecs/index.ts, `koota` is peers/koota.ts. */
export function loadContender<Module>(contender: string): Promise<Module> {
  const [library, variant = 'index'] = contender.split(':');
  const url = isInPeersFolder(library)
    ? new URL(`.build/peers/${library}.js`, PEERS_FOLDER)
    : new URL(`../libraries/${library}/${variant}.js`, import.meta.url);
  return import(url.href);
}

export function minimalProgramOf(library: string): string {
  const url = isInPeersFolder(library)
    ? new URL(`.build/peers/minimal/${library}.js`, PEERS_FOLDER)
    : new URL(`../libraries/${library}/minimal.js`, import.meta.url);
  return fileURLToPath(url);
}

function manifestIn(folder: URL): { version?: string; dependencies?: Record<string, string> } {
  const file = new URL('package.json', folder);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
}

function installedVersion(name: string, folder: URL): string | undefined {
  return manifestIn(new URL(`node_modules/${name}/`, folder)).version;
}

/** Undefined for a contender that is not a package. */
export function versionOf(contender: string): string | undefined {
  const library = libraryOf(contender);
  if (library === OURS) return manifestIn(ROOT).version;
  return isInPeersFolder(library)
    ? installedVersion(PEER_PACKAGES[library], PEERS_FOLDER)
    : installedVersion(library, ROOT);
}

/** Output goes to stderr, which leaves stdout to `--json`. */
function runIn(folder: URL, command: string): void {
  const { status } = spawnSync(command, { cwd: folder, shell: true, stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  throw new Error(`\`${command}\` failed in ${fileURLToPath(folder)}. \`--libs bitecs\` runs without the other peers.`);
}

/** Installs bench/peers unless it is up to date, and compiles it. */
export function preparePeers(): void {
  const wanted = Object.entries(manifestIn(PEERS_FOLDER).dependencies ?? {});
  if (wanted.some(([name, version]) => installedVersion(name, PEERS_FOLDER) !== version)) {
    console.error('Installing the peer libraries in bench/peers');
    runIn(PEERS_FOLDER, 'npm ci --ignore-scripts --no-audit --no-fund');
  }
  runIn(ROOT, 'node node_modules/typescript/bin/tsc -p bench/peers');
}
