import { ChildOf, component, event, f32, resource, u8, u16, u32 } from 'hookwright';

/** The field's centre is the origin, and y points up. */
export const HALF_WIDTH = 60;
export const HALF_HEIGHT = 45;
/** Room for the most bullets that the slider allows, and for all else. */
export const CAPACITY = 120_000;

// ---- Anything on the field ----

export const Velocity = component('Velocity', { x: f32, y: f32 });
export const Position = component('Position', { x: f32, y: f32 }, { requires: [Velocity] });

/** Drawn as a point of light. `hue` goes round the colour wheel from 0 to 1. */
export const Glow = component('Glow', { radius: f32, hue: f32 }, { requires: [Position] });
export const Bullet = component('Bullet', {}, { requires: [Glow] });
/** The player's bullet. */
export const Shot = component('Shot', {}, { requires: [Glow] });
export const Spark = component('Spark', {}, { requires: [Glow] });

export const Shape = { Fighter: 0, Shield: 1, Frigate: 2, Carrier: 3, Turret: 4 } as const;
/** Drawn as a mesh. It is immutable, so the hooks that own the mesh see every value that it has. */
export const Model = component('Model', { shape: u8, hue: f32 }, { immutable: true, requires: [Position] });

// ---- Ships ----

export const Health = component('Health', { points: u16, full: u16 });
export const Player = component('Player', { reload: f32 });
export const Shield = component('Shield', { seconds: f32 });
/** An enemy flies to its post, and sways about it. */
export const Enemy = component('Enemy', { postX: f32, postY: f32, age: f32 });
export const Turret = component('Turret', { pattern: u8, reload: f32, volleys: u32 });
/** Where a child sits on its parent. */
export const Mount = component('Mount', { x: f32, y: f32 }, { requires: [Position] });

// ---- Events ----

/** A hit on a turret is also a hit on its ship. */
export const Damage = event('Damage', { points: u16.default(1) }, { bubbles: ChildOf });

// ---- Resources ----

export const Progress = resource('Progress', () => ({ score: 0, wave: 0 }));
export const Settings = resource('Settings', () => ({ bulletLimit: 500, invincible: false }));
/** What the player asks for: a direction, no longer than 1, and whether to fire. */
export const Controls = resource('Controls', () => ({ x: 0, y: 0, fire: false }));
