import type { Entity } from '../core/api/entity.js';
import type { Core } from '../internal/core.js';
import type { Links, LiveQuery, OrderedQuery, Relation, SlotList } from '../internal/data.js';
import { type Clause, querySoFar } from '../internal/react.js';
import { PolledReading } from './reading.js';

type List = readonly Entity[];

const NONE: List = /* @__PURE__ */ Object.freeze([]);

function frozen(list: Entity[]): List {
  return list.length === 0 ? NONE : Object.freeze(list);
}

function isListed(core: Core, { slots, count }: SlotList, list: List): boolean {
  const handles = core.entities.handles as unknown as List;
  if (count !== list.length) return false;
  for (let k = 0; k < count; k++) if (handles[slots[k]] !== list[k]) return false;
  return true;
}

/** The matches of a query or an order that the world already has. */
export class MatchesReading extends PolledReading<List> {
  constructor(
    core: Core,
    private readonly source: LiveQuery | OrderedQuery,
  ) {
    super(core, NONE);
  }

  protected isCurrent(): boolean {
    return isListed(this.core, this.core.slotsOf(this.source), this.value);
  }

  protected copy(): List {
    const { slots, count } = this.core.slotsOf(this.source);
    return frozen(Array.from({ length: count }, (_, k) => this.core.entities.at(slots[k])));
  }
}

/** The matches of some terms, in slot order. */
export class QueryReading extends PolledReading<List> {
  private query: LiveQuery | null = null;
  /** How many components the world had met when `query` was made. */
  private met = -1;

  constructor(
    core: Core,
    private readonly clauses: readonly Clause[],
  ) {
    super(core, NONE);
  }

  protected isCurrent(): boolean {
    const { core, value } = this;
    if (this.met !== core.stores.length) {
      this.query = querySoFar(core, this.clauses);
      this.met = core.stores.length;
    }
    return this.query === null || isListed(core, core.slotsOf(this.query), value);
  }

  protected copy(): List {
    return frozen([...(this.query as LiveQuery)]);
  }
}

/** The sources of one target, in link order. */
export class RelatedReading extends PolledReading<List> {
  private links: Links | null = null;

  constructor(
    core: Core,
    private readonly target: Entity,
    private readonly relation: Relation,
  ) {
    super(core, NONE);
  }

  protected isCurrent(): boolean {
    const { value } = this;
    const { entities } = this.core;
    let k = 0;
    for (let source = this.first(); source >= 0; source = this.next(source)) {
      if (k === value.length || entities.at(source) !== value[k++]) return false;
    }
    return k === value.length;
  }

  protected copy(): List {
    const list: Entity[] = [];
    for (let source = this.first(); source >= 0; source = this.next(source)) list.push(this.core.entities.at(source));
    return frozen(list);
  }

  private first(): number {
    const { core, target, relation } = this;
    const slot = core.entities.slot(target);
    // Asking for the links any sooner would make the world meet them.
    if (!core.entities.isAlive(target) || !core.findStore(relation.backlink)?.has(slot)) return -1;
    this.links ??= core.linksOf(relation);
    return this.links.firstSource(slot);
  }

  private next(source: number): number {
    return (this.links as Links).nextSource(source);
  }
}
