import type { Entity } from '../api/entity.js';
import { allocate, throwStructural } from '../errors.js';
import { NO_ENTITY } from '../schema/entity.js';
import { MAX_COMPONENTS } from '../storage/storage.js';

/**
 * The structural change that is under way. Operations never nest, because callbacks can only queue, so a world has one.
 *
 * `touched` has the ids of its components: up to `added` those that are new, then up to `kept` those whose value is
 * replaced, then up to `count` those that go.
 */
export class Operation {
  /** True while a user's callback may be running: structure must then hold still. */
  inCallback = false;
  /** What callbacks are told, during a `rewrite`. */
  loading = false;
  /** Whether that rewrite is a restore, which most observers do not hear. */
  restoring = false;
  readonly context = { entity: NO_ENTITY, slot: 0, loading: false };
  readonly touched: Int32Array = allocate(Int32Array, MAX_COMPONENTS);
  added = 0;
  kept = 0;
  count = 0;
  /** Whether it is a spawn or a despawn. */
  whole = false;
  /** The first of `touched` that the present step is for. */
  stepStart = 0;
  /** The cell of the hook table whose hook is running, or -1. A number, which costs less to store than the hook would. */
  hook = -1;
  /** Runs once, when the callbacks have ended. */
  afterwards: (() => void) | null = null;

  requireNoCallback(call: string): void {
    if (this.inCallback === true) throwStructural(call);
  }

  /** Starts the callbacks of an operation whose components are in `touched`. `unlock` ends them. */
  begin(entity: Entity, slot: number, added: number, kept: number, count: number, whole: boolean): void {
    const { context } = this;
    this.inCallback = true;
    context.entity = entity;
    context.slot = slot;
    context.loading = this.loading;
    this.added = added;
    this.kept = kept;
    this.count = count;
    this.whole = whole;
  }

  /** Holds structure still, and says whether it was held already. */
  lock(): boolean {
    const { inCallback } = this;
    this.inCallback = true;
    return inCallback;
  }

  unlock(): void {
    this.inCallback = false;
    const { afterwards } = this;
    if (afterwards === null) return;
    this.afterwards = null;
    afterwards();
  }
}
