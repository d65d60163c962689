// Runs every `*.test.ts` in a process of its own: `node test/run.js [part of a path]...`.
// With `--browser` it runs every `*.browser.ts` instead, and with `--net` every `*.net.ts`.
// A test runs on `dist`, as users do, unless it needs the source or `--source` is given.
// uvu exits 0 on several kinds of failure, so a file passes only if it reports that all of its tests did.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const TIMEOUT_MS = 300_000;
const here = fileURLToPath(new URL('.', import.meta.url));
const root = join(here, '..');
const filters = process.argv.slice(2).filter((argument) => !['--browser', '--net', '--source'].includes(argument));
const suffix = `.${['browser', 'net'].find((kind) => process.argv.includes(`--${kind}`)) ?? 'test'}.ts`;

function findTests(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return ['node_modules', 'target'].includes(entry.name) ? [] : findTests(path);
    return entry.name.endsWith(suffix) ? [relative(root, path)] : [];
  });
}

function sum(output, label) {
  return [...output.matchAll(new RegExp(`^\\s*${label}:\\s+(\\d+)`, 'gm'))].reduce(
    (n, match) => n + Number(match[1]),
    0,
  );
}

/**
 * Whether a module, or one that it imports by path, needs `hookwright` to mean the source: it reaches into `src`, into
 * an example whose packages may not be installed, or into `dist` for a second copy.
 */
function needsSource(path, seen = new Set()) {
  if (seen.has(path) || !existsSync(path)) return false;
  seen.add(path);
  const text = readFileSync(path, 'utf8');
  if (/\.\.\/(src|dist|examples)\//.test(text)) return true;
  const imports = text.matchAll(/(?:from |import[ (])'(\.[^']*)\.[jt]s'/g);
  return [...imports].some(([, name]) => needsSource(join(dirname(path), `${name}.ts`), seen));
}

function runFile(file) {
  const built = !process.argv.includes('--source') && !needsSource(join(root, file));
  const tsconfig = join(here, built ? 'tsconfig.built.json' : 'tsconfig.json');
  // No test uses TLS, and extra certificates can add a tenth of a second to the start of each process.
  const env = { ...process.env, TSX_TSCONFIG_PATH: tsconfig, FORCE_COLOR: '0', NODE_EXTRA_CA_CERTS: undefined };
  const options = { cwd: root, env, timeout: TIMEOUT_MS, maxBuffer: 1 << 26 };
  const start = performance.now();
  return new Promise((resolve) => {
    execFile(process.execPath, ['--import', 'tsx/esm', file], options, (error, stdout, stderr) => {
      const total = sum(stdout, 'Total');
      const passed = sum(stdout, 'Passed');
      const focused = /\.only\(/.test(readFileSync(join(root, file), 'utf8'));
      const ok = !error && !focused && total > 0 && passed === total && sum(stdout, 'Skipped') === 0;
      const time = error?.killed ? 'timed out' : `${((performance.now() - start) / 1000).toFixed(1)} s`;
      console.log(`${ok ? 'ok  ' : 'FAIL'} ${file} (${passed}/${total}) ${time}`);
      if (!ok) console.log(stdout, stderr);
      resolve({ passed, failed: ok ? 0 : Math.max(1, total - passed) });
    });
  });
}

const waiting = findTests(here).filter((file) => filters.length === 0 || filters.some((part) => file.includes(part)));
let passed = 0;
let failed = 0;
async function work() {
  while (waiting.length > 0) {
    const result = await runFile(waiting.shift());
    passed += result.passed;
    failed += result.failed;
  }
}
await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, work));
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed === 0 && passed > 0 ? 0 : 1;
