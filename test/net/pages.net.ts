// Two Chromium pages, each served by its own process of the demo. They are judged by what they draw.
import assert from 'node:assert/strict';
import { test } from 'uvu';
import { launchChromium } from '../browser/chromium.js';
import { labelOf, play } from './support/pages.js';
import { startDemo, startRedis, stopAll } from './support/processes.js';

const MARKUP = '<img src=x>';

const settings = { REDIS_URL: (await startRedis()).url, BOTS: '0' };
const [browser, ...servers] = await Promise.all([
  launchChromium('--disable-gpu'),
  startDemo(settings),
  startDemo(settings),
]);

/**
 * Pushes a ship sideways towards the middle, in short bursts, until the watcher has drawn it that way from where it
 * was. The middle has no rocks, and a burst cannot carry it out of sight, however slow the watcher's frames are.
 */
async function assertSeenMoving(watcher, name, burst) {
  const from = await labelOf(watcher, name);
  const direction = from.x > 0 ? -1 : 1;
  for (let k = 0; direction * ((await labelOf(watcher, name)).x - from.x) < 20; k++) {
    assert.ok(k < 300, `${name} was not seen to move`);
    await burst(direction);
    await watcher.evaluate('new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 200))');
  }
}

const desk = await play(browser, servers[0].url, 'Ann', { viewport: { width: 480, height: 360 } });
const invitation = new URL(desk.page.url()).hash;
const phone = await play(browser, `${servers[1].url}/${invitation}`, MARKUP, {
  viewport: { width: 300, height: 480 },
  hasTouch: true,
  isMobile: true,
});

test.after(async () => {
  await browser.close();
  await stopAll();
});

test('the phone sees the desk fly by its keyboard', async () => {
  await assertSeenMoving(phone.page, 'Ann', (direction) => desk.page.keyboard.press(direction > 0 ? 'd' : 'ArrowLeft'));
});

test('the desk sees the phone fly by touch', async () => {
  const session = await phone.page.context().newCDPSession(phone.page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  await assertSeenMoving(desk.page, MARKUP, async (direction) => {
    await touch('touchStart', { x: 75, y: 300 });
    await touch('touchMove', { x: 75 + 20 * direction, y: 300 });
    await phone.page.waitForTimeout(60);
    await touch('touchEnd');
  });
});

test("another player's name stays text", async () => {
  assert.deepEqual((await desk.page.locator('#scores span').allTextContents()).sort(), [MARKUP, 'Ann']);
  assert.equal(await desk.page.locator('img').count(), 0);
});

test('a reloaded page takes its seat back', async () => {
  await desk.page.reload();
  await labelOf(desk.page, 'Ann');
  assert.equal(await desk.page.locator('#scores .own span').textContent(), 'Ann');
  assert.equal(await desk.page.locator('#scores li').count(), 2);
  assert.deepEqual([...desk.problems, ...phone.problems], []);
});

test('on a slow link the ship moves in the frame of the key, and the page shows the round trip', async () => {
  const { page, problems } = await play(browser, `${servers[0].url}/?delay=400&jitter=40`, 'Cat');
  await page.evaluate(() => {
    window.moved = new Promise((resolve) => {
      addEventListener('keydown', () => {
        const from = labels.Cat.x;
        requestAnimationFrame(() => resolve(labels.Cat.x - from));
      });
    });
  });
  await page.keyboard.press('d');
  assert.ok((await page.evaluate('moved')) > 0);
  await page.getByText(/^Round trip ([3-9]\d\d|\d{4}) ms.* corrections: \d+$/).waitFor();
  await page.getByText('Added lag: 400 ± 40 ms').click();
  await page.getByText('Added lag: none').waitFor();
  assert.deepEqual(problems, []);
  await page.close();
});

test('when the server stops, the page says so', async () => {
  await Promise.all(servers.map((server) => server.stop('SIGTERM')));
  await desk.page.getByText('The server was shut down.').waitFor();
});

test.run();
