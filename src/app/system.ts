import type { DeferredWorld } from '../api/world.js';
import { Branded, requireFunction, requireName, requireOptions, throwBadArgument } from '../errors.js';
import type { World } from '../world/world.js';
import { throwSystemCycle } from './errors.js';

export interface System {
  readonly name: string;
}

interface SystemOptions {
  /** Order within a stage. A system that is not in the same stage is ignored. */
  before?: System[];
  after?: System[];
  /** Asked before each step. */
  runIf?: (world: DeferredWorld) => boolean;
}

/** What a `System` is at run time. */
export class SystemDefinition extends Branded implements System {
  constructor(
    readonly name: string,
    readonly setup: (world: World) => () => void,
    readonly options: SystemOptions,
  ) {
    super();
  }
}

export function systemDefinitionOf(given: unknown): SystemDefinition {
  if (!(given instanceof SystemDefinition)) throwBadArgument('A system', 'from `system()`', given);
  return given;
}

/** `setup` runs once per app; its variables are the system's local state. It returns the per-frame step. */
export function system(name: string, setup: (world: World) => () => void, options: SystemOptions = {}): System {
  requireName(name);
  requireFunction('`setup`', setup);
  requireOptions(options, ['before', 'after', 'runIf']);
  for (const others of [options.before ?? [], options.after ?? []]) {
    if (!Array.isArray(others)) throwBadArgument('`before` or `after`', 'an array of systems', others);
    others.forEach(systemDefinitionOf);
  }
  if (options.runIf !== undefined) requireFunction('`runIf`', options.runIf);
  return new SystemDefinition(name, setup, options);
}

/** The order added, except that each system is preceded by those that it must follow. */
export function inOrder(systems: readonly SystemDefinition[]): SystemDefinition[] {
  const ordered = new Set<SystemDefinition>();
  const path: SystemDefinition[] = [];
  const place = (one: SystemDefinition): void => {
    if (ordered.has(one)) return;
    if (path.includes(one)) throwSystemCycle([...path.slice(path.indexOf(one)), one].map(({ name }) => name));
    path.push(one);
    for (const other of systems) {
      if (one.options.after?.includes(other) || other.options.before?.includes(one)) place(other);
    }
    path.pop();
    ordered.add(one);
  };
  systems.forEach(place);
  return [...ordered];
}
