import type { Entity } from '../api/entity.js';
import type { WorldState } from '../lifecycle/state.js';
import { NO_ENTITY } from '../schema/entity.js';
import { applyCommands } from './apply.js';
import { checkCascade, drop } from './runaway.js';

/** Ends a direct call that began when the buffer had `mark` commands: applies what it caused, and reports faults. */
export function finish(state: WorldState, mark: number, spawned: Entity): void {
  if (state.buffer.length === mark && state.faults.pending === false) return;
  settle.call(null, state, mark, false);
  state.faults.report(spawned);
}

/** Applies the waiting commands that no flush in progress has claimed. Each is a cascade of its own. */
export function flush(state: WorldState): void {
  const { cascade } = state;
  settle(state, cascade.claimed, true);
  for (let i = 0; cascade.drains === 0 && i < cascade.afterFlush.length; i++) {
    cascade.afterFlush[i]();
    settle(state, cascade.claimed, true);
  }
  state.faults.report(NO_ENTITY);
}

/** Applies the commands from `from` on, and all that they cause. Faults are kept. */
export function settle(state: WorldState, from: number, separate: boolean): void {
  const { buffer, cascade, faults } = state;
  if (buffer.length <= from && cascade.overdue.length === 0) return;
  const outermost = cascade.drains++ === 0;
  const floor = cascade.levelTop;
  faults.defer();
  try {
    if (outermost) {
      cascade.begin(from);
      cascade.runaways = 0;
    } else {
      checkCascade(state);
    }
    drain(state, from, separate && outermost);
    while (outermost && cascade.overdue.length > 0) {
      cascade.overdue.pop()?.();
      drain(state, from, false);
    }
  } finally {
    // Only an overflow of the call stack gets here with commands left.
    cascade.levelTop = floor;
    cascade.drains--;
    faults.resume();
    if (buffer.length > from) discard(state, from);
  }
  if (outermost && cascade.runaways > 0) buffer.shrink();
  state.tracer?.drained();
}

/** Forgets the commands from `from` on, and gives back the slots that they held. */
export function discard(state: WorldState, from: number): void {
  const { buffer } = state;
  for (let index = from; index < buffer.length; index++) drop(state, index);
  if (buffer.length > from) buffer.truncate(from);
}

/** Depth first, with the depth in `buffer.levels` and not on the call stack. */
function drain(state: WorldState, from: number, separate: boolean): void {
  const { buffer, cascade } = state;
  const floor = cascade.levelTop;
  let next = from;
  let end = buffer.length;
  for (;;) {
    while (next < end) {
      if (separate === true && cascade.levelTop === floor) cascade.begin(end);
      const { dropping } = cascade;
      if (dropping === true && drop(state, next)) {
        next++;
        continue;
      }
      const { tracer } = state;
      if (tracer !== null) tracer.enterCommand(next);
      next = applyCommands(state, next, tracer === null && dropping === false ? end : next + 1);
      if (tracer !== null) tracer.leave();
      if (buffer.length === end) continue;

      buffer.levels[cascade.levelTop++] = next;
      buffer.levels[cascade.levelTop++] = end;
      next = end;
      end = buffer.length;
      checkCascade(state);
    }
    if (cascade.levelTop === floor) break;
    end = buffer.levels[--cascade.levelTop];
    next = buffer.levels[--cascade.levelTop];
    buffer.truncate(end);
  }
  if (buffer.length > from) buffer.truncate(from);
}
