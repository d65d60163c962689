declare const brand: unique symbol;

/** The key to one value per world. */
export interface Resource<T> {
  readonly [brand]: T;
  readonly name: string;
}
