import { entityFromNumber } from '../../../core/schema/entity.js';
import { EMPTY, hasBit, IntList, withRoom } from '../arrays.js';
import type { Sight } from './columns.js';
import type { Scene } from './scene.js';
import type { Siblings } from './siblings.js';

/** What `show`, `hide` and `own` ask for. */
export const enum Wish {
  Hide,
  Show,
  Disown,
  Own,
}

/** What one peer may see of the scene, and what it knows. Every array has a bit per slot. */
export class View implements Sight {
  /** What it may see, as of `update`. */
  visible: Int32Array = EMPTY;
  owned: Int32Array = EMPTY;
  /** Slots in which its packets so far have left an entity. */
  known: Int32Array = EMPTY;
  /** Slots that have changed hands since its last packet. */
  renewed: Int32Array = EMPTY;
  /** Of the known entities, those that have died in its sight. */
  died: Int32Array = EMPTY;
  /** The slots, known or not, whose entities the last scan found to have died in its sight. */
  justDied: Int32Array = EMPTY;
  /** While a packet is written: the entities that it brings. */
  arriving: Int32Array = EMPTY;
  /** The exceptions to `seesAll`. */
  private flipped: Int32Array = EMPTY;
  private isOutdated = true;
  hasEverOwned = false;
  /** A handle and a `Wish` for each call about an entity that no scan has met. */
  private readonly waiting = new IntList();
  private readonly stack = new IntList();

  constructor(
    private readonly scene: Scene,
    private readonly seesAll: boolean,
  ) {}

  grow(words: number): void {
    this.visible = withRoom(this.visible, words);
    this.owned = withRoom(this.owned, words);
    this.known = withRoom(this.known, words);
    this.renewed = withRoom(this.renewed, words);
    this.died = withRoom(this.died, words);
    this.justDied = withRoom(this.justDied, words);
    this.arriving = withRoom(this.arriving, words);
    this.flipped = withRoom(this.flipped, words);
  }

  /** A wish about the dead is ignored: their slots' bits may be another entity's by now. */
  wish(handle: number, wish: Wish): void {
    const { scene } = this;
    const { entities } = scene.core;
    const entity = entityFromNumber(handle);
    if (handle <= 0 || !(entities.isAlive(entity) || entities.isReserved(entity))) return;
    if (!scene.has(handle)) {
      this.waiting.reserve(2);
      this.waiting.push(handle);
      this.waiting.push(wish);
      return;
    }
    const slot = handle & scene.slotMask;
    const bits = wish >= Wish.Disown ? this.owned : this.flipped;
    const isSet = wish >= Wish.Disown ? wish === Wish.Own : (wish === Wish.Show) !== this.seesAll;
    if (hasBit(bits, slot) === isSet) return;
    bits[slot >> 5] ^= 1 << slot;
    if (wish === Wish.Own) this.hasEverOwned = true;
    this.isOutdated = true;
  }

  /** Follows a scan. `visible` must have been updated just before it. */
  advance(): void {
    const { visible, owned, known, renewed, died, justDied, flipped, waiting, scene } = this;
    const { changed } = scene.handles;
    for (let word = 0; word < scene.words; word++) {
      const bits = changed[word];
      justDied[word] = bits & visible[word];
      if (bits === 0) continue;
      died[word] |= bits & visible[word] & known[word] & ~renewed[word];
      renewed[word] |= bits;
      flipped[word] &= ~bits;
      owned[word] &= ~bits;
    }
    this.isOutdated = true;
    const { items, count } = waiting;
    // One whose entity is still only reserved goes back on the list, no further on than it was.
    waiting.count = 0;
    for (let k = 0; k < count; k += 2) this.wish(items[k], items[k + 1]);
  }

  /** Works out `visible`. */
  update(): void {
    if (!this.isOutdated) return;
    const { visible, flipped, scene } = this;
    const { members, words, dependent, protocol } = scene;
    const base = this.seesAll ? -1 : 0;
    for (let word = 0; word < words; word++) visible[word] = members[word] & (flipped[word] ^ base);
    for (let i = 0; i < protocol.pairs.length; i++)
      this.showPairs(protocol.pairs[i].table, protocol.pairs[i].ownerOnly);
    if (dependent.length > 0) this.hideDependents();
    this.isOutdated = false;
  }

  /** A pair has no say of its own: its ends decide, and its source's owner. */
  private showPairs(table: number, ownerOnly: boolean): void {
    const { visible, scene } = this;
    const { members } = scene.tables[table];
    const sources = scene.tables[table + 1].references[0].shadow.copy;
    for (let word = 0; word < scene.words; word++) {
      visible[word] |= members[word];
      for (let bits = ownerOnly ? members[word] : 0; bits !== 0; bits &= bits - 1) {
        const source = sources[(word << 5) | (31 - Math.clz32(bits & -bits))];
        if (!hasBit(this.owned, source & scene.slotMask)) visible[word] ^= bits & -bits;
      }
    }
  }

  /** Hides all that would be despawned with something hidden. */
  private hideDependents(): void {
    const { visible, scene } = this;
    for (let i = 0; i < scene.dependent.length; i++) {
      const { members, references } = scene.dependent[i];
      const targets = references[0].shadow.copy;
      for (let word = 0; word < scene.words; word++) {
        for (let bits = members[word] & visible[word]; bits !== 0; bits &= bits - 1) {
          const slot = (word << 5) | (31 - Math.clz32(bits & -bits));
          if (this.nameOf(targets[slot]) === 0) this.hideTree(slot);
        }
      }
    }
  }

  private hideTree(root: number): void {
    const { visible, stack } = this;
    const { dependent } = this.scene;
    stack.count = 0;
    stack.push(root);
    while (stack.count > 0) {
      const slot = stack.items[--stack.count];
      if (!hasBit(visible, slot)) continue;
      visible[slot >> 5] ^= 1 << slot;
      for (let i = 0; i < dependent.length; i++) {
        const { first, next } = dependent[i].siblings as Siblings;
        for (let source = first[slot]; source >= 0; source = next[source]) stack.push(source);
      }
    }
  }

  nameOf(handle: number): number {
    const slot = handle & this.scene.slotMask;
    return this.scene.has(handle) && hasBit(this.visible, slot) ? slot + 1 : 0;
  }
}
