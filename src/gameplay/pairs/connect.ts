import type { Commands } from '../../core/api/commands.js';
import type { Part } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { CommandWriter } from '../../core/commands/commands.js';
import { throwBadArgument } from '../../core/errors.js';
import { traceCall } from '../../core/lifecycle/callback.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { requireEntity } from '../../core/schema/entity.js';
import { Chain } from '../../core/storage/hash-chains.js';
import { despawnEntity } from '../../core/world/direct.js';
import { checkParts } from '../../core/world/strict.js';
import type { World } from '../../core/world/world.js';
import { connectionOf } from './connection.js';
import { pairsIn, requirePairType } from './find.js';
import type { Pair } from './pair.js';

function stateBehind(to: World | Commands): WorldState {
  const state = (to as World | undefined)?.['~state'] ?? (to as CommandWriter | undefined)?.['~owner'];
  if (state === undefined) throwBadArgument('The first argument', 'a World or its `commands`', to);
  return state;
}

/** Makes the pair entity for these ends, or inserts the value on the one that is there. Returns that entity. */
export function connect(world: World, source: Entity, value: Part, target: Entity): Entity;
/** Queues the same. It is skipped, with a warning, if an end is dead by then. */
export function connect(commands: Commands, source: Entity, value: Part, target: Entity): void;
export function connect(to: World | Commands, source: Entity, part: Part, target: Entity): Entity | undefined {
  const state = stateBehind(to);
  if (state.settings.debug) checkParts([part]);
  if (to !== state.world.commands) {
    return state.tracer === null
      ? connectNow(state, source, part, target)
      : traceCall(state, 'connect', connectNow, source, part, target);
  }
  requireEntity(source);
  requireEntity(target);
  const value = state.parts.read(part);
  connectionOf(state, value).queue(source, target, value);
  return undefined;
}

/** Despawns the pair entity for these ends, if there is one. With `commands`, it is looked for in its turn. */
export function disconnect(to: World | Commands, source: Entity, pair: Pair, target: Entity): void {
  const state = stateBehind(to);
  requireEntity(source);
  requireEntity(target);
  if (to === state.world.commands) requirePairType(pair).pairs.of(state).queueDisconnect(source, target);
  else if (state.tracer === null) disconnectNow(state, source, pair, target);
  else traceCall(state, 'disconnect', disconnectNow, source, pair, target);
}

function connectNow(state: WorldState, source: Entity, part: Part, target: Entity): Entity {
  state.operation.requireNoCallback('connect');
  state.entities.liveSlot(source, 'connect');
  state.entities.liveSlot(target, 'connect');
  const value = state.parts.read(part);
  return connectionOf(state, value).connect(source, target, value);
}

function disconnectNow(state: WorldState, source: Entity, type: Pair, target: Entity): void {
  state.operation.requireNoCallback('disconnect');
  const pairs = pairsIn(state, type);
  const slot = pairs === null ? Chain.End : pairs.find(source, target);
  if (pairs === null || slot === Chain.End) return;
  const pair = state.entities.at(slot);
  if (!pairs.despawnFast(pair, slot)) despawnEntity(state, pair, slot);
}
