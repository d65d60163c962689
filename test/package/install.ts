// Installs the package elsewhere, as a user would: `npm run test:package`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LEDGER_OUTPUT } from '../examples/ledger-output.js';
import { ROOT, TSC } from '../support/programs.js';

function run(cwd, command, ...args) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, encoding: 'utf8' });
  assert.equal(status, 0, `${command} ${args.join(' ')} failed:\n${error ?? stdout + stderr}`);
  return stdout.trimEnd();
}

const entries = Object.keys(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).exports)
  .filter((path) => !path.endsWith('.json'))
  .map((path) => `hookwright${path.slice(1)}`);

function checkInstall(folder, source) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', source);
  copyFileSync(join(ROOT, 'examples/weapon-ledger.ts'), join(folder, 'ledger.ts'));
  const imports = entries.map((entry, k) => `import * as entry${k} from '${entry}';`);
  const counts = entries.map((_, k) => `console.log(Object.keys(entry${k}).length > 0);`);
  writeFileSync(join(folder, 'entries.ts'), [...imports, ...counts].join('\n'));
  const compile = [TSC, '--strict', '--target', 'es2022', 'ledger.ts', 'entries.ts'];
  run(folder, process.execPath, ...compile, '--module', 'preserve', '--moduleResolution', 'bundler', '--noEmit');
  run(folder, process.execPath, ...compile, '--module', 'nodenext');
  assert.deepEqual(run(folder, process.execPath, 'ledger.js').split('\n'), LEDGER_OUTPUT);
  assert.deepEqual(run(folder, process.execPath, 'entries.js').split('\n'), Array(entries.length).fill('true'));
}

const scratch = mkdtempSync(join(tmpdir(), 'hookwright-'));
try {
  const tarball = join(scratch, run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', scratch).split('\n').at(-1));
  // A repository of the working files, so that this holds for uncommitted changes and for a shallow or exported copy.
  const repository = join(scratch, 'hookwright.git');
  const git = (...args) => run(ROOT, 'git', '--git-dir', repository, '--work-tree', ROOT, ...args);
  run(ROOT, 'git', 'init', '--bare', repository);
  git('add', '--all');
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '--no-gpg-sign', '--message', 'Test');
  const gitUrl = `git+${pathToFileURL(repository)}`;
  const checks = {
    'installed from a tarball': () => checkInstall(join(scratch, 'tarball'), tarball),
    'installed from a git URL': () => checkInstall(join(scratch, 'git'), gitUrl),
    publint: () => run(ROOT, 'npx', '--no', '--', 'publint', 'run', '--strict', tarball),
    attw: () => run(ROOT, 'npx', '--no', '--', 'attw', '--profile', 'esm-only', tarball),
  };
  for (const [name, check] of Object.entries(checks)) {
    check();
    console.log(`ok   ${name}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
