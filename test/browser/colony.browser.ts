// Plays the colony in Chromium. Every wait is for a condition, never for a time.
import assert from 'node:assert/strict';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { test } from 'uvu';
import { launchChromium, newPage, poll } from './chromium.js';
import { reactCompiler } from './react-compiler.js';
import { exampleFolder, vite } from './vite.js';

const COLONY = exampleFolder('colony');
const browser = await launchChromium();
test.after(() => browser.close());

async function play(server, device, expected, run) {
  const { page, problems } = await newPage(browser, device);
  try {
    await page.goto(server.resolvedUrls.local[0]);
    await run(page, problems);
  } finally {
    await page.close();
    await server.close();
    assert.deepEqual(
      problems.filter((problem) => !expected.test(problem)),
      [],
    );
  }
}

const button = (page, name, pressed?) => page.getByRole('button', { name, pressed });
const nothingIsLeft = (page) => page.getByText('· 0 bodies · 0 sprites').waitFor();

/** Where a spot of the island is in the element that shows it. */
async function spot(page, x, y) {
  const { width, height } = await page.locator('.field').boundingBox();
  const scale = Math.min(width / 20, height / 18);
  return { position: { x: width / 2 + x * scale, y: height / 2 + (y - 0.8) * scale } };
}

/** Evaluates an expression among the game's modules, which the development server hands out. */
function inGame(page, expression) {
  const modules = ['main.tsx', 'game/components.ts', 'physics/index.ts', 'view/scene.ts', 'game/inventory.ts'];
  return page.evaluate(`Promise.all(${JSON.stringify(modules)}.map((path) => import('/src/' + path)))
    .then(([{ app }, c, { Physics }, { Scene }, { give, itemOf }], { world } = app) => ${expression})`);
}

async function assertHooksAreTrue(page) {
  const [bodies, solids, sprites, looks] = await inGame(
    page,
    `[world.resource(Physics).bodies.len(), world.query(c.Solid).count(),
      world.resource(Scene).figures.children.length, world.query(c.Look).count()]`,
  );
  assert.ok(bodies > 20);
  assert.deepEqual([bodies, sprites], [solids, looks]);
}

test('under the React Compiler and Fast Refresh, by mouse and keys: menu, orders, undo, save, reload, load, edits while it runs, and quit', async () => {
  // A copy, since it is edited.
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'colony-')));
  const root = join(parent, 'colony');
  symlinkSync(join(COLONY, '../node_modules'), join(parent, 'node_modules'), 'junction');
  cpSync(COLONY, root, { recursive: true, filter: (path) => !['node_modules', 'dist'].includes(basename(path)) });
  symlinkSync(join(COLONY, 'node_modules'), join(root, 'node_modules'), 'junction');
  const compiled = new Set();
  const plugins = [reactCompiler(compiled)];
  const server = await vite.createServer({ root, plugins, cacheDir: '.vite', logLevel: 'silent', server: { port: 0 } });
  const sail = join(root, 'src/game/systems/sail.ts');
  const source = readFileSync(sail, 'utf8');
  const laptop = { viewport: { width: 900, height: 640 } };

  await play(await server.listen(), laptop, /a slip|Failed to (reload|fetch)|status of 500/, async (page, problems) => {
    await button(page, 'New colony').click();
    await button(page, 'Ash', true).waitFor();
    await inGame(page, 'world.set(world.query(c.Ship).single(), c.Ship, { secondsLeft: 5000, speed: 0.001 })');
    await page.keyboard.press('b');
    await page.locator('.field').click(await spot(page, 0.7, 1.7));
    await page.locator('.field').click(await spot(page, -3.9, 2.1));
    await button(page, /Briar.*berries/, true).waitFor();
    await inGame(page, 'Array.from({ length: 1200 }, () => app.step()).length');
    await button(page, 'Invite').click();
    await button(page, 'Clover', true).waitFor();

    await page.keyboard.press('p');
    await page.keyboard.press('2');
    await page.keyboard.press('Control+z');
    await button(page, 'Clover').waitFor({ state: 'detached' });
    await assertHooksAreTrue(page);
    await button(page, 'Redo').click();
    await button(page, 'Clover', false).waitFor();
    await button(page, 'Briar', true).waitFor();
    await button(page, 'Ash').click();
    await button(page, 'Ash', true).waitFor();

    await button(page, 'Save').click();
    await page.getByText('Saved.').waitFor();
    assert.ok(await button(page, 'Load').isEnabled());
    const shown = () => page.locator('header .pill, aside').allInnerTexts();
    const saved = await shown();
    await page.reload();
    await nothingIsLeft(page);
    await button(page, 'Load').click();
    await page.getByRole('heading', { name: 'Paused' }).waitFor();
    assert.deepEqual(await shown(), saved);
    await assertHooksAreTrue(page);

    await button(page, 'Pause').click();
    const settlers = await inGame(page, 'globalThis.kept = [...world.query(c.Settler)]');
    const edit = async (from, to, hasLanded) => {
      assert.ok(source.includes(from));
      writeFileSync(sail, source.replace(from, to));
      await hasLanded();
      // The other systems run on.
      const rests = () => inGame(page, '[...world.query(c.Grazes)].map((sheep) => world.get(sheep, c.Grazes).rest)');
      const [before] = await rests();
      await poll(page, async () => Math.abs((await rests())[0] - before) > 0.2);
    };
    const countdown = 'Math.max(0, secondsLeft[slot] - time.delta)';
    const clockShows = (text) => () => page.getByRole('timer').getByText(text).waitFor();
    const isReported = (text) => () => poll(page, () => problems.some((problem) => problem.includes(text)));
    await edit(countdown, '754', clockShows('12:34'));
    await edit(countdown, '(() => { throw new Error("a slip in a step") })()', isReported('a slip in a step'));
    await edit(
      'export const',
      'throw new Error("a slip in a module");\nexport const',
      isReported('a slip in a module'),
    );
    await edit(countdown, '(', isReported('status of 500'));
    await edit(countdown, '1425', clockShows('23:45'));
    assert.deepEqual(await inGame(page, '[globalThis.kept, [...world.query(c.Settler)]]'), [settlers, settlers]);

    // Every panel goes on after an edit to it, or to the page above it.
    for (const name of ['Goal', 'Settlers', 'Page']) {
      const file = join(root, `src/ui/${name}.tsx`);
      writeFileSync(file, readFileSync(file, 'utf8').replace(/<(section|main) /, `$&title="${name} edited" `));
      await page.getByTitle(`${name} edited`).waitFor();
    }
    await inGame(page, `c.GOODS.map((good) => give(world, world.query(c.Camp).single(), itemOf(world, good), 60))`);
    for (const storey of ['footing', 'tower', 'lamp']) await button(page, `Build the ${storey}`).click();
    assert.deepEqual(await inGame(page, 'globalThis.kept'), settlers);
    for (const name of ['Goal', 'Settlers', 'Saves', 'Banner', 'Inventory'])
      assert.ok(compiled.has(`${name}.tsx`), name);

    await button(page, 'Play again').click();
    await button(page, 'Build the footing').waitFor();
    await button(page, 'Clover').waitFor({ state: 'detached' });
    await assertHooksAreTrue(page);
    await inGame(page, `world.resource(c.Play).next = 'lost'`);
    await page.getByText(/quicker work\.$/).waitFor();
    await button(page, 'Quit').click();
    await nothingIsLeft(page);
    assert.deepEqual(await inGame(page, '[world.entityCount, world.resource(Physics).colliders.len()]'), [0, 0]);
  }).finally(() => rmSync(parent, { recursive: true, force: true }));
});

test('by touch, on a phone, as built: all of it fits, and a damaged save is refused', async () => {
  const server = await vite.preview({ root: COLONY, logLevel: 'warn', preview: { port: 0 } });
  await play(server, { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true }, /$./, async (page) => {
    await page.evaluate(`localStorage.setItem('hookwright-colony', btoa('no save'))`);
    await button(page, 'New colony').tap();
    await button(page, 'Pause').tap();
    await button(page, 'Briar').tap();
    await page.locator('.field').tap(await spot(page, -3.6, -2.3));
    await button(page, /Briar.*wood/, true).waitFor();
    await button(page, 'Undo').tap();
    await button(page, 'Wood', false).last().waitFor();
    await button(page, 'Load').tap();
    await button(page, 'Go back').tap();
    await page.getByText('Could not load: the saved colony is damaged.').waitFor();
    await button(page, 'Briar', true).waitFor();
    assert.deepEqual(await page.evaluate('[document.body.scrollWidth, document.body.scrollHeight]'), [320, 568]);
    for (const one of await page.getByRole('button').all()) {
      const { x, y, width, height } = await one.boundingBox();
      assert.ok(x >= 0 && x + width <= 320 && y + height <= 568, await one.innerText());
    }
    const [field, banner] = await Promise.all(['.field', '.banner'].map((name) => page.locator(name).boundingBox()));
    assert.ok(banner.y > field.y + (await spot(page, 0, 6.3)).position.y, 'the banner is below the beach');
    await button(page, 'Quit').tap();
    await button(page, 'Leave').tap();
    await nothingIsLeft(page);
  });
});

test('no key, held key or double press loses the colony or its save, and nor does another tab', async () => {
  const server = await vite.preview({ root: COLONY, logLevel: 'warn', preview: { port: 0 } });
  await play(server, { viewport: { width: 640, height: 480 } }, /$./, async (page) => {
    const stored = () => page.evaluate(`localStorage.getItem('hookwright-colony')`);
    const question = page.getByRole('dialog');
    await button(page, 'New colony').click();
    await button(page, 'Pause').click();
    await button(page, 'Save').click();
    await page.getByText('Saved.').waitFor();
    const first = await stored();
    await page.keyboard.press('w');
    await page.getByText('Saved.').waitFor({ state: 'detached' });

    for (const name of ['Save', 'Load', 'Quit']) {
      await button(page, name).focus();
      for (let repeats = 0; repeats < 4; repeats++) await page.keyboard.down('Enter');
      await page.locator('.risky:enabled').waitFor();
      await page.keyboard.down('Enter');
      await page.keyboard.up('Enter');
      for (const key of 'zpn') await page.keyboard.press(key);
      assert.ok(await question.isVisible());
      await page.keyboard.press(name === 'Load' ? 'Escape' : 'Enter');
      await question.waitFor({ state: 'detached' });
      // A second press that comes at once finds nothing to agree with.
      const wasReady = await button(page, name).evaluate(async (opener) => {
        await opener.click();
        return !document.querySelector('.risky').disabled;
      });
      assert.equal(wasReady, false);
      await button(page, 'Cancel').click();
      await question.waitFor({ state: 'detached' });
    }
    assert.equal(await stored(), first);
    await button(page, /Ash.*wood/, true).waitFor();

    await button(page, 'Save').click();
    await question.waitFor();
    await page.evaluate(`localStorage.setItem('hookwright-colony', 'newer')`);
    await button(page, 'Replace').click();
    await page.getByText('Another tab has just saved').waitFor();
    assert.equal(await stored(), 'newer');
    await button(page, 'Replace').click();
    await page.getByText('Saved.').waitFor();
    assert.ok(![first, 'newer'].includes(await stored()));
  });
});

test.run();
