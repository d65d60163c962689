import type { WorldState } from '../lifecycle/state.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import { grown } from '../storage/bits.js';
import { applyCommands } from './apply.js';
import { checkCascade, drop } from './runaway.js';

/** Ends a direct call that began when the buffer had `mark` commands: applies what it caused, and reports faults. */
export function finish(state: WorldState, mark: number, spawned: Entity): void {
  if (state.buffer.length !== mark || state.faults.pending === true) settle(state, mark, false, spawned);
}

/** Applies the waiting commands that no flush in progress has claimed. Each is a cascade of its own. */
export function flush(state: WorldState): void {
  settle(state, state.buffer.claimed, true, NO_ENTITY);
}

/** @noinline */
function settle(state: WorldState, from: number, separate: boolean, spawned: Entity): void {
  const { buffer } = state;
  if (buffer.length > from) {
    const outermost = buffer.drains === 0;
    if (outermost) {
      buffer.cascadeStart = from;
      buffer.dropping = false;
      buffer.runaways = 0;
    }
    buffer.drains++;
    buffer.nesting++;
    if (!outermost) checkCascade(state);
    drain(state, from, separate && outermost);
    buffer.nesting--;
    buffer.drains--;
    state.tracer?.drained();
  }
  report(state, spawned);
}

/** In the outermost call, hands any faults to `onError` or throws them. */
export function report(state: WorldState, spawned: Entity): void {
  if (!state.faults.pending || state.buffer.nesting > 0) return;
  const error = state.faults.take(spawned);
  const { onError } = state.settings;
  if (onError === undefined) throw error;
  onError(error);
}

/** Depth first, with the depth in `buffer.levels` and not on the call stack. */
function drain(state: WorldState, from: number, separate: boolean): void {
  const { buffer } = state;
  const floor = buffer.levelTop;
  let next = from;
  let end = buffer.length;
  for (;;) {
    while (next < end) {
      if (separate === true && buffer.levelTop === floor) {
        buffer.cascadeStart = end;
        buffer.dropping = false;
      }
      const { dropping } = buffer;
      if (dropping === true && drop(state, next)) {
        next++;
        continue;
      }
      const { tracer } = state;
      if (tracer !== null) tracer.enterCommand(next);
      next = applyCommands(state, next, tracer === null && dropping === false ? end : next + 1);
      if (tracer !== null) tracer.leave();
      if (buffer.length === end) continue;

      if (buffer.levelTop === buffer.levels.length) buffer.levels = grown(buffer.levels);
      buffer.levels[buffer.levelTop++] = next;
      buffer.levels[buffer.levelTop++] = end;
      next = end;
      end = buffer.length;
      checkCascade(state);
    }
    if (buffer.levelTop === floor) break;
    end = buffer.levels[--buffer.levelTop];
    next = buffer.levels[--buffer.levelTop];
    buffer.truncate(end);
  }
  buffer.truncate(from);
}
