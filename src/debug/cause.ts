import type { Entity } from '../core/api/entity.js';

/** A cause holds on to at most this many ancestors, which bounds both memory and indentation. */
const MAX_ANCESTORS = 24;
/** How many of its nearest ancestors a cause keeps when its line is shortened. */
const NEAREST = 4;

let causeCount = 0;

/** One thing that happened: a system, a direct call, a command, a hook or an observer. */
export class Cause {
  /** Rises with time, so a cause comes after its ancestors. */
  readonly order: number = causeCount++;
  /** The true number of ancestors. Where it is more than one above that of `parent`, some were let go. */
  readonly depth: number;
  /** Why it did not do what it says, if so. */
  note = '';

  constructor(
    /** What ran it, or for a command what queued it. */
    public parent: Cause | null,
    readonly action: string,
    public entity: Entity,
    /** The names of the components that it concerns. */
    readonly components: readonly string[],
    /** What it was given: the names of components, or of an event. */
    readonly given: readonly string[] = [],
  ) {
    this.depth = parent === null ? 0 : parent.depth + 1;
    if (this.depth > MAX_ANCESTORS) shorten(this);
  }
}

/** Lets go of the middle of a line that has grown too long. The root and the nearest ancestors stay. */
function shorten(cause: Cause): void {
  let root = cause;
  let oldestKept = cause;
  let count = 0;
  while (root.parent !== null) {
    root = root.parent;
    if (++count === NEAREST) oldestKept = root;
  }
  if (count > MAX_ANCESTORS) oldestKept.parent = root;
}
