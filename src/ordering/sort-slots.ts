/** Below this many, an insertion sort is quicker than counting. */
const enum Short {
  Length = 48,
}

const enum Digit {
  Bits = 8,
  Values = 1 << Bits,
}

/** How much room `sortSlots` needs for this many. */
export function roomToSort(count: number): number {
  return 2 * count + Digit.Values;
}

/** Sorts the `count` slots from `array[start]`, which are at most `highest`, in linear time. It writes over `roomToSort`. */
export function sortSlots(array: Int32Array, start: number, count: number, highest: number): void {
  if (count < Short.Length) {
    for (let k = start + 1; k < start + count; k++) {
      const slot = array[k];
      let at = k;
      for (; at > start && array[at - 1] > slot; at--) array[at] = array[at - 1];
      array[at] = slot;
    }
    return;
  }
  const places = start + 2 * count;
  let from = start;
  for (let shift = 0; highest >> shift !== 0; shift += Digit.Bits) {
    const to = from === start ? start + count : start;
    for (let digit = 0; digit < Digit.Values; digit++) array[places + digit] = 0;
    for (let k = from; k < from + count; k++) array[places + ((array[k] >> shift) & (Digit.Values - 1))]++;
    for (let digit = 0, place = to; digit < Digit.Values; digit++) {
      const size = array[places + digit];
      array[places + digit] = place;
      place += size;
    }
    for (let k = from; k < from + count; k++) {
      array[array[places + ((array[k] >> shift) & (Digit.Values - 1))]++] = array[k];
    }
    from = to;
  }
  if (from !== start) array.copyWithin(start, from, from + count);
}
