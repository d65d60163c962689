// What only the server knows.
import { bool, component, f32, u8 } from 'hookwright';

/** On a gem, in units per tick. */
export const Drift = component('Drift', { x: f32, y: f32 });
/** On a bot's player: the input that it has decided on. */
export const Controls = component('Controls', { moveX: f32, moveY: f32, aimX: f32, aimY: f32, fire: bool });
/** On a player: where it sees from, which is where its ship is or last was. */
export const Eye = component('Eye', { x: f32, y: f32 });
/** On a player that has no ship. */
export const Respawning = component('Respawning', { ticks: u8 });
/** The ticks until a ship's shield drops, or a bolt goes. They pass whether or not its player sends inputs. */
export const Countdown = component('Countdown', { ticks: u8 });
