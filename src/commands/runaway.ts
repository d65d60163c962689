import { runawayCascade } from '../errors.js';
import { cancelSpawn } from '../lifecycle/spawn.js';
import type { WorldState } from '../lifecycle/state.js';
import { Op } from './buffer.js';

/** Each flush inside `commands.run` takes call stack. This many use under half of the smallest that engines give. */
const MAX_DRAINS = 500;

/**
 * Stops the present cascade if it holds more commands, waiting or with consequences still waiting, than 2^20 plus 16
 * per slot. Each runaway halves that for the rest of the flush: a thousand of them must not take a thousand times
 * as long.
 */
export function checkCascade(state: WorldState): void {
  const { buffer } = state;
  const limit = Math.max(256, ((1 << 20) + 16 * state.capacity) >> Math.min(30, buffer.runaways));
  if (buffer.dropping || (buffer.length - buffer.cascadeStart <= limit && buffer.drains < MAX_DRAINS)) return;
  buffer.dropping = true;
  if (buffer.runaways++ > 0) return;
  const names = new Set<string>();
  for (let index = Math.max(buffer.cascadeStart, buffer.length - 1000); index < buffer.length; index++) {
    for (const name of subjectsOf(state, index)) names.add(name);
  }
  state.faults.addBreach(runawayCascade([...names].join(', '), buffer.entityAt(buffer.length - 1)));
}

/** The names of the components, or of the action, that a command is about. */
function subjectsOf(state: WorldState, index: number): string[] {
  const op = state.buffer.opAt(index);
  const argument = state.buffer.argumentAt(index);
  if (op === Op.Action) return [state.buffer.actions[argument].name];
  if (op === Op.Run) return ['commands.run'];
  return op === Op.Despawn
    ? []
    : state
        .planAt(argument)
        .layout.definitions()
        .map(({ name }) => name);
}

/** Drops a command of a runaway cascade, unless it is upkeep: then the result is false. */
export function drop(state: WorldState, index: number): boolean {
  const { buffer } = state;
  const op = buffer.opAt(index);
  if (op === Op.Spawn) cancelSpawn(state, buffer.entityAt(index));
  return op !== Op.Action || !buffer.actions[buffer.argumentAt(index)].upkeep;
}
