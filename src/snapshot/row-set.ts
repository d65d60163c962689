import type { NumberArray } from '../internal/data.js';
import type { Definition } from '../schema/component.js';
import type { Value } from '../schema/value.js';

/** Rows of one of today's components, on their way into the world. No entity is in two tables of one component. */
export interface RowSet {
  readonly definition: Definition;
  /** The index of each row's entity. For a link, the rows of one target are in link order. */
  readonly members: Int32Array;
  /** In the order of the fields, each of its field's type. Null where every row takes `defaults`. */
  readonly columns: (NumberArray | unknown[] | null)[];
  readonly defaults: Value;
  /** The requirements that the snapshot has already answered for. */
  readonly required: ReadonlySet<string>;
}
