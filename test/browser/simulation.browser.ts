import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test } from 'uvu';
import { launchChromium, newPage } from './chromium.js';
import { vite } from './vite.js';

const root = fileURLToPath(new URL('simulation/', import.meta.url));
const outDir = fileURLToPath(new URL('../../.build/browser-simulation/', import.meta.url));
const config = { root, logLevel: 'warn', build: { outDir, emptyOutDir: true } };

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

// Both sides run the built package: Node as it is, and Chromium from a production build.
const inNode = JSON.parse(execFileSync(process.execPath, [join(root, 'node.js')], { encoding: 'utf8' }));
await vite.build(config);
const browser = await launchChromium();
test.after(() => browser.close());

/** Requires Node's result and a clean console of a page with these headers, and returns what its host gave. */
async function hostWith(headers, prepare = '') {
  const server = await vite.preview({ ...config, preview: { host: '127.0.0.1', port: 0, headers } });
  const { page, problems } = await newPage(browser);
  try {
    await page.addInitScript(prepare);
    await page.goto(server.resolvedUrls.local[0]);
    const outcome = await page.evaluate('globalThis.outcome');
    assert.deepEqual(problems, []);
    assert.deepEqual(outcome.result, inNode.result);
    return { isolated: await page.evaluate('crossOriginIsolated'), ...outcome.host };
  } finally {
    await page.close();
    await server.close();
  }
}

test('in Node, on one thread, the hooks, the kernel and the job all have work to do', () => {
  const { hooks, escaped, captured } = inNode.result;
  assert.ok(hooks > 100_000 && escaped > 1000 && captured > 1000, JSON.stringify(inNode.result));
  assert.deepEqual(inNode.host, { memory: 'wasm', backend: 'simd', threads: 1, fallback: null });
});

test("an isolated page gives Node's checksum with SIMD and two workers", async () => {
  const host = await hostWith(ISOLATION);
  assert.deepEqual(host, { isolated: true, memory: 'wasm', backend: 'simd', threads: 3, fallback: null });
});

test('a page that is not isolated gives it with SIMD on the main thread', async () => {
  const host = await hostWith({});
  assert.deepEqual(host, { isolated: false, memory: 'wasm', backend: 'simd', threads: 1, fallback: 'NOT_ISOLATED' });
});

test("a page under script-src 'self' gives it with the JS back end, and keeps its workers", async () => {
  const host = await hostWith({ ...ISOLATION, 'Content-Security-Policy': "script-src 'self'" });
  assert.deepEqual(host, { isolated: true, memory: 'wasm', backend: 'js', threads: 3, fallback: null });
});

test("'wasm-unsafe-eval' brings SIMD back", async () => {
  const host = await hostWith({ ...ISOLATION, 'Content-Security-Policy': "script-src 'self' 'wasm-unsafe-eval'" });
  assert.deepEqual(host, { isolated: true, memory: 'wasm', backend: 'simd', threads: 3, fallback: null });
});

test('with no WebAssembly, an isolated page gives it in shared memory, and any other in plain memory', async () => {
  const shared = await hostWith(ISOLATION, 'delete globalThis.WebAssembly');
  assert.deepEqual(shared, { isolated: true, memory: 'shared', backend: 'js', threads: 3, fallback: null });
  const plain = await hostWith({}, 'delete globalThis.WebAssembly');
  assert.deepEqual(plain, { isolated: false, memory: 'plain', backend: 'js', threads: 1, fallback: 'NOT_ISOLATED' });
});

test.run();
