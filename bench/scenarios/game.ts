/**
 * The rules of the game frame. Each ship has turrets, which are its children. In a frame:
 * 1. every turret that has reloaded spawns a bullet, aimed at some turret of the fleet;
 * 2. ships and bullets move;
 * 3. bullets age, and those that expire deal damage to their target and despawn. The damage is an event, which wears
 *    the turret and bubbles up to its ship;
 * 4. a ship with no health left despawns, with its turrets, and a new one takes its place.
 * Callbacks keep a ledger of the bullets in flight and of the turrets. Nothing depends on the order of iteration.
 */
import type { Workload } from '../harness/timing.js';
import { weighted } from './core.js';

export const SHIPS = 200;
export const TURRETS_PER_SHIP = 4;
export const TURRETS = SHIPS * TURRETS_PER_SHIP;
export const RELOAD_FRAMES = 4;
export const BULLET_FRAMES = 50;
/** More than the ships, turrets and bullets that are ever alive at once. */
export const MOST_ENTITIES = 16_384;

/** A ship takes one point of damage a frame on average, so about one dies in each. */
export function healthOf(ship: number): number {
  return 100 + ship;
}

export function targetOf(turret: number, frame: number): number {
  return (turret * 7 + frame * 13) % TURRETS;
}

export interface Ledger {
  bullets: number;
  turrets: number;
  wear: number;
  shipsLost: number;
}

/** Plays until the numbers of bullets and of deaths are steady. `totals` joins the ledger in the checksum. */
export function gameWorkload(frame: () => void, ledger: Ledger, totals: () => number[]): Workload {
  for (let k = 0; k < 400; k++) frame();
  return { step: frame, checksum: () => weighted([...Object.values(ledger), ...totals()]) };
}
