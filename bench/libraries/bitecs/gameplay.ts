/** bitECS's relations, whose data is an array per target. A hierarchy keeps each parent in a column too. */
import { addComponent, addEntity, createRelation, Hierarchy, hasComponent, query, removeComponent } from 'bitecs';
import type { Workload } from '../../harness/timing.js';
import { weighted } from '../../scenarios/core.js';
import { summing } from '../../scenarios/everyday.js';
import { offsetOf, planPairs, randomTree } from '../../scenarios/gameplay.js';
import { bodiesFor, rowsFor, sumOver } from './worlds.js';

export { warmUp } from './warm-up.js';

export function pairs(count: number, perSource: number): Workload {
  const { from, to, ...plan } = planPairs(count, perSource);
  const { world } = bodiesFor(0);
  const Holds = createRelation({ store: () => ({ amount: new Uint16Array(rowsFor(plan.sources)) }) });
  const sources = Array.from({ length: plan.sources }, () => addEntity(world));
  const holds = Array.from({ length: plan.targets }, () => Holds(addEntity(world)));
  return summing((total) => () => {
    for (let k = 0; k < count; k++) {
      addComponent(world, sources[from[k]], holds[to[k]]);
      holds[to[k]].amount[sources[from[k]]] = k & 255;
    }
    for (let k = 0; k < count; k++) {
      if (hasComponent(world, sources[from[k]], holds[to[k]])) total[0] += holds[to[k]].amount[sources[from[k]]];
    }
    for (let k = 0; k < count; k++) removeComponent(world, sources[from[k]], holds[to[k]]);
  });
}

export function transforms(size: number): Workload {
  const { world, Position, Velocity: Offset } = bodiesFor(size);
  const ChildOf = createRelation({ exclusive: true, autoRemoveSubject: true });
  const parents = new Int32Array(rowsFor(size));
  const tree = randomTree(size);
  const nodes = Array.from({ length: size }, (_, n) => {
    const id = addEntity(world, Position, Offset);
    Offset.x[id] = offsetOf(n, 0);
    Offset.y[id] = offsetOf(n, 1);
    return id;
  });
  const link = (child: number, parent: number): void => {
    addComponent(world, nodes[child], ChildOf(nodes[parent]));
    parents[nodes[child]] = nodes[parent];
  };
  tree.build(link);
  const { x, y } = Position;
  const step = (): void => {
    tree.stir(link);
    const ids = query(world, [Position, Offset, Hierarchy(ChildOf)]);
    // The first is the root.
    for (let k = 1; k < ids.length; k++) {
      x[ids[k]] = x[parents[ids[k]]] + Offset.x[ids[k]];
      y[ids[k]] = y[parents[ids[k]]] + Offset.y[ids[k]];
    }
  };
  return { step, checksum: () => weighted([sumOver(world, Position, x), sumOver(world, Position, y)]) };
}
