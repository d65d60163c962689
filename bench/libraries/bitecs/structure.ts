import {
  addComponent,
  addEntity,
  commitRemovals,
  Not,
  observe,
  onAdd,
  onRemove,
  registerQuery,
  removeComponent,
  removeEntity,
} from 'bitecs';
import type { Workload } from '../../harness/timing.js';
import { CYCLING, hooksWorkload, watcherMatches, weighted } from '../../scenarios/core.js';
import { bodiesFor, layOut, sumOver } from './worlds.js';

export function entityCycle(): Workload {
  const { world, types, columns } = layOut(CYCLING);
  const B = types[1];
  const [a, b] = columns;
  const [withA, withB] = types.map((type) => registerQuery(world, [type]).dense);
  let total = 0;
  const step = (): void => {
    for (let k = 0; k < withA.length; k++) {
      const id = addEntity(world);
      b[id] = a[withA[k]];
      addComponent(world, id, B);
    }
    for (let k = 0; k < withB.length; k++) {
      total = (total + b[withB[k]]) | 0;
      removeEntity(world, withB[k]);
    }
    commitRemovals(world);
  };
  return { step, checksum: () => weighted([total, withB.length]) };
}

export function addRemove(watcherCount: number): Workload {
  const { world, types } = layOut(CYCLING);
  const B = {};
  const [withA, withB] = [types[0], B].map((type) => registerQuery(world, [type]).dense);
  const tags = Array.from({ length: watcherCount }, () => ({}));
  addEntity(world, ...tags);
  const watchers = tags.map((tag, k) => registerQuery(world, [B, watcherMatches(k) ? Not(tag) : tag]).dense);
  let total = 0;
  const countAll = (): void => {
    commitRemovals(world);
    total = (total + withB.length) | 0;
    for (const watcher of watchers) total = (total + watcher.length) | 0;
  };
  const step = (): void => {
    for (let k = 0; k < withA.length; k++) addComponent(world, withA[k], B);
    countAll();
    for (let k = 0; k < withB.length; k++) removeComponent(world, withB[k], B);
    countAll();
  };
  return { step, checksum: () => total };
}

export function hooksCycle(): Workload {
  const { world, types, columns, entities } = layOut(CYCLING);
  const [B, b] = [types[1], columns[1]];
  let added = 0;
  let removed = 0;
  observe(world, onAdd(B), () => void added++);
  observe(world, onRemove(B), () => void removed++);
  const add = (): void => {
    for (let k = 0; k < entities.length; k++) {
      b[entities[k]] = k;
      addComponent(world, entities[k], B);
    }
  };
  const remove = (): void => {
    for (let k = 0; k < entities.length; k++) removeComponent(world, entities[k], B);
    commitRemovals(world);
  };
  return hooksWorkload(add, remove, () => [added, removed, sumOver(world, B, b)]);
}

export function spawnDespawn(count: number): Workload {
  const { world, Position, Velocity } = bodiesFor(count);
  const { x, y } = Position;
  const { x: vx, y: vy } = Velocity;
  const ids = registerQuery(world, [Position, Velocity]).dense;
  let total = 0;
  const step = (): void => {
    for (let k = 0; k < count; k++) {
      const id = addEntity(world);
      x[id] = k * 0.5;
      y[id] = 1.5;
      vx[id] = 0.25;
      vy[id] = k & 7;
      addComponent(world, id, Position);
      addComponent(world, id, Velocity);
    }
    let sum = 0;
    for (const id of ids) sum += x[id] + y[id] + vx[id] + vy[id];
    total += sum;
    for (const id of ids) removeEntity(world, id);
    commitRemovals(world);
  };
  return { step, checksum: () => weighted([total, ids.length]) };
}
