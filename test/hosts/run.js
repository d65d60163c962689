// Runs every file of `checks/` on every host: `npm run test:hosts -- [--no-skip] [--show] [host or check]...`.
//
// A check exports `run(host)`, which runs on the host and returns JSON. That must equal what it returns in this Node,
// unless the check exports `verify(outcome, { assert, setting, inNode })`, which runs here and may return a remark.
import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join, parse } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { HOSTS } from './hosts.js';
import { launch } from './launch.js';
import { ISOLATION, servePage } from './server.js';

/** For all the checks on one host, which take a few seconds. */
const PATIENCE_MS = 300_000;
const HERE = fileURLToPath(new URL('.', import.meta.url));
const ROOT = join(HERE, '../..');
const OUT = join(ROOT, '.build/hosts');

/** The ways to start a host. `threads` is whether a pool can have workers there. */
function settingsOf({ name, browser }) {
  const usual = { name, label: name, threads: true };
  if (name.startsWith('node')) return [usual];
  if (!browser) return [usual, { ...usual, label: `${name}, with node:worker_threads`, env: { NODE_WORKERS: '1' } }];
  const plain = { name, label: `${name}, plain page`, headers: {}, threads: false };
  const isolated = { name, label: `${name}, isolated page`, headers: ISOLATION, threads: true };
  if (name !== 'webkit') return [plain, isolated];
  const bare = { ...isolated, label: `${isolated.label} with no SharedArrayBuffer`, threads: false };
  return [plain, { ...isolated, env: { JSC_useSharedArrayBuffer: '1' } }, bare];
}

/** Bundles with the built package, since neither a browser's workers nor this folder can resolve its name. */
async function bundle(checks) {
  const built = {
    name: 'built-package',
    setup: ({ onResolve }) =>
      onResolve({ filter: /^hookwright(\/|$)/ }, ({ path }) => ({
        path: join(ROOT, 'dist', `${path.split('/')[1] ?? 'index'}.js`),
      })),
  };
  rmSync(OUT, { recursive: true, force: true });
  await build({
    absWorkingDir: HERE,
    entryPoints: ['main.js', 'checks/*', 'workers/*'],
    outdir: OUT,
    bundle: true,
    format: 'esm',
    external: ['node:worker_threads'],
    loader: { '.bin': 'binary', '.hkw': 'binary' },
    define: { CHECKS: JSON.stringify(checks) },
    plugins: [built],
  });
}

/** Gives the reports that came, and `trouble` if the host did not get to the end in good order. */
async function runOn(host, program, { headers, env }) {
  const reports = [];
  const calls = { report: (line) => reports.push(line), residentSizes: () => running.residentSizes() };
  const finished = new Promise((resolve) => Object.assign(calls, { finish: resolve }));
  const server = host.browser ? await servePage(OUT, headers, calls) : null;
  const running = launch(host, program, server?.url ?? join(OUT, 'main.js'), env);
  const trouble = await Promise.race([
    finished,
    running.ended.then((code) => (code === 0 && !host.browser ? null : `It ended with ${code}`)),
    sleep(PATIENCE_MS, `It had not finished after ${PATIENCE_MS} ms`, { ref: false }),
  ]);
  await running.stop();
  server?.close();
  const { stdout, stderr } = running.printed;
  for (const line of stdout.split('\n')) if (line.startsWith('{"check"')) reports.push(JSON.parse(line));
  return { reports, trouble: trouble && `${trouble}.\n${stderr.slice(-4000)}` };
}

const inNode = new Map();

/** Throws if the check has failed. */
async function judge(check, report, setting) {
  if (report === undefined) assert.fail('It gave no report.');
  if ('thrown' in report) assert.fail(report.thrown);
  if (setting.name === 'node') inNode.set(check, report.outcome);
  const { verify } = await import(pathToFileURL(join(OUT, `checks/${check}.js`)).href);
  if (verify) return verify(report.outcome, { assert, setting, inNode: inNode.get(check) });
  assert.notEqual(report.outcome, undefined, '`run` must return what is to be compared.');
  assert.deepEqual(report.outcome, inNode.get(check));
}

const options = { 'no-skip': { type: 'boolean' }, show: { type: 'boolean' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const allChecks = readdirSync(join(HERE, 'checks')).map((file) => parse(file).name);
const allHosts = HOSTS.map(({ name }) => name);
for (const word of positionals) {
  assert.ok(
    [...allHosts, ...allChecks].includes(word),
    `${word} is none of: ${[...allHosts, ...allChecks].join(', ')}`,
  );
}
const chosen = (all) =>
  all.some((name) => positionals.includes(name)) ? all.filter((name) => positionals.includes(name)) : all;
// `memory` needs a host that has dropped no world: after that, WebKit's new worlds take far more.
const checks = chosen([...new Set(['memory', ...allChecks.sort()])]);
const counts = { ok: 0, FAIL: 0, skip: 0 };

function tell(verdict, text) {
  counts[verdict]++;
  console.log(`${verdict.padEnd(4)} ${text}`);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
await bundle(checks);
for (const host of HOSTS.filter(({ name }) => name === 'node' || chosen(allHosts).includes(name))) {
  const program = host.find();
  if (program === undefined) {
    tell(values['no-skip'] ? 'FAIL' : 'skip', `${host.name} is not installed. ${host.remedy}.`);
    continue;
  }
  for (const setting of settingsOf(host)) {
    const { reports, trouble } = await runOn(host, program, setting);
    if (trouble) tell('FAIL', `${setting.label}: ${trouble}`);
    for (const check of checks) {
      const report = reports.find((line) => line.check === check);
      await judge(check, report, setting).then(
        (remark) => tell('ok', `${setting.label}: ${check}${remark ? ` (${remark})` : ''}`),
        (error) => tell('FAIL', `${setting.label}: ${check}\n${error.message}`),
      );
      if (values.show) console.log(JSON.stringify(report?.outcome));
    }
  }
}
console.log(`${counts.ok} passed, ${counts.FAIL} failed, ${counts.skip} hosts skipped`);
process.exitCode = counts.FAIL === 0 ? 0 : 1;
