// What only the server knows.
import { bool, component, entityRef, f32, u8 } from 'hookwright';

/** In units per tick. */
export const Velocity = component('Velocity', { x: f32, y: f32 });
/** On a player: its last `Input`. People and bots fly by the same controls. */
export const Controls = component('Controls', { moveX: f32, moveY: f32, aimX: f32, aimY: f32, fire: bool });
/** On a player: where it sees from, which is where its ship is or last was. */
export const Eye = component('Eye', { x: f32, y: f32 });
/** On a player that has no ship. */
export const Respawning = component('Respawning', { ticks: u8 });
/** On a ship: the ticks until it can fire, and until its shield drops. */
export const Timers = component('Timers', { reload: u8, shield: u8 });
/** On a bolt. */
export const Fuse = component('Fuse', { ticks: u8, shooter: entityRef });
export const Bot = component('Bot');
