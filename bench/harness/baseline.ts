/** Builds our package as it was at another commit, once, with that commit's own build script and today's tools. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { UsageError } from '../support/command.js';
import { quoted } from '../support/text.js';
import { ROOT, runIn } from './packages.js';

export interface Baseline {
  readonly commit: string;
  /** Ends with a separator. */
  readonly folder: string;
}

function commitOf(ref: string): string {
  const args = ['rev-parse', '--verify', '--short', '--end-of-options', `${ref}^{commit}`];
  const { status, stdout } = spawnSync('git', args, { cwd: ROOT, encoding: 'utf8' });
  if (status !== 0) throw new UsageError(`--baseline takes a commit that git knows, not ${quoted(ref)}.`);
  return stdout.trim();
}

export function buildBaseline(ref: string): Baseline {
  const commit = commitOf(ref);
  const path = `.build/baselines/${commit}/`;
  const folder = new URL(path, ROOT);
  const built = new URL('built', folder);
  if (!existsSync(built)) {
    console.error(`Building ${commit} in ${path}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    runIn(ROOT, `git archive --output ${path}source.tar ${commit}`);
    runIn(folder, 'tar -xf source.tar');
    symlinkSync(fileURLToPath(new URL('node_modules', ROOT)), new URL('node_modules', folder), 'junction');
    runIn(folder, 'npm run -s build');
    writeFileSync(built, '');
  }
  return { commit, folder: fileURLToPath(folder) };
}
