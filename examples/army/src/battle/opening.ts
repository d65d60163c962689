// A battle that is under way, as plain data, so that any library can start from the same one.
import { RELOAD, SHOT_SPEED, SQUAD_SIZE, STATION_X, STATION_Y, SWAY, SWAY_RATE } from './rules.js';

export interface Opening {
  /** The field reaches this far from its middle, along the front and back from it. */
  readonly width: number;
  readonly depth: number;
  readonly squads: { side: number; lane: number; y: number; retreating: boolean }[];
  /** `squad` and `victim` are places in these lists. */
  readonly tanks: {
    squad: number;
    rank: number;
    x: number;
    y: number;
    heading: number;
    health: number;
    reload: number;
  }[];
  readonly shots: { x: number; y: number; vx: number; vy: number; fuse: number; victim: number }[];
}

/** `size` is the number of tanks at full strength, in whole squads. */
export function opening(size: number): Opening {
  let seed = 1;
  const random = (low: number, high: number): number => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.fround(low + ((high - low) * seed) / 2 ** 32);
  };
  const width = Math.round(2.6 * Math.sqrt(size));
  const depth = Math.round(1.4 * Math.sqrt(size));
  const { squads, tanks, shots }: Omit<Opening, 'width' | 'depth'> = { squads: [], tanks: [], shots: [] };

  const count = Math.floor(size / SQUAD_SIZE);
  for (let squad = 0; squad < count; squad++) {
    const side = squad % 2 === 0 ? 1 : -1;
    const lane = Math.fround(width * ((2 * squad + 1) / count - 1));
    const isFighting = random(0, 1) < 0.2;
    const y = -side * (isFighting ? random(8, 14) : random(14, depth));
    const retreating = !isFighting && random(0, 1) < 0.5;
    squads.push({ side, lane, y, retreating });
    const x = lane + SWAY * Math.sin(y * SWAY_RATE + lane);
    for (let rank = 0; rank < SQUAD_SIZE; rank++) {
      if (retreating && random(0, 1) < 0.15) continue;
      tanks.push({
        squad,
        rank,
        x: Math.fround(x + STATION_X[rank] + random(-1, 1)),
        y: Math.fround(y + STATION_Y[rank] + random(-1, 1)),
        heading: (retreating ? -side : side) * random(1.3, 1.8),
        health: isFighting || retreating ? Math.min(1, random(0.01, 2)) : 1,
        reload: random(0, RELOAD),
      });
    }
  }

  // After a few minutes of deaths and reinforcements, neighbours on the field are no longer neighbours in memory.
  for (let k = tanks.length - 1; k > 0; k--) {
    const other = Math.min(k, Math.floor(random(0, k + 1)));
    [tanks[k], tanks[other]] = [tanks[other], tanks[k]];
  }

  for (const [victim, { x, y, squad }] of tanks.entries()) {
    if (Math.abs(y) > 12) continue;
    const fuse = random(0, 0.3);
    const vy = -squads[squad].side * SHOT_SPEED;
    shots.push({ x, y: Math.fround(y - vy * fuse), vx: 0, vy, fuse, victim });
  }
  return { width, depth, squads, tanks, shots };
}
