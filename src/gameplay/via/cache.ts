import type { Entity } from '../../core/api/entity.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { Clock } from '../../core/storage/bitset.js';
import { type Auditable, type Check, Extension } from '../../core/storage/keyed.js';
import type { Edges } from './edges.js';
import type { LinkedQuery } from './linked-query.js';
import type { SourceSet } from './source-set.js';

/**
 * A world's `Via` sets and queries, so that equal terms share them. One that names an entity is let go once that has
 * died. It stays right for whoever still holds it, even if a restore brings the entity back.
 */
class ViaCache implements Auditable {
  /** Counts the changes to the sets. */
  readonly clock = new Clock();
  /** By the link or the pair type. */
  readonly edges = new Map<object, Edges>();
  readonly sets = new Map<string, SourceSet>();
  readonly queries = new Map<string, LinkedQuery>();
  /** Each entity that is named, and by that the keys of what names it. */
  private readonly named: Entity[] = [];
  private readonly keys = new Map<Entity, Set<string>>();
  /** `entities.deaths` at the last sweep. */
  private swept = -1;

  constructor(private readonly state: WorldState) {
    state.cascade.afterFlush.push(() => this.sweep());
  }

  keep<T>(cache: Map<string, T>, key: string, value: T, named: readonly Entity[]): T {
    cache.set(key, value);
    for (const entity of named) {
      if (!this.keys.has(entity)) this.named.push(entity);
      this.keys.set(entity, (this.keys.get(entity) ?? new Set()).add(key));
      if (!this.state.entities.isAlive(entity)) this.swept = -1;
    }
    return value;
  }

  sweep(): void {
    const { named } = this;
    const { entities } = this.state;
    if (this.swept === entities.deaths) return;
    this.swept = entities.deaths;
    for (let i = named.length - 1; i >= 0; i--) {
      if (entities.isAlive(named[i]) || entities.isReserved(named[i])) continue;
      this.forget(named[i]);
      named[i] = named[named.length - 1];
      named.pop();
    }
  }

  private forget(entity: Entity): void {
    const keys = this.keys.get(entity) as Set<string>;
    this.keys.delete(entity);
    for (const key of keys) {
      const others = this.sets.get(key)?.named ?? this.queries.get(key)?.matcher.named ?? [];
      this.sets.delete(key);
      this.queries.delete(key);
      for (const other of others) this.keys.get(other)?.delete(key);
    }
  }

  audit(check: Check): void {
    const { entities, capacity } = this.state;
    for (const set of this.sets.values()) set.audit(check);
    for (const [key, query] of this.queries) {
      const { words } = query.peek();
      for (let slot = 0; slot < Math.min(capacity, entities.topWord << 5); slot++) {
        const isMatch = (words[slot >> 5] & (1 << slot)) !== 0;
        check(isMatch === query.holds(entities.at(slot)), 'the cached matches are the true ones', slot, key);
      }
    }
  }
}

export const viaCaches = /* @__PURE__ */ new Extension<ViaCache, WorldState>((state) => new ViaCache(state));
