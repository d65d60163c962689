import type { Component } from '../api/component.js';
import type { Entity } from '../api/entity.js';
import type { DraftValues, Schema, Values } from '../api/fields.js';
import type { DeferredWorld } from '../api/world.js';
import { requireInteger, throwBadValue, throwMissingComponent } from '../errors.js';
import type { WorldState } from '../lifecycle/state.js';
import type { Definition } from '../schema/component.js';
import { Kind } from '../schema/fields.js';
import type { ShapeField } from '../schema/shape.js';
import { definitionOf } from '../schema/value.js';
import type { NumberArray } from '../storage/scalar-column.js';
import type { Store } from '../storage/store.js';
import { checkItem } from './strict.js';
import { stateOf } from './world.js';

// Not interfaces, which a user's declaration file would have to name.
type Reader<Value, Held> = {
  get: [Held] extends [Float64Array] ? (entity: Entity, index: number) => number : (entity: Entity) => Value;
};

type Writer<Value, Held> = {
  set: [Held] extends [Float64Array]
    ? (entity: Entity, index: number, value: number) => void
    : (entity: Entity, value: Value) => void;
};

/** Per field, `get` and, unless the component is immutable, `set`. A `vec` takes an element's index after the entity. */
export type Accessors<S extends Schema, Mutable extends boolean = true> = {
  readonly [K in keyof S]: Readonly<
    Reader<Values<S>[K], DraftValues<S>[K]> &
      ([Mutable] extends [false] ? unknown : Writer<Values<S>[K], DraftValues<S>[K]>)
  >;
};

interface Accessor {
  get(entity: Entity, index: number): unknown;
  set(entity: Entity, ...given: never[]): void;
}

/** Reads and writes one field of one entity, checked as `world.get` and `world.set` are, with no object in between. */
export function accessors<S extends Schema, Mutable extends boolean>(
  world: DeferredWorld,
  component: Component<S, Mutable>,
): Accessors<S, Mutable> {
  const state = stateOf(world);
  const definition = definitionOf(component);
  const store = state.storeOf(definition);
  const entries = definition.fields.map((field, index) => {
    const { get, set } = accessorOf(new FieldAccess(state, store, field), store.columns.arrays[index]);
    if (!definition.mutable) return [field.name, { get }];
    return [field.name, { get, set: state.settings.debug ? strictly(definition, field, set) : set }];
  });
  return Object.freeze(Object.fromEntries(entries));
}

/** The checks that every accessor of one field makes. */
class FieldAccess {
  private readonly handles: Int32Array;
  private readonly slotMask: number;
  private readonly mask: Int32Array;
  private readonly bit: number;

  constructor(
    private readonly state: WorldState,
    readonly store: Store,
    readonly field: ShapeField,
  ) {
    this.handles = state.entities.handles;
    this.slotMask = state.entities.slotMask;
    this.mask = store.mask;
    this.bit = store.bit;
  }

  /** The slot of a living entity that has the component. */
  slot(entity: Entity, call: string): number {
    if (typeof entity !== 'number') this.refuse(entity, call);
    const slot = entity & this.slotMask;
    if (this.handles[slot] !== entity || (this.mask[slot] & this.bit) === 0) this.refuse(entity, call);
    return slot;
  }

  /** The index in a `vec`'s column of one element. */
  element(slot: number, index: number): number {
    const { length } = this.field.type;
    if (typeof index !== 'number' || index >>> 0 !== index || index >= length) {
      requireInteger(`The index in ${this.field.name}`, index, 0, length - 1);
    }
    return slot * length + index;
  }

  refuseValue(given: unknown): never {
    throwBadValue(this.store.definition.name, this.field.name, 'a number', given);
  }

  private refuse(entity: Entity, call: string): never {
    this.state.entities.liveSlot(entity, call);
    throwMissingComponent(call, this.store.definition.name, entity);
  }
}

function accessorOf(access: FieldAccess, column: NumberArray | unknown[]): Accessor {
  const { kind, length } = access.field.type;
  if (length > 0) return vecAccessor(access, access.store, column as NumberArray);
  if (kind === Kind.Bool || kind >= Kind.Str) return objectAccessor(access, access.store, column as unknown[]);
  const { BYTES_PER_ELEMENT: bytes } = column as NumberArray;
  return (bytes < 4 ? narrowAccessor : wideAccessor)(access, access.store, column as NumberArray);
}

// The next two are alike on purpose: a load or a store that sees more than four kinds of typed array boxes every double.

function wideAccessor(access: FieldAccess, store: Store, column: NumberArray): Accessor {
  return {
    get: (entity): number => column[access.slot(entity, 'get')],
    set(entity, value: number): void {
      const slot = access.slot(entity, 'set');
      if (typeof value !== 'number') access.refuseValue(value);
      column[slot] = value;
      store.markChanged(slot);
    },
  };
}

function narrowAccessor(access: FieldAccess, store: Store, column: NumberArray): Accessor {
  return {
    get: (entity): number => column[access.slot(entity, 'get')],
    set(entity, value: number): void {
      const slot = access.slot(entity, 'set');
      if (typeof value !== 'number') access.refuseValue(value);
      column[slot] = value;
      store.markChanged(slot);
    },
  };
}

function vecAccessor(access: FieldAccess, store: Store, column: NumberArray): Accessor {
  return {
    get: (entity, index): number => column[access.element(access.slot(entity, 'get'), index)],
    set(entity, index: number, value: number): void {
      const slot = access.slot(entity, 'set');
      if (typeof value !== 'number') access.refuseValue(value);
      column[access.element(slot, index)] = value;
      store.markChanged(slot);
    },
  };
}

/** For a `bool`, a `str` or a `ref`. As in `world.set`, `undefined` leaves the field as it is. */
function objectAccessor(access: FieldAccess, store: Store, column: unknown[]): Accessor {
  const { kind } = access.field.type;
  return {
    get(entity): unknown {
      const value = column[access.slot(entity, 'get')];
      return kind === Kind.Bool ? value !== 0 : value;
    },
    set(entity, value: unknown): void {
      if (kind === Kind.Str && typeof value !== 'string') store.definition.refuse(access.field, value);
      const slot = access.slot(entity, 'set');
      if (value !== undefined) column[slot] = kind === Kind.Bool ? +!!value : value;
      store.markChanged(slot);
    },
  };
}

/** With the checks of `debug: true`. */
function strictly(definition: Definition, field: ShapeField, set: Accessor['set']): Accessor['set'] {
  return (entity, ...given) => {
    const item = given[field.type.length > 0 ? 1 : 0];
    if (item !== undefined && !field.type.isRef) checkItem(definition, field, item);
    set(entity, ...given);
  };
}
