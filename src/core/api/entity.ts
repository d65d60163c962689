declare const brand: unique symbol;

/** A number at run time. Opaque, so that `column[entity]` does not compile: columns take slots. */
export type Entity = { readonly [brand]: 'Entity' };
