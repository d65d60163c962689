/** koota's relations. A hierarchy is walked through ordered lists of children, read straight from their store. */
import { type Entity, getStore, ordered, relation, trait } from 'koota';
import type { Workload } from '../harness/timing.js';
import { weighted } from '../scenarios/core.js';
import { summing } from '../scenarios/everyday.js';
import { offsetOf, planPairs, randomTree } from '../scenarios/gameplay.js';
import { busyWorld, Position } from './koota.js';

export { warmUp } from './koota.js';

const ID_MASK = 2 ** 20 - 1;

export function pairs(count: number, perSource: number): Workload {
  const { from, to, ...plan } = planPairs(count, perSource);
  const world = busyWorld();
  const Holds = relation({ store: { amount: 0 } });
  const sources = Array.from({ length: plan.sources }, () => world.spawn());
  const targets = Array.from({ length: plan.targets }, () => world.spawn());
  return summing((total) => () => {
    for (let k = 0; k < count; k++) sources[from[k]].add(Holds(targets[to[k]], { amount: k & 255 }));
    for (let k = 0; k < count; k++)
      total[0] += (sources[from[k]].get(Holds(targets[to[k]])) as { amount: number }).amount;
    for (let k = 0; k < count; k++) sources[from[k]].remove(Holds(targets[to[k]]));
  });
}

export function transforms(size: number): Workload {
  const world = busyWorld();
  const Offset = trait({ x: 0, y: 0 });
  const ChildOf = relation({ exclusive: true, autoDestroy: 'orphan' });
  const Children = ordered(ChildOf);
  const tree = randomTree(size);
  const nodes = Array.from({ length: size }, (_, n) =>
    world.spawn(Position, Offset({ x: offsetOf(n, 0), y: offsetOf(n, 1) }), Children),
  );
  const link = (child: number, parent: number): void => nodes[child].add(ChildOf(nodes[parent]));
  tree.build(link);
  const { x, y } = getStore(world, Position);
  const offset = getStore(world, Offset);
  const lists = getStore(world, Children) as unknown as Entity[][];
  const place = (parent: number): void => {
    const children = lists[parent];
    for (let k = 0; k < children.length; k++) {
      const id = children[k] & ID_MASK;
      x[id] = x[parent] + offset.x[id];
      y[id] = y[parent] + offset.y[id];
      place(id);
    }
  };
  const step = (): void => {
    tree.stir(link);
    place(nodes[tree.root] & ID_MASK);
  };
  const sum = (column: number[]): number => nodes.reduce((total, node) => total + column[node & ID_MASK], 0);
  return { step, checksum: () => weighted([sum(x), sum(y)]) };
}
