/** A server and one client, whose entities have position and velocity (two f32 each) and health (u16). */
import { pickToFront, seededRandom } from '../support/random.js';

/** Every value is a multiple of this, so that quantizing loses nothing and all contenders have one checksum. */
export const STEP = 1 / 64;
/** How many different ticks there are. They then repeat. */
const TICKS = 16;

/** What happens in one tick. Entities are numbered from 0, and a new one takes the number of the one that it replaces. */
export interface Tick {
  readonly replaced: Int32Array;
  /** Ascending, as a system would visit them. */
  readonly moved: Int32Array;
  readonly dx: Float32Array;
  readonly dy: Float32Array;
  /** The tenth of the moved that also change velocity and health. */
  readonly hit: Int32Array;
}

export interface Script {
  readonly count: number;
  /** By entity: where it spawns, and its first velocity. */
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly vx: Float32Array;
  readonly vy: Float32Array;
  readonly ticks: readonly Tick[];
}

export const FULL_HEALTH = 10_000;

/** A hundredth of the entities are replaced each tick, and `percent` of them move by up to one unit each way. */
export function scriptFor(count: number, percent: number): Script {
  const random = seededRandom(percent);
  const all = Array.from({ length: count }, (_, k) => k);
  const some = (from: number[], wanted: number): Int32Array => {
    pickToFront(from, wanted, random);
    return Int32Array.from(from.slice(0, wanted)).sort();
  };
  const places = (): Float32Array => Float32Array.from(all, () => random(1000 / STEP) * STEP);
  const steps = (length: number): Float32Array =>
    Float32Array.from({ length }, () => (1 + random(1 / STEP)) * (random(2) ? STEP : -STEP));
  const ticks = Array.from({ length: TICKS }, (): Tick => {
    const moved = some(all, (count * percent) / 100);
    const { length } = moved;
    return {
      replaced: some(all, count / 100),
      moved,
      dx: steps(length),
      dy: steps(length),
      hit: some([...moved], length / 10),
    };
  });
  return { count, x: places(), y: places(), vx: steps(count), vy: steps(count), ticks };
}

/** Made with the client already up to date. */
export interface Room {
  /** Plays a tick on the server, and makes its packet. A hit reverses velocity and takes a point of health. Returns the bytes. */
  serve(tick: Tick): number;
  /** Applies that packet to the client. */
  receive(): void;
  /** Of the client's entities, by `weigh`. */
  checksum(): number;
}

export function weigh(x: number, y: number, vx: number, vy: number, health: number): number {
  return 1 + x + 3 * y + 5 * vx + 7 * vy + 11 * health;
}

export interface ReplicationLibrary {
  room(script: Script, isQuantized: boolean): Room;
}
