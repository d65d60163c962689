import type { Entity } from '../core/api/entity.js';
import type { Tracer } from '../core/lifecycle/callback.js';
import { Cell, Op } from '../core/queue/buffer.js';
import type { Definition } from '../core/schema/component.js';
import { stateOf } from '../core/world/world.js';
import type { Core } from './core.js';

export type { Callback, Tracer } from '../core/lifecycle/callback.js';

export function tracerOf(core: Core): Tracer | null {
  return stateOf(core.world).tracer;
}

export function setTracer(core: Core, tracer: Tracer | null): void {
  stateOf(core.world).tracer = tracer;
}

/** Indexed by `Op`. */
const CALLS = ['spawn', 'insert', 'insertIfNew', 'remove', 'despawn', 'trigger', 'run'] as const;

export interface QueuedCommand {
  readonly call: (typeof CALLS)[number] | 'upkeep' | 'function';
  readonly entity: Entity;
  /** The name of its event, of its step of upkeep, or of the function that queued it. */
  readonly name: string;
  /** Whether it is about all that the entity holds, and not about `listed`. */
  readonly despawns: boolean;
  readonly listed: readonly Definition[];
  readonly required: readonly Definition[];
  /** The other end, for a command about a pair. */
  readonly target?: number;
}

/** The command at this index of the buffer. */
export function commandAt(core: Core, index: number): QueuedCommand {
  const { buffer, plans } = stateOf(core.world);
  const op = buffer.opAt(index);
  const bare = {
    call: CALLS[op],
    entity: buffer.entityAt(index),
    name: '',
    despawns: op === Op.Despawn,
    listed: [],
    required: [],
  };
  if (op === Op.Despawn || op === Op.Run) return bare;
  if (op === Op.Action) {
    const { name, upkeep, call } = buffer.actions[buffer.argumentAt(index)];
    if (call) {
      const target = buffer.stack.values.numbers[buffer.records[index * Cell.Count + Cell.NumberAt] + call.targetAt];
      return { ...bare, call: 'function', name: call.name, listed: [call.definition], target };
    }
    return upkeep
      ? { ...bare, call: 'upkeep', name, despawns: upkeep.despawns, listed: [upkeep.link] }
      : { ...bare, name };
  }
  const { entries, listed } = plans.at(buffer.argumentAt(index));
  const all = entries.map(({ store }) => store.definition);
  return { ...bare, listed: all.slice(0, listed), required: op === Op.Remove ? [] : all.slice(listed) };
}
