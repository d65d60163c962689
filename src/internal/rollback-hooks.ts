import type { Callback } from '../core/lifecycle/callback.js';
import { fire, flagsOfTouched } from '../core/lifecycle/dispatch.js';
import type { WorldState } from '../core/lifecycle/state.js';
import { HOOK_STEPS, Step, Steps } from '../core/schema/order.js';
import type { Store } from '../core/storage/store.js';
import { stateOf } from '../core/world/world.js';
import type { Core } from './core.js';

/** Stands in for a held `create`. The core may go by a field's type or by its column, so both must have one. */
function createNothing(): void {}

/** The hooks and `create` of a timeline's `local` components, which can be held back and fired by themselves. */
export class LocalHooks {
  isHeld = false;
  /** Whether one of the hooks is running. */
  isRunning = false;
  readonly #state: WorldState;
  /** By cell of the hook table: the hook that a wrapper stands in for. */
  readonly #wrapped = new Map<number, Callback>();
  readonly #creates: ((() => unknown) | undefined)[][];
  #noted = 0;

  constructor(
    core: Core,
    private readonly stores: readonly Store[],
  ) {
    this.#state = stateOf(core.world);
    this.#creates = stores.map(({ columns }) => columns.objects.map(({ create }) => create));
    this.wrap();
  }

  /** To be called again before they matter, since `registerHooks` may have added some. */
  wrap(): void {
    for (let i = 0; i < this.stores.length; i++) {
      for (let phase = 0; phase < HOOK_STEPS.length; phase++) {
        const cell = this.stores[i].id * Step.Count + HOOK_STEPS[phase];
        const hook = this.#state.listeners.hooks[cell];
        if (hook !== null && !this.#wrapped.has(cell)) this.#wrapCell(cell, hook);
      }
    }
  }

  #wrapCell(cell: number, hook: Callback): void {
    const { run, role } = hook;
    this.#wrapped.set(cell, hook);
    this.#state.listeners.hooks[cell] = {
      role,
      run: (world, context): void => {
        if (this.isHeld) return;
        this.isRunning = true;
        try {
          run(world, context);
        } finally {
          this.isRunning = false;
        }
      },
    };
  }

  /** While they are held, a `ref` that `create` would fill stays undefined. */
  hold(isHeld: boolean): void {
    this.isHeld = isHeld;
    for (let i = 0; i < this.stores.length; i++) {
      const { objects } = this.stores[i].columns;
      for (let k = 0; k < objects.length; k++) {
        const create = this.#creates[i][k];
        objects[k].create = isHeld && create !== undefined ? createNothing : create;
      }
    }
  }

  /** Fills the undefined refs of a row that have a `create`. What that throws is kept as a fault. */
  create(store: Store, slot: number): void {
    const { operation, faults, entities } = this.#state;
    const { objects } = store.columns;
    for (let k = 0; k < objects.length; k++) {
      const { create, array } = objects[k];
      if (create === undefined || array[slot] !== undefined) continue;
      const wasLocked = operation.lock();
      try {
        array[slot] = create();
      } catch (error) {
        faults.add(error, `\`create\` of ${store.definition.name}`, entities.at(slot));
      }
      if (!wasLocked) operation.unlock();
    }
  }

  /** Notes a component for the next `fireLeaving` or `fireArriving`, which run hooks and no observer. */
  note(store: Store): void {
    this.#state.operation.touched[this.#noted++] = store.id;
  }

  fireLeaving(slot: number, isDespawn: boolean): void {
    this.#fire(slot, 0, isDespawn ? Steps.Death : Steps.Departure);
  }

  fireArriving(slot: number): void {
    this.#fire(slot, this.#noted, Steps.Arrival);
  }

  #fire(slot: number, added: number, steps: Steps): void {
    const state = this.#state;
    const count = this.#noted;
    this.#noted = 0;
    state.operation.begin(state.entities.at(slot), slot, added, added, count, false);
    fire(state, flagsOfTouched(state, count) & steps & Steps.Hooks);
    state.operation.unlock();
  }

  close(): void {
    for (const [cell, hook] of this.#wrapped) this.#state.listeners.hooks[cell] = hook;
  }
}
