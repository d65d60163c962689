import { EMPTY, hasBit, IntList, setBit, withRoom } from '../arrays.js';
import { Limit } from '../format.js';
import { ReferenceColumn } from './columns.js';
import type { PacketWriter } from './packet-writer.js';
import type { Scene } from './scene.js';
import type { Shadow } from './shadow.js';
import type { SentTable } from './table.js';
import type { View } from './view.js';

const enum Claim {
  Handle,
  Input,
  Order,
  Count,
}

/** The number may be the client's, and no client may make the server throw, so any other is ignored. */
export function isInputNumber(input: number): boolean {
  return Number.isInteger(input) && input >= 0 && input <= Limit.Input;
}

/**
 * What one peer needs to predict: the last input that was run, and all that it owns. Each packet has the whole of it,
 * so the client can use it on arrival, whatever was skipped, lost or is still waiting to be drawn.
 */
export class OwnedSection {
  readonly tables: SentTable[];
  /** A bit per slot. */
  claimed: Int32Array = EMPTY;
  /** Each lasts until its entity dies. Those from `scanned` on have been made since the last scan. */
  private readonly claims = new IntList();
  private scanned = 0;
  private lastClaimed = -1;
  private order = 0;
  private acknowledged = -1;
  /** What the next scan is to find acknowledged. */
  nextAcknowledged = -1;

  constructor(
    private readonly scene: Scene,
    private readonly view: View,
  ) {
    this.tables = scene.tables.filter(({ spec }) => spec.predicted);
  }

  grow(words: number): void {
    this.claimed = withRoom(this.claimed, words);
  }

  claim(handle: number, input: number): void {
    this.order = input === this.lastClaimed ? this.order + 1 : 0;
    this.lastClaimed = input;
    if (this.tables.length === 0) return;
    this.claims.push(handle);
    this.claims.push(input);
    this.claims.push(this.order);
  }

  /** Follows a scan. Only an entity's first claim is kept. */
  advance(): void {
    const { claimed, claims, scene } = this;
    const { items, count } = claims;
    this.acknowledged = this.nextAcknowledged;
    this.lastClaimed = -1;
    if (count === 0) return;
    claimed.fill(0);
    claims.count = 0;
    for (let at = 0; at < count; at += Claim.Count) {
      const slot = items[at] & scene.slotMask;
      if (!scene.has(items[at]) || hasBit(claimed, slot)) continue;
      setBit(claimed, slot);
      for (let i = at; i < at + Claim.Count; i++) items[claims.count++] = items[i];
    }
    this.scanned = claims.count;
  }

  write(out: PacketWriter): void {
    if (this.tables.length === 0) return;
    const { scene, claimed } = this;
    const { visible, owned } = this.view;
    const { items } = this.claims;
    out.varint(this.acknowledged + 1);
    for (let at = 0; at < this.scanned; at += Claim.Count) {
      const slot = items[at] & scene.slotMask;
      if (hasBit(visible, slot) && hasBit(owned, slot))
        this.writeEntity(out, slot, items[at + Claim.Input], items[at + Claim.Order]);
    }
    for (let word = 0; word < scene.words; word++) {
      for (let bits = visible[word] & owned[word] & ~claimed[word]; bits !== 0; bits &= bits - 1)
        this.writeEntity(out, (word << 5) | (31 - Math.clz32(bits & -bits)), -1, 0);
    }
    out.varint(0);
  }

  private writeEntity(out: PacketWriter, slot: number, input: number, order: number): void {
    out.varint(this.scene.handles.copy[slot]);
    out.varint(input + 1);
    if (input >= 0) out.varint(order);
    for (let i = 0; i < this.tables.length; i++) {
      const { members, columns } = this.tables[i];
      const isMember = hasBit(members, slot);
      out.fixed(isMember ? 1 : 0, 1);
      for (let k = 0; isMember && k < columns.length; k++) {
        const { copy, lanes, width } = columns[k].shadow as Shadow;
        const size = lanes * width;
        if (columns[k] instanceof ReferenceColumn) out.fixed(this.view.nameOf(copy[slot]) === 0 ? 0 : copy[slot], 4);
        else
          for (let byte = slot * size; byte < (slot + 1) * size; byte++) out.fixed(copy[byte >> 2] >> (byte << 3), 1);
      }
    }
  }
}
