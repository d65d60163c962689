import { allocate } from '../errors.js';
import type { Layout } from './layout.js';
import { definitionOf, partValue, Value } from './value.js';

/** Copies of values, end to end in the arrays of `values`, which are reused. */
export class ValueStack {
  readonly values: Value;
  numberTop = 0;
  objectTop = 0;

  constructor(room = 64) {
    this.values = new Value(allocate(Float64Array, room), 0, []);
  }

  push(value: Value, numberCount: number, objectCount: number): void {
    this.copyNumbers(value, numberCount, this.numberTop);
    this.numberTop += numberCount;
    for (let i = 0; i < objectCount; i++) this.pushObject(value.objects[i]);
  }

  copyNumbers({ numbers, at }: Value, count: number, start: number): void {
    if (start + count > this.values.numbers.length) this.resize(2 * (start + count));
    const to = this.values.numbers;
    for (let i = 0; i < count; i++) to[start + i] = numbers[at + i];
  }

  pushObject(object: unknown): void {
    this.values.objects[this.objectTop++] = object;
  }

  pushNumber(number: number): void {
    if (this.numberTop === this.values.numbers.length) this.resize(2 * this.numberTop + 2);
    this.values.numbers[this.numberTop++] = number;
  }

  resize(room: number): void {
    const numbers = allocate(Float64Array, room);
    numbers.set(this.values.numbers.subarray(0, room));
    this.values.numbers = numbers;
  }

  pushPart(value: Value): Layout {
    const layout = value.layout as Layout;
    if (value.scattered === true) this.pushLeaves(value.leaves as Value[]);
    else this.push(value, layout.numberCount, layout.objectCount);
    return layout;
  }

  private pushLeaves(leaves: Value[]): void {
    for (let i = 0; i < leaves.length; i++) {
      const layout = leaves[i].layout as Layout;
      this.push(leaves[i], layout.numberCount, layout.objectCount);
    }
  }

  /** `values`, safe from callbacks that run before they are written: drafts are copied here, over what was. */
  steady(values: Value): Value {
    if (values.isDraft === false && values.scattered === false) return values;
    this.truncate(0, 0);
    this.pushPart(values);
    return this.values;
  }

  /** Lets go of everything above these heights. */
  truncate(numberTop: number, objectTop: number): void {
    this.numberTop = numberTop;
    while (this.objectTop > objectTop) this.values.objects[--this.objectTop] = undefined;
  }
}

function take(stack: ValueStack | null, part: unknown): Layout {
  if (stack === null) return definitionOf(part).layout;
  // Quicker than reading '~value' at a site that also sees every draft.
  return stack.pushPart(part instanceof Value && part.layout !== null ? part : partValue(part));
}

/**
 * `head` joined with the layouts of `count` parts, whose values it pushes on `stack`. With no stack they must be bare
 * components.
 *
 * V8 builds no array for rest parameters that are only counted and spread, but may for those read in a loop.
 */
export function gather(
  head: Layout,
  stack: ValueStack | null,
  count: number,
  a?: unknown,
  b?: unknown,
  c?: unknown,
  ...rest: unknown[]
): Layout {
  if (count === 0) return head;
  let layout = head.join(take(stack, a));
  if (count > 1) layout = layout.join(take(stack, b));
  if (count > 2) layout = layout.join(take(stack, c));
  if (count > 3) layout = count > 64 ? gatherLong(layout, stack, ...rest) : gather(layout, stack, count - 3, ...rest);
  return layout;
}

/** Recursion over a list this long could overflow the stack. */
function gatherLong(head: Layout, stack: ValueStack | null, ...parts: unknown[]): Layout {
  return parts.reduce((layout: Layout, part) => layout.join(take(stack, part)), head);
}
