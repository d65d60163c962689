// What the player can do. Each order is a step of undo, and one that cannot be carried out does nothing.
import { type DeferredWorld, type Entity, NO_ENTITY, patch, sorted, type World } from 'hookwright';
import {
  Camp,
  COATS,
  Deposit,
  Effort,
  type Good,
  Invitation,
  Job,
  Lighthouse,
  Look,
  Play,
  Position,
  Screen,
  Selection,
  Settler,
  Solid,
  Storey,
  Walking,
} from './components.ts';
import { remember } from './history.ts';
import { canPay, pay } from './inventory.ts';
import { IN_COLONY } from './level.ts';
import { ashore, nearest, type Point, walkUpTo } from './places.ts';
import { PREFABS } from './prefabs.ts';

export const NAMES = ['Ash', 'Briar', 'Clover', 'Dune', 'Ember', 'Fern'];

function takesOrders(world: DeferredWorld): boolean {
  return Screen.is('colony')(world) && Play.is('running', 'paused')(world);
}

export function select(world: DeferredWorld, settler: Entity): void {
  world.resource(Selection).settler = settler;
}

/** With no `site`, the settler picks the nearest. */
export function gather(world: World, settler: Entity, good: Good, site: Entity = NO_ENTITY): void {
  if (!takesOrders(world) || !world.has(settler, Settler)) return;
  remember(world);
  world.insert(settler, Job({ task: 'fetching', good, site }), Effort);
  if (site === NO_ENTITY) world.remove(settler, Walking);
  else walkUpTo(world, settler, site);
}

function walk(world: World, settler: Entity, to: Point): void {
  if (!takesOrders(world) || !world.has(settler, Settler)) return;
  const obstacle = nearest(world, world.query(Solid), to, (thing, distance) => {
    const { radius, moves } = world.get(thing, Solid);
    return !moves && distance < radius + 0.3;
  });
  remember(world);
  world.insert(settler, Job({ task: 'idle' }), Effort, Walking({ ...ashore(to), reach: 0.15 }));
  if (obstacle !== NO_ENTITY) walkUpTo(world, settler, obstacle);
}

/** A press on the island selects a settler, or sends the selected one to gather or to stand there. */
export function press(world: World, at: Point): void {
  const { settler } = world.resource(Selection);
  // A thing's position is at its foot, and people press on its middle.
  const foot = { x: at.x, y: at.y + 0.6 };
  const other = nearest(world, world.query(Settler), foot, (one, distance) => one !== settler && distance < 0.8);
  const site = nearest(world, world.query(Deposit), foot, (_, distance) => distance < 1.2);
  if (other !== NO_ENTITY) select(world, other);
  else if (site !== NO_ENTITY) gather(world, settler, world.get(site, Deposit).good, site);
  else walk(world, settler, at);
}

export function invite(world: World): void {
  if (!takesOrders(world)) return;
  const camp = world.query(Camp).single();
  const invitation = world.query(Invitation).single();
  const k = world.query(Settler).count();
  if (k === NAMES.length || !canPay(world, camp, invitation)) return;
  remember(world);
  pay(world, camp, invitation);
  const { x, y } = world.get(camp, Position);
  const named = patch(PREFABS.settler, Settler, { name: NAMES[k] });
  select(
    world,
    world.spawn(named, Look({ picture: COATS[k] }), Position({ x: x + k * 0.6 - 2.1, y: y + 1.7 }), IN_COLONY),
  );
}

/** The part of the lighthouse to build next, or NO_ENTITY once it is whole. */
export function nextStorey(world: DeferredWorld): Entity {
  const { slots, count } = sorted(world.query(Storey), Storey, 'step').matches();
  return count === 0 ? NO_ENTITY : world.entityAt(slots[0]);
}

export function build(world: World): void {
  if (!takesOrders(world)) return;
  const camp = world.query(Camp).single();
  const storey = nextStorey(world);
  if (storey === NO_ENTITY || !canPay(world, camp, storey)) return;
  remember(world);
  pay(world, camp, storey);
  const lighthouse = world.query(Lighthouse).single();
  world.insert(lighthouse, Look({ picture: world.get(storey, Storey).picture }));
  world.despawn(storey);
  if (nextStorey(world) !== NO_ENTITY) return;
  world.spawn(PREFABS.beam, Position(world.get(lighthouse, Position)), IN_COLONY);
  world.resource(Play).next = 'won';
}
