import type { Component } from './component.js';
import type { Entity } from './entity.js';

declare const brand: unique symbol;

export interface Filter {
  readonly [brand]: 'Filter';
}

export type Term = Component | Filter;

/** `slots` shows no `length`, on purpose: only the first `count` entries mean anything. */
export interface Matches {
  readonly slots: { readonly [k: number]: number };
  readonly count: number;
}

export interface Query extends Iterable<Entity> {
  /** The hot path: matching slots in ascending order, valid until the next structural change. The result is reused. */
  matches(): Matches;
  /** Visits the entities that match now and still do when their turn comes. Safe under any change. */
  each(visit: (entity: Entity, slot: number) => void): void;
  count(): number;
  has(entity: Entity): boolean;
  /** The match in the lowest slot, or `NO_ENTITY`. */
  first(): Entity;
  /** The only match; throws if there are none or several. */
  single(): Entity;
}

/** The matches of a query, in an order of their own. */
export interface Ordered {
  /** The slots in order, valid until the next structural change or the next read. The result is reused. */
  matches(): Matches;
  /** Visits the entities that match now and still do when their turn comes, in the order that they have now. */
  each(visit: (entity: Entity, slot: number) => void): void;
  count(): number;
  /** The first in order, or `NO_ENTITY`. */
  first(): Entity;
}

/** The entities that a call on many acts on. */
export type Which = Query | Ordered | Matches;
