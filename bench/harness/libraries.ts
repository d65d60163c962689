/** The libraries of the common scenarios, and where each one's code is. */
import { installedVersion, manifestIn, PEERS_FOLDER, ROOT } from './packages.js';
import { libraryOf, OURS } from './suite.js';

/** The package name of each library in bench/peers. bitECS is not among them: the root package has it. */
const PEER_PACKAGES: Readonly<Record<string, string>> = {
  koota: 'koota',
  piecs: 'piecs',
  oecs: '@oasys/oecs',
};
/** Those in JavaScript. */
export const PEERS: readonly string[] = ['bitecs', ...Object.keys(PEER_PACKAGES)];
export const BEVY = 'bevy';

export function isInPeersFolder(contender: string): boolean {
  return Object.hasOwn(PEER_PACKAGES, libraryOf(contender));
}

/** `hookwright:kernel` is libraries/hookwright/kernel.ts, `bitecs` is libraries/bitecs/index.ts, `koota` is peers/koota.ts. */
export function moduleOf(contender: string): string {
  const [library, variant = 'index'] = contender.split(':');
  return isInPeersFolder(library) ? `peers/${library}.ts` : `libraries/${library}/${variant}.ts`;
}

export function minimalProgramOf(library: string): string {
  return isInPeersFolder(library) ? `peers/minimal/${library}.ts` : `libraries/${library}/minimal.ts`;
}

/** Undefined for a contender that is not named after a package. `folder` is the package of its suite, if any. */
export function versionOf(contender: string, folder = ROOT): string | undefined {
  const library = libraryOf(contender);
  if (library === OURS) return manifestIn(ROOT).version;
  if (isInPeersFolder(library)) return installedVersion(PEER_PACKAGES[library], PEERS_FOLDER);
  return installedVersion(library, folder) ?? installedVersion(library, ROOT);
}
