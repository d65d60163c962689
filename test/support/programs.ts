import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const TSC = join(ROOT, 'node_modules/typescript/bin/tsc');

/** `LONG=1 npm test` runs the slow, full-size version of the tests that have one. */
export const LONG = Boolean(process.env.LONG);

/** Runs plain node from the repository's root, where 'hookwright' is the built package. Returns what it prints. */
export function runNode(...args) {
  return execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
}

/** Runs the source of a module against the built package, and returns the JSON that it prints. */
export function runModule(source, ...flags) {
  return JSON.parse(runNode(...flags, '--input-type=module', '--eval', source));
}
