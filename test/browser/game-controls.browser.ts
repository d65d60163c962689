// The game by touch alone and by keyboard alone, and with its inspector open.
import assert from 'node:assert/strict';
import { test } from 'uvu';
import { agree, banner, close, FIGHTER, hold, PHONE, pause, status, until, withGame } from './game-page.js';

test.after(close);

const CONTROLS = 'button, input, #status';

async function assertAllInView(page) {
  assert.deepEqual(await page.evaluate(`[probe.scrolls(), probe.obscured('${CONTROLS}')]`), [false, []]);
}

/** `touch(type, ...fingers)`, where each finger is [id, x, y]. A start or a move lists all that are down. */
async function touchScreen(page) {
  const session = await page.context().newCDPSession(page);
  return (type, ...fingers) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints: fingers.map(([id, x, y]) => ({ id, x, y })) });
}

const near = (x, y) => `Math.hypot(${FIGHTER}.x - ${x}, ${FIGHTER}.y - ${y}) < 0.5`;

test('by touch alone, a small phone pauses, saves, loads and restarts with all in view', () =>
  withGame(async (page) => {
    await page.tap('#invincible');
    await page.tap('#pause');
    await banner(page, 'Paused');
    assert.equal(await page.innerText('#pause'), 'Resume');
    assert.equal(await page.locator('kbd:visible').count(), 0);
    await page.tap('#save');
    await status(page, /^Saved/);
    await assertAllInView(page);
    const saved = await page.evaluate('probe.state().display');

    await page.tap('#restart');
    await page.tap('#replace');
    await banner(page, null);
    await page.tap('#load');
    await page.tap('#replace');
    await banner(page, 'Paused');
    assert.deepEqual(await page.evaluate('probe.state().display'), saved);
    await assertAllInView(page);

    await page.tap('#save');
    await banner(page, 'Replace your save?');
    await assertAllInView(page);
    await page.tap('#replace');
    await status(page, /^Saved/);
    await banner(page, 'Paused');
    const { x, y } = await page.locator('#banner').boundingBox();
    await page.touchscreen.tap(x + 20, y + 20);
    await banner(page, null);
    assert.equal(await page.innerText('#pause'), 'Pause');

    const heights = await page.$$eval('aside button', (all) => all.map((button) => button.offsetHeight));
    assert.ok(Math.min(...heights) >= 44, String(heights));
    for (const [width, height] of [
      [320, 454],
      [667, 331],
      [768, 950],
    ]) {
      await page.setViewportSize({ width, height });
      await page.evaluate('probe.frames(2)');
      await assertAllInView(page);
    }
  }, PHONE));

test('the first finger flies the ship from a distance, and a second only presses buttons', () =>
  withGame(async (page) => {
    await page.tap('#invincible');
    const touch = await touchScreen(page);
    // A unit of the field is 3.125 pixels, and the ship starts at (0, -30), which is the pixel (187.5, 234).
    await touch('touchStart', [0, 187.5, 234.4]);
    await until(page, near(0, -30 + 44 / 3.125));
    await touch('touchEnd');

    await touch('touchStart', [0, 100, 340]);
    await touch('touchMove', [0, 162.5, 365]);
    await until(page, near(20, -24));
    await touch('touchStart', [0, 162.5, 365], [1, 30, 60]);
    await touch('touchMove', [0, 162.5, 365], [1, 30, 160]);
    await touch('touchEnd', [1, 30, 160]);
    await touch('touchMove', [0, 100, 365]);
    await until(page, `${near(0, -24)} && probe.number('score') > 0`);

    const { x, y } = await page.locator('#pause').boundingBox();
    await touch('touchStart', [0, 100, 365], [1, x + 20, y + 20]);
    await touch('touchEnd', [1, x + 20, y + 20]);
    await banner(page, 'Paused');
  }, PHONE));

test('by keyboard alone, every control is reached, and Escape gives the keys back from each', () =>
  withGame(async (page) => {
    const focus = `(document.activeElement.shadowRoot ?? document).activeElement`;
    const tabTo = async (selector) => {
      for (let presses = 0; !(await page.evaluate(`${focus}.matches('${selector}')`)); presses++) {
        assert.ok(presses < 60, `Tab never reaches ${selector}`);
        await page.keyboard.press('Tab');
      }
    };
    await pause(page);
    await assertAllInView(page);
    await tabTo('#limit');
    await page.keyboard.press('ArrowLeft');
    assert.equal(await page.textContent('#limit-shown'), '250');
    await tabTo('#invincible');
    await page.keyboard.press('Space');
    assert.ok(await page.isChecked('#invincible'));
    await tabTo('#save');
    await page.keyboard.press('Enter');
    await status(page, /^Saved/);
    await page.keyboard.press('i');

    for (const control of ['#inspect', 'summary', 'input[aria-label]', 'button.row', '#limit', '#invincible']) {
      await tabTo(control);
      await page.keyboard.press('Escape');
      assert.equal(await page.evaluate('document.activeElement.tagName'), 'BODY', control);
    }
    await page.keyboard.press('r');
    await agree(page);
    await hold(page, 'ArrowLeft', `${FIGHTER}.x < -5`);
    await page.keyboard.press('l');
    await agree(page);
    await banner(page, 'Paused');
    await until(page, near(0, -30));
  }));

test('a control that was clicked leaves Space and the arrows to the game', () =>
  withGame(async (page) => {
    await page.check('#invincible');
    await page.click('#inspect');
    for (const control of ['button.row', 'pre', 'summary', '#limit', 'label[for=limit]', '#save']) {
      await page.locator(control).first().click();
      assert.equal(await page.evaluate('document.activeElement.tagName'), 'BODY', control);
      if (control === '#limit') await page.fill('#limit', '0');
    }
    await hold(page, 'ArrowDown', `${FIGHTER}.y < -35`);
    await hold(page, 'Space', `probe.number('score') > 0`);
  }));

test('a shortcut goes by the letter on the key, in any layout', () =>
  withGame(async (page) => {
    await page.check('#invincible');
    const session = await page.context().newCDPSession(page);
    const send = (type, key, code) => session.send('Input.dispatchKeyEvent', { type, key, code });
    const press = async (key, code, condition) => {
      await send('keyDown', key, code);
      await until(page, condition);
      await send('keyUp', key, code);
    };
    await press('z', 'KeyW', `${FIGHTER}.y > -25`); // AZERTY
    await press('p', 'KeyR', `probe.banner() === 'Paused'`); // Dvorak
    await press('з', 'KeyP', `probe.banner() === null`); // Russian
    await press('P', 'KeyP', `probe.banner() === 'Paused'`); // Caps Lock
    assert.ok((await page.evaluate(`${FIGHTER}.y`)) > -25, 'nothing restarted the game');
    await press('r', 'KeyS', `probe.banner() === 'Start again?'`); // Colemak
  }));

test.run();
