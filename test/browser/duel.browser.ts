import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { test } from 'uvu';
import { launchChromium, newPage, poll } from './chromium.js';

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

/** Waits until Rose's machine has this input of a player's. */
const untilInput = (page, player, condition) =>
  poll(page, () =>
    page.evaluate(`Promise.all([import('/src/main.ts'), import('/src/parts.ts')]).then(([{ machines }, { Pads }]) => {
      const [x, buttons] = ['x', 'buttons'].map((field) => machines[1].world.resource(Pads)[field][${player}]);
      return ${condition};
    })`),
  );

/** Stops both computer players before the first round starts. */
const stopBots = (page) =>
  page.evaluate(`for (const box of document.querySelectorAll('.computer')) box.checked = false`);

test('the computers fight over a bad link with rollbacks, and both checksums agree', () =>
  withDuel('desktop', { viewport: { width: 1280, height: 720 } }, async (page) => {
    await page.locator('#delay').fill('120');
    await page.locator('#loss').fill('15');
    assert.equal(await page.textContent('#delay-value'), '120 ms');
    await untilTick(page, 200);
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
    await untilInput(page, 0, 'x === 4 && buttons === 0');
    // The hull is drawn there too, in Cyan's colour.
    await page.waitForFunction(`{
      const view = document.querySelectorAll('canvas')[1];
      const copy = new OffscreenCanvas(view.width, view.height).getContext('2d');
      copy.drawImage(view, 0, 0);
      const { data } = copy.getImageData(view.width * 0.25, view.height * 0.15, view.width * 0.75, view.height * 0.85);
      new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffffe03e).length > 3;
    }`);
  }));

test('every dash of either player reaches one tick, at 144 Hz', () =>
  withDuel('taps', { viewport: { width: 900, height: 600 } }, async (page) => {
    await stopBots(page);
    const dashes = await page.evaluate(`Promise.all([import('/src/main.ts'), import('/src/parts.ts')]).then(
      ([{ machines }, { Pads }]) => machines.map(({ match, world, player }) => {
        // With the other gone, it neither guesses nor stalls.
        match.drop(1 - player);
        Object.assign(match.input, { x: 0, y: 0, buttons: 0 });
        match.update(0.1);
        let count = 0;
        for (let frame = 0; frame < 120; frame++) {
          const code = ['KeyG', 'KeyL'][player];
          if (frame % 5 === 0 && frame < 100) for (const type of ['keydown', 'keyup']) dispatchEvent(new KeyboardEvent(type, { code }));
          const { tick } = match;
          match.update(1 / 144);
          if (match.tick > tick && world.resource(Pads).buttons[player] === 2) count++;
        }
        return count;
      }))`);
    assert.deepEqual(dashes, [20, 20]);
  }));

test('a finger flies the fighter on a phone, and the page fits a small one', () =>
  withDuel('phone', { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true }, async (page) => {
    await stopBots(page);
    const { x, y } = await page.locator('canvas').first().boundingBox();
    const touch = await page.context().newCDPSession(page);
    await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x: x + 50, y: y + 150 }] });
    await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [{ x: x + 120, y: y + 150 }] });
    await untilInput(page, 0, 'x === 4 && buttons === 1');
    assert.ok(await page.locator('.dash').first().isVisible());
    await assertFits(page);
    await page.setViewportSize({ width: 375, height: 553 });
  }));

test("after a click on any label, the arrows are the game's again", () =>
  withDuel('labels', { viewport: { width: 1280, height: 720 } }, async (page) => {
    const rose = page.locator('.computer').last();
    for (const label of await page.locator('label').all()) {
      await rose.evaluate((box) => Object.assign(box, { checked: true }));
      const { width, height } = await label.boundingBox();
      await label.click({ position: { x: width - 5, y: height / 2 } });
      await page.waitForFunction('document.activeElement === document.body');
      await page.keyboard.press('ArrowUp');
      assert.equal(await rose.isChecked(), false);
    }
  }));

test('the first finger steers on while a second comes and goes, and a small phone says that Rose is watched', () =>
  withDuel('small', { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true }, async (page) => {
    await stopBots(page);
    const { x, y } = await page.locator('canvas').first().boundingBox();
    const touch = await page.context().newCDPSession(page);
    const send = (type, ...touchPoints) => touch.send('Input.dispatchTouchEvent', { type, touchPoints });
    const [first, second] = [0, 1].map((id) => ({ id, x: x + 50 + 150 * id, y: y + 100 }));
    await send('touchStart', first);
    await send('touchStart', first, second);
    await send('touchEnd', second);
    await send('touchMove', { ...first, x: x + 120 });
    assert.ok(await page.getByText('Only watched').isVisible());
    await untilInput(page, 0, 'x === 4');
  }));

test.run();
