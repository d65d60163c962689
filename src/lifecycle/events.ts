import type { Action } from '../commands/buffer.js';
import { bubbleCycle, requireOptions, throwBadArgument } from '../errors.js';
import { draftOf } from '../schema/draft.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import { EventDefinition, type EventType, type Link } from '../schema/event.js';
import type { NoFields, Schema } from '../schema/fields.js';
import { nextResourceId } from '../schema/resource.js';
import { definitionOf, type HasValue, type Value } from '../schema/value.js';
import { ColumnSet } from '../storage/columns.js';
import type { Store } from '../storage/store.js';
import { Channel, Listener } from './channel.js';
import { observeBy } from './observers.js';
import type { WorldState } from './state.js';

/** One event type in one world. Dispatches never nest, so it has one context and one copy of the data. */
export class Dispatcher implements Action {
  readonly channel = new Channel();
  readonly upkeep = false;
  readonly name: string;
  /** Its index among the world's actions. */
  readonly id: number;
  private stopped = false;
  private readonly context: { entity: Entity; slot: number; origin: Entity; data: HasValue; stopPropagation(): void };
  /** One row, through which numbers pass to be converted as a component's are. */
  private readonly row: ColumnSet;

  constructor(
    private readonly state: WorldState,
    private readonly event: EventDefinition,
  ) {
    this.name = event.name;
    this.id = state.buffer.actions.push(this) - 1;
    this.row = new ColumnSet(event, state.arena, 1);
    const stopPropagation = (): void => {
      this.stopped = true;
    };
    this.context = { entity: NO_ENTITY, slot: -1, origin: NO_ENTITY, data: draftOf(event), stopPropagation };
  }

  apply(target: Entity, values: Value): void {
    if (this.channel.size === 0) return;
    const { state, context, event } = this;
    const data = context.data['~value'];
    state.inCallback = true;
    if (this.load(data, values, target)) {
      this.stopped = false;
      context.origin = target;
      this.visit(target);
      const link = event.bubbles && state.findStore(event.bubbles);
      if (link && state.entities.isAlive(target)) this.bubble(target, link);
    }
    for (let i = 0; i < event.objectCount; i++) data.objects[i] = undefined;
    state.endCallbacks();
  }

  /** False if a `create` threw. */
  private load(data: Value, values: Value, target: Entity): boolean {
    const { row } = this;
    row.writeNumbers(0, values.numbers, values.at);
    for (let lane = row.firstLane, i = 0; lane !== null; lane = lane.next) lane.read(0, data.numbers, i++);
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
    this.state.visited ??= new Uint8Array(entities.capacity);
    const { visited } = this.state;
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

/** Worlds reach dispatch only through this class, so that a program with no event leaves that code out. */
class DispatchedEvent extends EventDefinition {
  /** A world keeps its dispatcher among its resources. */
  private readonly id = nextResourceId();

  dispatcherIn(state: WorldState): Dispatcher {
    return (state.resourceAt(this.id) as Dispatcher | undefined) ?? state.keep(this.id, new Dispatcher(state, this));
  }

  dispatcherFor(state: WorldState, value: Value): Dispatcher {
    if (this.objectCount > 0) this.requireRefs(value.objects, 0);
    return this.dispatcherIn(state);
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
    if (link.relation?.link !== link) throwBadArgument('`bubbles`', 'a link such as ChildOf', options.bubbles);
    definition.bubbles = link;
  }
  const role = `observer of ${name}`;
  const observe = observeBy((state, run) => [new Listener(run, role, definition.dispatcherIn(state).channel, null)]);
  return definition.face(definition.value(), { '~observe': observe }) as unknown as EventType<S>;
}
