import type { Link } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { EventType } from '../../core/api/event.js';
import type { NoFields, Schema } from '../../core/api/fields.js';
import { allocate, EcsError, requireOptions, throwBadArgument } from '../../core/errors.js';
import { Channel, Listener } from '../../core/lifecycle/channel.js';
import type { Dispatchable, EventAction } from '../../core/lifecycle/event-action.js';
import { observeBy } from '../../core/lifecycle/observers.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import type { Definition } from '../../core/schema/component.js';
import { draftOf } from '../../core/schema/draft.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { EventDefinition } from '../../core/schema/event.js';
import { definitionOf, type HasValue, type Value } from '../../core/schema/value.js';
import { ColumnSet } from '../../core/storage/columns.js';
import { Extension } from '../../core/storage/keyed.js';
import type { Storage } from '../../core/storage/storage.js';
import type { Store } from '../../core/storage/store.js';
import { isLink } from '../relations/relation.js';

/** A mark per slot that the bubbling event has left. */
const visitedSlots = /* @__PURE__ */ new Extension<Uint8Array, Storage>(({ capacity }) =>
  allocate(Uint8Array, capacity),
);

/** One event type in one world. Dispatches never nest, so it has one context and one copy of the data. */
export class Dispatcher implements EventAction {
  readonly channel = new Channel();
  readonly upkeep = null;
  readonly name: string;
  readonly index: number;
  private stopped = false;
  private readonly context: {
    entity: Entity;
    slot: number;
    origin: Entity;
    data: HasValue;
    loading: boolean;
    stopPropagation(): void;
  };
  /** One row, through which numbers pass to be converted as a component's are. */
  private readonly row: ColumnSet;
  private readonly visited: Uint8Array | null;

  constructor(
    private readonly state: WorldState,
    private readonly event: DispatchedEvent,
  ) {
    this.name = event.name;
    this.row = new ColumnSet(event, state.arena, 1);
    const stopPropagation = (): void => {
      this.stopped = true;
    };
    this.context = {
      entity: NO_ENTITY,
      slot: -1,
      origin: NO_ENTITY,
      data: draftOf(event),
      loading: false,
      stopPropagation,
    };
    this.visited = event.bubbles && visitedSlots.of(state);
    this.index = state.buffer.actions.push(this) - 1;
  }

  apply(target: Entity, values: Value): void {
    this.dispatch(target, values, target, this.event.bubbles);
  }

  /** Visits `target`, and goes on along `along`. With another `origin`, it repeats a hop that was made in another world. */
  dispatch(target: Entity, values: Value, origin: Entity, along: Definition | null): void {
    if (this.channel.size === 0 || (origin !== target && this.stopped)) return;
    const { state, context, event } = this;
    const data = context.data['~value'];
    state.operation.lock();
    this.stopped = !this.load(data, values, target);
    if (!this.stopped) {
      context.origin = origin;
      context.loading = state.operation.loading;
      this.visit(target);
      const link = along && state.findStore(along);
      if (link && state.entities.isAlive(target)) this.bubble(target, link);
    }
    for (let i = 0; i < event.objectCount; i++) data.objects[i] = undefined;
    state.operation.unlock();
  }

  /** False if a `create` threw. */
  private load(data: Value, values: Value, target: Entity): boolean {
    const { row } = this;
    row.writeNumbers(0, values.numbers, values.at);
    for (let column = row.firstScalar, i = 0; column !== null; column = column.next) column.read(0, data.numbers, i++);
    try {
      for (let i = 0; i < row.objects.length; i++) {
        const given = values.objects[values.objectAt + i];
        data.objects[i] = given === undefined ? row.objects[i].create?.() : given;
      }
      return true;
    } catch (error) {
      this.state.faults.add(error, `\`create\` of ${this.name}`, target);
      return false;
    }
  }

  private visit(entity: Entity): void {
    this.context.entity = entity;
    this.channel.notify(this.state, this.context);
  }

  /** Links cannot change during a dispatch, so a second walk finds the marks of the first, to clear them. */
  private bubble(origin: Entity, link: Store): void {
    const { entities, faults } = this.state;
    const targets = link.columns.arrays[0] as unknown as Entity[];
    const visited = this.visited as Uint8Array;
    for (let slot = entities.slot(origin); !this.stopped && link.has(slot); ) {
      visited[slot] = 1;
      const next = targets[slot];
      slot = entities.slot(next);
      const alive = entities.isAlive(next);
      if (alive && visited[slot] === 1) {
        faults.addBreach(bubbleCycle(this.name, link.definition.name, next));
        break;
      }
      this.visit(next);
      if (!alive) break;
    }
    for (let slot = entities.slot(origin); visited[slot] === 1; slot = entities.slot(targets[slot])) visited[slot] = 0;
  }
}

export class DispatchedEvent extends EventDefinition implements Dispatchable {
  bubbles: Definition | null = null;
  readonly dispatcher = new Extension<Dispatcher, WorldState>((state) => new Dispatcher(state, this));

  actionFor(state: WorldState, value: Value): Dispatcher {
    if (this.objectCount > 0) this.requireRefs(value.objects, 0);
    return this.dispatcher.of(state);
  }
}

/** Defines an event, for any number of worlds. With `bubbles`, a targeted one goes on along that link. */
export function event<S extends Schema = NoFields>(
  name: string,
  schema: S = {} as S,
  options: { bubbles?: Link } = {},
): EventType<S> {
  const definition = new DispatchedEvent(name, schema);
  requireOptions(options, ['bubbles']);
  if (options.bubbles !== undefined) {
    const link = definitionOf(options.bubbles);
    if (!isLink(link)) throwBadArgument('`bubbles`', 'a link such as ChildOf', options.bubbles);
    definition.bubbles = link;
  }
  const role = `observer of ${name}`;
  const observe = observeBy((state, run) => [new Listener(run, role, definition.dispatcher.of(state).channel, null)]);
  return definition.face(definition.value(), { '~observe': observe }) as unknown as EventType<S>;
}

function bubbleCycle(event: string, link: string, entity: Entity): EcsError {
  return new EcsError(
    'BUBBLE_CYCLE',
    `Event ${event} came back to entity ${entity} round a cycle of ${link} links. Remove one of the links.`,
    entity,
  );
}
