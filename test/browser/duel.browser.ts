import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { test } from 'uvu';
import { launchChromium, newPage } from './chromium.js';

const root = fileURLToPath(new URL('../../examples/duel/', import.meta.url));
const vite = await import(pathToFileURL(createRequire(root).resolve('vite')).href);
const server = await (await vite.createServer({ root, logLevel: 'warn', server: { port: 0 } })).listen();
const browser = await launchChromium();

test.after(async () => {
  await browser.close();
  await server.close();
});

async function assertFits(page) {
  const size = await page.evaluate('[document.documentElement.scrollWidth, document.documentElement.scrollHeight]');
  assert.deepEqual(size, Object.values(page.viewportSize()));
}

/** With SCREENSHOTS set to a folder, each test leaves a picture there. */
async function withDuel(name, options, run) {
  const { page, problems } = await newPage(browser, options);
  await page.goto(`${server.resolvedUrls.local[0]}?synctest`);
  await run(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/duel-${name}.png` });
  await assertFits(page);
  await page.close();
  assert.deepEqual(problems, []);
}

const untilTick = (page, tick) =>
  page.waitForFunction(`+/at tick (\\d+)/.exec(document.getElementById('status').textContent)?.[1] > ${tick}`);

/** Waits until Cyan's hull is seen on the other machine's view, right of this part of its width. */
const untilCyanIsPast = (page, part) =>
  page.waitForFunction(`{
    const view = document.querySelectorAll('canvas')[1];
    const copy = new OffscreenCanvas(view.width, view.height).getContext('2d');
    copy.drawImage(view, 0, 0);
    const { data } = copy.getImageData(view.width * ${part}, view.height * 0.15, 12, view.height * 0.17);
    new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffffe03e).length > 3;
  }`);

/** Stops both computer players before the first round starts. */
const stopBots = (page) =>
  page.evaluate(`for (const box of document.querySelectorAll('.computer')) box.checked = false`);

test('the computers fight over a bad link with rollbacks, and both checksums agree', () =>
  withDuel('desktop', { viewport: { width: 1280, height: 720 } }, async (page) => {
    await page.locator('#delay').fill('120');
    await page.locator('#loss').fill('15');
    assert.equal(await page.textContent('#delay-value'), '120 ms');
    await untilTick(page, 330);
    await page.waitForFunction(`[...document.querySelectorAll('.rollbacks')].every((one) => one.textContent > 0)`);
    const [first, second] = await page.locator('.checksum').allTextContents();
    assert.ok(first === second && first !== '00000000', `${first} and ${second}`);
  }));

test('a key takes over from the computer, and the other machine sees the move', () =>
  withDuel('keyboard', { viewport: { width: 900, height: 600 } }, async (page) => {
    await page.keyboard.down('d');
    assert.deepEqual(await page.locator('.computer').evaluateAll((boxes) => boxes.map((box) => box.checked)), [
      false,
      true,
    ]);
    await stopBots(page);
    await untilCyanIsPast(page, 0.25);
  }));

test('a finger flies the fighter on a phone, and the page fits a small one', () =>
  withDuel('phone', { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true }, async (page) => {
    await stopBots(page);
    const { x, y } = await page.locator('canvas').first().boundingBox();
    const touch = await page.context().newCDPSession(page);
    await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x: x + 50, y: y + 150 }] });
    await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [{ x: x + 120, y: y + 150 }] });
    await untilCyanIsPast(page, 0.25);
    assert.ok(await page.locator('.dash').first().isVisible());
    await assertFits(page);
    await page.setViewportSize({ width: 375, height: 553 });
  }));

test.run();
