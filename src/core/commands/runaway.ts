import { runawayCascade } from '../errors.js';
import { cancelSpawn } from '../lifecycle/spawn.js';
import type { WorldState } from '../lifecycle/state.js';
import { Op } from '../queue/buffer.js';

const enum Most {
  /** Each flush inside `commands.run` takes call stack, and a cascade stops at this many, or before the stack runs out. */
  Drains = 500,
  /** 128 MB, in the units of `CommandBuffer.weight`. */
  Weight = 1 << 24,
}

/** Whether the call stack has room for a few more flushes, and for the compiler. */
function hasStack(): boolean {
  const descend = (depth: number): number => depth && descend(depth - 1) + 1;
  try {
    return descend(1000) > 0;
  } catch {
    return false;
  }
}

/**
 * Stops the present cascade if it holds more commands, waiting or with consequences still waiting, than 2^20 plus 16
 * per slot, or if it takes too much memory. Each runaway halves the limits for the rest of the flush: a thousand of
 * them must not take a thousand times as long.
 */
export function checkCascade(state: WorldState): void {
  const { buffer, cascade, faults } = state;
  if (cascade.dropping) return;
  const halvings = Math.min(30, cascade.runaways);
  const fits = buffer.length - cascade.start <= Math.max(256, ((1 << 20) + 16 * state.capacity) >> halvings);
  const nests = cascade.drains < Most.Drains && (cascade.drains % 4 !== 0 || hasStack());
  if (fits && nests && faults.starved < 8 && !isTooHeavy(state, Most.Weight >> halvings)) return;
  cascade.dropping = true;
  faults.starved = 0;
  if (cascade.runaways++ > 0) return;
  const names = new Set<string>();
  for (let index = Math.max(cascade.start, buffer.length - 1000); index < buffer.length; index++) {
    for (const name of subjectsOf(state, index)) names.add(name);
  }
  state.faults.addBreach(runawayCascade([...names].join(', '), buffer.entityAt(buffer.length - 1)));
}

/**
 * An endless cascade always goes deep, so a shallow one is never too heavy. A deep one may hold `limit`, and on top
 * of that two of its largest commands and some small ones for each slot in use.
 */
function isTooHeavy({ buffer, cascade, entities }: WorldState, limit: number): boolean {
  const { length } = buffer;
  if (cascade.levelTop < 2 * 8 || length - cascade.start < 256) return false;
  const excess = buffer.weight(cascade.start, length) - limit;
  if (excess <= 0) return false;
  let largest = 0;
  for (let index = length - 32; index < length; index++) largest = Math.max(largest, buffer.weight(index, index + 1));
  return excess > entities.topWord * 32 * (64 + 2 * largest);
}

/** The names of the components, or of the action, that a command is about. */
function subjectsOf(state: WorldState, index: number): string[] {
  const op = state.buffer.opAt(index);
  const argument = state.buffer.argumentAt(index);
  if (op === Op.Action) return [state.buffer.actions[argument].name];
  if (op === Op.Run) return ['commands.run'];
  return op === Op.Despawn
    ? []
    : state.plans
        .at(argument)
        .layout.definitions()
        .map(({ name }) => name);
}

/** Drops a command of a runaway cascade, unless it is upkeep: then the result is false. */
export function drop(state: WorldState, index: number): boolean {
  const { buffer } = state;
  const op = buffer.opAt(index);
  const { entities, plans } = state;
  if (op === Op.Spawn && entities.isReserved(buffer.entityAt(index))) cancelSpawn(state, buffer.entityAt(index));
  if (op <= Op.InsertIfNew) {
    const { followUps } = plans.at(buffer.argumentAt(index));
    entities.unhold(followUps?.slots(buffer.stack.values.objects, buffer.objectAt(index)) ?? 0);
  }
  return op !== Op.Action || !buffer.actions[buffer.argumentAt(index)].upkeep;
}
