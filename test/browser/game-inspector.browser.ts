// The inspector in a real page, beside the game.
import assert from 'node:assert/strict';
import { test } from 'uvu';
import { agree, close, pause, until, withGame } from './game-page.js';

test.after(close);

const LAPTOP = { viewport: { width: 1280, height: 800 } };
const PANEL = `document.querySelector('hookwright-inspector').shadowRoot`;
const CAUSES = `${PANEL}.querySelector('pre').textContent`;

async function selectFirst(page, component) {
  await page.locator('button.row', { hasText: component }).click();
  await page.locator('.values').getByText(component).waitFor();
}

test("at 1280×800 it shows all of a turret's values and causes, and leaves the field and the menu clear", () =>
  withGame(async (page) => {
    await page.evaluate('probe.batches()[0].visible = false');
    await page.check('#invincible');
    await page.keyboard.press('i');
    await page.keyboard.press('r');
    await agree(page);
    await until(page, `/onInsert hook of Model/.test(${CAUSES})`);
    await until(page, `probe.figures('Turret').length === 8`);
    await selectFirst(page, 'Turret');
    await until(page, `/insert\\(Footprint\\) #\\d+ ×/.test(${CAUSES})`);
    await pause(page);
    assert.match(await page.evaluate(CAUSES), /system sendWaves\n└─ world.spawn\(Turret/);
    assert.deepEqual(await page.evaluate(`probe.obscured('details, .values .row, pre', ${PANEL})`), []);
    assert.deepEqual(await page.evaluate(`[probe.scrolls(), probe.obscured('.screen, aside')]`), [false, []]);

    const { x, y } = await page.evaluate(`({ ...probe.figures('Carrier')[0].position })`);
    const field = await page.locator('#field').boundingBox();
    await page.mouse.click(field.x + field.width * (0.5 + x / 120), field.y + field.height * (0.5 - y / 90));
    await page.locator('.values').getByText('Enemy').waitFor();
    assert.deepEqual(await page.evaluate(`probe.obscured('details, .values .row, pre', ${PANEL})`), []);

    await page.getByLabel('Entity handle').fill('99999999');
    await page.getByText('Entity #99999999 does not exist').waitFor();
  }, LAPTOP));

test('among 100,000 bullets, a turret that is selected late still shows its spawn', () =>
  withGame(async (page) => {
    await page.evaluate('probe.batches()[0].visible = false');
    await page.check('#invincible');
    await page.keyboard.press('i');
    await page.keyboard.press('r');
    await agree(page);
    await page.fill('#limit', '8');
    await until(page, `probe.number('entities') > 50000`);
    await pause(page);
    await selectFirst(page, 'Turret');
    assert.match(await page.evaluate(CAUSES), /world.spawn\(Turret/);
  }));

test('the panel gives the keyboard back by itself, in a page that does nothing about it', () =>
  withGame(
    async (page) => {
      await page.click('#inspect');
      const focus = () => page.evaluate(`${PANEL}.activeElement?.tagName ?? 'none'`);
      await page.locator('button.row').first().click();
      assert.equal(await focus(), 'none');
      await page.locator('button.row').first().press('Enter');
      assert.equal(await focus(), 'BUTTON');
      await page.keyboard.press('Escape');
      assert.equal(await focus(), 'none');
      for (const key of ['Escape', 'Enter']) {
        await page.getByLabel('Entity handle').click();
        assert.equal(await focus(), 'INPUT');
        await page.keyboard.press(key);
        assert.equal(await focus(), 'none');
      }
    },
    // The game's own listeners for the keys and the focus are all on the window.
    { before: 'window.addEventListener = () => {}' },
  ));

test.run();
