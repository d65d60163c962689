/** A world of moving bodies that can be saved any number of times. */
export interface Saver {
  save(): ArrayBuffer;
  /** Loads into a new world. The result sums up that world and its map of handles. */
  load(bytes: ArrayBuffer): () => number;
}

export interface SnapshotLibrary {
  warmUp(): object;
  saver(count: number): Saver;
}
