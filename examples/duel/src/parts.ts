// What the simulation is made of. Everything here is rolled back, except the rows of `Trail`.
import { bool, component, event, f32, ref, resource, stateMachine, u8, u16 } from 'hookwright';

export const WIDTH = 160;
export const HEIGHT = 110;
export const PILLARS = [
  { x: 80, y: 27, radius: 8 },
  { x: 80, y: 83, radius: 8 },
  { x: 46, y: 55, radius: 6 },
  { x: 114, y: 55, radius: 6 },
];
export const FULL_HEALTH = 6;
export const ROUNDS_TO_WIN = 3;
/** In ticks. */
export const DASH_LENGTH = 13;
export const DASH_RECHARGE = 75;

export const Button = { Fire: 1, Dash: 2 };
/** Per player. `x` and `y` are the stick, from -STICK to STICK: few values, so that more guesses are right. */
export const Pads = resource('Pads', () => ({ x: new Int8Array(2), y: new Int8Array(2), buttons: new Uint8Array(2) }));
export const STICK = 4;
export interface Pad {
  x: number;
  y: number;
  buttons: number;
}

export const Body = component('Body', { x: f32, y: f32, vx: f32, vy: f32, radius: f32 });
export const Fighter = component('Fighter', {
  player: u8,
  health: u8.default(FULL_HEALTH),
  aimX: f32,
  aimY: f32,
  /** Ticks left of each. */
  reload: u8,
  recharge: u8,
  dash: u8,
  shield: u8,
  spread: u16,
});
export const Shot = component('Shot', { owner: u8, bounces: u8.default(2) });
export const Pickup = component('Pickup', { heals: bool }, { immutable: true });

/** Where a body was last drawn. It is `local`, so a rollback leaves it alone, and a correction is a glide. */
export const Trail = component('Trail', { points: ref<{ x: number; y: number; age: number }[]>(() => []) });

export const Phase = stateMachine('Phase', ['ready', 'fight', 'result']);
/** The seed is state like any other: `Math.random` would differ between the machines. */
export const Match = resource('Match', () => ({ wins: new Uint8Array(2), clock: 0, seed: 1, winner: -1 }));

export const Kind = { Fire: 0, Bounce: 1, Dash: 2, Parry: 3, Hit: 4, Pickup: 5, Knockout: 6 };
/** Something to see and to hear. */
export const Happened = event('Happened', { kind: u8, player: u8, x: f32, y: f32 });
/** A `winner` of 2 is a draw. */
export const RoundEnded = event('RoundEnded', { winner: u8, winsMatch: bool });
