declare const brand: unique symbol;

/** `Value` is what `get` gives, `Column` the array that stores it, and `Held` what a draft holds. */
export interface Field<Value, Column, Held = Value> {
  readonly [brand]: [Value, Column, Held];
  /** The same type, with another default. */
  default(value: Value): Field<Value, Column, Held>;
}

export type Schema = Record<string, { readonly [brand]: [unknown, unknown, unknown] }>;
// biome-ignore lint/suspicious/noExplicitAny: a schema is both read and written, so only `any` stands for all of them
export type AnySchema = any;
export type NoFields = Record<never, never>;

/** Adds nothing to a parameter's type but a remedy, which the compiler prints when an argument does not fit. */
export type Hint<Remedy extends string> = { readonly '~hint'?: Remedy };

/** `Schema`, under a name that has a remedy in it. */
interface OnlySchema<_Remedy extends string> extends Schema {}

export type Values<S extends OnlySchema<'for a component, write Values<typeof Health.schema>'>> = {
  -readonly [K in keyof S]: S[K][typeof brand][0];
};
export type DraftValues<S extends OnlySchema<'for a component, write DraftValues<typeof Health.schema>'>> = {
  -readonly [K in keyof S]: S[K][typeof brand][2];
};

export type ReadonlyColumn<C> = C extends ArrayBufferView
  ? Omit<Readonly<C>, 'set' | 'fill' | 'sort' | 'reverse' | 'copyWithin'>
  : Readonly<C>;

/** One array per field, indexed by slot. */
export type Columns<
  S extends OnlySchema<'for a component, write Columns<typeof Health.schema>'>,
  Mutable extends boolean = true,
> = {
  readonly [K in keyof S]: [Mutable] extends [false] ? ReadonlyColumn<S[K][typeof brand][1]> : S[K][typeof brand][1];
};
