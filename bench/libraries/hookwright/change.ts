/** Inboxes, beside the arrays of objects that a game would keep in their place; `onEnter`; an App's frame. */
import {
  App,
  component,
  draft,
  type Entity,
  entityRef,
  entityToNumber,
  event,
  f32,
  i32,
  inbox,
  insertAll,
  onEnter,
  onRemove,
  removeAll,
  system,
  Update,
} from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { worldFor } from './worlds.js';

export { warmUp } from './warm-up.js';

const Damage = event('Damage', { amount: f32, by: entityRef });
const Body = component('Body', { id: i32, mass: f32 });
const Thing = component('Thing');
const TARGETS = 1024;

export function events(count: number, contender: string): Workload {
  const world = worldFor(TARGETS);
  const targets = Array.from({ length: TARGETS }, () => world.spawn(Thing));
  const total = new Float64Array(1);
  const checksum = (): number => total[0];
  const damage = draft(Damage);
  const send = (): void => {
    for (let k = 0; k < count; k++) {
      damage.amount = (k & 15) + 0.5;
      damage.by = targets[(k + 1) & (TARGETS - 1)];
      world.trigger(damage, targets[k & (TARGETS - 1)]);
    }
  };
  if (!contender.endsWith('array')) {
    const hits = inbox(world, Damage, { limit: count });
    const visit = (entity: Entity, data: { amount: number; by: Entity }): void => {
      if (entity !== data.by) total[0] += data.amount;
    };
    const step = (): void => {
      send();
      hits.each(visit);
    };
    return { step, checksum };
  }

  const list: { entity: Entity; amount: number; by: Entity }[] = [];
  const push = (): void => {
    for (let k = 0; k < count; k++) {
      list.push({ entity: targets[k & (TARGETS - 1)], amount: (k & 15) + 0.5, by: targets[(k + 1) & (TARGETS - 1)] });
    }
  };
  world.observe(Damage, (_, { entity, data }) => void list.push({ entity, amount: data.amount, by: data.by }));
  const fill = contender === 'bare-array' ? push : send;
  const step = (): void => {
    fill();
    for (let k = 0; k < list.length; k++) if (list[k].entity !== list[k].by) total[0] += list[k].amount;
    list.length = 0;
  };
  return { step, checksum };
}

export function removals(count: number, contender: string): Workload {
  const world = worldFor(count);
  world.spawnBatch(count, Thing);
  const things = world.query(Thing);
  const body = Body({ id: 3, mass: 0.5 });
  const total = new Float64Array(1);
  let read: () => void;
  if (contender === 'array') {
    const list: { entity: Entity; id: number; mass: number }[] = [];
    const { id, mass } = world.columns(Body);
    world.observe(onRemove(Body), (_, { entity, slot }) => void list.push({ entity, id: id[slot], mass: mass[slot] }));
    read = (): void => {
      for (let k = 0; k < list.length; k++)
        total[0] += (entityToNumber(list[k].entity) & 7) + list[k].id * list[k].mass;
      list.length = 0;
    };
  } else {
    const removed = inbox(world, onRemove(Body), { limit: count });
    const visit = (entity: Entity, data: { id: number; mass: number }): void => {
      total[0] += (entityToNumber(entity) & 7) + data.id * data.mass;
    };
    read = (): void => removed.each(visit);
  }
  const step = (): void => {
    insertAll(world, things, body);
    removeAll(world, things, Body);
    read();
  };
  return { step, checksum: () => total[0] };
}

export function enter(count: number): Workload {
  const world = worldFor(1);
  let entered = 0;
  world.observe(onEnter(Thing), () => {
    entered = (entered + 1) | 0;
  });
  const step = (): void => {
    for (let k = 0; k < count; k++) world.despawn(world.spawn(Thing));
  };
  return { step, checksum: () => entered };
}

export function frame(systems: number): Workload {
  const ran = new Int32Array(1);
  const app = new App();
  for (let n = 0; n < systems; n++)
    app.addSystems(
      Update,
      system(`system${n}`, () => () => void ran[0]++),
    );
  return { step: () => app.update(1 / 60), checksum: () => ran[0] };
}
