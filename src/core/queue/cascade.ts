/** How far the flushes in progress have got. A cascade is all that follows from one direct call or one flushed command. */
export class Cascade {
  /** Commands below this belong to a flush in progress. */
  claimed = 0;
  /** How much of the buffer's `levels` is in use. */
  levelTop = 0;
  /** How many flushes are on the call stack. */
  drains = 0;
  /** The buffer's length when the present cascade began, and whether it has been found to run away. */
  start = 0;
  dropping = false;
  /** How many cascades have run away in the outermost flush. */
  runaways = 0;
  /** Upkeep that could not be queued, for want of memory. The outermost flush runs each of these before it ends. */
  readonly overdue: (() => void)[] = [];
  /** Each outermost `flush` runs these last, and applies what they queue. */
  readonly afterFlush: (() => void)[] = [];

  begin(start: number): void {
    this.start = start;
    this.dropping = false;
  }
}
