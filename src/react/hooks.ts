import { useEffect, useInsertionEffect, useMemo, useRef, useSyncExternalStore } from 'react';
import type { Backlink, Component } from '../core/api/component.js';
import type { Entity } from '../core/api/entity.js';
import type { EventContext, EventType } from '../core/api/event.js';
import type { Schema, Values } from '../core/api/fields.js';
import type { ObserveOptions, Trigger } from '../core/api/observers.js';
import type { Ordered, Query, Term } from '../core/api/query.js';
import type { Resource } from '../core/api/resource.js';
import type { DeferredWorld } from '../core/api/world.js';
import { requireFunction, requireOptions, throwBadArgument } from '../core/errors.js';
import { NO_ENTITY, requireEntity } from '../core/schema/entity.js';
import { definitionOf } from '../core/schema/value.js';
import type { Core } from '../internal/core.js';
import { LiveQuery, type OrderedQuery, orderOf, relationOf } from '../internal/data.js';
import { keyOfClauses, keyOfTrigger, steadyClauses } from '../internal/react.js';
import { MatchesReading, QueryReading, RelatedReading } from './lists.js';
import { Observing } from './observing.js';
import { type Provided, useProvided } from './provider.js';
import type { Reading } from './reading.js';
import { ResourceReading } from './resource.js';
import { RowReading } from './row.js';

/** `make` is called again when the provider's worlds or one of `keys` change. */
function useReading<T>(provided: Provided, make: (core: Core) => Reading<T>, keys: readonly unknown[]): T {
  const [{ subscribe, read }, initial] = useMemo(() => {
    const live = make(provided.core);
    return [live, provided.initial === provided.core ? live : make(provided.initial)];
  }, [provided, ...keys]);
  return useSyncExternalStore(subscribe, read, initial.read);
}

/** What `const [first] = useQuery(...)` gives when nothing matches counts as no entity. */
function entityOrNone(given: Entity | null | undefined): Entity {
  const entity = given ?? NO_ENTITY;
  requireEntity(entity);
  return entity;
}

/** The entities that match, in slot order. It is the same array until they change. */
export function useQuery(...terms: Term[]): readonly Entity[];
/** The matches of a query, or of `sorted` or `byDepth` in their order. It is the same array until they change. */
export function useQuery(source: Query | Ordered): readonly Entity[];
export function useQuery(...given: unknown[]): readonly Entity[] {
  const provided = useProvided('useQuery');
  const source = given.length === 1 ? steadySource(provided.core, given[0]) : null;
  const clauses = source === null ? steadyClauses(given as Term[]) : [];
  const make = (core: Core): Reading<readonly Entity[]> =>
    source === null ? new QueryReading(core, clauses) : new MatchesReading(provided.core, source);
  return useReading(provided, make, [source ?? keyOfClauses(clauses)]);
}

/** Null unless it is a query or an order. Refuses another world's, and change filters, which one reader uses up. */
function steadySource(core: Core, given: unknown): LiveQuery | OrderedQuery | null {
  const source = given instanceof LiveQuery ? given : orderOf(given);
  if (source === null) return null;
  if (core.queryOf(source instanceof LiveQuery ? source : source.query).tracksChanges) {
    throwBadArgument('The query of useQuery', 'one with neither Added nor Changed (use useObserver)', given);
  }
  return source;
}

/** A copy of the values, which is the same object until one changes. Undefined if the entity is dead or lacks them. */
export function useComponent<S extends Schema>(
  entity: Entity | null | undefined,
  component: Component<S>,
): Readonly<Values<S>> | undefined {
  const provided = useProvided('useComponent');
  const definition = definitionOf(component);
  const owner = entityOrNone(entity);
  const row = useReading(provided, (core) => new RowReading(core, owner, definition), [owner, definition]);
  return row as Values<S> | undefined;
}

/** The entities that link to this one, in link order. It is the same array until they change. */
export function useRelated(entity: Entity | null | undefined, backlink: Backlink): readonly Entity[] {
  const provided = useProvided('useRelated');
  const definition = definitionOf(backlink);
  const relation = relationOf(definition);
  const target = entityOrNone(entity);
  if (relation?.backlink !== definition) {
    throwBadArgument('The second argument of useRelated', 'a backlink such as Children', backlink);
  }
  return useReading(provided, (core) => new RelatedReading(core, target, relation), [target, relation]);
}

/** A resource is changed in place, so `select` picks what to compare, by `Object.is`. */
export function useResource<T, R>(resource: Resource<T>, select: (value: T) => R): R {
  const provided = useProvided('useResource');
  requireFunction('The selector of useResource', select);
  return useReading(provided, (core) => new ResourceReading(core, resource, select), [resource, select]);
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
  const { core } = useProvided('useObserver');
  requireFunction('An observer', run);
  requireOptions(options, ['entity', 'restores']);
  const { entity, restores } = options;
  if (entity !== undefined) requireEntity(entity);
  const latest = useRef(run);
  // Ahead of every other effect, any of which may set the observer off.
  useInsertionEffect(() => {
    latest.current = run;
  });
  const observing = useMemo(
    () => new Observing(core, on, latest, { entity, restores }),
    [core, keyOfTrigger(on), entity, restores],
  );
  // The first comes before the effects of the component's children. The second follows React as it hides and shows.
  useInsertionEffect(observing.start, [observing]);
  useEffect(observing.start, [observing]);
}
