import { allocate } from '../../../core/errors.js';
import type { Core } from '../../../internal/core.js';
import type { NumberArray, Store } from '../../../internal/data.js';
import { IntList } from '../arrays.js';
import { type Blend, TURN } from '../interpolate/blend.js';

type Floats = Float32Array | Float64Array;

/** One float column. The cells of the rest are as its own. */
interface Lane {
  readonly values: Floats;
  readonly stride: number;
  readonly isAngle: boolean;
  /** The values at `note`. */
  readonly noted: Float64Array;
  /** What to add to a value to get what is drawn: at the last step, and at the one before. */
  readonly now: Float64Array;
  readonly then: Float64Array;
  readonly shown: Floats;
}

/** Less than this is none. */
const LEAST = 1e-6;

/** How far from its predicted values each row of one component is drawn. */
export class Offsets {
  /** What `show` fills. A column that is no float stays 0. */
  readonly columns: object;
  /** How far to show from the step before to the last. */
  readonly alpha: Float64Array = allocate(Float64Array, 1);
  private readonly lanes: Lane[] = [];
  /** By slot: the entity that its offsets are for. */
  private readonly owners: Int32Array;
  private readonly noted = new IntList();
  private readonly shown = new IntList();

  constructor(
    private readonly core: Core,
    readonly store: Store,
    private readonly blend: Blend,
    private readonly smoothing: number,
  ) {
    this.owners = allocate(Int32Array, core.capacity);
    const entries = Object.entries(store.columns.byName as Record<string, NumberArray>).map(([name, values]) => {
      const shown = allocate(values.constructor as Float32ArrayConstructor, values.length);
      if (values instanceof Float32Array || values instanceof Float64Array) {
        const [noted, now, then] = [0, 1, 2].map(() => allocate(Float64Array, values.length));
        const isAngle = blend.angles.includes(name);
        this.lanes.push({ values, stride: values.length / core.capacity, isAngle, noted, now, then, shown });
      }
      return [name, shown];
    });
    this.columns = Object.freeze(Object.fromEntries(entries));
  }

  private has(slot: number): boolean {
    return this.owners[slot] === this.core.entities.handles[slot] && this.store.has(slot);
  }

  /** Before a step or a correction of these slots. */
  note({ items, count }: IntList): void {
    const { lanes, owners } = this;
    this.noted.count = 0;
    for (let k = 0; k < count; k++) {
      const slot = items[k];
      if (!this.store.has(slot)) continue;
      if (!this.has(slot)) this.cancel(slot);
      owners[slot] = this.core.entities.handles[slot];
      this.noted.push(slot);
      for (let n = 0; n < lanes.length; n++) {
        const { values, noted, stride } = lanes[n];
        for (let i = slot * stride; i < (slot + 1) * stride; i++) noted[i] = values[i];
      }
    }
  }

  private cancel(slot: number): void {
    for (let n = 0; n < this.lanes.length; n++) {
      const { now, then, stride } = this.lanes[n];
      for (let i = slot * stride; i < (slot + 1) * stride; i++) now[i] = then[i] = 0;
    }
  }

  /** After it. A correction moves nothing that is drawn, and each step then gives up a share of the offset. */
  settle(isStep: boolean): void {
    const { lanes, smoothing } = this;
    const { teleport } = this.blend;
    for (let k = 0; k < this.noted.count; k++) {
      const slot = this.noted.items[k];
      let jumps = !this.has(slot);
      for (let n = 0; n < lanes.length; n++) {
        const { values, noted, now, then, stride, isAngle } = lanes[n];
        for (let i = slot * stride; i < (slot + 1) * stride; i++) {
          let back = noted[i] - values[i];
          if (isAngle) back -= Math.round(back / TURN) * TURN;
          if (!Number.isFinite(back) || (!isAngle && Math.abs(back) > teleport)) jumps = true;
          then[i] = back + (isStep ? now[i] : then[i]);
          const left = isStep ? now[i] * smoothing : now[i] + back;
          now[i] = Math.abs(left) < LEAST ? 0 : left;
        }
      }
      if (jumps) this.cancel(slot);
    }
  }

  /** Fills `columns` for these slots, and leaves 0 in every other. */
  show({ items, count }: IntList): void {
    const { lanes, shown: slots } = this;
    const alpha = Math.max(0, Math.min(1, this.alpha[0]));
    for (let n = 0; n < lanes.length; n++) {
      const { shown, now, then, stride } = lanes[n];
      for (let k = 0; k < slots.count; k++)
        for (let i = slots.items[k] * stride, end = i + stride; i < end; i++) shown[i] = 0;
      for (let k = 0; k < count; k++) {
        if (!this.has(items[k])) continue;
        for (let i = items[k] * stride, end = i + stride; i < end; i++)
          shown[i] = now[i] + (then[i] - now[i]) * (1 - alpha);
      }
    }
    slots.count = 0;
    for (let k = 0; k < count; k++) slots.push(items[k]);
  }
}
