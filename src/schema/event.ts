import type { Dispatcher } from '../lifecycle/events.js';
import type { WorldState } from '../lifecycle/state.js';
import type { Component, Definition } from './component.js';
import type { Entity } from './entity.js';
import type { AnySchema, DraftValues, entityRef, Schema, Values } from './fields.js';
import { Shape } from './shape.js';
import type { Value } from './value.js';

declare const brand: unique symbol;

/** What `trigger` takes: an event type, a value of one, or a draft of one. */
export interface EventValue {
  readonly [brand]: 'Event';
}

/** Calling an event type gives a value to trigger. The bare type means its defaults. */
export interface EventType<S extends Schema = AnySchema> extends EventValue {
  (values?: Partial<Values<S>>): EventValue;
  readonly name: string;
  readonly schema: S;
}

/** Reused between calls: read it inside the observer, never keep it. */
export interface EventContext<S extends Schema> {
  /** The current hop, or NO_ENTITY for an event with no target. */
  readonly entity: Entity;
  readonly origin: Entity;
  /** Shared by every observer of this event: a write is seen by the next. */
  readonly data: DraftValues<S>;
  /** The current hop finishes, and the event goes no further. */
  stopPropagation(): void;
}

/** The side of a relationship that names its target, such as `ChildOf`. */
export type Link = Component<{ target: typeof entityRef }, false>;

/** What an `EventType` is at run time. */
export abstract class EventDefinition extends Shape {
  readonly layout = null;
  bubbles: Definition | null = null;

  /** The dispatcher for `value`, once that is known to be fit to trigger. */
  abstract dispatcherFor(state: WorldState, value: Value): Dispatcher;

  override value(given?: object): Value {
    const value = super.value(given);
    value.event = this;
    return value;
  }
}
