// Counts the work of the grid in JavaScript. That in WebAssembly goes through the same entries.
import assert from 'node:assert/strict';
import { test } from 'uvu';
import { workOf } from '../../support/work.js';

const { component, f32, World } = await import('hookwright');
const { count, kernel } = await import('hookwright/simd');
const { grid } = await import('hookwright/spatial');

const Position = component('Position', { x: f32, y: f32 });

/** Per entity, of an update, two searches from each and a `near`. */
async function workFor(side, strays) {
  const world = new World({ memory: 'plain', capacity: 4096 });
  const points = Array.from({ length: side * side }, (_, n) => [n % side, Math.floor(n / side)]);
  for (const [x, y] of [...points, ...strays]) world.spawn(Position({ x, y }));
  const cells = grid(world.query(Position), Position, ['x', 'y'], { cell: 2 });
  const crowded = kernel(world.query(Position), {}, (row) => row.flag(row.near(cells, 2, () => count()).equal(1)));
  const work = await workOf(() => {
    const search = cells.update();
    for (const point of points) search.within(point, 2) && search.nearest(point, Infinity);
    crowded.run();
  });
  return work / points.length;
}

test('the work per entity does not grow with their number, nor with strays', async () => {
  const few = await workFor(15, []);
  const many = await workFor(45, []);
  const strayed = await workFor(45, [
    [1e30, -1e30],
    [NaN, 0],
    [0, Infinity],
  ]);
  assert.ok(many < 1.5 * few, `${many} against ${few}`);
  assert.ok(strayed < 1.05 * many, `${strayed} against ${many}`);
});

test.run();
