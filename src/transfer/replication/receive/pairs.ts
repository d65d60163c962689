import { entityFromNumber, NO_ENTITY } from '../../../core/schema/entity.js';
import { findPair } from '../../../internal/data.js';
import { EMPTY, withRoom } from '../arrays.js';
import { throwBadPacket } from '../errors.js';
import type { PairSpec } from '../protocol.js';
import type { StagedLinks } from './links.js';
import { Fate } from './replicas.js';
import type { Stage } from './stage.js';
import type { StagedTable } from './table.js';

/** Checks that a packet's pairs are whole, new and unique, which nothing could repair once they were written. */
export class PairCheck {
  /** An open hash table of the new pairs of one type, each as its slot + 1. */
  private seen: Int32Array = EMPTY;

  constructor(
    private readonly stage: Stage,
    private readonly specs: readonly PairSpec[],
    private readonly tables: readonly StagedTable[],
  ) {}

  run(): void {
    const { specs } = this;
    let lacksAnEnd = false;
    for (let i = 0; i < specs.length; i++) {
      this.requireWhole(specs[i]);
      if (!this.requireUnique(specs[i])) lacksAnEnd = true;
    }
    if (lacksAnEnd) this.cancelLoose();
  }

  private links({ table }: PairSpec, end: number): StagedLinks {
    return this.tables[table + 1 + end] as StagedLinks;
  }

  private requireWhole(spec: PairSpec): void {
    const { replicas } = this.stage;
    const { added, removed } = this.tables[spec.table];
    let isWhole = removed.count === 0;
    for (let end = 0; end < 2; end++) {
      const links = this.links(spec, end);
      let fresh = 0;
      for (let k = 0; k < links.sources.count; k++) {
        const slot = links.sources.items[k];
        if (replicas.isArriving(slot)) fresh++;
        else isWhole &&= links.store.has(slot) && links.presentTarget(slot) === links.targetOf(slot);
      }
      isWhole &&= fresh === added.count && links.removed.count === 0;
      for (let k = 0; k < added.count; k++)
        isWhole &&= this.typeOf(added.items[k], end) === spec && replicas.isArriving(added.items[k]);
    }
    if (!isWhole) throwBadPacket(`a pair of ${spec.type.definition.name} is not whole, or changes its ends`);
  }

  /** The first pair type of which the packet gives an entity this link. */
  private typeOf(slot: number, end: number): PairSpec | null {
    for (let i = 0; i < this.specs.length; i++) if (this.links(this.specs[i], end).gives(slot)) return this.specs[i];
    return null;
  }

  /** Says whether the client has both ends of every new pair. */
  private requireUnique(spec: PairSpec): boolean {
    const { items, count } = this.tables[spec.table].added;
    if (count === 0) return true;
    const sources = this.links(spec, 0);
    const targets = this.links(spec, 1);
    const bits = 33 - Math.clz32(count);
    this.seen = withRoom(this.seen, 1 << bits);
    const seen = this.seen.fill(0, 0, 1 << bits);
    let hasEnds = true;
    for (let k = 0; k < count; k++) {
      const source = sources.targetOf(items[k]);
      const target = targets.targetOf(items[k]);
      if (source < 0 || target < 0) {
        hasEnds = false;
        continue;
      }
      let at = Math.imul(Math.imul(source, 0x2c1b3c6d) ^ target, 0x297a2d39) >>> (32 - bits);
      for (; seen[at] !== 0; at = (at + 1) & ((1 << bits) - 1)) {
        if (sources.targetOf(seen[at] - 1) === source && targets.targetOf(seen[at] - 1) === target) refuseRepeat(spec);
      }
      seen[at] = items[k] + 1;
      this.displace(spec, source, target);
    }
    return hasEnds;
  }

  /** A pair that the client made for itself gives way to the server's. */
  private displace(spec: PairSpec, source: number, target: number): void {
    const { core, replicas } = this.stage;
    const present = findPair(
      core.world,
      spec.type,
      entityFromNumber(replicas.localAt(source)),
      entityFromNumber(replicas.localAt(target)),
    );
    const slot = core.entities.slot(present);
    if (present === NO_ENTITY || replicas.fates[slot] >= Fate.Cancelled) return;
    if (replicas.has(slot)) refuseRepeat(spec);
    this.stage.dismiss(slot, Fate.Despawned);
  }

  /** Cancels each new pair with an end that the client has despawned, and then the pairs on those pairs. */
  private cancelLoose(): void {
    const { fates } = this.stage.replicas;
    const byEnd = new Map<number, number[]>();
    for (const spec of this.specs) {
      const { items, count } = this.tables[spec.table].added;
      for (const slot of items.subarray(0, count)) {
        for (const end of [this.links(spec, 0).targetOf(slot), this.links(spec, 1).targetOf(slot)]) {
          if (byEnd.get(end)?.push(slot) === undefined) byEnd.set(end, [slot]);
        }
      }
    }
    const lost = new Set([-1]);
    for (const end of lost) {
      for (const slot of byEnd.get(end) ?? []) {
        fates[slot] = Fate.Cancelled;
        lost.add(slot);
      }
    }
  }
}

function refuseRepeat({ type }: PairSpec): never {
  throwBadPacket(`two pairs of ${type.definition.name} would have the same ends`);
}
