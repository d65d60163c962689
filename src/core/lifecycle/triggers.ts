import type { Component } from '../api/component.js';
import type { EntityContext } from '../api/hooks.js';
import type { LifecycleTrigger, Trigger } from '../api/observers.js';
import type { Clause } from '../query/terms.js';
import type { Definition } from '../schema/component.js';
import { Step } from '../schema/order.js';
import { definitionOf } from '../schema/value.js';
import { Listener } from './channel.js';
import { observeBy } from './observers.js';
import type { Operation } from './operation.js';

/** What a trigger has under the key '~about', for an inbox. */
export interface About {
  /** Of the function that made it, such as 'onAdd'. */
  readonly name: string;
  /** The components whose rows it is about. */
  readonly definitions: readonly Definition[];
  /** The terms of an `onEnter` or an `onExit`. */
  readonly clauses?: readonly Clause[];
}

export function triggerOf<Context>(listen: Parameters<typeof observeBy>[0], about?: About): Trigger<Context> {
  return { '~observe': observeBy(listen), '~about': about } as unknown as Trigger<Context>;
}

/** The first component of the present step that is one of `ids`. */
function firstOf({ touched, stepStart }: Operation, ids: ReadonlySet<number>): number {
  let i = stepStart;
  while (!ids.has(touched[i])) i++;
  return touched[i];
}

function lifecycleTrigger<T>(name: string, step: Step): T {
  return ((...components: Component[]): Trigger<unknown> => {
    if (components.length === 0 && step === Step.DespawnObservers) {
      return triggerOf((_, run, observers) => [new Listener(run, 'onDespawn observer', observers.despawning, null)], {
        name,
        definitions: [],
      });
    }
    const definitions = [...new Set([components[0], ...components].map(definitionOf))];
    return triggerOf(
      (state, run, observers) => {
        const stores = definitions.map((definition) => state.storeOf(definition));
        const ids = new Set(stores.map((store) => store.id));
        return stores.map((store) => {
          const role = `${name} observer of ${store.definition.name}`;
          const accepts = ids.size === 1 ? null : (): boolean => firstOf(state.operation, ids) === store.id;
          return new Listener(run, role, observers.channelOf(store, step), accepts);
        });
      },
      { name, definitions },
    );
  }) as T;
}

/** An entity has gained the component. */
export const onAdd: LifecycleTrigger = /* @__PURE__ */ lifecycleTrigger('onAdd', Step.AddObservers);
/** A value has been inserted, whether it is the first or not. */
export const onInsert: LifecycleTrigger = /* @__PURE__ */ lifecycleTrigger('onInsert', Step.InsertObservers);
/** A value is about to go: overwritten by an insert, removed or despawned. */
export const onReplace: LifecycleTrigger = /* @__PURE__ */ lifecycleTrigger('onReplace', Step.ReplaceObservers);
/** An entity is about to lose the component. */
export const onRemove: LifecycleTrigger = /* @__PURE__ */ lifecycleTrigger('onRemove', Step.RemoveObservers);
/** An entity with the component is about to be despawned. With no component: every despawn. */
export const onDespawn: LifecycleTrigger & (() => Trigger<Required<EntityContext>>) = /* @__PURE__ */ lifecycleTrigger(
  'onDespawn',
  Step.DespawnObservers,
);
