import type { Component } from './component.js';
import type { Entity } from './entity.js';
import type { Schema } from './fields.js';
import type { EntityContext, HookContext } from './hooks.js';

declare const brand: unique symbol;

/** Something to observe, and the context that its observers get. */
export interface Trigger<Context> {
  readonly [brand]: ['Trigger', Context];
}

export interface LifecycleTrigger {
  <S extends Schema, Mutable extends boolean>(component: Component<S, Mutable>): Trigger<HookContext<S, Mutable>>;
  /** Any of several components: once per phase, with the first that matches. */
  (first: Component, ...more: Component[]): Trigger<Required<EntityContext> & { readonly component: Component }>;
}

export interface Observer {
  /** Takes effect at once, and is harmless twice. */
  detach(): void;
}

export interface ObserveOptions {
  /** The observer hears only this entity, and goes with it. */
  entity?: Entity;
  /** It hears a timeline's restores too, as an observer that keeps an index must. */
  restores?: boolean;
}
