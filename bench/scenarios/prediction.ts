/** How many inputs wait for the server when a packet comes. */
export const INPUTS = 12;

export interface Duel {
  /** Plays one tick, and returns the milliseconds that its timed part took. */
  tick(): number;
  /** Where the client has its ship. */
  checksum(): number;
}

/** What libraries/hookwright/prediction.ts exports. The suite in suites/prediction.ts says what is timed. */
export interface PredictionLibrary {
  duel(replicas: number, isArmed: boolean, replays: boolean): Duel;
}
