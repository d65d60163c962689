import type { Component } from '../core/api/component.js';
import type { Entity } from '../core/api/entity.js';
import { definitionOf } from '../core/schema/value.js';
import type { Core } from '../internal/core.js';
import type { Cause } from './cause.js';
import type { Sink } from './cause-tracer.js';

/** With both, a record must concern both. */
export interface TraceFilter {
  entity?: Entity;
  component?: Component;
}

export function passes(cause: Cause, { entity, component }: TraceFilter): boolean {
  return (
    (entity === undefined || cause.entity === entity) &&
    (component === undefined || cause.components.includes(component.name))
  );
}

/** A ring of the last `limit` causes that passed the filter. Each holds on to its own ancestors. */
export class Recording implements Sink {
  private ring: Cause[] = [];
  private heard = 0;

  constructor(
    private readonly core: Core,
    private readonly limit: number,
    private readonly filter: TraceFilter,
  ) {}

  /** How many the ring has had to let go. */
  get dropped(): number {
    return this.heard - this.ring.length;
  }

  /** Oldest first. */
  causes(): Cause[] {
    const oldest = this.heard % this.limit;
    return [...this.ring.slice(oldest), ...this.ring.slice(0, oldest)];
  }

  clear(): void {
    this.ring = [];
    this.heard = 0;
  }

  hear(cause: Cause): void {
    if (passes(cause, this.filter)) this.keep(cause);
  }

  hearBatch(cause: Cause): () => void {
    const before = this.population();
    return () => {
      if (passes(cause, this.filter) || this.population() !== before) this.keep(cause);
    };
  }

  private keep(cause: Cause): void {
    this.ring[this.heard++ % this.limit] = cause;
  }

  /** How many entities the filter picks out. A batch that changes this concerns the filter. */
  private population(): number {
    const { core } = this;
    const { entity, component } = this.filter;
    if (entity !== undefined) return +(component ? core.world.has(entity, component) : core.entities.isAlive(entity));
    const store = component && core.findStore(definitionOf(component));
    return store?.size ?? 0;
  }
}
