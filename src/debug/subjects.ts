import { Op } from '../commands/buffer.js';
import type { WorldState } from '../lifecycle/state.js';
import { type Entity, NO_ENTITY } from '../schema/entity.js';
import type { HasValue } from '../schema/value.js';
import { Cause } from './cause.js';
import { storesHeld } from './census.js';

// What a command or a direct call is about, as a Cause. Both are read just before they take effect.

const SKIPPED = 'skipped: not alive';
/** Indexed by `Op`. */
const COMMANDS = ['spawn', 'insert', 'insertIfNew', 'remove', 'despawn', 'trigger', 'run'].map(
  (name) => `commands.${name}`,
);

function namesHeld(state: WorldState, entity: Entity): string[] {
  return storesHeld(state, entity).map((store) => store.definition.name);
}

/** Null for relationship upkeep that has nothing left to do. */
export function commandCause(state: WorldState, index: number, parent: Cause | null): Cause | null {
  const { buffer } = state;
  const op = buffer.opAt(index);
  const entity = buffer.entityAt(index);
  const alive = state.entities.isAlive(entity);
  if (op === Op.Run) return new Cause(parent, COMMANDS[op], entity, []);
  if (op === Op.Action) {
    const { name, upkeep } = buffer.actions[buffer.argumentAt(index)];
    if (!upkeep) return new Cause(parent, COMMANDS[op], entity, [], [name]);
    if (!alive) return null;
    // Upkeep is named by a verb and then its link.
    const components = name.startsWith('despawn') ? namesHeld(state, entity) : [name.slice(name.indexOf(' ') + 1)];
    return new Cause(parent, name, entity, components);
  }
  let cause: Cause;
  if (op === Op.Despawn) {
    cause = new Cause(parent, COMMANDS[op], entity, namesHeld(state, entity));
  } else {
    const { entries, listed } = state.planAt(buffer.argumentAt(index));
    const all = entries.map((entry) => entry.store.definition.name);
    const given = listed === all.length ? all : all.slice(0, listed);
    cause = new Cause(parent, COMMANDS[op], entity, op === Op.Remove ? given : all, given);
  }
  if (!alive && op !== Op.Spawn) cause.note = SKIPPED;
  return cause;
}

/** `args` have not been checked yet, so they may be anything. */
export function callCause(state: WorldState, method: string, args: unknown[], parent: Cause | null): Cause {
  if (method === 'load') return new Cause(parent, method, NO_ENTITY, []);
  const target = method.startsWith('spawn') ? undefined : args[method === 'trigger' ? 1 : 0];
  const entity = typeof target === 'number' ? (target as unknown as Entity) : NO_ENTITY;
  const given = new Set<string>();
  const components = new Set(method === 'despawn' ? namesHeld(state, entity) : []);
  for (const arg of args) {
    const value = (arg as Partial<HasValue> | undefined)?.['~value'];
    if (value?.event) given.add(value.event.name);
    for (const { name, required } of value?.layout?.definitions() ?? []) {
      given.add(name);
      components.add(name);
      if (method !== 'remove') for (const other of required.keys()) components.add(other.name);
    }
  }
  const cause = new Cause(parent, `world.${method}`, entity, [...components], [...given]);
  if (method === 'despawn' && !state.entities.isAlive(entity)) cause.note = SKIPPED;
  return cause;
}
