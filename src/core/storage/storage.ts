import { Branded, requireOwn, throwBadArgument, throwTooManyComponents } from '../errors.js';
import type { Definition } from '../schema/component.js';
import { KeyedValues } from '../schema/key.js';
import { IdCache } from '../schema/layout.js';
import { definitionOf, type HasValue, type Value } from '../schema/value.js';
import { Arena, type MemoryMode } from './arena.js';
import { Bitset, Clock } from './bitset.js';
import { Entities } from './entities.js';
import { Masks } from './masks.js';
import { Store } from './store.js';

export const MAX_CAPACITY = 16_777_216;
export const MAX_COMPONENTS = 8192;

/** A world's data: its entities, and a store for each component that it has met. */
export abstract class Storage extends Branded {
  readonly entities: Entities;
  readonly masks: Masks;
  /** By component id, which is the order in which the world met them. */
  readonly stores: Store[] = [];
  /** The living slots. Kept only once a query needs them, by naming no component that must be present. */
  living: Bitset | null = null;
  readonly arena: Arena;
  readonly clock = new Clock();
  readonly extensions = new KeyedValues();
  /** How many components it has met or keeps room for. */
  private claimed = 0;
  private readonly byDefinition = new Map<Definition, Store>();
  /** By definition id: the store that was last asked for. */
  private readonly cache: (Store | null)[] = new Array(IdCache.Size).fill(null);

  constructor(
    readonly capacity: number,
    memory: MemoryMode | undefined,
  ) {
    super();
    this.arena = new Arena(capacity, memory);
    this.entities = new Entities(this.arena, capacity);
    this.masks = new Masks(this.arena, capacity);
  }

  /** Null if the world has not met this component. */
  findStore(definition: Definition): Store | null {
    const store = this.cache[definition.id];
    return store !== null && store.definition === definition ? store : this.lookUp(definition);
  }

  /** As `findStore`, for a user's argument. A hit in the cache also shows that it is a bare component. */
  findComponent(component: unknown): Store | null {
    const value = (component as HasValue | undefined)?.['~value'];
    const store = value === undefined ? null : this.cache[value.shapeId];
    return store !== null && store.definition === value?.component ? store : this.lookUp(definitionOf(component));
  }

  private lookUp(definition: Definition): Store | null {
    const store = this.byDefinition.get(definition) ?? null;
    if (store === null) requireOwn(definition);
    else this.cache[definition.id] = store;
    return store;
  }

  /** The store, if these are the values of one component and it is in the cache. The fast paths start here. */
  cachedStore(value: Value): Store | null {
    const store = this.cache[value.shapeId];
    return store !== null && store.definition === value.shape ? store : null;
  }

  storeOf(definition: Definition): Store {
    return this.findStore(definition) ?? this.addStore(definition);
  }

  private addStore(definition: Definition): Store {
    if (definition.isFollowUp) throwBadArgument('A component', 'from `component()`', definition.component);
    const { partner } = definition;
    const claimed = this.claimed + (partner === null ? 1 : this.byDefinition.has(partner) ? 0 : 2);
    if (claimed > MAX_COMPONENTS) throwTooManyComponents(definition.name, MAX_COMPONENTS);
    const store = new Store(this, definition, this.stores.length);
    this.claimed = claimed;
    this.stores.push(store);
    this.byDefinition.set(definition, store);
    this.cache[definition.id] = store;
    this.met(store);
    for (const required of definition.requires) this.storeOf(required);
    return store;
  }

  protected abstract met(store: Store): void;

  livingSlots(): Bitset {
    if (this.living === null) {
      this.living = new Bitset(this.arena, this.capacity, this.clock);
      // Not by `addWord`, which would count as a structural change.
      for (let word = 0; word < this.entities.topWord; word++) this.entities.writeAlive(word, this.living.words, word);
      this.living.size = this.entities.count;
    }
    return this.living;
  }
}
