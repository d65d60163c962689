import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** Far above what any wait needs, since WebGL is in software and the machine may be busy. */
const PATIENCE_MS = 90_000;

function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM || candidates.find((path) => existsSync(path));
  if (!found)
    throw new Error('No chromium is on PATH. Install it, or set CHROMIUM to the path of a Chromium or Chrome.');
  return found;
}

export function launchChromium(...args) {
  return chromium.launch({
    executablePath: findChromium(),
    // Chromium cannot start its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', ...args],
  });
}

/** A page with storage of its own. `problems` collects its uncaught errors, and its console's errors and warnings. */
export async function newPage(browser, options = {}) {
  const page = await browser.newPage({ viewport: { width: 800, height: 600 }, ...options });
  const problems = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('console', (message) => {
    // The driver's remarks on speed come from screenshots, which read the canvas back.
    const ignored =
      !['error', 'warning'].includes(message.type()) || /GL Driver Message.*Performance/.test(message.text());
    if (!ignored) problems.push(message.text());
  });
  return { page, problems };
}

/** Waits for a condition that is worked out here, and not in the page. It is asked once a frame. */
export async function poll(page, condition) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${condition}`);
    await page.evaluate('new Promise(requestAnimationFrame)');
  }
}
