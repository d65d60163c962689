// As much of a browser as the game of getting-started.md uses, with frames and chance under the test's control.
import { pathToFileURL } from 'node:url';

class Element extends EventTarget {
  style = {};
  className = '';
  textContent = '';
  children = new Set();
  parent = null;

  append(child) {
    this.children.add(child);
    child.parent = this;
  }

  remove() {
    this.parent?.children.delete(this);
  }
}

/** Puts a page with the ids of `html` in the global scope, and runs the module at `path` on it. */
export async function openPage(html, path) {
  const byId = new Map([...html.matchAll(/ id="(\w+)"/g)].map(([, id]) => [`#${id}`, new Element()]));
  const window = new EventTarget();
  let waiting = [];
  let now = 0;
  let seed = 1;
  Math.random = () => {
    seed = (seed * 48_271) % 0x7fffffff;
    return seed / 0x7fffffff;
  };
  performance.now = () => now;
  Object.assign(globalThis, {
    document: { querySelector: (selector) => byId.get(selector) ?? null, createElement: () => new Element() },
    innerWidth: 800,
    addEventListener: window.addEventListener.bind(window),
    requestAnimationFrame: (callback) => waiting.push(callback),
    cancelAnimationFrame: () => waiting.pop(),
  });
  await import(pathToFileURL(path).href);

  const field = byId.get('#field');
  return {
    /** Whether the game has asked for another frame. */
    isRunning: () => waiting.length === 1,
    text: (selector) => byId.get(selector).textContent,
    sprites: (look) =>
      [...field.children]
        .filter(({ className }) => look === undefined || className === look)
        .map(({ style }) => ({ x: Number.parseFloat(style.left), y: Number.parseFloat(style.top) })),
    /** Sends an event to the field, and then to the window. */
    send(type, details = {}) {
      for (const target of [field, window]) target.dispatchEvent(Object.assign(new Event(type), details));
    },
    frames(count) {
      for (let k = 0; k < count; k++) {
        now += 1000 / 60;
        const due = waiting;
        waiting = [];
        for (const callback of due) callback(now);
      }
    },
  };
}
