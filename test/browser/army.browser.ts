import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { test } from 'uvu';
import { launchChromium, newPage, poll } from './chromium.js';

const root = fileURLToPath(new URL('../../examples/army/', import.meta.url));
const vite = await import(pathToFileURL(createRequire(root).resolve('vite')).href);
const serve = (preview) => vite.preview({ root, logLevel: 'warn', preview: { port: 0, ...preview } });
const dev = await (await vite.createServer({ root, logLevel: 'warn', server: { port: 0 } })).listen();
const [built, unisolated] = [await serve(), await serve({ headers: { 'Cross-Origin-Opener-Policy': 'unsafe-none' } })];
const browser = await launchChromium();

test.after(() => Promise.all([browser, dev, built, unisolated].map((each) => each.close())));

const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

/** With SCREENSHOTS set to a folder, each test leaves a picture there. */
async function withArmy(name, { server, tanks = 1000, script = '', ...options }, run) {
  const { page, problems } = await newPage(browser, options);
  await page.addInitScript(`Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 }); ${script}`);
  await page.goto(`${server.resolvedUrls.local[0]}?tanks=${tanks}`);
  await run(page);
  assert.deepEqual(await page.getByRole('alert').allTextContents(), []);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/army-${name}.png` });
  const size = await page.evaluate('[document.documentElement.scrollWidth, document.documentElement.scrollHeight]');
  assert.deepEqual(size, Object.values(page.viewportSize()));
  await page.close();
  // React Three Fiber uses a class that three.js has deprecated.
  assert.deepEqual(
    problems.filter((problem) => !problem.startsWith('THREE.Clock')),
    [],
  );
}

const button = (page, name) => page.getByRole('button', { name });
const tally = (page) => page.textContent('.tally');

/** Until the mode has a time, and the battle has gone on in it. */
async function runIn(page, mode) {
  await button(page, mode).click();
  await poll(page, async () => Number.parseFloat(await button(page, mode).locator('output').textContent()) > 0);
  const before = await tally(page);
  await poll(page, async () => (await tally(page)) !== before);
}

/** For red and for blue, how many pixels of the field have it, and their mean distance from the left. */
async function coloursOf(page) {
  const picture = (await page.locator('main').screenshot()).toString('base64');
  return page.evaluate(`(async () => {
    const image = await createImageBitmap(await (await fetch('data:image/png;base64,${picture}')).blob());
    const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    const sides = [{ pixels: 0, x: 0 }, { pixels: 0, x: 0 }];
    for (let at = 0; at < data.length; at += 4) {
      if (Math.abs(data[at] - data[at + 2]) < 60) continue;
      const side = sides[+(data[at] < data[at + 2])];
      side.x += ((at / 4) % image.width - side.x) / ++side.pixels;
    }
    return sides;
  })()`);
}

test('as it is served, each mode runs the battle, draws each army on its side and is timed; a pause holds it', () =>
  withArmy('laptop', { server: dev, viewport: { width: 1024, height: 600 } }, async (page) => {
    for (const mode of ['Plain loops', 'On threads', 'Kernels']) {
      await runIn(page, mode);
      const [red, blue] = await coloursOf(page);
      assert.ok(red.pixels > 1000 && blue.pixels > 1000 && red.x > blue.x + 100, JSON.stringify({ mode, red, blue }));
    }
    assert.equal(page.workers().length, 1);
    assert.equal((await page.locator('li output').allTextContents()).filter((time) => time >= 0).length, 8);

    await button(page, 'Pause').click();
    const held = [await coloursOf(page), await tally(page)];
    for (let k = 0; k < 10; k++) await page.evaluate('new Promise(requestAnimationFrame)');
    assert.deepEqual([await coloursOf(page), await tally(page)], held);
    await button(page, 'Resume').click();
    await runIn(page, 'Kernels');
  }));

test('as built, on a phone: another number of tanks starts another battle, and ends the threads of the last', () =>
  withArmy('phone', { server: built, ...PHONE }, async (page) => {
    await runIn(page, 'On threads');
    const [worker] = page.workers();
    await page.getByLabel('Tanks').selectOption('5000');
    await poll(page, async () => /^2,\d{3} red, 2,\d{3} blue/.test(await tally(page)));
    await runIn(page, 'On threads');
    await poll(page, () => !page.workers().includes(worker));
    for (const { pixels } of await coloursOf(page)) assert.ok(pixels > 300, `${pixels} pixels`);
  }));

test('with no threads and no WebGL it says so, and still times the other modes', () => {
  const script = `const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind) { return kind === '2d' ? getContext.call(this, kind) : null; };`;
  const viewport = { width: 320, height: 568 };
  return withArmy('bare', { server: unisolated, script, ...PHONE, viewport }, async (page) => {
    await page.getByText('This browser has no WebGL').waitFor();
    await page.getByText('No threads here: this page cannot share memory').waitFor();
    assert.ok(await button(page, 'On threads').isDisabled());
    for (const mode of ['Plain loops', 'Kernels']) await runIn(page, mode);
  });
});

test.run();
