import { requireFunction, requireOptions, throwBacklinkInsert, throwBadArgument } from '../errors.js';
import type { Relation } from '../relations/relationship.js';
import type { AnySchema, NoFields, Schema, Values } from './fields.js';
import { HOOK_NAMES, type Hook, type Hooks } from './hooks.js';
import { Layout } from './layout.js';
import { Shape } from './shape.js';
import { leavesOf, partValue, type Value } from './value.js';

declare const brand: unique symbol;

/** What spawn and insert take: a component, a value, a draft or a bundle. */
export interface Part {
  readonly [brand]: 'Part';
}

/** Calling a component gives a value to spawn or insert. The bare component means its defaults. */
export interface Component<S extends Schema = AnySchema, Mutable extends boolean = boolean> extends Part {
  (values?: Partial<Values<S>>): Part;
  readonly mutable: Mutable;
  readonly name: string;
  readonly schema: S;
}

interface Options<S extends Schema, Mutable extends boolean> extends Hooks<S, Mutable> {
  /** Parts that every insert of this component adds too, where they are missing. */
  requires?: readonly Part[];
}

/** What a `Component` is at run time. */
export class Definition extends Shape {
  readonly layout: Layout = new Layout(null, this);
  readonly id: number = this.layout.id;
  readonly component: Component;
  readonly mutable: boolean;
  /** Indexed by `Phase`. */
  readonly hooks: (Hook | undefined)[];
  /** All that it requires at any depth, requirements first. */
  readonly required = new Map<Definition, Value>();
  /** The requirements as declared. */
  readonly requires: Definition[] = [];
  /** Set on a link and on its backlink, which only the library may insert. */
  relation: Relation | null = null;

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
    const value = given.isDraft ? direct.value(given.source as object) : given;
    direct.requireInsertable(value.objects, 0);
    for (const [inherited, its] of direct.required)
      if (!this.required.has(inherited)) this.required.set(inherited, its);
    this.required.set(direct, value);
    this.requires.push(direct);
  }

  requireInsertable(objects: unknown[], objectAt: number): void {
    if (this.relation?.backlink === this) throwBacklinkInsert(this.name, this.relation.link.name);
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
