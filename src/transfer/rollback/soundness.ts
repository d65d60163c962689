import { allocate } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { pairTypeOf } from '../../internal/rollback-app.js';
import type { Members } from './blocks.js';
import { throwBadCheckpoint } from './errors.js';
import type { Frame, Subject } from './subject.js';
import { type Rows, Source, Target } from './table.js';

// A restore copies link lists as they are, so those of an imported frame must hold all that `audit` asks of a world's.

export function cell({ members, blocks }: Rows, column: Source | Target, slot: number): number {
  return blocks[column].ints[members.rowOf(slot)];
}

export function requireSoundLinks({ listed, core }: Subject, frame: Frame): void {
  const rowsOf = (definition: Definition): Rows =>
    frame.rows[listed.findIndex(({ store }) => store.definition === definition)];
  const { slotMask } = core.entities;
  const pairs = new Set<number>();
  for (const { links, name, index, store } of listed) {
    const pair = pairTypeOf(store.definition);
    if (pair?.definition === store.definition) {
      const [sources, targets] = [rowsOf(pair.source.link), rowsOf(pair.target.link)];
      if (!arePairs(frame.rows[index].members, sources, targets, pairs)) throwBadCheckpoint(`a ${name} pair is broken`);
    }
    if (links === null) continue;
    const sources = frame.rows[index];
    if (!areListed(frame, sources, rowsOf(links.relation.backlink))) throwBadCheckpoint(`the ${name} links are broken`);
    if (links.relation.linkedDespawn && hasCycle(sources, slotMask)) throwBadCheckpoint(`${name} links form a cycle`);
  }
}

/** Whether each source is in the list of its target, which is another living entity, and each list is whole. */
function areListed({ handles }: Frame, sources: Rows, targets: Rows): boolean {
  let unlisted = sources.members.list().length;
  for (const slot of targets.members.list()) {
    const target = handles.at(slot) as unknown as number;
    let previous = -1;
    // A source names the one before it, so no list can loop.
    for (let source = cell(targets, Target.First, slot); source !== -1; source = cell(sources, Source.Next, source)) {
      if (source < 0 || source === slot || !sources.members.has(source)) return false;
      if (cell(sources, Source.Target, source) !== target || cell(sources, Source.Owner, source) !== target)
        return false;
      if (cell(sources, Source.Previous, source) !== previous) return false;
      previous = source;
      unlisted--;
    }
    if (previous === -1 || previous !== cell(targets, Target.Last, slot)) return false;
  }
  return unlisted === 0;
}

function hasCycle(sources: Rows, slotMask: number): boolean {
  const { members } = sources;
  /** Per slot, one more than the slot from which a walk first came to it. */
  const reachedFrom = allocate(Int32Array, members.end << 5);
  for (const start of members.list()) {
    let slot = start;
    for (; members.has(slot) && reachedFrom[slot] === 0; slot = cell(sources, Source.Target, slot) & slotMask) {
      reachedFrom[slot] = start + 1;
    }
    if (members.has(slot) && reachedFrom[slot] === start + 1) return true;
  }
  return false;
}

/** Whether the three components go together, on entities that are no other pair, with no two ends twice. */
function arePairs(members: Members, sources: Rows, targets: Rows, taken: Set<number>): boolean {
  const slots = members.list();
  const ends = new Set<string>();
  for (const slot of slots) {
    if (!sources.members.has(slot) || !targets.members.has(slot) || taken.has(slot)) return false;
    taken.add(slot);
    ends.add(`${cell(sources, Source.Target, slot)} ${cell(targets, Source.Target, slot)}`);
  }
  return [ends.size, sources.members.list().length, targets.members.list().length].every((n) => n === slots.length);
}
