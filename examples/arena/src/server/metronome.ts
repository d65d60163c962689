import { TICKS_PER_SECOND } from '../shared/rules.js';

export const TICK_MS = 1000 / TICKS_PER_SECOND;
/** A room that is further behind than this gives up the rest, and its game runs slow. */
const MOST_AT_ONCE = 5;

/** Keeps a steady count of ticks from a timer that is now early and now late. */
export class Metronome {
  constructor(private playedUntil: number) {}

  ticksDue(now: number): number {
    // To the nearest, so that a timer a millisecond early does not give none now and two the next time.
    const due = Math.max(0, Math.round((now - this.playedUntil) / TICK_MS));
    this.playedUntil += due * TICK_MS;
    return Math.min(due, MOST_AT_ONCE);
  }
}
