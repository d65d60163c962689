// Builds each step of the game from the page's own listings, and checks what the page says that you will see.
import assert from 'node:assert/strict';
import { test } from 'uvu';
import { openPage } from './fake-page.js';
import { PAGES } from './pages.js';
import { compile, programsOf } from './snippets.js';

const PAGE = PAGES.find(({ path }) => path === 'docs/getting-started.md');
const HTML = PAGE.text.match(/^```html\n([\s\S]*?)^```/m)[1];
const STEPS = programsOf(PAGE);
const warnings = [];
console.warn = (message) => warnings.push(message);

async function openStep(number) {
  const page = await openPage(HTML, STEPS[number - 1].output);
  page.frames(2);
  return page;
}

/** Steers under the lowest thing of one look until `isDone`, for at most a minute of play. */
function chase(page, look, isDone) {
  for (let frame = 0; frame < 3600 && !isDone(); frame++) {
    const [basket] = page.sprites('basket');
    const [target] = page
      .sprites(look)
      .filter(({ y }) => y < basket.y)
      .sort((a, b) => b.y - a.y);
    const key = target?.x < basket.x ? 'ArrowLeft' : 'ArrowRight';
    page.send('keydown', { key });
    page.frames(1);
    page.send('keyup', { key });
  }
  assert.ok(isDone());
}

test('all six steps type-check, and the page loads their entry', () => {
  assert.equal(STEPS.length, 6);
  for (const { entry } of STEPS) assert.ok(HTML.includes(`src="/${entry}"`));
  const { status, stdout } = compile(STEPS, 'getting-started');
  assert.equal(status, 0, stdout);
});

test('step 1 runs, with an empty field', async () => {
  const page = await openStep(1);
  assert.deepEqual([page.isRunning(), page.sprites()], [true, []]);
});

test('step 2 shows a basket', async () => {
  assert.deepEqual((await openStep(2)).sprites('basket'), [{ x: 50, y: 92 }]);
});

test('step 3 steers it by key and by pointer, within the field', async () => {
  const page = await openStep(3);
  page.send('keydown', { key: 'ArrowRight' });
  page.frames(15);
  page.send('keyup', { key: 'ArrowRight' });
  page.frames(15);
  assert.equal(Math.round(page.sprites('basket')[0].x), 70);
  page.send('pointerdown', { clientX: 100 });
  page.frames(120);
  assert.equal(page.sprites('basket')[0].x, 8);
});

test('step 4 rains stars and rocks, whose elements go as they leave the field', async () => {
  const page = await openStep(4);
  const seen = new Set();
  for (let second = 0; second < 30; second++) {
    page.frames(60);
    for (const look of ['star', 'rock']) if (page.sprites(look).length > 0) seen.add(look);
    // The basket, and one thing for each 0.4 s of the slowest fall.
    assert.ok(page.sprites().length <= 13);
  }
  assert.equal(seen.size, 2);
});

test('step 5 counts the stars that are caught', async () => {
  const page = await openStep(5);
  assert.equal(page.text('#score'), 'Stars: 0');
  chase(page, 'star', () => page.text('#score') === 'Stars: 5');
});

test('step 6 ends a round at a rock, and starts a clean one by key or by tap', async () => {
  const page = await openStep(6);
  for (const [type, details] of [
    ['keydown', { key: ' ' }],
    ['pointerdown', { clientX: 0 }],
  ]) {
    chase(page, 'rock', () => page.text('#message') !== '');
    assert.deepEqual(page.sprites('basket'), []);
    page.frames(60);
    page.send(type, details);
    page.send('pointerup');
    page.frames(1);
    assert.deepEqual([page.text('#message'), page.text('#score')], ['', 'Stars: 0']);
    assert.deepEqual(
      page.sprites().filter(({ y }) => y > 0),
      [{ x: 50, y: 92 }],
    );
  }
});

test('no step causes a warning', () => {
  assert.deepEqual(warnings, []);
});

test.run();
