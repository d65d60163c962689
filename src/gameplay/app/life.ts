import { requireFunction } from '../../core/errors.js';
import { call, NO_CONTEXT } from '../../core/lifecycle/callback.js';
import { observersOf, type Subscription } from '../../core/lifecycle/observers.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import type { Rewindable } from '../../core/storage/rewindable.js';
import { simulations } from '../change/simulation.js';
import type { SystemLife } from './system.js';

/** What one run of a `setup` has made, and must end with its system. */
export class Life implements Rewindable<boolean> {
  readonly label = 'setup';
  readonly subscriptions: Subscription[] = [];
  /** False while a restore has gone back to before the `setup`, until the system runs again. */
  awake = true;
  private ended = false;
  /** How many flushes were in progress when it began. */
  private readonly drains: number;
  readonly face: SystemLife = {
    onDispose: (run: () => void): void => {
      requireFunction('The argument of `onDispose`', run);
      if (this.ended) run();
      else this.disposers.push(run);
    },
  };
  private readonly disposers: (() => void)[] = [];

  constructor(
    private readonly state: WorldState,
    private readonly system: string,
  ) {
    this.drains = state.cascade.drains;
  }

  /** What a hook or a command attaches is not the `setup`'s, even if that set it off. */
  claim(subscription: Subscription): void {
    const { operation, cascade } = this.state;
    if (!operation.inCallback && cascade.drains === this.drains) this.subscriptions.push(subscription);
  }

  capture(): boolean {
    return this.awake;
  }

  restore(awake: boolean = false): void {
    if (awake === this.awake) return;
    this.awake = awake;
    for (const subscription of this.subscriptions) {
      // Those of an entity come and go with it.
      if (subscription.scope !== undefined) continue;
      if (awake) observersOf(this.state).resume(subscription);
      else subscription.suspend();
    }
  }

  /** The disposers run first, so that they can still read an inbox. What they throw is kept as a fault. */
  end(): void {
    const { state, disposers } = this;
    const role = `onDispose of system ${this.system}`;
    this.ended = true;
    simulations.of(state).remove(this);
    for (const run of disposers.splice(0).reverse()) {
      call(state, { run: state.listeners.wrap(() => run()), role }, NO_CONTEXT);
    }
    for (const { observer } of this.subscriptions.splice(0)) observer.detach();
  }
}
