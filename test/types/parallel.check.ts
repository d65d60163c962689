// Each line below a marker is a mistake that must not compile.
import { ChildOf, component, type Entity, event, f32, resource, vec, World } from 'hookwright';
import { job, type Pool, serve, sharedArray, startPool } from 'hookwright/parallel';

const Position = component('Position', { x: f32 });
const Velocity = component('Velocity', { x: f32 });
const Cell = component('Cell', { x: f32 }, { immutable: true });
const Hit = event('Hit', { damage: f32 });
export const Grid = resource('Grid', () => sharedArray(Int32Array, 16));
const Names = resource('Names', () => ['a']);

export const move = job(
  'move',
  {
    reads: { velocity: Velocity, link: ChildOf, grid: Grid },
    writes: { position: Position, out: Grid },
    params: { dt: f32, wind: vec(f32, 2) },
    uses: [Cell, Hit],
  },
  ({ position, velocity, link, grid, out }, world) =>
    (slots, from, _to, params) => {
      const slot = slots[from];
      const parent: Entity = link.target[slot];
      position.x[slot] += velocity.x[slot] * params.dt + params.wind[0] + grid[0];
      Atomics.add(out, 0, 1);
      world.commands.trigger(Hit({ damage: 1 }), parent);
      // @ts-expect-error a component in `reads`
      velocity.x[slot] = 1;
      // @ts-expect-error a component in `reads`
      velocity.x.fill(0);
      // @ts-expect-error a link
      link.target[slot] = parent;
      // @ts-expect-error an array in `reads`
      grid[0] = 1;
      // @ts-expect-error the list of slots
      slots[0] = 1;
      // @ts-expect-error the step's parameters
      params.dt = 1;
      // @ts-expect-error no such field
      position.y[slot] = 1;
      // @ts-expect-error a function cannot cross threads
      world.commands.run(() => {});
      // @ts-expect-error structure changes only by command
      world.despawn(parent);
    },
);

move.params.dt = 1;
move.params.wind[1] = 1;
// @ts-expect-error no such parameter
move.params.speed = 1;
// @ts-expect-error an immutable component
job('a', { writes: { cell: Cell } }, () => () => {});
// @ts-expect-error a link
job('a', { writes: { link: ChildOf } }, () => () => {});
// @ts-expect-error not a typed array
job('a', { reads: { names: Names } }, () => () => {});
job('a', {}, (data) => () => {
  // @ts-expect-error not declared
  data.position;
});

const idle = job('idle', {}, () => () => {});
const world = new World();
serve([move, idle]);
const pool: Pool = await startPool(world, { jobs: [move, idle], worker: () => new Worker('worker.js') });
pool.run(move, world.query(Position));
pool.run(idle, world.query(Position));
// @ts-expect-error the pool makes its workers
await startPool(world, { jobs: [move], worker: new Worker('worker.js') });
