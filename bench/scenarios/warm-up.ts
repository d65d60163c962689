/**
 * A library that has only ever seen two component types runs faster than it does in a game, in two ways.
 *
 * The JIT specialises its shared code for them. So before any scenario, each library works through this cast in a
 * world of its own: it spawns, adds, queries, removes and despawns every type, with callbacks if it has them.
 * The two that are timed on `get` and `set` use those on every type too.
 *
 * And its masks and tables are at their smallest. So the world that is measured is busy: it first gets one entity of
 * each type of the cast. The warm-up's queries and callbacks are left out of the rivals' worlds, since some rivals slow
 * with each one.
 */
export const TYPED_ARRAYS = {
  f32: Float32Array,
  f64: Float64Array,
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
};
export type NumberKind = keyof typeof TYPED_ARRAYS;
const NUMBER_KINDS = Object.keys(TYPED_ARRAYS) as NumberKind[];

export const CAST_ENTITIES = 48;

/** 40 component types: tags, and schemas of one to four fields, which differ in their names and kinds. */
export const CAST: readonly Readonly<Record<string, NumberKind>>[] = Array.from({ length: 40 }, (_, type) =>
  Object.fromEntries(
    Array.from({ length: type % 5 }, (_, k) => [`field${(type + k) % 11}`, NUMBER_KINDS[(type + 3 * k) % 8]]),
  ),
);

/** The most entities that a busy world has beside the scenario's: the cast's, and the holder of tags. */
export const RESIDENTS = CAST.length + 1;

export function mapFields<T>(
  schema: Readonly<Record<string, NumberKind>>,
  convert: (kind: NumberKind) => T,
): Record<string, T> {
  return Object.fromEntries(Object.entries(schema).map(([name, kind]) => [name, convert(kind)]));
}

export function sampleValues(schema: Readonly<Record<string, NumberKind>>): Record<string, number> {
  return mapFields(schema, (kind) => (kind[0] === 'f' ? 1.5 : 7));
}

const calls = new Int32Array(4);
// Separate literals: V8 takes closures of one literal for one function, and would inline it.
const CALLBACKS: readonly (() => void)[] = [
  () => void calls[0]++,
  () => void calls[1]++,
  () => void calls[2]++,
  () => void calls[3]++,
];

/** A hook, observer or visitor for the nth type. */
export function callbackFor(n: number): () => void {
  return CALLBACKS[n % CALLBACKS.length];
}
