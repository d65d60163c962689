import type { DeferredWorld } from '../../core/api/world.js';
import { Branded, requireFunction, requireName, requireOptions, throwBadArgument } from '../../core/errors.js';
import type { World } from '../../core/world/world.js';

declare const brand: unique symbol;

/** What `system()` makes. */
export interface System {
  readonly [brand]: 'System';
  readonly name: string;
}

interface SystemOptions {
  /** Order within a stage. A system that is not in the same stage is ignored. */
  before?: readonly System[];
  after?: readonly System[];
  /** Asked before each step. */
  runIf?: (world: DeferredWorld) => boolean;
}

export interface SystemLife {
  /** Runs when the system is removed or replaced, or its `setup` throws. The last one given runs first. */
  onDispose(run: () => void): void;
}

type Setup = (world: World, life: SystemLife) => () => void;

/** What a `System` is at run time. */
export class SystemDefinition extends Branded {
  constructor(
    readonly name: string,
    readonly setup: Setup,
    readonly options: SystemOptions,
  ) {
    super();
  }

  others(side: 'before' | 'after'): readonly SystemDefinition[] {
    const others = this.options[side] ?? [];
    if (!Array.isArray(others)) throwBadArgument('`before` or `after`', 'an array of systems', others);
    return others.filter(systemDefinitionOf);
  }
}

export function systemDefinitionOf(given: unknown): SystemDefinition {
  if (!(given instanceof SystemDefinition)) throwBadArgument('A system', 'from `system()`', given);
  return given;
}

/**
 * `setup` runs once per app; its variables are the system's local state. It returns the per-frame step. The observers
 * and inboxes that it makes end when the system is removed or replaced.
 */
export function system(name: string, setup: Setup, options: SystemOptions = {}): System {
  requireName(name);
  requireFunction('`setup`', setup);
  requireOptions(options, ['before', 'after', 'runIf']);
  const definition = new SystemDefinition(name, setup, options);
  definition.others('before');
  definition.others('after');
  if (options.runIf !== undefined) requireFunction('`runIf`', options.runIf);
  return definition as unknown as System;
}
