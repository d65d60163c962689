import type { Holders, Ledger } from './ledger.js';
import type { Load } from './options.js';

/** One library under stress. Each entity has a position, a velocity and `load.hooks` components with a ledger. */
export interface Engine<Handle> {
  /** `serial` is never 0. */
  spawn(serial: number): Handle;
  despawn(handle: Handle): void;
  /** Applies what was deferred, and brings a query of all the entities up to date. Returns its length. */
  endFrame(): number;
  readonly ledgers: readonly Ledger[];
  /** What the world says of the component that the kth ledger follows. */
  holders(k: number): Holders;
}

/** Each add observer raises its own entry of `observed` by one, and each remove observer lowers it. */
export type EngineFactory<Handle> = (load: Load, observed: Int32Array) => Engine<Handle>;
