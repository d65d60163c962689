import type { Core } from '../internal/core.js';
import { type Polled, subscriptions } from './subscriptions.js';

/** What one hook shows, as an external store for React. It belongs to that hook, so it has one listener at most. */
export abstract class Reading<T> {
  listener: (() => void) | null = null;

  constructor(protected readonly core: Core) {}

  /** As the world is now. It is the same object as the last time, unless its content has changed. */
  abstract readonly read: () => T;

  /** Joins those that a refresh looks at, as one that is due: the world may have changed since the render. */
  protected abstract join(): void;
  protected abstract leave(): void;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.join();
    this.listener = listener;
    return (): void => {
      this.listener = null;
      this.leave();
    };
  };
}

/** A reading that does its own comparing. */
export abstract class PolledReading<T> extends Reading<T> implements Polled {
  index = -1;
  /** Whether a render has read a new value. React may have thrown that render away, so it must still be told. */
  private untold = false;

  constructor(
    core: Core,
    protected value: T,
  ) {
    super(core);
  }

  /** Whether `value` is what the world has. This makes no garbage. */
  protected abstract isCurrent(): boolean;
  protected abstract copy(): T;

  readonly read = (): T => {
    if (!this.isCurrent()) {
      this.value = this.copy();
      this.untold = true;
    }
    return this.value;
  };

  poll(): boolean {
    try {
      this.read();
    } catch {
      // React reads it again, and gives the error to the boundary above the component, if that is still mounted.
      return true;
    }
    const { untold } = this;
    this.untold = false;
    return untold;
  }

  protected join(): void {
    this.untold = true;
    subscriptions.of(this.core).add(this);
  }

  protected leave(): void {
    subscriptions.of(this.core).delete(this);
  }
}
