import type { DeferredWorld } from '../core/api/world.js';
import { requireInteger, requireOptions } from '../core/errors.js';
import { requireEntity } from '../core/schema/entity.js';
import { definitionOf } from '../core/schema/value.js';
import { coreOf } from '../internal/core.js';
import { listen } from './cause-tracer.js';
import { passes, Recording, type TraceFilter } from './recording.js';
import { grouped } from './text.js';
import { drawTree } from './tree.js';

export interface Trace {
  /** The records as a tree, oldest first. With a filter: those that match, under the ancestors that explain them. */
  format(filter?: TraceFilter): string;
  /** Forgets the records so far. */
  clear(): void;
  /** Stops recording and keeps the records. Harmless twice. */
  stop(): void;
}

const MAX_LIMIT = 1_000_000;

function checkedFilter({ entity, component }: TraceFilter): TraceFilter {
  if (entity !== undefined) requireEntity(entity);
  if (component !== undefined) definitionOf(component);
  return { entity, component };
}

/**
 * Records why things happen in a world: which system queued which command, and which hooks and observers that fired.
 * It keeps the last `limit` records, 10,000 by default. With a filter, only matches count against that.
 */
export function trace(world: DeferredWorld, options: TraceFilter & { limit?: number } = {}): Trace {
  const core = coreOf(world);
  requireOptions(options, ['entity', 'component', 'limit']);
  const { limit = 10_000 } = options;
  requireInteger('`limit`', limit, 1, MAX_LIMIT);
  const recording = new Recording(core, limit, checkedFilter(options));

  const format = (filter: TraceFilter = {}): string => {
    requireOptions(filter, ['entity', 'component']);
    checkedFilter(filter);
    const lines = drawTree(recording.causes().filter((cause) => passes(cause, filter)));
    if (lines.length === 0) lines.push('(no records)');
    if (recording.dropped > 0) lines.unshift(`(earlier records dropped: ${grouped(recording.dropped)})`);
    return lines.join('\n');
  };
  const printing = { toString: () => format(), [Symbol.for('nodejs.util.inspect.custom')]: () => format() };
  return { ...printing, format, clear: () => recording.clear(), stop: listen(core, recording) };
}
