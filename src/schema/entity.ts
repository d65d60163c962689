declare const brand: unique symbol;

/** A number at run time. Opaque, so that `column[entity]` does not compile: columns take slots. */
export type Entity = { readonly [brand]: 'Entity' };

/** 0 at run time. Never alive, and the default of an `entityRef` field. */
export const NO_ENTITY = 0 as unknown as Entity;

/** Free at run time. For sorting, networking and GPU picking. */
export function entityToNumber(entity: Entity): number {
  return entity as unknown as number;
}

/** The inverse of `entityToNumber`. */
export function entityFromNumber(bits: number): Entity {
  return bits as unknown as Entity;
}
