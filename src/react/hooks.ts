import { useEffect, useInsertionEffect, useMemo, useRef, useSyncExternalStore } from 'react';
import type { Backlink, Component } from '../core/api/component.js';
import type { Entity } from '../core/api/entity.js';
import type { EventContext, EventType } from '../core/api/event.js';
import type { Schema, Values } from '../core/api/fields.js';
import type { ObserveOptions, Trigger } from '../core/api/observers.js';
import type { Term } from '../core/api/query.js';
import type { Resource } from '../core/api/resource.js';
import type { DeferredWorld } from '../core/api/world.js';
import { requireFunction, requireOptions, throwBadArgument } from '../core/errors.js';
import { NO_ENTITY, requireEntity } from '../core/schema/entity.js';
import { definitionOf } from '../core/schema/value.js';
import { relationOf } from '../internal/data.js';
import { keyOfClauses, keyOfTrigger, rewindsObservers, steadyClauses } from '../internal/react.js';
import { QueryReading, RelatedReading } from './lists.js';
import { useCore } from './provider.js';
import type { Reading } from './reading.js';
import { ResourceReading } from './resource.js';
import { RowReading } from './row.js';

/** `make` is called again when one of `keys` changes. */
function useReading<T>(make: () => Reading<T>, keys: readonly unknown[]): T {
  const { subscribe, read } = useMemo(make, keys);
  return useSyncExternalStore(subscribe, read, read);
}

/** The entities that match, in slot order. It is the same array until they change. */
export function useQuery(...terms: Term[]): readonly Entity[] {
  const core = useCore('useQuery');
  const clauses = steadyClauses(terms);
  return useReading(() => new QueryReading(core, clauses), [core, keyOfClauses(clauses)]);
}

/** A copy of the values, which is the same object until one changes. Undefined if the entity is dead or lacks them. */
export function useComponent<S extends Schema>(
  entity: Entity,
  component: Component<S>,
): Readonly<Values<S>> | undefined {
  const core = useCore('useComponent');
  const definition = definitionOf(component);
  requireEntity(entity);
  return useReading(() => new RowReading(core, entity, definition), [core, entity, definition]) as
    | Values<S>
    | undefined;
}

/** The entities that link to this one, in link order. It is the same array until they change. */
export function useRelated(entity: Entity, backlink: Backlink): readonly Entity[] {
  const core = useCore('useRelated');
  const definition = definitionOf(backlink);
  const relation = relationOf(definition);
  requireEntity(entity);
  if (relation?.backlink !== definition) {
    throwBadArgument('The second argument of useRelated', 'a backlink such as Children', backlink);
  }
  return useReading(() => new RelatedReading(core, entity, relation), [core, entity, relation]);
}

/** A resource is changed in place, so `select` picks what to compare, by `Object.is`. */
export function useResource<T, R>(resource: Resource<T>, select: (value: T) => R): R {
  const core = useCore('useResource');
  requireFunction('The selector of useResource', select);
  return useReading(() => new ResourceReading(core, resource, select), [core, resource, select]);
}

/** An observer for as long as the component is mounted. It calls the `run` of the latest render. */
export function useObserver<C>(
  on: Trigger<C>,
  run: (world: DeferredWorld, context: C) => void,
  options?: ObserveOptions,
): void;
export function useObserver<S extends Schema>(
  on: EventType<S>,
  run: (world: DeferredWorld, context: Required<EventContext<S>>) => void,
  options?: ObserveOptions,
): void;
export function useObserver(
  on: unknown,
  run: (world: DeferredWorld, context: never) => void,
  options: ObserveOptions = {},
): void {
  const core = useCore('useObserver');
  requireFunction('An observer', run);
  requireOptions(options, ['entity', 'restores']);
  const { entity, restores } = options;
  if (entity !== undefined) requireEntity(entity);
  const latest = useRef(run);
  // Ahead of every other effect, any of which may set the observer off.
  useInsertionEffect(() => {
    latest.current = run;
  });
  useEffect(() => {
    const { world, entities } = core;
    // A restore ends the scoped observers that came after its checkpoint, and may bring a dead entity back. A panel is
    // no part of that past, so there it hears every entity, and picks out its own.
    const scope = rewindsObservers(core) ? undefined : entity;
    if (entity === NO_ENTITY) return undefined;
    if (scope !== undefined && !entities.isAlive(scope) && !entities.isReserved(scope)) return undefined;
    const relay = (deferred: DeferredWorld, context: { entity?: Entity }): void =>
      scope === entity || context.entity === entity ? latest.current(deferred, context as never) : undefined;
    return world.observe(on as Trigger<never>, relay, { entity: scope, restores }).detach;
  }, [core, keyOfTrigger(on), entity, restores]);
}
