import type { Definition } from './component.js';

/** A world finds what it keeps for a component, a layout or a resource in cell `id` of a cache of this many cells. */
export const enum IdCache {
  Size = 1024,
}

let layoutCount = 0;

/**
 * A list of components, in the order given and with any repeats. Each component and bundle has its own. A world joins
 * them onto an empty one that it owns, where equal lists are one object, so the lists that it meets go when it does.
 */
export class Layout {
  /** Its cell in a world's cache of plans. Most layouts are only steps towards another, so it is 0 until `takeId`. */
  id = 0;
  readonly numberCount: number;
  readonly objectCount: number;
  private longer: Map<Definition, Layout> | null = null;
  private lastTail: Layout | null = null;
  private lastJoin: Layout = this;
  private list: Definition[] | null = null;

  constructor(
    private readonly head: Layout | null = null,
    private readonly last: Definition | null = null,
  ) {
    this.numberCount = (head?.numberCount ?? 0) + (last?.numberCount ?? 0);
    this.objectCount = (head?.objectCount ?? 0) + (last?.objectCount ?? 0);
  }

  takeId(): number {
    this.id ||= 1 + (layoutCount++ % (IdCache.Size - 1));
    return this.id;
  }

  /** This list followed by `tail`. It keeps the result, so this must not be a component's or a bundle's layout. */
  join(tail: Layout): Layout {
    return tail === this.lastTail ? this.lastJoin : this.findJoin(tail);
  }

  private findJoin(tail: Layout): Layout {
    const definitions = tail.definitions();
    let joined: Layout = this;
    for (let i = 0; i < definitions.length; i++) joined = joined.append(definitions[i]);
    this.lastTail = tail;
    this.lastJoin = joined;
    return joined;
  }

  private append(definition: Definition): Layout {
    this.longer ??= new Map();
    let layout = this.longer.get(definition);
    if (layout === undefined) {
      layout = new Layout(this, definition);
      this.longer.set(definition, layout);
    }
    return layout;
  }

  definitions(): readonly Definition[] {
    if (this.list === null) {
      this.list = [];
      for (let node: Layout | null = this; node?.last; node = node.head) this.list.push(node.last);
      this.list.reverse();
    }
    return this.list;
  }
}
