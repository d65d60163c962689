import type { Hook } from '../api/hooks.js';
import { throwComponentInUse, throwHookTaken } from '../errors.js';
import type { Definition } from '../schema/component.js';
import { HOOK_NAMES, HOOK_STEPS, Step, Steps } from '../schema/order.js';
import type { Storage } from '../storage/storage.js';
import type { Store } from '../storage/store.js';
import type { Callback, Run } from './callback.js';
import type { Channel } from './channel.js';
import type { Observers } from './observers.js';

/** Who hears of a change. The tables have a row per component id, with a cell per `Step`. */
export class Listeners {
  /** Like a store's flags, for what listens to spawns and despawns whatever their components. */
  flags = 0;
  readonly hooks: (Callback | null)[] = [];
  readonly channels: (Channel | null)[] = [];
  /** Made by the first `observe`, so that a program with no observer leaves that code out. */
  observers: Observers | null = null;
  /** From the first scoped observer on: a bit per slot whose entity has observers of its own. */
  scopedSlots: Int32Array | null = null;
  /** Reorders the ids of a despawn's components, which are otherwise in the order in which the world met them. */
  sortComponents: ((ids: Int32Array, count: number) => void) | null = null;

  /** `wrap` is applied to each hook and observer, once. */
  constructor(readonly wrap: (run: Run) => Run) {}

  setFlag(flag: number, on: boolean): void {
    this.flags = on ? this.flags | flag : this.flags & ~flag;
  }

  isScoped(slot: number): boolean {
    return this.scopedSlots !== null && (this.scopedSlots[slot >> 5] & (1 << slot)) !== 0;
  }

  /** Whether the despawn of this slot is heard whatever its components. */
  hearsDespawn(slot: number): boolean {
    return (this.flags & Steps.Death) !== 0 || this.isScoped(slot);
  }

  /** Adds the rows of a component that the world has just met. */
  addRows(store: Store): void {
    for (let step = 0; step < Step.Count; step++) {
      this.hooks.push(null);
      this.channels.push(null);
    }
    this.setHooks(store, store.definition.hooks);
  }

  /** Fills free phases of a component that no entity has had. */
  register(storage: Storage, definition: Definition, hooks: (Hook | undefined)[]): void {
    const store = storage.findStore(definition);
    if (store?.used) throwComponentInUse(definition.name);
    hooks.forEach((hook, phase) => {
      const taken = store ? store.flags & (1 << HOOK_STEPS[phase]) : definition.hooks[phase];
      if (hook && taken) throwHookTaken(definition.name, HOOK_NAMES[phase]);
    });
    this.setHooks(storage.storeOf(definition), hooks);
  }

  private setHooks(store: Store, hooks: (Hook | undefined)[]): void {
    hooks.forEach((hook, phase) => {
      if (hook === undefined) return;
      const role = `${HOOK_NAMES[phase]} hook of ${store.definition.name}`;
      this.hooks[store.id * Step.Count + HOOK_STEPS[phase]] = { run: this.wrap(hook), role };
      store.setFlag(1 << HOOK_STEPS[phase], true);
    });
  }
}

/** Keeps a component's hooks from firing, and its refs from being created, or lets them again. Its observers go on. */
export function holdBack({ hooks }: Listeners, store: Store, isHeld: boolean): void {
  store.isHeld = isHeld;
  for (let phase = 0; phase < HOOK_STEPS.length; phase++) {
    store.setFlag(1 << HOOK_STEPS[phase], !isHeld && hooks[store.id * Step.Count + HOOK_STEPS[phase]] !== null);
  }
}
