import type { Entity } from '../schema/entity.js';
import type { EntityContext } from '../schema/hooks.js';
import type { Store } from '../storage/store.js';
import { type Callback, call, type Run } from './callback.js';
import type { WorldState } from './state.js';

/** One observer's place in one channel. Once removed it keeps `next`, so that a dispatch in progress can go on. */
export class Listener implements Callback {
  previous: Listener | null = null;
  next: Listener | null = null;
  active = false;

  constructor(
    readonly run: Run,
    readonly role: string,
    readonly channel: Channel,
    /** Null to hear everything on the channel. */
    readonly accepts: ((slot: number) => boolean) | null,
  ) {}
}

interface Chain {
  first: Listener | null;
  last: Listener | null;
}

/** The observers of one thing, in the order attached. `flag` is set on `owner` while there are any. */
export class Channel {
  private readonly global: Chain = { first: null, last: null };
  private scoped: Map<Entity, Chain> | null = null;
  size = 0;

  constructor(
    private readonly owner: Store | WorldState | null = null,
    private readonly flag: number = 0,
  ) {}

  add(listener: Listener, scope: Entity | undefined): void {
    const chain = this.chainOf(scope);
    listener.previous = chain.last;
    if (chain.last === null) chain.first = listener;
    else chain.last.next = listener;
    chain.last = listener;
    listener.active = true;
    this.size++;
    this.owner?.raise(this.flag);
  }

  remove(listener: Listener, scope: Entity | undefined): void {
    const chain = this.chainOf(scope);
    const { previous, next } = listener;
    if (previous === null) chain.first = next;
    else previous.next = next;
    if (next === null) chain.last = previous;
    else next.previous = previous;
    listener.active = false;
    if (scope !== undefined && chain.first === null) this.scoped?.delete(scope);
    if (--this.size === 0 && this.owner !== null) this.owner.flags &= ~this.flag;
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
    notifyChain(state, this.global, context);
    const chain = this.scoped?.get(entity);
    if (chain !== undefined) notifyChain(state, chain, context);
  }
}

function notifyChain(state: WorldState, chain: Chain, context: EntityContext): void {
  for (let listener = chain.first; listener !== null; listener = listener.next) {
    if (listener.active && (listener.accepts === null || listener.accepts(context.slot)))
      call(state, listener, context);
  }
}
