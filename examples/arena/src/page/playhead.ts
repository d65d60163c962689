import { TICKS_PER_SECOND } from '../shared/rules.js';

/** How far the picture is behind the newest packet, on average. A packet can be a tick late and nothing stutters. */
const DELAY_TICKS = 1.5;
/** With an error of more ticks than this, as after a stall, it jumps. */
const JUMP_TICKS = 8;

/** The fractional tick to draw. It runs on the page's clock, and leans towards the pace at which packets come. */
export class Playhead {
  tick = Number.NEGATIVE_INFINITY;

  advance(seconds: number, newestTick: number): void {
    const next = this.tick + seconds * TICKS_PER_SECOND;
    const error = newestTick - DELAY_TICKS - next;
    if (Math.abs(error) > JUMP_TICKS) this.tick = newestTick - DELAY_TICKS;
    else this.tick = Math.min(newestTick, Math.max(this.tick, next + error * Math.min(1, 2 * seconds)));
  }
}
