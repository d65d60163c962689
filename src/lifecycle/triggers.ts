import type { Component } from '../schema/component.js';
import type { Schema } from '../schema/fields.js';
import { type EntityContext, HOOK_NAMES, type HookContext, Phase } from '../schema/hooks.js';
import { definitionOf } from '../schema/value.js';
import { type Channel, Listener } from './channel.js';
import { observeBy } from './observers.js';
import type { WorldState } from './state.js';

declare const brand: unique symbol;

/** Something to observe, and the context that its observers get. */
export interface Trigger<Context> {
  readonly [brand]: ['Trigger', Context];
}

export interface LifecycleTrigger {
  <S extends Schema, Mutable extends boolean>(component: Component<S, Mutable>): Trigger<HookContext<S, Mutable>>;
  /** Any of several components: once per phase, with the first that matches. */
  (first: Component, ...more: Component[]): Trigger<EntityContext & { readonly component: Component }>;
}

export function triggerOf<Context>(listen: Parameters<typeof observeBy>[0]): Trigger<Context> {
  return { '~observe': observeBy(listen) } as unknown as Trigger<Context>;
}

/** The first component of the present phase that is one of `ids`. */
function firstOf(state: WorldState, ids: number[]): number {
  let i = state.phaseStart;
  while (!ids.includes(state.touched[i])) i++;
  return state.touched[i];
}

function lifecycleTrigger<T>(phase: Phase): T {
  return ((...components: Component[]): Trigger<unknown> => {
    if (components.length === 0 && phase === Phase.Despawn) {
      return triggerOf((state, run) => [new Listener(run, 'onDespawn observer', state.despawning as Channel, null)]);
    }
    const definitions = [...new Set([components[0], ...components].map(definitionOf))];
    return triggerOf((state, run, observers) => {
      const stores = definitions.map((definition) => state.storeOf(definition));
      const ids = stores.map((store) => store.id);
      return stores.map((store) => {
        const role = `${HOOK_NAMES[phase]} observer of ${store.definition.name}`;
        const accepts = ids.length === 1 ? null : (): boolean => firstOf(state, ids) === store.id;
        return new Listener(run, role, observers.channelOf(store, phase), accepts);
      });
    });
  }) as T;
}

/** An entity has gained the component. */
export const onAdd: LifecycleTrigger = /* @__PURE__ */ lifecycleTrigger(Phase.Add);
/** A value has been inserted, whether it is the first or not. */
export const onInsert: LifecycleTrigger = /* @__PURE__ */ lifecycleTrigger(Phase.Insert);
/** A value is about to go: overwritten by an insert, removed or despawned. */
export const onReplace: LifecycleTrigger = /* @__PURE__ */ lifecycleTrigger(Phase.Replace);
/** An entity is about to lose the component. */
export const onRemove: LifecycleTrigger = /* @__PURE__ */ lifecycleTrigger(Phase.Remove);
/** An entity with the component is about to be despawned. With no component: every despawn. */
export const onDespawn: LifecycleTrigger & (() => Trigger<EntityContext>) = /* @__PURE__ */ lifecycleTrigger(
  Phase.Despawn,
);
