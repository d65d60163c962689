// The listings of docs/react.md, as they are printed, under Vite's Fast Refresh and the React Compiler.
import assert from 'node:assert/strict';
import { copyFileSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test } from 'uvu';
import { ROOT } from '../support/programs.js';
import { launchChromium, newPage } from './chromium.js';
import { reactCompiler, TOOLS } from './react-compiler.js';
import { exampleFolder, vite } from './vite.js';

const manual = readFileSync(join(ROOT, 'docs/react.md'), 'utf8');
const listings = new Map(
  [...manual.matchAll(/^\/\/ file: (\S+)\n([\s\S]*?)^```/gm)].map(([, name, code]) => [name, code]),
);
const root = realpathSync(mkdtempSync(join(tmpdir(), 'listings-')));
for (const [name, code] of listings) writeFileSync(join(root, name), code);
copyFileSync(join(TOOLS, 'main.jsx'), join(root, 'main.jsx'));
writeFileSync(
  join(root, 'index.html'),
  '<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="/main.jsx"></script>',
);
symlinkSync(join(TOOLS, 'node_modules'), join(root, 'node_modules'), 'junction');

const react = await import(pathToFileURL(createRequire(exampleFolder('colony')).resolve('@vitejs/plugin-react')).href);
const compiled = new Set();
const server = await vite.createServer({
  root,
  cacheDir: '.vite',
  logLevel: 'silent',
  plugins: [reactCompiler(compiled), react.default({ exclude: [/node_modules|\.vite/, /main\.jsx/] })],
  server: { port: 0, fs: { allow: [root, ROOT] } },
  resolve: {
    dedupe: ['react'],
    alias: { 'hookwright/react': join(ROOT, 'dist/react.js'), hookwright: join(ROOT, 'dist/index.js') },
  },
});
await server.listen();
const browser = await launchChromium();
const { page, problems } = await newPage(browser);
await page.goto(server.resolvedUrls.local[0]);
const shows = (text) => page.locator('#panels').getByText(text).waitFor();

test.after(async () => {
  await browser.close();
  await server.close();
  rmSync(root, { recursive: true, force: true });
});

test('every listing is a file here, and the compiler has worked on each', async () => {
  await shows('Ada: 40');
  assert.equal(manual.match(/^```[jt]sx$/gm).length, listings.size - 1);
  assert.deepEqual(
    [...listings.keys()].filter((name) => !compiled.has(name)),
    ['components.ts'],
  );
});

test('each panel follows the world, before and after an edit to its file', async () => {
  for (const round of [1, 2]) {
    await page.evaluate(`{
      world.columns(Unit).health[world.slotOf(hero)] = ${round};
      world.spawn(Unit({ name: 'Recruit ${round}' }));
      world.get(hero, Bag).items.push('axe ${round}');
      world.markChanged(hero, Bag);
      world.trigger(Hit({ damage: 700 }), hero);
    }`);
    for (const text of [`Ada: ${round}`, `Recruit ${round}`, `axe ${round}`, `${700 * round}`]) await shows(text);
    await page.getByRole('button', { name: 'Heal' }).first().click();
    await shows('Ada: 100');
    await page.getByRole('button', { name: /\d s$/ }).click();
    await page.getByRole('button', { name: 'Resume' }).click();
    if (round === 2) break;
    for (const name of ['Hud.tsx', 'Clock.tsx', 'Items.tsx', 'DamageTaken.tsx']) {
      writeFileSync(join(root, name), listings.get(name).replace(/return <(ul|p|button)/, `$& title="${name}"`));
      await page.getByTitle(name).waitFor();
    }
  }
  assert.deepEqual(problems.splice(0), []);
});

test('with `initial`, a change just after `hydrateRoot` does not fail the hydration', async () => {
  assert.deepEqual(await page.evaluate('hydrate(true)'), { isKept: true, errors: 0 });
  assert.deepEqual(await page.evaluate('hydrate(false)'), { isKept: false, errors: 1 });
});

test('React Three Fiber draws the props of the frame that has just run', async () => {
  assert.deepEqual(await page.evaluate('drawInThree()'), new Array(10).fill(0));
});

test('Fast Refresh takes nothing that hookwright defines for a React component, and so never swaps it in place', async () => {
  const source = `
    import * as ecs from 'hookwright';
    export const Unit = ecs.component('Unit', { health: ecs.f32 });
    export const Hit = ecs.event('Hit');
    export const Holds = ecs.pair('Holds');
    export const Score = ecs.resource('Score');
    export const Game = ecs.stateMachine('Game', ['on']);
    export const Prefab = ecs.bundle(Unit);
    export const { ChildOf, Children } = ecs;
    export const Panel = () => <p />;`;
  writeFileSync(join(root, 'Mixed.jsx'), source);
  const taken =
    await page.evaluate(`Promise.all([import('/@react-refresh'), import('/Mixed.jsx')]).then(([runtime, all]) =>
    Object.keys(all).filter((name) => !runtime.validateRefreshBoundaryAndEnqueueUpdate(name, { Name: null }, { Name: all[name] })))`);
  assert.deepEqual(taken, ['Panel']);
});

test.run();
