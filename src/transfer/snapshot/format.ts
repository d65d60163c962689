import { FieldType, Kind } from '../../core/schema/fields.js';

// The constants of docs/snapshot-format.md. Files outlive releases, so none of these may change.

export const MAGIC: readonly number[] = [0x89, 0x48, 0x4b, 0x57, 0x0d, 0x0a, 0x1a, 0x0a];
export const FORMAT_VERSION = 1;
export const MAX_FILE_BYTES = 0x7fffffff;
/** A typed column starts at a multiple of this, so that it can be copied a word at a time. */
export const ALIGNMENT = 8;

/** Offsets. The checksum covers everything from `Length` on. */
export const enum Header {
  Format = 8,
  Checksum = 12,
  Length = 16,
  GameVersion = 20,
  Size = 24,
}

/** How a component says which entity each of its rows belongs to. */
export const enum Members {
  All,
  Bitmap,
  List,
}

/** Indexed by a field's type code. */
const FIELD_KINDS: readonly Kind[] = [
  Kind.F32,
  Kind.F64,
  Kind.I8,
  Kind.U8,
  Kind.I16,
  Kind.U16,
  Kind.I32,
  Kind.U32,
  Kind.Bool,
  Kind.Entity,
  Kind.Str,
  Kind.Ref,
];

export function codeOf({ kind }: FieldType): number {
  return FIELD_KINDS.indexOf(kind);
}

/** Null for an unknown code. */
export function typeOf(code: number, length: number): FieldType | null {
  return code < FIELD_KINDS.length ? new FieldType(FIELD_KINDS[code], 0, length) : null;
}
