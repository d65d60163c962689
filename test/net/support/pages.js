// The arena's page in Chromium. It is judged by what it draws.
import { newPage } from '../../browser/chromium.js';

const INSTRUMENTS = `
  // Where each text was last drawn, in the arena's units. A ship has its player's name over it.
  window.labels = {};
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    labels[text] = { x, y };
    fillText.call(this, text, x, y);
  };

  // The page's patience runs out when a test says so, and not when the machine is busy.
  const patience = new Map();
  let ids = 1e6;
  for (const [kind, least] of [['Interval', 250], ['Timeout', 10_000]]) {
    const [set, clear] = [window['set' + kind], window['clear' + kind]];
    window['set' + kind] = (call, ms) => (ms === least ? (patience.set(++ids, { call, ms }), ids) : set(call, ms));
    window['clear' + kind] = (id) => patience.delete(id) || clear(id);
  }
  window.pass = (seconds) => {
    for (let now = 250; now <= 1000 * seconds; now += 250) {
      for (const { call, ms } of patience.values()) if (now % ms === 0) call();
    }
  };`;

export async function open(browser, url, options) {
  const { page, problems } = await newPage(browser, { viewport: { width: 480, height: 360 }, ...options });
  await page.addInitScript(INSTRUMENTS);
  await page.goto(url);
  return { page, problems };
}

export async function play(browser, url, name, options) {
  const opened = await open(browser, url, options);
  await opened.page.fill('#name', name);
  await opened.page.press('#name', 'Enter');
  await labelOf(opened.page, name);
  return opened;
}

export async function labelOf(page, name) {
  return (await page.waitForFunction((name) => window.labels[name], name)).jsonValue();
}
