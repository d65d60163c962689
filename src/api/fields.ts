declare const brand: unique symbol;

/** `Value` is what `get` gives, `Column` the array that stores it, and `Held` what a draft holds. */
export interface Field<Value, Column, Held = Value> {
  readonly [brand]: [Value, Column, Held];
  /** The same type, with another default. */
  default(value: Value): Field<Value, Column, Held>;
}

/** A list of values, or an enum. */
export type Choices<V> = readonly V[] | { readonly [name: string]: V };

export type Schema = Record<string, { readonly [brand]: [unknown, unknown, unknown] }>;
// biome-ignore lint/suspicious/noExplicitAny: a schema is both read and written, so only `any` stands for all of them
export type AnySchema = any;
export type NoFields = Record<never, never>;
export type Values<S extends Schema> = { -readonly [K in keyof S]: S[K][typeof brand][0] };
export type DraftValues<S extends Schema> = { -readonly [K in keyof S]: S[K][typeof brand][2] };

export type ReadonlyColumn<C> = C extends ArrayBufferView
  ? Omit<Readonly<C>, 'set' | 'fill' | 'sort' | 'reverse' | 'copyWithin'>
  : Readonly<C>;

/** One array per field, indexed by slot. */
export type Columns<S extends Schema, Mutable extends boolean = true> = {
  readonly [K in keyof S]: [Mutable] extends [false] ? ReadonlyColumn<S[K][typeof brand][1]> : S[K][typeof brand][1];
};
