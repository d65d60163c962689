import { type Links, nextBit } from '../../../internal/data.js';
import { EMPTY, hasBit, withRoom } from '../arrays.js';
import type { Shadow } from './shadow.js';

/** Each target's replicated sources at the last scan, in link order. All are slots, with -1 for none. */
export class Siblings {
  first: Int32Array = EMPTY;
  next: Int32Array = EMPTY;
  previous: Int32Array = EMPTY;
  /** A source's index in its list. */
  private places: Int32Array = EMPTY;

  constructor(
    readonly links: Links,
    readonly targets: Shadow,
  ) {}

  grow(words: number): void {
    this.first = withRoom(this.first, words * 32);
    this.next = withRoom(this.next, words * 32);
    this.previous = withRoom(this.previous, words * 32);
    this.places = withRoom(this.places, words * 32);
  }

  /** Adds to `moved` enough of the sources that were there `before` for the rest to have kept their order. */
  scan(members: Int32Array, before: Int32Array, renewed: Int32Array, moved: Int32Array, words: number): void {
    const { links, first, next, previous, places, targets } = this;
    const holders = links.backlinks.words;
    const end = words * 32;
    first.fill(-1);
    for (let target = nextBit(holders, 0, end); target >= 0; target = nextBit(holders, target + 1, end)) {
      let last = -1;
      let highest = -1;
      for (let source = links.firstSource(target), place = 0; source >= 0; source = links.nextSource(source)) {
        if (!hasBit(members, source)) continue;
        if (hasBit(before, source) && !hasBit(renewed, source) && !hasBit(targets.changed, source)) {
          if (places[source] > highest) highest = places[source];
          else moved[source >> 5] |= 1 << source;
        }
        places[source] = place++;
        previous[source] = last;
        next[source] = -1;
        if (last < 0) first[target] = source;
        else next[last] = source;
        last = source;
      }
    }
  }
}
