// What a page tells its player when it cannot get into a room, or cannot stay.
import assert from 'node:assert/strict';
import { test } from 'uvu';
import { Bolt, Heading } from '../../examples/arena/src/shared/protocol.js';
import { launchChromium } from '../browser/chromium.js';
import { enter, leaveAll, playersOf } from './support/cases.js';
import { until } from './support/clients.js';
import { open } from './support/pages.js';
import { startProbe, stopAll } from './support/processes.js';
import { startProxy } from './support/proxy.js';

const [browser, server] = await Promise.all([
  launchChromium('--disable-gpu'),
  startProbe({ BOTS: '0', ENTITIES: '50', PING_MS: '1000' }),
]);
const proxy = await startProxy(server);
const { page } = await open(browser, proxy.url, { hasTouch: true });
await page.fill('#name', 'Ann');

const says = (text) => page.getByText(text).filter({ visible: true }).waitFor();
const roomOfPage = () => page.evaluate('location.hash.slice(1)');
const invite = (room) => page.evaluate((room) => (location.hash = room), room);
async function pressPlay() {
  await page.click('#play');
  await page.locator('#scores .own').waitFor();
}

test.after(async () => {
  leaveAll();
  await browser.close();
  proxy.close();
  await stopAll();
});

const host = await enter(server, 'Host');
const full = await enter(server, 'Full');
for (let k = 1; k < 8; k++) await enter(server, 'Filler', full.room.roomId);

test('an invitation to a full or an ended room says so, and only then offers another', async () => {
  for (const [room, text] of [
    [full.room.roomId, 'That room is full.'],
    ['gone', 'That room has ended.'],
  ]) {
    await invite(room);
    await page.click('#play');
    await says(`${text} Press Play to join another.`);
  }
  await pressPlay();
  assert.equal(await roomOfPage(), host.room.roomId);
});

test('the shortest tap, click or key press fires, and a click aims', async () => {
  const shots = [];
  const { world } = host;
  const watch = setInterval(() => {
    for (const bolt of world.query(Bolt)) {
      if (!shots.some((shot) => shot.bolt === bolt)) shots.push({ bolt, ...world.get(bolt, Heading) });
    }
  }, 10);
  const taps = [
    () => page.touchscreen.tap(400, 180),
    () => page.keyboard.press('Space'),
    () => page.mouse.click(40, 180),
  ];
  for (const [k, tap] of taps.entries()) {
    await tap();
    await until(`tap ${k} fires`, () => shots.length > k);
    // The gun reloads by inputs, and the energy is full again after that.
    await page.waitForFunction(() => document.getElementById('energy').value === 1);
  }
  clearInterval(watch);
  assert.deepEqual(
    shots.map(({ x }) => x),
    [1, 1, -1],
  );
});

test('an invitation that is pasted while playing asks first, and a refusal keeps the game', async () => {
  await invite(full.room.roomId);
  await page.click('#accept');
  await says('That room is full.');
  await page.click('#decline');
  assert.equal(await roomOfPage(), host.room.roomId);
  assert.ok(playersOf(host).Ann);

  const other = await enter(server, 'Other');
  await invite(other.room.roomId);
  await page.click('#accept');
  await page.locator('#scores').getByText('Other').waitFor();
  await until('her old seat is free', () => !playersOf(host).Ann);
});

test('a silent link is announced, and the game goes on after it', async () => {
  proxy.silence();
  await until('it says so', async () => {
    await page.evaluate('pass(2)');
    return /not answering/.test(await page.textContent('#notice'));
  });
  proxy.forget();
  await until('it is back', async () => {
    await page.evaluate('pass(0.25)');
    await page.waitForTimeout(200);
    return (await page.textContent('#notice')) === '';
  });
  assert.equal(await page.isVisible('#lobby'), false);
});

test('a lost seat is explained, the name outlives a reload, and a held key types nothing', async () => {
  await page.reload();
  await page.locator('#scores .own').waitFor();
  const room = await roomOfPage();
  await server.call('configure', room, { reconnectSeconds: 0.01 });
  await page.keyboard.down('d');
  proxy.silence();
  await until('the seat is gone', async () => Object.keys((await server.call('rooms'))[room].seats).length === 1);
  proxy.resume();
  await says('Your seat is gone');
  await page.keyboard.down('d');
  await page.keyboard.up('d');
  assert.equal(await page.inputValue('#name'), 'Ann');
});

test('a hanging server and a dead one are told apart', async () => {
  await pressPlay();
  server.child.kill('SIGSTOP');
  await page.evaluate('pass(21)');
  await says('The server has not answered for 20 seconds');
  await page.click('#play');
  await page.evaluate('pass(10)');
  await says('The server is not answering. Try again');
  await server.stop();
  proxy.close();
  await page.click('#play');
  await says('The server cannot be reached.');
});

test.run();
