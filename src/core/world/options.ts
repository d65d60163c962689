import type { Component } from '../api/component.js';
import type { Entity } from '../api/entity.js';
import { type EcsError, requireFunction, requireInteger, requireOptions } from '../errors.js';
import { MAX_CAPACITY } from '../storage/storage.js';

export interface WorldOptions {
  /** The most entities alive at once. Default 131,072; at most 16,777,216. */
  capacity?: number;
  /** Default: the first of these that the host can give. Naming one that it cannot give throws. */
  memory?: 'wasm' | 'shared' | 'plain';
  /** Takes what callbacks throw, in place of the rethrow. */
  onError?: (error: EcsError) => void;
  /** Hears of skipped commands, refused links and duplicate names. */
  onWarning?: (code: string, entity: Entity, component?: Component) => void;
  /** Slower checks of values, contexts and results, and warnings printed. */
  debug?: boolean;
}

export const WORLD_OPTIONS = ['capacity', 'memory', 'onError', 'onWarning', 'debug'];

export function checkedOptions(options: WorldOptions): WorldOptions & { capacity: number } {
  requireOptions(options, WORLD_OPTIONS);
  const { capacity = 131_072, memory, onError, onWarning, debug } = options;
  requireInteger('`capacity`', capacity, 1, MAX_CAPACITY);
  if (onError !== undefined) requireFunction('`onError`', onError);
  if (onWarning !== undefined) requireFunction('`onWarning`', onWarning);
  // A double that happens to be whole would make doubles of all the counts that come from it.
  return { capacity: capacity | 0, memory, onError, onWarning, debug };
}
