import type { Component } from '../api/component.js';
import type { Entity } from '../api/entity.js';
import type { EntityContext } from '../api/hooks.js';
import type { DeferredWorld } from '../api/world.js';
import { NO_ENTITY } from '../schema/entity.js';
import type { WorldState } from './state.js';

export type Run = (world: DeferredWorld, context: never) => unknown;

/** A hook, an observer or a system. `role` names it in errors and traces, as in "onAdd hook of Weapon". */
export interface Callback {
  readonly run: Run;
  readonly role: string;
  /** Its name, if it is a system. */
  readonly system?: string;
  /** Whether that system's `runIf` refused its last run. */
  isSkipped?: boolean;
}

/** Hears what runs inside what. Each `enter` and `enterCommand` is matched by a `leave`. */
export interface Tracer {
  enter(callback: Callback, context: EntityContext): void;
  /** The command at this index of the buffer is about to be applied. */
  enterCommand(index: number): void;
  leave(): void;
  /** A flush has ended, and its commands have left the buffer. */
  drained(): void;
  /** Runs a structural call. The world's own methods are wrapped; any other, such as `load`, must come here itself. */
  directCall<T>(name: string, args: unknown[], proceed: () => T): T;
}

export const NO_CONTEXT: EntityContext = { entity: NO_ENTITY, slot: -1, loading: false };

/** Runs a user's function. What it throws is kept for the outermost call to report. */
export function call(state: WorldState, callback: Callback, context: EntityContext): void {
  const { tracer } = state;
  const { run } = callback;
  if (tracer !== null) tracer.enter(callback, context);
  try {
    run(state.world, context as never);
  } catch (error) {
    state.faults.add(error, callback.role, context.entity);
  }
  if (tracer !== null) tracer.leave();
}

/** Tells `onWarning`, which is a callback like any other. */
export function warn(state: WorldState, code: string, entity: Entity, component?: Component): void {
  const { onWarning } = state.settings;
  if (onWarning === undefined) return;
  const wasLocked = state.operation.lock();
  try {
    onWarning(code, entity, component);
  } catch (error) {
    state.faults.add(error, 'onWarning handler', entity);
  }
  if (!wasLocked) state.operation.unlock();
}

/** Runs a free function's structural call under a tracer. Apart, because a function that may make a closure always allocates. */
export function traceCall<Args extends unknown[], T>(
  state: WorldState,
  name: string,
  run: (state: WorldState, ...args: Args) => T,
  ...args: Args
): T | undefined {
  return state.tracer?.directCall(name, args, () => run(state, ...args));
}
