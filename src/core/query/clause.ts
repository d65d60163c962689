import type { Entity } from '../api/entity.js';
import { Branded } from '../errors.js';
import type { Definition } from '../schema/component.js';
import type { Bitset } from '../storage/bitset.js';
import type { Storage } from '../storage/storage.js';
import type { Matcher } from './matcher.js';
import type { LiveQuery } from './query.js';

export const enum Test {
  With,
  Without,
  AnyOf,
  Allow,
  Added,
  Changed,
}

/** A `Via`, as the core sees it. It brings all the code that it needs. */
export interface Reach {
  /** The links and backlinks that it goes by. */
  readonly definitions: readonly Definition[];
  readonly target: Entity | readonly Clause[];
  /** The same way to other targets. */
  to(target: readonly Clause[]): Reach;
  /** Its matches, which are current once a query that has it has been read. */
  setIn(storage: Storage): Bitset;
  /** Makes the query for any clauses that have a `Via`. */
  query(storage: Storage, clauses: readonly Clause[]): LiveQuery;
}

/**
 * What a `Filter` is at run time: a test of its components and its `vias`, which are never empty. A change filter brings
 * `track`, so that programs without one omit that code.
 */
export class Clause extends Branded {
  /** An `AnyOf` brings the class that can test it. */
  declare readonly matcher?: typeof Matcher;

  constructor(
    readonly test: Test,
    readonly definitions: readonly Definition[],
    readonly track?: (base: LiveQuery, clauses: readonly Clause[]) => LiveQuery,
    readonly vias?: readonly Reach[],
  ) {
    super();
  }
}
