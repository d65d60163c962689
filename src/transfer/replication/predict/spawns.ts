import { entityFromNumber } from '../../../core/schema/entity.js';
import type { Core } from '../../../internal/core.js';
import { IntList } from '../arrays.js';
import { Limit } from '../format.js';
import { Entry, type OwnedRows } from '../receive/owned.js';
import { Fate } from '../receive/replicas.js';
import type { Stage } from '../receive/stage.js';

const enum Cell {
  Input,
  Order,
  Handle,
  /** The last input at which it was alive. */
  AliveAt,
  /** 1 if the last packet claims it. */
  Claimed,
  Count,
}

/** For so many inputs after a predicted death, it stays dead. If the server still has it then, it comes back. */
const GRACE = 64;

/** The entities that `step` has spawned, sorted by their input and their place in it. Each is kept until a little after its death. */
export class Spawns {
  private readonly list = new IntList();
  private readonly doomed = new IntList();
  private readonly core: Core;

  constructor(private readonly stage: Stage) {
    this.core = stage.core;
  }

  /** Where one is, or would be. */
  private place(input: number, order: number): number {
    const { items, count } = this.list;
    let low = 0;
    for (let high = count / Cell.Count; low < high; ) {
      const middle = (low + high) >> 1;
      const at = middle * Cell.Count;
      if (items[at] < input || (items[at] === input && items[at + Cell.Order] < order)) low = middle + 1;
      else high = middle;
    }
    return low * Cell.Count;
  }

  /** Its handle, alive or not, or 0. */
  find(input: number, order: number): number {
    const { items, count } = this.list;
    const at = this.place(input, order);
    return at < count && items[at] === input && items[at + Cell.Order] === order ? items[at + Cell.Handle] : 0;
  }

  add(input: number, order: number, handle: number, last: number): void {
    const at = this.place(input, order);
    const items = this.list.reserve(Cell.Count).copyWithin(at + Cell.Count, at, this.list.count);
    this.list.count += Cell.Count;
    items[at + Cell.Input] = input;
    items[at + Cell.AliveAt] = last;
    items[at + Cell.Order] = order;
    items[at + Cell.Handle] = handle;
    items[at + Cell.Claimed] = 0;
  }

  /** Whether it is alive, and no replica. */
  isGuess(handle: number): boolean {
    const { entities } = this.core;
    return entities.isAlive(entityFromNumber(handle)) && !this.stage.replicas.has(handle & entities.slotMask);
  }

  /** Makes a replica of each guess that the packet at hand claims. */
  adopt({ entries: { items, count }, stride }: OwnedRows): void {
    const { replicas, mayKeep } = this.stage;
    for (let at = 0; mayKeep && at < count; at += stride) {
      const remote = items[at];
      const handle = this.find(items[at + Entry.Input], items[at + Entry.Order]);
      const isFree = replicas.findHandle(remote) < 0 && replicas.find(remote & replicas.slotMask) < 0;
      if (isFree && this.isGuess(handle)) this.stage.adopt(handle, remote);
    }
  }

  /** Cancels the arrival of each that has died here. */
  suppress({ entries: { items, count }, stride }: OwnedRows): void {
    const { replicas } = this.stage;
    for (let at = 0; at < count; at += stride) {
      const handle = this.find(items[at + Entry.Input], items[at + Entry.Order]);
      if (handle === 0 || this.core.entities.isAlive(entityFromNumber(handle))) continue;
      const slot = replicas.findHandle(items[at]);
      if (slot >= 0 && replicas.isArriving(slot)) replicas.fates[slot] = Fate.Cancelled;
    }
  }

  /** Notes what a packet claims. Replicas that `step` did not foresee are kept too, since it may despawn them. */
  follow({ entries: { items, count }, stride }: OwnedRows, applied: number, last: number): void {
    const { list } = this;
    for (let at = 0; at < list.count; at += Cell.Count) list.items[at + Cell.Claimed] = 0;
    for (let at = 0; at < count; at += stride) {
      const input = items[at + Entry.Input];
      const order = items[at + Entry.Order];
      if (input < 0 || input > applied) continue;
      if (this.find(input, order) === 0) {
        if (items[at + Entry.Local] === 0) continue;
        this.add(input, order, items[at + Entry.Local], last);
      }
      list.items[this.place(input, order) + Cell.Claimed] = 1;
    }
  }

  /**
   * Despawns the guesses up to the input `applied`, and forgets those. It also forgets the long dead, and the dead that the
   * server no longer shows, which must arrive if it shows them again. `last` is the newest input.
   */
  sweep(applied: number, last: number): void {
    const { list, doomed, core } = this;
    const { items, count } = list;
    list.count = 0;
    for (let at = 0; at < count; at += Cell.Count) {
      const handle = items[at + Cell.Handle];
      if (core.entities.isAlive(entityFromNumber(handle))) items[at + Cell.AliveAt] = last;
      else if (applied - GRACE > items[at + Cell.AliveAt]) continue;
      else if (items[at] <= applied && items[at + Cell.Claimed] === 0) continue;
      if (items[at] <= applied && this.isGuess(handle)) doomed.push(handle);
      else for (let i = at; i < at + Cell.Count; i++) items[list.count++] = items[i];
    }
    const world = core.inCallback ? core.world.commands : core.world;
    while (doomed.count > 0) world.despawn(entityFromNumber(doomed.items[--doomed.count]));
  }

  /** Despawns every guess, and forgets all. */
  clear(): void {
    this.sweep(Limit.Input, 0);
    this.list.count = 0;
  }
}
