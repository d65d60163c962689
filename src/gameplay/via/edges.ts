import type { Entity } from '../../core/api/entity.js';
import { allocate } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { COUNTER_MASK } from '../../core/storage/bitset.js';
import type { Links } from '../relations/links.js';
import { End } from '../relations/lists.js';

/**
 * One link or one pair type in one world, as edges from a source to a target. An edge is known by the slot that holds
 * it: that of the source for a link, and that of the pair entity for a pair. It counts while its ends list it.
 *
 * `sources` and `targets` are a ring of the slots between which an edge has come or gone. A restore adds nothing to it.
 */
export class Edges {
  readonly sources: Int32Array;
  readonly targets: Int32Array;
  /** How many entries the ring has had. As a double it never wraps. */
  position = 0;
  /** By the slot of a target, `position` after its last entry. */
  readonly changedAt: Float64Array;
  /** The sources that a set has yet to test again, each once. Sets take turns with it, and leave it empty. */
  private readonly doubts: Int32Array;
  private readonly isDoubted: Uint8Array;
  private doubtCount = 0;

  /** `near` is the link from a pair to its source, and null for a link. */
  constructor(
    private readonly state: WorldState,
    readonly far: Links,
    readonly near: Links | null,
  ) {
    const { capacity } = state;
    // About an eighth of the slots: a set that falls further behind is built again, at eight slots per change.
    const room = Math.max(64, 1 << (32 - Math.clz32(capacity >> 4)));
    this.sources = allocate(Int32Array, room);
    this.targets = allocate(Int32Array, room);
    this.changedAt = allocate(Float64Array, capacity);
    this.doubts = allocate(Int32Array, capacity);
    this.isDoubted = allocate(Uint8Array, capacity);
    far.follow((edge, target) => this.record(this.sourceOf(edge), target));
    near?.follow((edge, source) => this.record(state.entities.slot(source), far.parents[edge]));
  }

  /** The slot of an edge's source, or -1. */
  sourceOf(edge: number): number {
    if (this.near === null) return edge;
    const source = this.near.parents[edge];
    return source === NO_ENTITY ? End.Slot : this.state.entities.slot(source);
  }

  /** The first edge that may lead from a slot, or -1. */
  firstFrom(source: number): number {
    if (this.near === null) return source;
    const edge = this.near.firstSource(source);
    return edge !== End.Slot && this.sourceOf(edge) === source ? edge : End.Slot;
  }

  nextFrom(edge: number): number {
    return this.near === null ? End.Slot : this.near.nextSource(edge);
  }

  doubt(source: number): void {
    if (this.isDoubted[source] === 1) return;
    this.isDoubted[source] = 1;
    this.doubts[this.doubtCount++] = source;
  }

  /** Takes one doubted source, or gives -1. */
  nextDoubt(): number {
    if (this.doubtCount === 0) return End.Slot;
    const source = this.doubts[--this.doubtCount];
    this.isDoubted[source] = 0;
    return source;
  }

  private record(source: number, target: Entity): void {
    if (source === End.Slot || target === NO_ENTITY) return;
    const { entities, clock } = this.state;
    const at = this.position & (this.sources.length - 1);
    this.sources[at] = source;
    this.targets[at] = entities.slot(target);
    this.changedAt[entities.slot(target)] = ++this.position;
    // A link that is replaced changes no bitset, and loops rely on the clock to hear of any change to their matches.
    clock.revision = (clock.revision + 1) & COUNTER_MASK;
    if (clock.revision === 0) clock.era++;
  }
}
