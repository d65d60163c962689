import { requireFunction } from '../../core/errors.js';
import { call, NO_CONTEXT } from '../../core/lifecycle/callback.js';
import { observersOf, type Subscription } from '../../core/lifecycle/observers.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import type { ChangeQuery } from '../../core/query/changes.js';
import type { ChangeCursor } from '../../core/query/news.js';
import type { Rewindable } from '../../core/storage/rewindable.js';
import { Bookmarks } from '../change/bookmarks.js';
import { simulations } from '../change/simulation.js';
import type { SystemLife } from './system.js';

/** What a replaced system leaves to the next version whose `setup` succeeds. */
export interface Legacy {
  readonly bookmarks: readonly object[];
  /** Those of its inboxes, which go on filling. */
  readonly inboxes: readonly Subscription[];
  /** Whether it had observers. Nothing hears in their place until that `setup` has run. */
  readonly wasListening: boolean;
}

class QueryBookmark {
  constructor(
    readonly key: string,
    readonly cursor: ChangeCursor,
  ) {}
}

/** What one run of a `setup` has made, and must end with its system. */
export class Life implements Rewindable<boolean> {
  readonly label = 'setup';
  readonly subscriptions: Subscription[] = [];
  readonly bookmarks: Bookmarks;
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
    legacy: Legacy | null,
  ) {
    this.bookmarks = new Bookmarks(legacy?.bookmarks ?? []);
    this.drains = state.cascade.drains;
  }

  /** What a hook or a command makes is not the `setup`'s, even if that set it off. */
  get isCalling(): boolean {
    const { operation, cascade } = this.state;
    return !operation.inCallback && cascade.drains === this.drains;
  }

  /** Each term goes on from the same term of the last version's equal query or, if the query was edited, of another. */
  resume({ leaves, matcher: { key } }: ChangeQuery): void {
    const { bookmarks } = this;
    for (const cursor of leaves) {
      const isAlike = (old: QueryBookmark): boolean => old.cursor.stamps === cursor.stamps;
      const old =
        bookmarks.take(QueryBookmark, (one) => one.key === key && isAlike(one)) ??
        bookmarks.find(QueryBookmark, isAlike);
      if (old !== undefined) cursor.resume(old.cursor);
      bookmarks.own.push(new QueryBookmark(key, cursor));
    }
  }

  /** Once `setup` has returned: keeps the inboxes that it asked for again, and closes the others. */
  inherit({ inboxes }: Legacy): void {
    for (const subscription of inboxes) {
      if (this.bookmarks.own.includes(subscription.owner as object)) this.subscriptions.push(subscription);
      else subscription.observer.detach();
    }
  }

  /** Before `end`, to spare the inboxes. */
  bequeath(): Legacy {
    this.restore(true);
    const all = this.subscriptions.splice(0);
    this.subscriptions.push(...all.filter(({ owner }) => owner === undefined));
    const inboxes = all.filter(({ owner }) => owner !== undefined);
    return { bookmarks: this.bookmarks.own, inboxes, wasListening: this.subscriptions.length > 0 };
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
