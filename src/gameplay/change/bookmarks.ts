import type { KeyedValues } from '../../core/schema/key.js';
import { Extension } from '../../core/storage/keyed.js';

/**
 * How far one version of a system has read: its inboxes, and the places of its change queries and `onChange` observers.
 * After a hot reload the next version's `setup` looks among them, and goes on from there.
 */
export class Bookmarks {
  readonly own: object[] = [];
  private readonly taken = new Set<object>();

  constructor(private readonly earlier: readonly object[]) {}

  /** The last version's first bookmark that fits and has not been taken. */
  take<T extends object>(Type: abstract new (...args: never[]) => T, fits: (old: T) => boolean): T | undefined {
    const found = this.find(Type, (old) => !this.taken.has(old) && fits(old));
    if (found !== undefined) this.taken.add(found);
    return found;
  }

  /** The same, whether it has been taken or not. */
  find<T extends object>(Type: abstract new (...args: never[]) => T, fits: (old: T) => boolean): T | undefined {
    return this.earlier.find((old): old is T => old instanceof Type && fits(old));
  }
}

/** `current` gives the bookmarks of the `setup` that is calling, if one is. */
export const setups = /* @__PURE__ */ new Extension<
  { current(): Bookmarks | null },
  { readonly extensions: KeyedValues }
>(() => ({ current: () => null }));
