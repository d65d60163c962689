// The allocation scenarios again, in Chromium. Its small integers have 31 bits where Node's have 32, so a word of a
// bitset that is free to pass between functions in Node can be garbage here.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { test } from 'uvu';
import { BYTES_PER_OPERATION_LIMIT } from '../allocation/measure.js';
import { launchChromium, newPage } from './chromium.js';

// With a large young generation, emptied before each round, no collection can hide a round's bytes.
const FLAGS = [
  '--enable-precise-memory-info',
  '--js-flags=--expose-gc --min-semi-space-size=32 --max-semi-space-size=32',
];
const V8_MODULE = `
  export const getHeapStatistics = () => ({ used_heap_size: performance.memory.usedJSHeapSize, external_memory: 0 });
  export class GCProfiler {
    start() { gc({ type: 'minor' }); }
    stop() { return { statistics: [] }; }
  }`;
const IMPORTS = { hookwright: '/dist/index.js', 'node:v8': '/v8.js' };

async function resultsOf(browser, program) {
  const { page } = await newPage(browser);
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    const map = `<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;
    if (pathname === '/') return route.fulfill({ contentType: 'text/html', body: map });
    if (pathname === '/v8.js') return route.fulfill({ contentType: 'text/javascript', body: V8_MODULE });
    return route.fulfill({ path: fileURLToPath(new URL(`../..${pathname}`, import.meta.url)) });
  });
  await page.goto('http://localhost/');
  const printed = page.waitForEvent('console', { timeout: 0 });
  await page.evaluate(`globalThis.process = { argv: [] }; import('/test/allocation/${program}')`);
  return JSON.parse((await printed).text());
}

test('nothing that promises not to allocate does so in Chromium', async () => {
  const browser = await launchChromium(...FLAGS);
  try {
    const results = await resultsOf(browser, 'operations.js');
    results['half a frame of an App'] = (await resultsOf(browser, 'frames.js')).bytesPerHalfFrame;
    if (process.env.SHOW) console.log(results);
    const names = Object.keys(results);
    assert.deepEqual(
      names.filter((name) => results[name] >= BYTES_PER_OPERATION_LIMIT),
      names.filter((name) => name.startsWith('control')),
      JSON.stringify(results, null, 1),
    );
  } finally {
    await browser.close();
  }
});

test.run();
