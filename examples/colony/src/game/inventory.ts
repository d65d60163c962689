import {
  connect,
  type DeferredWorld,
  disconnect,
  type Entity,
  eachPair,
  indexBy,
  NO_ENTITY,
  pairOf,
  type World,
} from 'hookwright';
import { type Good, Holds, Item, Needs } from './components.ts';

export function itemOf(world: DeferredWorld, good: Good): Entity {
  return indexBy(world, Item, 'good').first(good);
}

export function countOf(world: DeferredWorld, owner: Entity, item: Entity): number {
  const held = pairOf(world, owner, Holds, item);
  return held === NO_ENTITY ? 0 : world.get(held, Holds).count;
}

/** How many pieces it holds, of all goods. */
export function loadOf(world: DeferredWorld, owner: Entity): number {
  const { count } = world.columns(Holds);
  let sum = 0;
  eachPair(world, owner, Holds.outgoing, (_item, _pair, slot) => {
    sum += count[slot];
  });
  return sum;
}

/** A negative `change` takes pieces away. An inventory has no pair for what it has run out of. */
export function give(world: World, owner: Entity, item: Entity, change: number): void {
  const count = countOf(world, owner, item) + change;
  if (count > 0) connect(world, owner, Holds({ count }), item);
  else disconnect(world, owner, Holds, item);
}

export function canPay(world: DeferredWorld, payer: Entity, project: Entity): boolean {
  const { count } = world.columns(Needs);
  let enough = true;
  eachPair(world, project, Needs.outgoing, (item, _pair, slot) => {
    enough &&= countOf(world, payer, item) >= count[slot];
  });
  return enough;
}

export function pay(world: World, payer: Entity, project: Entity): void {
  const { count } = world.columns(Needs);
  eachPair(world, project, Needs.outgoing, (item, _pair, slot) => give(world, payer, item, -count[slot]));
}
