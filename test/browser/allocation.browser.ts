// The allocation scenarios again, in Chromium. Its small integers have 31 bits where Node's have 32, so a word of a
// bitset that is free to pass between functions in Node can be garbage here.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { test } from 'uvu';
import { BYTES_PER_OPERATION_LIMIT } from '../allocation/measure.js';
import { launchChromium, newPage } from './chromium.js';

// With a large young generation, emptied before each round, no collection can hide a round's bytes.
const JS_FLAGS = '--js-flags=--expose-gc --min-semi-space-size=32 --max-semi-space-size=32';
const V8_MODULE = `
  export const getHeapStatistics = () => ({ used_heap_size: performance.memory.usedJSHeapSize, external_memory: 0 });
  export class GCProfiler {
    start() { gc({ type: 'minor' }); }
    stop() { return { statistics: [] }; }
  }`;
const IMPORTS = { hookwright: '/dist/index.js', 'node:v8': '/v8.js' };

async function resultsOf(browser, program, args) {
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
  const argv = JSON.stringify(['chromium', program, ...args]);
  await page.evaluate(`globalThis.process = { argv: ${argv} }; import('/test/allocation/${program}')`);
  return JSON.parse((await printed).text());
}

/** Runs `check` with a function that gives the results of a program. */
async function inChromium(jsFlags, check) {
  const browser = await launchChromium('--enable-precise-memory-info', `${JS_FLAGS} ${jsFlags}`);
  try {
    await check((program, ...args) => resultsOf(browser, program, args));
  } finally {
    await browser.close();
  }
}

function assertOnlyControlsAllocate(results) {
  if (process.env.SHOW) console.log(results);
  const names = Object.keys(results);
  assert.deepEqual(
    names.filter((name) => results[name] >= BYTES_PER_OPERATION_LIMIT),
    names.filter((name) => name.startsWith('control')),
    JSON.stringify(results, null, 1),
  );
}

test('nothing that promises not to allocate does so in Chromium', () =>
  inChromium('', async (run) => {
    const results = await run('operations.js');
    results['half a frame of an App'] = (await run('frames.js')).bytesPerHalfFrame;
    assertOnlyControlsAllocate(results);
  }));

// What V8 inlines depends on timing, so the test above can pass by luck. This is the worst case, every time.
// Compiling on the main thread makes the warm-up short on any machine.
test('nor with no inlining, but for the fractions that pass through an accessor, which any call boxes', () =>
  inChromium('--no-turbo-inlining --no-concurrent-recompilation', async (run) => {
    const results = await run('operations.js', '', '30');
    delete results['fractional values written to a draft'];
    delete results['fractions through accessors'];
    delete results['a bubbling event, direct and queued'];
    assertOnlyControlsAllocate(results);
  }));

test.run();
