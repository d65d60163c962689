import { requireOptions, throwBadArgument } from '../errors.js';
import type { Component, Definition } from './component.js';
import type { Entity } from './entity.js';
import type { AnySchema, DraftValues, entityRef, NoFields, Schema, Values } from './fields.js';
import { nextResourceId } from './resource.js';
import { Shape } from './shape.js';
import { definitionOf, type Value } from './value.js';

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
export class EventDefinition extends Shape {
  readonly layout = null;
  /** A world keeps an event's observers among its resources. */
  readonly id: number = nextResourceId();
  bubbles: Definition | null = null;

  override value(given?: object): Value {
    const value = super.value(given);
    value.event = this;
    return value;
  }
}

/** Defines an event, for any number of worlds. With `bubbles`, a targeted one goes on along that link. */
export function event<S extends Schema = NoFields>(
  name: string,
  schema: S = {} as S,
  options: { bubbles?: Link } = {},
): EventType<S> {
  const definition = new EventDefinition(name, schema);
  requireOptions(options, ['bubbles']);
  if (options.bubbles !== undefined) {
    const link = definitionOf(options.bubbles);
    if (link.relation?.link !== link) {
      throwBadArgument('`bubbles`', 'a link such as ChildOf', options.bubbles);
    }
    definition.bubbles = link;
  }
  return definition.face(definition.value()) as unknown as EventType<S>;
}
