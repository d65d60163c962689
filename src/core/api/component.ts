import type { Entity } from './entity.js';
import type { AnySchema, Field, NoFields, Schema, Values } from './fields.js';

declare const brand: unique symbol;

/** What spawn and insert take: a component, a value, a draft or a bundle. */
export interface Part {
  readonly [brand]: 'Part';
  readonly '~backlink'?: undefined;
}

/** Calling a component gives a value to spawn or insert. The bare component means its defaults. */
export interface Component<S extends Schema = AnySchema, Mutable extends boolean = boolean> {
  // Not by `extends Part`, which would rule out a backlink as a component too.
  readonly [brand]: 'Part';
  // A tag's values would be `{}`, which takes any object. An alias here could not be named in a user's declarations.
  (
    values?: Partial<Values<S>> & ([keyof S] extends [never] ? { readonly '~hint'?: 'it has no fields' } : unknown),
  ): Part;
  readonly mutable: Mutable;
  readonly name: string;
  readonly schema: S;
}

/** The side of a relationship that names its target, such as `ChildOf`. */
export type Link = Component<{ target: Field<Entity, { [slot: number]: Entity }> }, false>;

/** Kept by the library. Users query it, observe it and remove it; inserting it throws. */
export type Backlink = Component<NoFields, false> & {
  readonly link: Link;
  readonly '~backlink'?: 'kept by the library: insert its link on the other entity';
};
