import {
  byDepth,
  ChildOf,
  type Component,
  clone,
  component,
  connect,
  disconnect,
  draft,
  type Entity,
  f32,
  type Hooks,
  i32,
  indexBy,
  pair,
  pairOf,
  type Query,
  sorted,
  u16,
  type World,
  withChildren,
} from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { weighted } from '../../scenarios/core.js';
import { summing } from '../../scenarios/everyday.js';
import { offsetOf, planPairs, randomTree } from '../../scenarios/gameplay.js';
import { seededRandom } from '../../support/random.js';
import { Position, sumOver, worldFor } from './worlds.js';

export { warmUp } from './warm-up.js';

const spawnMany = (world: World, count: number): Entity[] => Array.from({ length: count }, () => world.spawn());

export function pairs(count: number, perSource: number): Workload {
  const { from, to, ...plan } = planPairs(count, perSource);
  const world = worldFor(count + plan.sources + plan.targets);
  const Holds = pair('Holds', { amount: u16 });
  const holds = draft(Holds);
  const { amount } = world.columns(Holds);
  const sources = spawnMany(world, plan.sources);
  const targets = spawnMany(world, plan.targets);
  return summing((total) => () => {
    for (let k = 0; k < count; k++) {
      holds.amount = k & 255;
      connect(world, sources[from[k]], holds, targets[to[k]]);
    }
    for (let k = 0; k < count; k++)
      total[0] += amount[world.slotOf(pairOf(world, sources[from[k]], Holds, targets[to[k]]))];
    for (let k = 0; k < count; k++) disconnect(world, sources[from[k]], Holds, targets[to[k]]);
  });
}

export function transforms(size: number): Workload {
  const world = worldFor(size);
  const Offset = component('Offset', { x: f32, y: f32 });
  const tree = randomTree(size);
  const nodes = Array.from({ length: size }, (_, n) =>
    world.spawn(Position, Offset({ x: offsetOf(n, 0), y: offsetOf(n, 1) })),
  );
  const childOf = draft(ChildOf);
  const link = (child: number, parent: number): void => {
    childOf.target = nodes[parent];
    world.insert(nodes[child], childOf);
  };
  tree.build(link);
  const children = world.query(Position, Offset, ChildOf);
  const order = byDepth(children, ChildOf);
  const { x, y } = world.columns(Position);
  const offset = world.columns(Offset);
  const { target } = world.columns(ChildOf);
  const step = (): void => {
    tree.stir(link);
    const { slots, count } = order.matches();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      const parent = world.slotOf(target[slot]);
      x[slot] = x[parent] + offset.x[slot];
      y[slot] = y[parent] + offset.y[slot];
    }
  };
  return { step, checksum: () => weighted([sumOver(children, x), sumOver(children, y)]) };
}

export function cloneShip(): Workload {
  const world = worldFor(8);
  const ship = world.spawn(Position, withChildren(Position, Position, Position));
  return { step: () => void world.despawn(clone(world, ship)), checksum: () => world.entityCount };
}

const HEIGHT = 4096;

/** `sorterFor` gives the function that returns the slots in order. */
export function sorting(
  size: number,
  sorterFor: (query: Query, y: Float32Array) => () => { readonly [k: number]: number },
): Workload {
  const world = worldFor(size);
  const random = seededRandom(3);
  const speeds = new Float32Array(world.capacity);
  for (let n = 0; n < size; n++) {
    speeds[world.slotOf(world.spawn(Position({ y: random(HEIGHT << 12) / 4096 })))] = random(2001) / 1000 - 1;
  }
  const query = world.query(Position);
  const { y } = world.columns(Position);
  const inOrder = sorterFor(query, y);
  return summing((total) => () => {
    const { slots, count } = query.matches();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      y[slot] += speeds[slot];
      if (y[slot] < 0 || y[slot] > HEIGHT) speeds[slot] = -speeds[slot];
    }
    const order = inOrder();
    for (let k = 0; k < count; k += 64) total[0] += order[k] * (k & 0xfff);
  });
}

export function sort(size: number): Workload {
  return sorting(size, (query) => {
    const order = sorted(query, Position, 'y');
    return () => order.matches().slots;
  });
}

const CELL = { at: i32 };
type Cell = Component<typeof CELL, false>;
type Each = (key: number, visit: (entity: Entity) => void) => void;

export function indexing(
  size: number,
  keys: number,
  hooks: Hooks<typeof CELL, false>,
  eachFor: (world: World, cell: Cell) => Each,
): Workload {
  const world = worldFor(size);
  const Cell = component('Cell', CELL, { immutable: true, ...hooks });
  const each = eachFor(world, Cell);
  const random = seededRandom(4);
  const cell = draft(Cell);
  const entities = Array.from({ length: size }, () => world.spawn(Cell({ at: random(keys) })));
  return summing((total) => {
    const visit = (entity: Entity): void => {
      total[0] += world.slotOf(entity);
    };
    return () => {
      for (let k = 0; k < size / 10; k++) {
        const n = random(size);
        cell.at = random(keys);
        if (k % 10 > 0) world.insert(entities[n], cell);
        else {
          world.despawn(entities[n]);
          entities[n] = world.spawn(cell);
        }
      }
      for (let k = 0; k < keys / 10; k++) each(random(keys), visit);
    };
  });
}

export function index(size: number, keys: number): Workload {
  return indexing(size, keys, {}, (world, cell) => {
    const byCell = indexBy(world, cell, 'at');
    return (key, visit) => byCell.each(key, visit);
  });
}
