import type { Component, Part } from '../api/component.js';
import type { NoFields, Schema } from '../api/fields.js';
import type { Hook, Hooks } from '../api/hooks.js';
import { requireFunction, requireOptions, requireOwn, throwBadArgument } from '../errors.js';
import { IdCache, Layout } from './layout.js';
import { HOOK_NAMES } from './order.js';
import { Shape } from './shape.js';
import { leavesOf, partValue, type Value } from './value.js';

interface Options<S extends Schema, Mutable extends boolean> extends Hooks<S, Mutable> {
  /** Parts that every insert of this component adds too, where they are missing. */
  requires?: readonly Part[];
}

let definitionCount = 0;

/** What a `Component` is at run time. */
export class Definition extends Shape {
  readonly layout: Layout = new Layout(null, this);
  /** Its cell in a world's cache of stores. Others may share it. */
  override readonly id: number = definitionCount++ & (IdCache.Size - 1);
  readonly component: Component;
  readonly mutable: boolean;
  /** In the order of `HOOK_NAMES`. */
  readonly hooks: (Hook | undefined)[];
  /** All that it requires at any depth, requirements first. */
  readonly required = new Map<Definition, Value>();
  /** The requirements as declared. */
  readonly requires: Definition[] = [];
  /** What a layer above knows it as, such as one side of a relationship. Only that layer looks inside. */
  role: object | null = null;
  /** The other side of its relationship. A world that meets one keeps room for the other. */
  partner: Definition | null = null;
  /** Throws, for a component that only the library may insert. */
  refuseInsert: (() => never) | null = null;
  /** True for a part that is no component, but acts once its entity has arrived. Its `role` is a `FollowUp`. */
  isFollowUp = false;

  constructor(name: string, schema: Schema, options: Options<Schema, boolean> & { immutable?: boolean }) {
    super(name, schema);
    requireOptions(options, [...HOOK_NAMES, 'requires', 'immutable']);
    const { requires = [], immutable } = options;
    if (!Array.isArray(requires)) throwBadArgument('`requires`', 'an array', requires);
    for (const value of requires.map(partValue).flatMap(leavesOf)) this.require(value);
    this.hooks = readHooks(options);
    this.mutable = !immutable;
    const defaults = this.value();
    defaults.component = this;
    this.component = this.face(defaults, { mutable: this.mutable, link: undefined }) as unknown as Component;
  }

  /** A direct requirement's value wins; among inherited ones, the first does. */
  private require(given: Value): void {
    const direct = given.shape as Definition;
    requireOwn(direct);
    if (direct.isFollowUp) throwBadArgument('A requirement', 'a component', direct.component);
    const value = given.isDraft ? direct.value(given.source as object) : given;
    direct.requireInsertable(value.objects, 0);
    for (const [inherited, its] of direct.required)
      if (!this.required.has(inherited)) this.required.set(inherited, its);
    this.required.set(direct, value);
    this.requires.push(direct);
  }

  requireInsertable(objects: unknown[], objectAt: number): void {
    this.refuseInsert?.();
    this.requireRefs(objects, objectAt);
  }
}

export function readHooks(hooks: Hooks<Schema>): (Hook | undefined)[] {
  return HOOK_NAMES.map((name) => {
    if (hooks[name] !== undefined) requireFunction(name, hooks[name]);
    return hooks[name];
  });
}

/** Defines a component that changes only by insert, so that `onInsert` and `onReplace` see every value it has. */
export function component<S extends Schema>(
  name: string,
  schema: S,
  options: Options<S, false> & { immutable: true },
): Component<S, false>;
/** Defines a component, for any number of worlds. With no schema it is a tag. */
export function component<S extends Schema = NoFields>(
  name: string,
  schema?: S,
  options?: Options<S, true> & { immutable?: false },
): Component<S, true>;
export function component(name: string, schema: Schema = {}, options: object = {}): Component {
  return new Definition(name, schema, options).component;
}
