import type { Entity } from './entity.js';
import type { AnySchema, DraftValues, Schema, Values } from './fields.js';

declare const brand: unique symbol;

/** What `trigger` takes: an event type, a value of one, or a draft of one. */
export interface EventValue {
  readonly [brand]: 'Event';
}

/** Calling an event type gives a value to trigger. The bare type means its defaults. */
export interface EventType<S extends Schema = AnySchema> extends EventValue {
  (
    values?: Partial<Values<S>> & ([keyof S] extends [never] ? { readonly '~hint'?: 'it has no fields' } : unknown),
  ): EventValue;
  readonly name: string;
  readonly schema: S;
}

/** Reused between calls: read it inside the observer, never keep it. */
export interface EventContext<S extends Schema> {
  /** The current hop, or NO_ENTITY for an event with no target. */
  readonly entity: Entity;
  readonly origin: Entity;
  /** True while entities are being loaded, cloned, restored or replicated. The library always sets it. */
  readonly loading?: boolean;
  /** Shared by every observer of this event: a write is seen by the next. */
  readonly data: DraftValues<S>;
  /** The current hop finishes, and the event goes no further. */
  stopPropagation(): void;
}
