import assert from 'node:assert/strict';
import { component, f32, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { refresh, useComponent, WorldProvider } from 'hookwright/react';
import { act, Component, createElement as h, memo, StrictMode, version } from 'react';
import { createRoot } from 'react-dom/client';
import { test } from 'uvu';
import { coreOf } from '../../src/internal/core.js';
import { subscriptions } from '../../src/react/subscriptions.js';
import { container, frames } from './page.js';

globalThis.IS_REACT_ACT_ENVIRONMENT = true;

export const Health = component('Health', { points: f32 });

/** Shows the code of what its children throw. */
export class Boundary extends Component {
  state = { error: null };
  static getDerivedStateFromError = (error) => ({ error });
  render() {
    return this.state.error ? `${this.state.error.code}: ${this.state.error.message}` : this.props.children;
  }
}

/** What a world holds for React: its rows and other readings, and its tables. */
export function held(world) {
  const { polled = [], tables = [] } = subscriptions.find(coreOf(world)) ?? {};
  return polled.length + tables.length + tables.reduce((sum, { rows }) => sum + rows.length, 0);
}

function createScene(strict) {
  const world = new World({ capacity: 1024 });
  const page = container();
  const root = createRoot(page);
  const renders = [];
  const bare = (element) => act(() => root.render(strict ? h(StrictMode, null, element) : element));
  const show = (...children) => bare(h(WorldProvider, { world }, ...children));
  const seen = [];
  const Probe = ({ use }) => {
    seen.push(use());
    return null;
  };
  return {
    world,
    root,
    bare,
    show,
    text: () => page.textContent,
    refresh: (which = world) => act(() => refresh(which)),
    /** The entities whose `Row` has rendered since this was last asked. */
    rendered: () => [...new Set(renders.splice(0))],
    Row: memo(({ entity }) => {
      renders.push(entity);
      return `[${useComponent(entity, Health)?.points ?? 'gone'}]`;
    }),
    /** Renders one hook, in place of the last, and returns a function that gives its latest result. */
    hook(use) {
      show(h(Probe, { use }));
      return () => seen.at(-1);
    },
  };
}

/** Runs with and without StrictMode. React may print only what `expected` matches, and unmounting must leave nothing. */
export function reactTest(name, run, expected = /$./) {
  for (const strict of [false, true]) {
    test(`${name} [React ${version}${strict ? ', StrictMode' : ''}]`, async () => {
      const scene = createScene(strict);
      const { error } = console;
      const printed = [];
      console.error = (...parts) => printed.push(parts.join(' '));
      try {
        await run(scene);
      } finally {
        act(() => scene.root.unmount());
        console.error = error;
      }
      assert.deepEqual(
        printed.filter((line) => !expected.test(line)),
        [],
      );
      assert.deepEqual([held(scene.world), frames.size], [0, 0]);
      audit(scene.world);
    });
  }
}
