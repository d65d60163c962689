import { Branded } from '../errors.js';
import { IdCache } from './layout.js';

export interface Keyed {
  readonly key: Key;
  value: unknown;
}

/** A map by `Key`, behind a cache. Its size follows what it holds, however many keys the program has made. */
export class KeyedValues {
  readonly entries = new Map<Key, Keyed>();
  readonly cache: (Keyed | null)[] = new Array(IdCache.Size).fill(null);
  /** Changes whenever a key comes or goes. */
  edits = 0;
}

let keyCount = 0;

/** Names one value per world: a resource, or what a feature keeps. The methods are here, so that a program with no key leaves them out. */
export class Key extends Branded {
  readonly id: number = keyCount++ & (IdCache.Size - 1);

  findIn(values: KeyedValues): Keyed | null {
    const entry = values.cache[this.id];
    return entry !== null && entry.key === this ? entry : this.lookUp(values);
  }

  private lookUp({ entries, cache }: KeyedValues): Keyed | null {
    const entry = entries.get(this) ?? null;
    if (entry !== null) cache[this.id] = entry;
    return entry;
  }

  setIn(values: KeyedValues, value: unknown): void {
    const entry = this.findIn(values);
    if (entry !== null) entry.value = value;
    else {
      values.entries.set(this, { key: this, value });
      values.edits++;
    }
  }

  deleteIn(values: KeyedValues): void {
    if (values.entries.delete(this)) values.edits++;
    values.cache[this.id] = null;
  }
}
