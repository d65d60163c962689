// The numbers of the game, in metres, seconds and radians. The front runs along x. A side is 1 for the red army, which
// advances towards +y, and -1 for the blue one.

export const DT = 1 / 60;

export const SQUAD_COLUMNS = 10;
export const SQUAD_SIZE = 50;
export const SPACING = 3.2;
export const MARCH_SPEED = 8;
/** A squad weaves this far to each side of its lane, by this many radians in a metre. */
export const SWAY = 14;
export const SWAY_RATE = 0.025;
/** A squad falls back below the first share of its full health, and sets out again above the second. */
export const BROKEN = 0.6;
export const RESTORED = 0.95;
/** It halts to fight once this share of its tanks have a target. */
export const HALT = 0.6;
export const REINFORCE_SECONDS = 0.75;
export const REINFORCE_BEHIND = 25;

export const TANK_SPEED = 12;
export const TANK_TURN = 2.5;
export const REPAIR = 0.05;
export const ELBOW_ROOM = 4;
export const SHOVE = 2.5;

export const RANGE = 24;
export const TURRET_TURN = 4;
/** How far ahead of the hull's middle a turret sits, and how high. */
export const MOUNT_AHEAD = -0.2;
export const MOUNT_HEIGHT = 0.7;
/** A turret fires when it points this near to its target. */
export const AIMED = 0.1;
export const RELOAD = 0.5;
export const SHOT_SPEED = 60;
export const DAMAGE = 0.04;

/** The same angle between -π and π, from one that is at most a turn outside. */
export function wrap(angle: number): number {
  if (angle > Math.PI) return angle - 2 * Math.PI;
  return angle < -Math.PI ? angle + 2 * Math.PI : angle;
}

/** A tank's place in its squad, from the squad's middle, by its rank. */
export const STATION_X = Float64Array.from(
  { length: SQUAD_SIZE },
  (_, rank) => ((rank % SQUAD_COLUMNS) - (SQUAD_COLUMNS - 1) / 2) * SPACING,
);
export const STATION_Y = STATION_X.map((_, rank) => (Math.floor(rank / SQUAD_COLUMNS) - 2) * SPACING);

/** A tank is drawn in its side's colour, and darker as it is hurt: its tint is `side * (DIMMEST + health)`. */
export const DIMMEST = 0.3;

/** Writes the `k`th matrix as a turn about z and a move, in three.js's order. Its other entries stay 0. */
export function place(out: Float32Array, k: number, cos: number, sin: number, x: number, y: number, z: number): void {
  const at = 16 * k;
  out[at] = out[at + 5] = cos;
  out[at + 1] = sin;
  out[at + 4] = -sin;
  out[at + 10] = out[at + 15] = 1;
  out[at + 12] = x;
  out[at + 13] = y;
  out[at + 14] = z;
}
