import { throwTooManyComponents } from '../errors.js';
import type { Definition } from '../schema/component.js';
import { Arena, type MemoryMode } from './arena.js';
import { Bitset, Clock } from './bitset.js';
import { Entities } from './entities.js';
import { Masks } from './masks.js';
import { Store } from './store.js';

export const MAX_CAPACITY = 16_777_216;
export const MAX_COMPONENTS = 8192;

/** Sets `table[id]`, padding with `blank`: an array with holes is slower to read. */
export function place<T>(table: T[], id: number, item: T, blank: T): void {
  while (table.length < id) table.push(blank);
  table[id] = item;
}

/** A world's data: its entities, and a store for each component that it has met. */
export abstract class Storage {
  readonly entities: Entities;
  readonly masks: Masks;
  /** By component id, which is the order in which the world met them. */
  readonly stores: Store[] = [];
  /** The living slots. Kept only once a query needs them, by naming no component that must be present. */
  living: Bitset | null = null;
  readonly arena: Arena;
  readonly clock = new Clock();
  private readonly byDefinition: (Store | null)[] = [null];

  constructor(
    readonly capacity: number,
    memory: MemoryMode | undefined,
  ) {
    this.arena = new Arena(capacity, memory);
    this.entities = new Entities(this.arena, capacity);
    this.masks = new Masks(this.arena, capacity);
  }

  /** Null if the world has not met this component. */
  findStore(definition: Definition): Store | null {
    return definition.id < this.byDefinition.length ? this.byDefinition[definition.id] : null;
  }

  storeOf(definition: Definition): Store {
    return this.findStore(definition) ?? this.addStore(definition);
  }

  private addStore(definition: Definition): Store {
    if (this.stores.length === MAX_COMPONENTS) throwTooManyComponents(definition.name, MAX_COMPONENTS);
    const store = new Store(this, definition, this.stores.length);
    this.stores.push(store);
    place(this.byDefinition, definition.id, store, null);
    this.met(store);
    for (const required of definition.requires) this.storeOf(required);
    return store;
  }

  protected abstract met(store: Store): void;

  livingSlots(): Bitset {
    if (this.living === null) {
      this.living = new Bitset(this.arena, this.capacity, this.clock);
      // Not by `flip`, which would count as a structural change.
      for (let word = 0; word < this.entities.topWord; word++) this.entities.writeAlive(word, this.living.words, word);
      this.living.size = this.entities.count;
    }
    return this.living;
  }
}
