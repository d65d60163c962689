// Opens the built game in Chromium, and plays it. Every wait is for a condition, never for a time.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { launchChromium, newPage } from './chromium.js';
import { GAME_FOLDER, vite } from './vite.js';

const browser = await launchChromium();
const built = await vite.preview({ root: GAME_FOLDER, logLevel: 'warn', preview: { port: 0 } });

export const close = () => Promise.all([browser.close(), built.close()]);

export const FIGHTER = `probe.figures('Fighter')[0].position`;
export const PHONE = { viewport: { width: 375, height: 553 }, hasTouch: true, isMobile: true };
const STARTED = `probe.number('wave') === 1 && probe.number('entities') > 0`;

/**
 * Opens the game for `play`, and then requires a console with nothing in it but what `expected` matches.
 * `before` is a script that runs ahead of the page's own. The other options are Playwright's, for the device.
 */
export async function withGame(
  play,
  { server = built, before = '', ready = STARTED, expected = /$./, ...device } = {},
) {
  const { page, problems } = await newPage(browser, device);
  try {
    await page.addInitScript({ path: fileURLToPath(new URL('game-probe.js', import.meta.url)) });
    if (before) await page.addInitScript(before);
    await page.goto(server.resolvedUrls.local[0]);
    await until(page, ready);
    await play(page);
  } finally {
    await page.close();
    // An error in the page explains a failed wait better than the time-out does.
    assert.deepEqual(
      problems.filter((problem) => !expected.test(problem)),
      [],
    );
  }
}

export function until(page, condition) {
  return page.waitForFunction(condition);
}

export function banner(page, headline) {
  return until(page, `probe.banner() === ${JSON.stringify(headline)}`);
}

export function status(page, pattern) {
  return until(page, `${pattern}.test(probe.text('status'))`);
}

export async function hold(page, key, condition) {
  await page.keyboard.down(key);
  await until(page, condition);
  await page.keyboard.up(key);
}

export async function pause(page) {
  await page.keyboard.press('p');
  await banner(page, 'Paused');
}

/** Says yes to the question that is up, or about to be. */
export async function agree(page) {
  await page.locator('#replace:enabled').waitFor();
  await page.keyboard.press('y');
}
