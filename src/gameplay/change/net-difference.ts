import { allocate } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import type { About } from '../../core/lifecycle/triggers.js';
import { type Matcher, matcherOf } from '../../core/query/matcher.js';
import { AllowDisabled, AnyOf, clausesOf } from '../../core/query/terms.js';
import { Entries } from './entries.js';

/** In `before`: the slot has had its entry. */
const DONE = -1;

/**
 * What a trigger has heard during a replay, cut down to how the new present differs from the old one. A restore takes
 * away much that the replay brings back, and neither is news.
 */
export class NetDifference {
  /** All that was heard. `sift` sets the head of each entry that is no news to 0. */
  readonly heard: Entries;
  private readonly matcher: Matcher;
  /** Per slot, the entity that matched when the replay began, or 0. */
  private readonly before: Int32Array;
  private end = 0;
  /** From `begin` until `sift`. */
  isOpen = false;
  readonly isArrival: boolean;
  /** Whether an entity that matches before and after can have news: a new value, or another of several components. */
  private readonly hearsValues: boolean;
  private readonly isDespawn: boolean;

  constructor(
    private readonly state: WorldState,
    { name, definitions, clauses }: About,
    { width, objectWidth }: Entries,
  ) {
    const terms = definitions.length === 0 ? [] : [AnyOf(...definitions.map(({ component }) => component))];
    this.heard = new Entries(width, objectWidth);
    this.matcher = matcherOf(state, clauses ?? clausesOf([...terms, AllowDisabled]));
    this.before = allocate(Int32Array, state.capacity);
    this.isArrival = ['onAdd', 'onInsert', 'onChange', 'onEnter'].includes(name);
    this.isDespawn = name === 'onDespawn';
    this.hearsValues = ['onInsert', 'onChange', 'onReplace'].includes(name) || definitions.length > 1;
  }

  begin(): void {
    const { before, matcher } = this;
    const { entities, capacity } = this.state;
    const { handles } = entities;
    this.isOpen = true;
    this.end = Math.max(this.end, Math.min(capacity, entities.topWord << 5));
    for (let slot = 0; slot < this.end; slot++)
      before[slot] = handles[slot] > 0 && matcher.has(slot) ? handles[slot] : 0;
  }

  /** Keeps one entry at most for each entity: its last arrival, or its first departure. */
  sift(): void {
    const { heard, before, isArrival } = this;
    const { handles, slotMask } = this.state.entities;
    this.isOpen = false;
    for (let i = 0; i < heard.count; i++) {
      const cell = heard.cellOf(isArrival ? heard.count - 1 - i : i);
      const handle = heard.heads[cell];
      const slot = handle & slotMask;
      const isAlive = handles[slot] === handle;
      const matches = isAlive && this.matcher.has(slot);
      const matched = before[slot] === handle;
      const isNews = isArrival
        ? matches && before[slot] !== DONE && (this.hearsValues || !matched)
        : matched && (this.isDespawn ? !isAlive : this.hearsValues || !matches);
      if (isNews) before[slot] = DONE;
      else heard.heads[cell] = 0;
      if (slot >= this.end) this.end = slot + 1;
    }
  }
}
