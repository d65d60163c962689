import type { EntityContext, HookContext } from '../api/hooks.js';
import type { Callback, Tracer } from '../lifecycle/callback.js';
import type { WorldState } from '../lifecycle/state.js';
import { putBack, tryCapture } from '../plain/copy.js';
import type { ResourceDefinition } from '../schema/resource.js';
import { type KeptColumn, keptColumnsOf, type RowFilter } from '../storage/kept-column.js';
import type { Store } from '../storage/store.js';

/** Says of one of the library's own hooks that it writes nothing that is carried. */
export function markAsUpkeep(hook: object): void {
  Object.assign(hook, { isUpkeep: true });
}

interface Carrier extends RowFilter {
  keep?(keeper: Keeper, isLeaving: boolean): void;
}

const NONE: readonly KeptColumn[] = [];

/**
 * Makes what is carried win over what callbacks write. It stands in as the world's tracer for one stage of a rewrite.
 * Before the first of the user's callbacks it copies what is carried, and at the end it puts back what differs. A field
 * that a callback changes in its own row is let go: from then on it belongs to the callbacks.
 */
export class Keeper implements Tracer {
  /** By store id. An immutable component has no columns here, since nothing can write to it. */
  private readonly columns: (readonly KeptColumn[] | null)[] = [];
  /** By resource: its value, and a copy of its plain data. The first `resourceCount` are in use. */
  private readonly resources: { key: ResourceDefinition; isPresent: boolean; value: unknown; copy: unknown }[] = [];
  private resourceCount = 0;
  private readonly undos: (() => void)[] = [];
  private carrier: Carrier | null = null;
  private tracer: Tracer | null = null;
  private isLeaving = false;
  private isKeeping = false;
  /** The row of the last callback, and the first column of its component. */
  private slot = 0;
  private component: unknown = null;
  private own: KeptColumn | null = null;

  constructor(private readonly state: WorldState) {}

  /** Makes room to keep a component. This can be refused, so call it before the rewrite starts. */
  reserve(store: Store): readonly KeptColumn[] {
    while (this.columns.length <= store.id) this.columns.push(null);
    this.columns[store.id] ??= store.definition.mutable ? keptColumnsOf(store, this.state.capacity) : NONE;
    return this.columns[store.id] as KeptColumn[];
  }

  /** Keeps the rows of the entities in a bitset of slots: all their fields, or those with these indices. */
  rows(store: Store, slots: Int32Array, fields: readonly number[] | null = null): void {
    const columns = this.reserve(store);
    const end = Math.min(slots.length, this.state.entities.usedWords());
    for (let k = 0; k < (fields ?? columns).length; k++) columns[fields === null ? k : fields[k]]?.keepRows(slots, end);
  }

  /** Keeps one field of one row. */
  field(store: Store, index: number, slot: number): void {
    this.reserve(store)[index]?.keepRow(slot);
  }

  /** Keeps a resource: whether the world has it, which object it is, and the plain data in that, whose copy it returns. */
  resource(key: ResourceDefinition): unknown {
    const entry = key.findIn(this.state.resources);
    this.resources[this.resourceCount] ??= { key, isPresent: false, value: undefined, copy: null };
    const kept = this.resources[this.resourceCount++];
    kept.key = key;
    kept.isPresent = entry !== null;
    kept.value = entry?.value;
    kept.copy = tryCapture(kept.value, kept.copy);
    return kept.copy;
  }

  /** For what only the caller can put back. `undo` runs last, with structure held still, and must not throw. */
  afterwards(undo: () => void): void {
    this.undos.push(undo);
  }

  open(carrier: Carrier, isLeaving: boolean): void {
    if (carrier.keep === undefined) return;
    this.carrier = carrier;
    this.isLeaving = isLeaving;
    this.tracer = this.state.tracer;
    this.state.tracer = this;
  }

  close(): void {
    const { state, columns, resources, undos, carrier } = this;
    if (state.tracer === this) state.tracer = this.tracer;
    this.carrier = null;
    if (this.isKeeping === false) return;
    this.isKeeping = false;
    this.component = null;
    this.own = null;
    state.operation.lock();
    for (let id = 0; id < columns.length; id++) {
      const kept = columns[id] ?? NONE;
      for (let i = 0; i < kept.length; i++) kept[i].putBack(carrier);
    }
    for (; this.resourceCount > 0; this.resourceCount--) {
      const { key, isPresent, value, copy } = resources[this.resourceCount - 1];
      putBack(copy, false);
      if (isPresent) key.setIn(state.resources, value);
      else key.deleteIn(state.resources);
    }
    while (undos.length > 0) undos.pop()?.();
    state.operation.unlock();
  }

  enter(callback: Callback, context: EntityContext): void {
    if (this.tracer !== null) this.tracer.enter(callback, context);
    if (this.isKeeping === false) {
      if ((callback.run as { isUpkeep?: true }).isUpkeep === true) return;
      this.isKeeping = true;
      this.carrier?.keep?.(this, this.isLeaving);
    }
    const { component, slot } = context as HookContext;
    if (component !== this.component) {
      this.component = component;
      this.own = (component && this.columns[this.state.findComponent(component)?.id ?? 0]?.[0]) ?? null;
    }
    for (let column = this.own; column !== null; column = column.next) column.enter(slot);
    this.slot = slot;
  }

  leave(): void {
    for (let column = this.own; column !== null; column = column.next) column.leave(this.slot);
    if (this.tracer !== null) this.tracer.leave();
  }

  enterCommand(index: number): void {
    this.component = null;
    this.own = null;
    this.tracer?.enterCommand(index);
  }

  drained(): void {
    this.tracer?.drained();
  }

  directCall<T>(name: string, args: unknown[], proceed: () => T): T {
    return this.tracer === null ? proceed() : this.tracer.directCall(name, args, proceed);
  }
}
