// What the player can do. Each order is a step of undo, and one that cannot be carried out does nothing.
import { type DeferredWorld, type Entity, NO_ENTITY, type Ordered, patch, sorted, type World } from 'hookwright';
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
import { ashore, nearest, type Point, thingAt, walkUpTo } from './places.ts';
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
  const job = world.get(settler, Job);
  // Asking again must not undo the work in hand.
  if (job.task !== 'idle' && job.good === good && (site === NO_ENTITY || site === job.site)) return;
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
  const thing = thingAt(world, at);
  if (thing === NO_ENTITY) walk(world, settler, at);
  else if (world.has(thing, Settler)) select(world, thing);
  else gather(world, settler, world.get(thing, Deposit).good, thing);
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

/** The parts of the lighthouse that are left, the next one first. */
export function storeysLeft(world: DeferredWorld): Ordered {
  return sorted(world.query(Storey), Storey, 'step');
}

export function build(world: World): void {
  if (!takesOrders(world)) return;
  const camp = world.query(Camp).single();
  const storey = storeysLeft(world).first();
  if (storey === NO_ENTITY || !canPay(world, camp, storey)) return;
  remember(world);
  pay(world, camp, storey);
  const lighthouse = world.query(Lighthouse).single();
  world.insert(lighthouse, Look({ picture: world.get(storey, Storey).picture }));
  world.despawn(storey);
  if (storeysLeft(world).count() > 0) return;
  world.spawn(PREFABS.beam, Position(world.get(lighthouse, Position)), IN_COLONY);
  world.resource(Play).next = 'won';
}
