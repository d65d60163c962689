import { callbackFailed, type EcsError } from '../errors.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import type { EntityContext } from '../schema/hooks.js';
import type { DeferredWorld } from '../world/deferred-world.js';
import type { WorldState } from './state.js';

export type Run = (world: DeferredWorld, context: never) => unknown;

/** A hook or an observer. `role` names it in errors and traces, as in "onAdd hook of Weapon". */
export interface Callback {
  readonly run: Run;
  readonly role: string;
}

/** Hears what runs inside what. Each `enter` and `enterCommand` is matched by a `leave`. */
export interface Tracer {
  enter(role: string, context: EntityContext): void;
  /** The command at this index of the buffer is about to be applied. */
  enterCommand(index: number): void;
  leave(): void;
  /** A flush has ended, and its commands have left the buffer. */
  drained(): void;
  /** Runs a structural call. The world's own methods are wrapped; any other, such as `load`, must come here itself. */
  directCall<T>(name: string, args: unknown[], proceed: () => T): T;
}

export const NO_CONTEXT: EntityContext = { entity: NO_ENTITY, slot: -1 };

/** Runs a user's function. What it throws is kept for the outermost call to report. */
export function call(state: WorldState, callback: Callback, context: EntityContext): void {
  const { tracer } = state;
  const { run } = callback;
  if (tracer !== null) tracer.enter(callback.role, context);
  try {
    run(state.world, context as never);
  } catch (error) {
    state.faults.add(error, callback.role, context.entity);
  }
  if (tracer !== null) tracer.leave();
}

const MAX_KEPT = 100;

/** What has gone wrong since the outermost call began. */
export class Faults {
  pending = false;
  private thrown: unknown[] = [];
  private count = 0;
  private where = '';
  private entity: Entity = NO_ENTITY;
  private breach: EcsError | null = null;

  add(error: unknown, role: string, entity: Entity): void {
    this.pending = true;
    if (this.count++ === 0) {
      this.where = entity === NO_ENTITY ? role : `${role} on entity ${entity}`;
      this.entity = entity;
    }
    if (this.thrown.length < MAX_KEPT) this.thrown.push(error);
  }

  /** A fault that the library found, such as a runaway cascade. It is reported ahead of anything thrown. */
  addBreach(error: EcsError): void {
    this.pending = true;
    this.breach ??= error;
  }

  /** One error for all of it, and a clean slate. `spawned` is the handle that the outermost call would have returned. */
  take(spawned: Entity): EcsError {
    const { breach, thrown } = this;
    const error = breach ?? callbackFailed(this.where, this.count, thrown, this.entity);
    this.pending = false;
    this.thrown = [];
    this.count = 0;
    this.breach = null;
    return Object.assign(error, { errors: thrown, entity: spawned || error.entity });
  }
}
