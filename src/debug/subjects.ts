import type { Entity } from '../core/api/entity.js';
import { NO_ENTITY } from '../core/schema/entity.js';
import type { HasValue } from '../core/schema/value.js';
import type { Core } from '../internal/core.js';
import { commandAt } from '../internal/tracing.js';
import { Cause } from './cause.js';
import { storesHeld } from './census.js';

// What a command or a direct call is about, as a Cause. Both are read just before they take effect.

const SKIPPED = 'skipped: not alive';

function namesHeld(core: Core, entity: Entity): string[] {
  return storesHeld(core, entity).map((store) => store.definition.name);
}

/** Null for relationship upkeep that has nothing left to do. */
export function commandCause(core: Core, index: number, parent: Cause | null): Cause | null {
  const { call, entity, name, despawns, listed, required, target } = commandAt(core, index);
  const alive = core.entities.isAlive(entity);
  const given = despawns ? namesHeld(core, entity) : listed.map((definition) => definition.name);
  if (call === 'upkeep') return alive ? new Cause(parent, name, entity, given) : null;
  const action = call === 'function' ? `queued ${name}` : `commands.${call}`;
  if (call === 'run') return new Cause(parent, action, entity, []);
  if (call === 'trigger') return new Cause(parent, action, entity, [], [name]);
  const cause = new Cause(
    parent,
    action,
    entity,
    [...given, ...required.map((definition) => definition.name)],
    despawns ? [] : target === undefined ? given : [...given, `#${target}`],
  );
  if (!alive && call !== 'spawn') cause.note = SKIPPED;
  return cause;
}

/** `args` have not been checked yet, so they may be anything. */
export function callCause(core: Core, method: string, args: unknown[], parent: Cause | null): Cause {
  const target = method.startsWith('spawn') ? undefined : args[method === 'trigger' ? 1 : 0];
  const entity = typeof target === 'number' ? (target as unknown as Entity) : NO_ENTITY;
  const given = new Set<string>();
  const components = new Set(method === 'despawn' ? namesHeld(core, entity) : []);
  for (const arg of args) {
    const value = (arg as Partial<HasValue> | undefined)?.['~value'];
    if (value?.event) given.add(value.event.name);
    for (const { name, required } of value?.layout?.definitions() ?? []) {
      given.add(name);
      components.add(name);
      if (!method.startsWith('remove')) for (const other of required.keys()) components.add(other.name);
    }
  }
  if (method.endsWith('connect') && typeof args[2] === 'number') given.add(`#${args[2]}`);
  const cause = new Cause(
    parent,
    method in core.world ? `world.${method}` : method,
    entity,
    [...components],
    [...given],
  );
  if (method === 'despawn' && !core.entities.isAlive(entity)) cause.note = SKIPPED;
  return cause;
}
