// The numbers that the server and the page must agree on. Lengths are in units, and the arena is a disc round (0, 0).
export const TICKS_PER_SECOND = 20;
export const TICK_MS = 1000 / TICKS_PER_SECOND;
export const ARENA_RADIUS = 1200;
/** How far a player sees. Nothing that moves is sent from beyond it. */
export const SIGHT = 480;
export const SHIP_RADIUS = 18;
export const BOLT_SPEED = 32;
export const VAULT_RADIUS = 60;
export const FULL_HULL = 4;
export const FULL_ENERGY = 100;
export const FULL_HOLD = 12;
