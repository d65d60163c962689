import type { Definition } from './component.js';

/** 0 is no layout's id. */
let layoutCount = 1;

/**
 * A list of components, in the order given and with any repeats. Equal lists are one object, so a world can work out
 * once what a list asks of it and find that again by `id`.
 */
export class Layout {
  readonly id: number = layoutCount++;
  readonly numberCount: number;
  readonly objectCount: number;
  /** Weak, or a lasting component would keep every one listed after it, and whatever their hooks capture. */
  private joins: WeakMap<Layout, Layout> | null = null;
  private lastTail: Layout | null = null;
  private lastJoin: Layout = this;

  constructor(
    private readonly head: Layout | null,
    private readonly last: Definition | null,
  ) {
    this.numberCount = (head?.numberCount ?? 0) + (last?.numberCount ?? 0);
    this.objectCount = (head?.objectCount ?? 0) + (last?.objectCount ?? 0);
  }

  /** This list followed by `tail`. */
  join(tail: Layout): Layout {
    return tail === this.lastTail ? this.lastJoin : this.findJoin(tail);
  }

  private findJoin(tail: Layout): Layout {
    if (this.last === null) return tail;
    this.joins ??= new WeakMap();
    let joined = this.joins.get(tail);
    if (joined === undefined) {
      joined = tail === tail.last?.layout ? new Layout(this, tail.last) : this.joinEach(tail);
      this.joins.set(tail, joined);
    }
    this.lastTail = tail;
    this.lastJoin = joined;
    return joined;
  }

  private joinEach(tail: Layout): Layout {
    return tail.definitions().reduce((list: Layout, next) => list.join(next.layout), this);
  }

  definitions(): Definition[] {
    const list: Definition[] = [];
    for (let node: Layout | null = this; node?.last; node = node.head) list.push(node.last);
    return list.reverse();
  }
}

export const EMPTY_LAYOUT: Layout = /* @__PURE__ */ new Layout(null, null);
