import { allocate, throwBadArgument } from '../errors.js';
import type { Definition } from './component.js';
import type { EventDefinition } from './event.js';
import type { Layout } from './layout.js';
import type { Shape } from './shape.js';

/**
 * Field values, flat: numbers from `numbers[at]` and the rest from `objects[objectAt]`, in the order of the fields.
 * Every part and event value has one under the key '~value'. A named key is read faster than a symbol at a site that
 * sees many kinds of object, and no field may take that name.
 */
export class Value {
  readonly '~value': Value = this;
  objectAt = 0;
  /** The components that these are the values of. Null for an event. */
  layout: Layout | null = null;
  /** Set only on a bare component's defaults. */
  component: Definition | null = null;
  event: EventDefinition | null = null;
  /** Null for a bundle, which has `leaves` instead: one value per component listed. */
  shape: Shape | null = null;
  leaves: readonly Value[] | null = null;
  isDraft = false;
  /** True for a bundle with a draft in it: its values must be collected from `leaves` at each use. */
  scattered = false;
  /** What the user gave, for `debug` to check. */
  source: object | null = null;

  constructor(
    public numbers: Float64Array,
    public at: number,
    public objects: unknown[],
    /** The `id` of `shape`, which saves a read on the fast paths. */
    readonly shapeId: number = 0,
  ) {}
}

/** Stands among a value's objects for a `ref` of which each row gets its own. `make` may not throw. */
export class Fresh {
  constructor(readonly make: () => unknown) {}
}

export interface HasValue {
  '~value': Value;
}

export function partValue(part: unknown): Value {
  const value = (part as HasValue | undefined)?.['~value'];
  if (value === undefined || value.layout === null) {
    throwBadArgument('A part', 'a component, a value, a draft or a bundle', part);
  }
  return value;
}

/**
 * As `partValue`, for calls that a loop makes with the same part each time. Drafts have too many hidden classes for
 * V8 to read them quickly, so components are read apart from them, and the last draft, or bundle of them, is remembered.
 */
export class PartReader {
  private draft: unknown = this;
  private value: Value | null = null;

  read(part: unknown): Value {
    if (part === this.draft) return this.value as Value;
    const value = typeof part === 'function' ? (part as Partial<HasValue>)['~value'] : undefined;
    return value !== undefined && value.component !== null ? value : this.readOther(part);
  }

  private readOther(part: unknown): Value {
    const value = partValue(part);
    // One with objects is not remembered, which would keep them alive.
    if ((value.isDraft === true || value.scattered === true) && (value.layout as Layout).objectCount === 0) {
      this.draft = part;
      this.value = value;
    }
    return value;
  }
}

export function definitionOf(component: unknown): Definition {
  const value = (component as HasValue | undefined)?.['~value'];
  if (value === undefined || value.component === null)
    throwBadArgument('A component', 'the bare one from `component()`', component);
  return value.component;
}

export function eventValue(event: unknown): Value {
  const value = (event as HasValue | undefined)?.['~value'];
  if (value === undefined || value.event === null) throwBadArgument('An event', 'from `event()`', event);
  return value;
}

export function leavesOf(value: Value): readonly Value[] {
  return value.leaves ?? [value];
}

const enum Slab {
  Length = 512,
}

let slab: Float64Array | undefined;
let slabUsed = 0;

/** All its numbers are 0. Values share slabs, because making a typed array costs more than the spawn that it is made for. */
export function allocateValue(shape: Shape, objects: unknown[]): Value {
  const { numberCount } = shape;
  if (slab === undefined || slabUsed + numberCount > slab.length) {
    slab = allocate(Float64Array, Math.max(Slab.Length, numberCount));
    slabUsed = 0;
  }
  slabUsed += numberCount;
  const value = new Value(slab, slabUsed - numberCount, objects, shape.id);
  value.shape = shape;
  value.layout = shape.layout;
  return value;
}
