import { App, system } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';

/** Registers a test of an app at 16 Hz, with `debug` and without. Every world must pass `audit` at its end. */
export function appTest(name, run) {
  for (const debug of [false, true]) {
    test(debug ? `${name} [debug]` : name, () => {
      const apps = [];
      const trace = [];
      const log = (step) => void trace.push(step);
      const createApp = (options) => {
        apps.push(new App({ capacity: 256, memory: 'plain', fixedHz: 16, debug, ...options }));
        return apps.at(-1);
      };
      const app = createApp();
      const doing = (label, step, options) => system(label, (world) => () => void step(world), options);
      const logging = (label, options) => doing(label, () => log(label), options);
      const take = () => trace.splice(0).join(' ');
      printed('warn', () => run({ app, world: app.world, createApp, doing, logging, log, take, debug }));
      for (const { world } of apps) audit(world);
    });
  }
}

/** What `run` gives to one method of the console. */
export function printed(method, run) {
  const original = console[method];
  const lines = [];
  console[method] = (...parts) => lines.push(parts.join(' '));
  try {
    run();
  } finally {
    console[method] = original;
  }
  return lines;
}

/** Runs `body` on a hand-driven display. `frameAt(ms, late)` gives one animation frame, whose callbacks run `late`. */
export function onDisplay(body) {
  const waiting = new Map();
  let id = 0;
  let now = 0;
  performance.now = () => now;
  globalThis.requestAnimationFrame = (callback) => waiting.set(++id, callback) && id;
  globalThis.cancelAnimationFrame = (handle) => waiting.delete(handle);
  try {
    body((milliseconds = now + 16, late = 0) => {
      now = milliseconds + late;
      const callbacks = [...waiting.values()];
      waiting.clear();
      for (const callback of callbacks) callback(milliseconds);
    });
  } finally {
    delete performance.now;
    delete globalThis.requestAnimationFrame;
    delete globalThis.cancelAnimationFrame;
  }
}
