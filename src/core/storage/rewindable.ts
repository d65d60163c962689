/** What a `Rewindable` adds its state to. */
export interface Hash {
  /** For a small integer. */
  add(number: number): void;
  addInts(ints: Int32Array, start: number, end: number): void;
}

/**
 * All that a timeline knows of an owner of state: the handles, the observers, an inbox, the marks of `onChange`, an App.
 * `Kept` is what one checkpoint has of it.
 */
export interface Rewindable<Kept = unknown> {
  /** Tells it from the others, on any machine. */
  readonly label: string;
  /** Its present state, in the memory of `old`. */
  capture(old?: Kept): Kept;
  /** With nothing, the checkpoint is from before it began. It cannot fail, fires nothing, and may be repeated. */
  restore(kept?: Kept): void;
  /** For state that every machine has alike. */
  hash?(kept: Kept, hash: Hash): void;
  /** Plain data for another machine, or undefined if there is nothing to tell. */
  encode?(kept: Kept): unknown;
  /** Validates what `encode` gave there, and changes nothing. Without it, an import leaves the owner as it is. */
  decode?(data: unknown, refuse: (why: string) => never): Kept;
  /** Whether a world that lacks this owner must refuse its data. */
  readonly isRequired?: boolean;
  /** The checkpoint has been dropped: lets go of what is not worth using again. */
  release?(kept: Kept): void;
  beginReplay?(): void;
  /** The present is to be shown, after a restore or a replay. It may run callbacks, whose faults are kept. */
  settle?(): void;
}
