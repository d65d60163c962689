import {
  bool,
  component,
  entityRef,
  f32,
  NO_ENTITY,
  oneOf,
  pair,
  resource,
  stateMachine,
  str,
  u8,
  u16,
} from 'hookwright';

export const Screen = stateMachine('Screen', ['menu', 'colony']);
/** A machine of its own, since pausing must not leave the state that the colony's entities are scoped to. */
export const Play = stateMachine('Play', ['running', 'paused', 'won', 'lost']);

export const GOODS = ['wood', 'stone', 'berries', 'crystal'] as const;
export type Good = (typeof GOODS)[number];

const SCENERY = ['island', 'ship', 'camp', 'sheep', 'tree', 'rock', 'bush', 'geode'] as const;
const BUILDINGS = ['site', 'footing', 'tower', 'lighthouse', 'beam'] as const;
export const COATS = ['red', 'blue', 'gold', 'violet', 'teal', 'rose'] as const;
export const PICTURES = [...SCENERY, ...BUILDINGS, ...COATS] as const;
export type Picture = (typeof PICTURES)[number];

/** In metres from the middle of the island, with y to the south. */
export const Position = component('Position', { x: f32, y: f32 });
export const Velocity = component('Velocity', { x: f32, y: f32 });
/** Immutable, so that the hooks which own sprites and bodies hear of every value. */
export const Look = component('Look', { picture: oneOf(str, PICTURES) }, { immutable: true });
export const Solid = component('Solid', { radius: f32, moves: bool }, { immutable: true });

/** There is one entity for each good. Inventories and costs are pairs that lead to it. */
export const Item = component('Item', { good: oneOf(str, GOODS) }, { immutable: true });
export const Holds = pair('Holds', { count: u16 });
export const Needs = pair('Needs', { count: u16 }, { immutable: true });

/** Heads for a spot, and is removed once within `reach` of it. */
export const Walking = component('Walking', { x: f32, y: f32, reach: f32 });
export const Legs = component('Legs', { speed: f32 }, { requires: [Velocity] });

export const Job = component('Job', {
  task: oneOf(str, ['idle', 'fetching', 'gathering', 'hauling']),
  good: oneOf(str, GOODS),
  site: entityRef,
});
/** How much of one piece has been gathered, from 0 to 1. Apart from `Job`, which the list shows, as it changes each step. */
export const Effort = component('Effort', { done: f32 });
export const Settler = component('Settler', { name: str, carries: u8 }, { requires: [Job, Effort] });

/** What it `Holds` can be gathered, at this many seconds a piece. */
export const Deposit = component('Deposit', { good: oneOf(str, GOODS), seconds: f32 }, { immutable: true });
export const Grazes = component('Grazes', { x: f32, y: f32, rest: f32 });
export const Camp = component('Camp');
export const Lighthouse = component('Lighthouse');
export const Ship = component('Ship', { secondsLeft: f32, speed: f32 });

/** Something to pay for with what it `Needs`: a settler, or the next part of the lighthouse. */
export const Invitation = component('Invitation');
export const Storey = component('Storey', { name: str, step: u8, picture: oneOf(str, BUILDINGS) }, { immutable: true });

/** All that a level, a saved game or a checkpoint can hold. */
export const COMPONENTS = [
  ...[Position, Velocity, Look, Solid, Item, Holds, Needs, Walking, Legs, Job, Effort, Settler],
  ...[Deposit, Grazes, Camp, Lighthouse, Ship, Invitation, Storey, Screen.scope],
];

/** Not part of any checkpoint. An undo keeps every handle, so it goes on naming the same settler. */
export const Selection = resource('Selection', () => ({ settler: NO_ENTITY }));
