import type { Entity } from '../api/entity.js';
import type { EntityContext } from '../api/hooks.js';
import type { Store } from '../storage/store.js';
import { type Callback, call, type Run } from './callback.js';
import type { Listeners } from './listeners.js';
import type { WorldState } from './state.js';

/** One observer's place in one channel. Once removed it keeps `next`, so that a dispatch in progress can go on. */
export class Listener implements Callback {
  previous: Listener | null = null;
  next: Listener | null = null;
  active = false;
  /** Whether it hears restores. */
  restores = false;
  /** Its observer's place in the order attached. */
  rank = 0;

  constructor(
    readonly run: Run,
    readonly role: string,
    readonly channel: Channel,
    /** Null to hear everything on the channel. */
    readonly accepts: ((slot: number) => boolean) | null,
  ) {}

  hear(state: WorldState, context: EntityContext): void {
    if (this.active === false || (state.operation.restoring === true && this.restores === false)) return;
    if (this.accepts !== null && !this.accepts(context.slot)) return;
    if (this.restores === false) call(state, this, context);
    else state.listeners.observers?.callBookkeeper(this, context);
  }
}

interface Chain {
  first: Listener | null;
  last: Listener | null;
}

/** The observers of one thing, in the order attached. `flag` is set on `owner` while there are any that count. */
export class Channel {
  private readonly global: Chain = { first: null, last: null };
  private scoped: Map<Entity, Chain> | null = null;
  size = 0;

  constructor(
    private readonly owner: Store | Listeners | null = null,
    private readonly flag: number = 0,
    private readonly countsScoped: boolean = true,
  ) {}

  add(listener: Listener, scope: Entity | undefined): void {
    const chain = this.chainOf(scope);
    let previous = chain.last;
    while (previous !== null && previous.rank > listener.rank) previous = previous.previous;
    const next = previous === null ? chain.first : previous.next;
    listener.previous = previous;
    listener.next = next;
    if (previous === null) chain.first = listener;
    else previous.next = listener;
    if (next === null) chain.last = listener;
    else next.previous = listener;
    listener.active = true;
    this.size++;
    this.updateFlag();
  }

  remove(listener: Listener, scope: Entity | undefined): void {
    const chain = this.chainOf(scope);
    const { previous, next } = listener;
    if (previous === null) chain.first = next;
    else previous.next = next;
    if (next === null) chain.last = previous;
    else next.previous = previous;
    listener.previous = null;
    listener.active = false;
    if (scope !== undefined && chain.first === null) this.scoped?.delete(scope);
    this.size--;
    this.updateFlag();
  }

  private updateFlag(): void {
    this.owner?.setFlag(this.flag, this.countsScoped ? this.size > 0 : this.global.first !== null);
  }

  /** The first global listener or, with `scope`, the first of that entity. */
  first(scope: Entity | undefined): Listener | null {
    return scope === undefined ? this.global.first : (this.scoped?.get(scope)?.first ?? null);
  }

  private chainOf(scope: Entity | undefined): Chain {
    if (scope === undefined) return this.global;
    this.scoped ??= new Map();
    const chain = this.scoped.get(scope) ?? { first: null, last: null };
    this.scoped.set(scope, chain);
    return chain;
  }

  /** Global observers, then those of the context's entity. */
  notify(state: WorldState, context: EntityContext): void {
    const { entity } = context;
    for (let one = this.global.first; one !== null; one = one.next) one.hear(state, context);
    if (this.scoped !== null) for (let one = this.first(entity); one !== null; one = one.next) one.hear(state, context);
  }
}
