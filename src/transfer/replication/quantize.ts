/** A quantized value is a whole number of steps, or one of these. The difference of any two fits a varint. */
export const enum Steps {
  Most = (1 << 28) - 3,
  Infinite = Most + 1,
  NotANumber = Most + 2,
}

type Floats = Float32Array | Float64Array;

/** Converts between floats and whole steps. Floats go by array and index, so that none is boxed. */
export class Quantizer {
  constructor(readonly step: number) {}

  /** A finite value that is too large becomes the largest that there is. */
  toSteps(floats: Floats, index: number): number {
    const value = floats[index];
    const steps = Math.floor(value / this.step + 0.5);
    if (steps >= -Steps.Most && steps <= Steps.Most) return steps | 0;
    if (Number.isNaN(value)) return Steps.NotANumber;
    const size = Number.isFinite(value) ? Steps.Most : Steps.Infinite;
    return value < 0 ? -size : size;
  }

  fromSteps(steps: number, floats: Floats, index: number): void {
    if (steps >= -Steps.Most && steps <= Steps.Most) floats[index] = steps * this.step;
    else floats[index] = steps === Steps.NotANumber ? Number.NaN : steps * Number.POSITIVE_INFINITY;
  }
}
