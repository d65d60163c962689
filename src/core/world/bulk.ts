import type { Component, Part } from '../api/component.js';
import type { Which } from '../api/query.js';
import { finish } from '../commands/flush.js';
import { traceCall } from '../lifecycle/callback.js';
import { insert, insertFast } from '../lifecycle/insert.js';
import { remove, removeFast } from '../lifecycle/remove.js';
import type { WorldState } from '../lifecycle/state.js';
import { pushTargets } from '../lifecycle/targets.js';
import { NO_ENTITY } from '../schema/entity.js';
import type { Layout } from '../schema/layout.js';
import { Steps } from '../schema/order.js';
import { definitionOf, type Value } from '../schema/value.js';
import { countBits } from '../storage/bits.js';
import { Flag, type Store } from '../storage/store.js';
import { attachWord, detachWord } from '../storage/words.js';
import { finishWriting, staged } from './direct.js';
import { checkParts } from './strict.js';
import { stateOf, type World } from './world.js';

/** As `insert` on each entity in turn, with the commands that this causes applied once, at the end. */
export function insertAll(world: World, which: Which, part: Part): void {
  const state = stateOf(world);
  if (state.tracer === null) insertEach(state, which, part);
  else traceCall(state, 'insertAll', insertEach, which, part);
}

/** As `remove` on each entity in turn, with the commands that this causes applied once, at the end. */
export function removeAll(world: World, which: Which, component: Component): void {
  const state = stateOf(world);
  if (state.tracer === null) removeEach(state, which, component);
  else traceCall(state, 'removeAll', removeEach, which, component);
}

function insertEach(state: WorldState, which: Which, part: Part): void {
  const { scratch } = state.queries;
  state.operation.requireNoCallback('insertAll');
  if (state.settings.debug) checkParts([part]);
  const mark = state.buffer.length;
  const values = staged(state, 1, part);
  const plan = state.plans.of(values.layout as Layout);
  const { lone } = plan;
  const start = scratch.top;
  const pairs = pushTargets(state, which);
  try {
    if (plan.needsCheck) plan.admit(values.objects, 0, countTargets(pairs, start, scratch.top), 0);
    const byWords = lone !== null && (lone.flags & (Steps.Arrival | Steps.Replace | Flag.General | Flag.Objects)) === 0;
    for (let at = start, end = scratch.top; at < end; at += 2) {
      if (byWords) {
        insertWord(lone, pairs, at, values);
        continue;
      }
      for (let left = pairs[at + 1]; left !== 0; left &= left - 1) {
        const slot = (pairs[at] << 5) | (31 - Math.clz32(left & -left));
        const entity = state.entities.at(slot);
        if (lone === null || !insertFast(state, entity, slot, lone, values))
          insert(state, entity, slot, plan, values, true);
      }
    }
  } finally {
    scratch.top = start;
  }
  finishWriting(state, mark, NO_ENTITY);
}

function countTargets(pairs: Int32Array, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; at += 2) count += countBits(pairs, at + 1);
  return count;
}

/** For a component that has only numbers, and no callback to run. */
function insertWord(store: Store, pairs: Int32Array, at: number, values: Value): void {
  const word = pairs[at];
  const held = store.words[word];
  attachWord(store, word, pairs, at + 1);
  if ((store.flags & (Flag.Numbers | Flag.Watched)) === 0) return;
  for (let left = pairs[at + 1]; left !== 0; left &= left - 1) {
    store.write((word << 5) | (31 - Math.clz32(left & -left)), values, 0, 0, (held & left & -left) === 0);
  }
}

function removeEach(state: WorldState, which: Which, component: Component): void {
  const { scratch } = state.queries;
  state.operation.requireNoCallback('removeAll');
  const mark = state.buffer.length;
  const plan = state.plans.of(definitionOf(component).layout);
  const store = plan.lone as Store;
  const start = scratch.top;
  const pairs = pushTargets(state, which);
  for (let at = start, end = scratch.top; at < end; at += 2) {
    if ((store.flags & (Steps.Departure | Steps.Transitions)) === 0) {
      detachWord(store, pairs[at], pairs, at + 1);
      continue;
    }
    for (let left = pairs[at + 1]; left !== 0; left &= left - 1) {
      const slot = (pairs[at] << 5) | (31 - Math.clz32(left & -left));
      const entity = state.entities.at(slot);
      if (!removeFast(state, entity, slot, store)) remove(state, entity, slot, plan);
    }
  }
  scratch.top = start;
  finish(state, mark, NO_ENTITY);
}
