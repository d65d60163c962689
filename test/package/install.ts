// Installs the package elsewhere, as a user would: `npm run test:package`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LEDGER_OUTPUT } from '../examples/ledger-output.js';
import { ROOT, TSC } from '../support/programs.js';

function run(cwd, command, ...args) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, encoding: 'utf8' });
  assert.equal(status, 0, `${command} ${args.join(' ')} failed:\n${error ?? stdout + stderr}`);
  return stdout.trimEnd();
}

const HERE = join(ROOT, 'test/package');
/** The oldest TypeScript that the README names, and the newest. */
const COMPILERS = { 'TypeScript 5.4': join(HERE, 'node_modules/typescript/bin/tsc'), 'the newest TypeScript': TSC };

const read = (...path) => readFileSync(join(...path), 'utf8');
const manifest = JSON.parse(read(ROOT, 'package.json'));
const peers = Object.entries(manifest.peerDependencies ?? {});
const entries = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith('.json'))
  .map((path) => `hookwright${path.slice(1)}`);
/** An entry point that needs an optional peer is named after it. */
const standalone = entries.filter((entry) => !peers.some(([name]) => entry === `hookwright/${name}`));

const install = (folder, ...what) => run(folder, 'npm', 'install', '--no-audit', '--no-fund', ...what);
const node = (folder, ...args) => run(folder, process.execPath, ...args);

function checkImports(folder, names) {
  const source = names.map((name) => `console.log(Object.keys(await import('${name}')).length > 0);`).join('');
  assert.deepEqual(node(folder, '--input-type=module', '--eval', source).split('\n'), Array(names.length).fill('true'));
}

function checkInstall(folder, source) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  install(folder, source);
  copyFileSync(join(ROOT, 'examples/weapon-ledger.ts'), join(folder, 'ledger.ts'));
  node(folder, TSC, '--strict', '--target', 'es2022', '--module', 'nodenext', 'ledger.ts');
  assert.deepEqual(node(folder, 'ledger.js').split('\n'), LEDGER_OUTPUT);
  checkImports(folder, standalone);
}

function checkWithPeers(folder) {
  for (const [name, range] of peers) install(folder, `${name}@${range}`, `@types/${name}@${range}`);
  checkImports(folder, entries);
}

/** As docs/hosting.md says, an old compiler needs them round a hook that returns a call with its own component. */
const withBraces = (source) => source.replace(/^( +on[A-Z]\w+: \(.*\) =>) (world\..*\)),$/gm, '$1 { $2; },');

/** Every entry point's declarations, in a consumer's project. With the DOM, it has the type tests' programs too. */
function checkTypes(folder, compiler, lib, ...options) {
  const all = lib.includes('dom') ? readdirSync(join(ROOT, 'test/types')) : [];
  const programs = all.filter((name) => name.endsWith('.check.ts'));
  for (const name of programs) {
    const source = read(ROOT, 'test/types', name);
    writeFileSync(join(folder, name), compiler === TSC ? source : withBraces(source));
  }
  copyFileSync(join(HERE, 'consumer.ts'), join(folder, 'consumer.ts'));
  writeFileSync(
    join(folder, 'entries.ts'),
    entries.map((entry, k) => `export * as entry${k} from '${entry}';`).join('\n'),
  );
  const always = ['--strict', '--noEmit', '--skipLibCheck', 'false', '--target', 'es2022', '--lib', lib];
  node(folder, compiler, ...always, ...options, 'entries.ts', 'consumer.ts', ...programs);
}

function typeChecks(folder) {
  const checks = {};
  for (const [name, compiler] of Object.entries(COMPILERS)) {
    const add = (how, lib, module, resolution) => {
      checks[`types on ${name}, ${how}`] = () =>
        checkTypes(folder, compiler, lib, '--module', module, '--moduleResolution', resolution);
    };
    add('with the DOM', 'es2022,dom', 'preserve', 'bundler');
    add('without the DOM', 'es2022', 'nodenext', 'nodenext');
    // The newest no longer has it.
    if (compiler !== TSC) add('by node10 resolution', 'es2022', 'es2022', 'node10');
  }
  return checks;
}

/** The manual's links and the source maps lead to files that were shipped, and nothing installed or built came along. */
function checkContents(folder) {
  const shipped = join(folder, 'node_modules/hookwright');
  const files = readdirSync(shipped, { recursive: true, encoding: 'utf8' });
  assert.deepEqual(
    files.filter((file) => /node_modules|.[\\/]dist[\\/]/.test(file)),
    [],
  );
  assert.ok(files.includes('CHANGELOG.md'));
  const targetsOf = (file) => {
    if (file.endsWith('.md'))
      return [...read(shipped, file).matchAll(/\]\((?!\w+:)([^)#\s]+)[^)]*\)/g)].map(([, to]) => to);
    if (file.endsWith('.map')) return JSON.parse(read(shipped, file)).sources;
    return dirname(file) === 'dist' && file.endsWith('.js') ? [`../${file}.map`] : [];
  };
  const dead = (file) => targetsOf(file).filter((to) => !existsSync(join(shipped, dirname(file), to)));
  assert.deepEqual(
    files.flatMap((file) => dead(file).map((to) => `${file}: ${to}`)),
    [],
  );
}

function checkPictures(folder, tarball) {
  const shipped = join(folder, 'node_modules/hookwright');
  const pictures = readdirSync(shipped, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /\.(png|jpe?g|webp|gif)$/.test(file),
  );
  const bytes = pictures.reduce((sum, file) => sum + statSync(join(shipped, file)).size, 0);
  assert.ok(bytes < 0.2 * statSync(tarball).size, `${bytes} bytes: save screenshots as WebP, 900 pixels wide`);
}

/** None points out of its folder, and one is copied into the project and built there. */
function checkExamples(folder) {
  const examples = join(folder, 'node_modules/hookwright/examples');
  for (const name of readdirSync(examples)) {
    for (const file of ['package.json', 'package-lock.json'].map((file) => join(examples, name, file))) {
      if (existsSync(file)) assert.doesNotMatch(read(file), /"hookwright"|\.\.\//, file);
    }
  }
  const copy = join(folder, 'my-game');
  cpSync(join(examples, 'duel'), copy, { recursive: true });
  install(copy);
  run(copy, 'npm', 'run', 'build');
  assert.ok(existsSync(join(copy, 'dist/index.html')));
}

function checkStackTrace(folder) {
  const source = `
    import { World } from 'hookwright';
    try { new World({ memory: 'none' }); } catch (error) { console.log(error.stack); }`;
  const stack = node(folder, '--enable-source-maps', '--input-type=module', '--eval', source);
  const [, file, line] = /(src.core.storage.arena\.ts):(\d+)/.exec(stack) ?? assert.fail(stack);
  assert.match(read(folder, 'node_modules/hookwright', file).split('\n')[line - 1], /`memory`/);
}

run(HERE, 'npm', 'ci', '--no-audit', '--no-fund');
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
  const consumer = join(scratch, 'tarball');
  const checks = {
    'installed from a tarball': () => checkInstall(consumer, tarball),
    'no dead link in the tarball': () => checkContents(consumer),
    'pictures are a small part of the tarball': () => checkPictures(consumer, tarball),
    'a shipped example builds where it is copied': () => checkExamples(consumer),
    'a stack trace leads to the source': () => checkStackTrace(consumer),
    'with its optional peers': () => checkWithPeers(consumer),
    ...typeChecks(consumer),
    'installed from a git URL': () => checkInstall(join(scratch, 'git'), gitUrl),
    publint: () => run(ROOT, 'npx', '--no', '--', 'publint', 'run', '--strict', tarball),
    attw: () => run(ROOT, 'npx', '--no', '--', 'attw', '--profile', 'esm-only', tarball),
  };
  for (const [name, check] of Object.entries(checks)) {
    try {
      check();
      console.log(`ok   ${name}`);
    } catch (error) {
      console.log(`FAIL ${name}\n${error.message}`);
      process.exitCode = 1;
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
