import assert from 'node:assert/strict';
import { test } from 'uvu';
import { agree, close, FIGHTER, hold, pause, until, withGame } from './game-page.js';
import { GAME_FOLDER, vite } from './vite.js';

test.after(close);

/** The canvas alone, with no text over it. */
async function pixels(page) {
  return page.evaluate(async () => {
    await probe.frames(1);
    const { domElement } = probe.renderer;
    const copy = new OffscreenCanvas(160, 120).getContext('2d');
    copy.drawImage(domElement, 0, 0, 160, 120);
    return [...new Uint32Array(copy.getImageData(0, 0, 160, 120).data.buffer)];
  });
}

/** Counts the pixels that differ by more than the stars alone could make them. */
function changed(before, after) {
  const far = (a, b) => [0, 8, 16].some((shift) => Math.abs(((a >> shift) & 255) - ((b >> shift) & 255)) > 120);
  return before.filter((pixel, k) => far(pixel, after[k])).length;
}

/** Restarts, and pauses in the first frame of wave 1, whatever the speed of the machine. */
async function holdingsAfterRestart(page) {
  await page.evaluate(async () => {
    document.getElementById('restart').click();
    const yes = document.getElementById('replace');
    do await probe.frames(2);
    while (yes.disabled);
    yes.click();
    while (probe.figures('Carrier').length === 0) await probe.frames(1);
    document.getElementById('pause').click();
  });
  return page.evaluate('probe.holdings()');
}

test('the development server shows a game that moves, and the keyboard and the pointer fly the fighter', async () => {
  const server = await vite.createServer({ root: GAME_FOLDER, logLevel: 'warn', server: { port: 0 } });
  await server.listen();
  try {
    assert.equal(server.httpServer.address().address, '127.0.0.1');
    await withGame(
      async (page) => {
        await page.check('#invincible');
        const first = await pixels(page);
        await hold(page, 'ArrowLeft', `${FIGHTER}.x < -10`);
        await hold(page, 'w', `${FIGHTER}.y > -20`);

        const field = await page.locator('#field').boundingBox();
        await page.mouse.move(field.x + 0.75 * field.width, field.y + 0.9 * field.height);
        await page.mouse.down();
        await until(page, `Math.hypot(${FIGHTER}.x - 30, ${FIGHTER}.y + 36) < 1 && probe.batches()[0].count > 200`);
        await page.mouse.up();

        await pause(page);
        const second = await pixels(page);
        assert.ok(changed(first, second) > 100, `${changed(first, second)} pixels changed`);
        assert.deepEqual(await pixels(page), second, 'nothing moves in a pause');

        await page.evaluate('probe.batches()[0].visible = false');
        assert.ok(changed(second, await pixels(page)) > 50, 'the one InstancedMesh draws the bullets');
      },
      { server },
    );
  } finally {
    await server.close();
  }
});

test('a ship that is shot down takes its turrets with it, and a restart leaves no mesh or geometry behind', () =>
  withGame(async (page) => {
    const fresh = await holdingsAfterRestart(page);
    assert.ok(fresh.meshes > 40 && fresh.geometries === fresh.meshes, JSON.stringify(fresh));
    assert.equal(await page.evaluate(`probe.figures('Turret').length`), 8);

    await page.check('#invincible');
    await page.click('#pause');
    await hold(page, 'Space', `probe.figures('Carrier').length === 0`);
    await pause(page);
    assert.equal(await page.evaluate(`probe.figures('Turret').length`), 4);
    assert.ok((await page.evaluate(`probe.number('score')`)) > 0);
    const fewer = await page.evaluate('probe.holdings()');
    assert.ok(fewer.meshes < fresh.meshes && fewer.geometries === fewer.meshes, JSON.stringify(fewer));

    for (let k = 0; k < 3; k++) assert.deepEqual(await holdingsAfterRestart(page), fresh);
    assert.equal(await page.evaluate(`probe.number('score')`), 0);
  }));

test('a save outlives the page, and loads as the same picture with the same meshes', () =>
  withGame(async (page) => {
    await page.keyboard.press('l');
    await until(page, `/no saved game/.test(probe.text('status'))`);

    await page.check('#invincible');
    await hold(page, 'Space', `probe.number('entities') > 200`);
    await pause(page);
    await page.keyboard.press('k');
    await until(page, `/^Saved/.test(probe.text('status'))`);
    const saved = await page.evaluate('probe.state()');
    const holdings = await page.evaluate('probe.holdings()');

    await page.reload();
    await until(page, `probe.number('entities') > 0`);
    await page.keyboard.press('l');
    await agree(page);
    await until(page, `/^Loaded/.test(probe.text('status'))`);
    await page.evaluate('probe.frames(2)');
    const loaded = await page.evaluate('probe.state()');
    assert.deepEqual([loaded.display, loaded.glows], [saved.display, saved.glows]);
    assert.equal(loaded.figures.length, saved.figures.length);
    // The two pauses fall at different points of a step, in which no ship flies as far as half a unit.
    saved.figures.forEach(({ name, x, y }, k) => {
      const twin = loaded.figures[k];
      assert.ok(twin.name === name && Math.hypot(twin.x - x, twin.y - y) < 0.5, JSON.stringify([name, x, y, twin]));
    });
    assert.deepEqual(await page.evaluate('probe.holdings()'), holdings);

    await page.evaluate(async () => (await caches.open('bullet-hell')).put('save', new Response('damaged')));
    await page.keyboard.press('l');
    await until(page, `probe.text('status') === 'Cannot load: the saved game is damaged.'`);
    await page.evaluate('probe.frames(2)');
    assert.deepEqual(await page.evaluate('probe.state()'), loaded, 'a damaged save leaves the game as it was');
  }));

test('the slider reaches 100,000 bullets, the display follows, and they end the game', () =>
  withGame(async (page) => {
    // Software WebGL takes seconds over a frame of these, so they are counted and not drawn.
    await page.evaluate('probe.batches()[0].visible = false');
    await page.locator('#limit').press('End');
    assert.equal(await page.textContent('#limit-shown'), '100,000');
    await until(page, `probe.batches()[0].count >= 95000 && probe.number('entities') >= 95000`);
    await until(page, `probe.number('spawns') > 10000 && probe.number('simulation') > 0`);
    await until(page, `probe.banner() === 'Game over'`);
    assert.equal(await page.evaluate(`probe.figures('Fighter').length`), 0);
  }));

test('a key shows and hides the inspector', () =>
  withGame(async (page) => {
    await page.keyboard.press('i');
    for (const text of ['Turret', 'moveGlows', 'Health'])
      await page.locator('#inspector').getByText(text).first().waitFor();
    await page.keyboard.press('i');
    await until(page, `document.getElementById('inspector').childElementCount === 0`);
  }));

test.run();
