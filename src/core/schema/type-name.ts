import type { Kind } from './fields.js';

/** Indexed by `Kind`. */
const NAMES = ['f32', 'f64', 'i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'bool', 'entityRef', 'str', 'ref'];

/** A field type as a schema spells it, without its default. */
export function typeName({ kind, length }: { readonly kind: Kind; readonly length: number }): string {
  return length > 0 ? `vec(${NAMES[kind]}, ${length})` : NAMES[kind];
}
