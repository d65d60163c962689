// What browser APIs make of a column, as docs/hosting.md states it.
import { component, f32, World } from 'hookwright';

async function attempt(use) {
  try {
    return await use();
  } catch {
    return 'throws';
  }
}

export async function run() {
  const column = new World({ capacity: 64 }).columns(component('P', { x: f32 })).x;
  const blob = async (view) => ((await new Blob([view]).arrayBuffer()).byteLength === 256 ? 'bytes' : 'text');
  const clone = (view) => {
    const copy = structuredClone(view);
    view[0]++;
    if (copy[0] === view[0]) return 'shares';
    return copy.buffer.byteLength === 256 ? 'copies' : 'copies the arena';
  };
  const uses = async (view) => [await attempt(() => blob(view)), await attempt(() => clone(view))];
  return { column: await uses(column), slice: await uses(column.slice()) };
}

export function verify({ column, slice }, { assert, setting: { name, threads } }) {
  const blob = { node: 'bytes', node24: 'bytes', bun: 'bytes', webkit: 'text' }[name] ?? 'throws';
  const clone = name === 'webkit' ? 'copies the arena' : threads ? 'shares' : 'throws';
  assert.deepEqual({ column, slice }, { column: [blob, clone], slice: ['bytes', 'copies'] });
}
