// What keeps a saved game safe, and what the page says when the browser lets it down.
import assert from 'node:assert/strict';
import { App } from 'hookwright';
import { test } from 'uvu';
import { Bullet, Health, Player, Position, Progress, Shield } from '../../examples/bullet-hell/src/game/components.js';
import { game, restart } from '../../examples/bullet-hell/src/game/index.js';
import { saveGame } from '../../examples/bullet-hell/src/game/saves.js';
import { agree, banner, close, PHONE, pause, status, until, withGame } from './game-page.js';

test.after(close);

/** Stores a game of 1,200 points, as `change` leaves it. The result is what `probe.saved` gives for it. */
async function plantSave(page, change = () => {}) {
  const { world } = new App().addPlugins(game);
  restart(world);
  Object.assign(world.resource(Progress), { wave: 4, score: 1200 });
  change(world, world.query(Player).single());
  const bytes = saveGame(world).join();
  await page.evaluate(`caches.open('bullet-hell').then((it) => it.put('save', new Response(Uint8Array.of(${bytes}))))`);
  return bytes;
}

async function assertFailure(page, pattern) {
  await status(page, pattern);
  assert.equal(await page.evaluate(`getComputedStyle(document.getElementById('status')).color`), 'rgb(255, 180, 84)');
}

test('no key or button replaces a save, however often it is pressed, until Save is answered with Replace', () =>
  withGame(async (page) => {
    await page.check('#invincible');
    const good = await plantSave(page);
    for (const key of 'yabcdefghjmnopqstuvwxz') await page.keyboard.press(key);
    for (const cancel of ['n', 'Escape', 'p']) {
      await page.keyboard.press('k');
      await banner(page, 'Replace your save?');
      await page.keyboard.press(cancel);
      await until(page, `probe.banner() !== 'Replace your save?'`);
      await page.keyboard.press('y');
    }
    await page.keyboard.press('r');
    await agree(page);
    await until(page, `probe.number('wave') === 1 && probe.banner() === null`);
    await page.dblclick('#save');
    for (const key of ['k', 'k', 'Enter', 'Space']) await page.keyboard.press(key);
    await banner(page, 'Replace your save?');
    assert.equal(
      await page.textContent('#hint'),
      'Saved: wave 4, 1,200 points, 3 lives\nNow: wave 1, 0 points, 3 lives',
    );
    assert.equal(await page.evaluate('probe.saved()'), good);

    // Another tab saves meanwhile.
    const newer = await plantSave(page, (world) => (world.resource(Progress).score = 5000));
    await agree(page);
    await banner(page, 'Replace the newer save?');
    assert.match(await page.textContent('#hint'), /^Saved: wave 4, 5,000 points/);
    assert.equal(await page.evaluate('probe.saved()'), newer);
    await agree(page);
    await status(page, /^Saved/);
    assert.ok(![good, newer].includes(await page.evaluate('probe.saved()')));
  }));

test('on a small phone, a question keeps the game and the save until it is read, and is not answered where Resume was', () =>
  withGame(
    async (page) => {
      await page.tap('#invincible');
      const good = await plantSave(page);
      await pause(page);
      const resume = await page.locator('#banner').boundingBox();
      const before = await page.evaluate('probe.state().display');
      for (const id of ['save', 'load', 'restart']) {
        const wasReady = await page.evaluate(`(async () => {
          const yes = document.getElementById('replace');
          // The clock stands still, however slow the frames are.
          const now = performance.now();
          performance.now = () => now;
          document.getElementById('${id}').click();
          while (yes.hidden) await probe.frames(1);
          const { disabled } = yes;
          yes.click();
          delete performance.now;
          return !disabled;
        })()`);
        assert.equal(wasReady, false);
        assert.ok((await page.locator('#replace').boundingBox()).y >= resume.y + resume.height);
        assert.deepEqual(await page.evaluate(`probe.obscured('#banner, #keep, #replace')`), []);
        if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/game-${id}.png` });
        await page.tap('#keep');
        await banner(page, 'Paused');
      }
      assert.deepEqual(await page.evaluate('Promise.all([probe.state().display, probe.saved()])'), [before, good]);
    },
    { ...PHONE, viewport: { width: 320, height: 568 } },
  ));

test('a finished game is neither saved nor paused, and its banner starts another', () =>
  withGame(async (page) => {
    const doomed = await plantSave(page, (world, player) => {
      world.despawnAll(world.query(Shield));
      world.set(player, Health, { points: 1 });
      world.spawn(Bullet, Position(world.get(player, Position)));
    });
    await page.tap('#load');
    await page.tap('#replace');
    await status(page, /^Loaded wave 4, 1,200 points, 1 life\./);
    await page.tap('#resume');
    await banner(page, 'Game over');
    await page.tap('#save');
    await assertFailure(page, /finished game cannot be saved/);
    await page.keyboard.press('p');
    await page.evaluate('probe.frames(2)');
    assert.deepEqual(await page.evaluate('Promise.all([probe.banner(), probe.saved()])'), ['Game over', doomed]);

    await plantSave(page, (world, player) => world.despawn(player));
    await page.tap('#load');
    await status(page, /0 lives/);
    await page.evaluate('probe.frames(2)');
    assert.equal(await page.evaluate('probe.banner()'), 'Game over');
    await page.tap('#again');
    await until(page, `probe.banner() === null && probe.number('wave') === 1`);
  }, PHONE));

test('full storage is said plainly, and keeps the old save', () =>
  withGame(async (page) => {
    await pause(page);
    const good = await plantSave(page);
    const session = await page.context().newCDPSession(page);
    await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin, quotaSize: 1 });
    await page.click('#save');
    await page.click('#replace');
    await assertFailure(page, /^Cannot save: storage is full/);
    assert.equal(await page.evaluate('probe.saved()'), good);
  }));

test('with no Cache API, as on plain http, a save still outlives the page; with no storage at all, it says so', () =>
  withGame(
    async (page) => {
      await pause(page);
      await page.keyboard.press('k');
      await status(page, /^Saved/);
      const saved = await page.evaluate('probe.state().display');
      await page.reload();
      await until(page, `probe.number('entities') > 0`);
      await page.keyboard.press('l');
      await agree(page);
      await banner(page, 'Paused');
      assert.deepEqual(await page.evaluate('probe.state().display'), saved);

      await page.evaluate(`void Object.defineProperty(window, 'localStorage', {
        get() { throw new DOMException('Access is denied', 'SecurityError'); } })`);
      await page.keyboard.press('k');
      await assertFailure(page, /^Cannot save: the browser blocks/);
      await page.keyboard.press('l');
      await assertFailure(page, /^Cannot load: the browser blocks/);
    },
    { before: 'delete window.caches' },
  ));

test('with no WebGL, the page says what it needs', () =>
  withGame(
    async (page) => {
      assert.match(await page.innerText('#banner'), /needs WebGL 2/);
      assert.ok(await page.evaluate(`document.getElementById('menu').inert`));
      assert.deepEqual(await page.evaluate(`probe.obscured('#banner, #reload')`), []);
    },
    {
      ...PHONE,
      before: 'HTMLCanvasElement.prototype.getContext = () => null',
      ready: `probe.banner() === 'No WebGL'`,
      expected: /THREE.WebGLRenderer/,
    },
  ));

test('lost graphics pause the game, and an error in a system stops it with no raw message', () =>
  withGame(
    async (page) => {
      await page.check('#invincible');
      await page.evaluate('probe.renderer.forceContextLoss()');
      await banner(page, 'Paused');
      await assertFailure(page, /graphics were lost/);
      await page.evaluate(`void (probe.renderer.render = () => { throw new Error('planted'); })`);
      await banner(page, 'The game has stopped');
      assert.doesNotMatch(await page.innerText('body'), /planted/);
      await page.click('#reload');
      await until(page, `probe.banner() === null && probe.number('entities') > 0`);
    },
    { expected: /planted|CONTEXT_LOST/ },
  ));

test.run();
