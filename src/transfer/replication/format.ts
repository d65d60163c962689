// A packet. Both ends run one release, so the format may change between releases: `FORMAT` is part of a protocol's hash.
//
//   header     u8 `Packet`, u32 the protocol's hash, u16 sequence, u32 tick, varint ticks since the scan before,
//              and in a fresh packet u8 the number of slot bits in the server's handles
//   owned      if the protocol predicts: varint the input acknowledged + 1, then for each entity that the peer owns: varint
//              its handle, varint the input that claims it + 1 or 0, if so varint its place among that input's, and for
//              each predicted component u8 whether it has it, and if so the bytes of its row. Then a 0
//   entities   set despawned, set hidden, set arriving, and per arrival: varint generation * 2 + (1 if just spawned)
//   tables     for each with news: varint its index + 1, u8 its `Section`s, then those in order. Then a 0
//   resources  for each with news: varint its index + 1, u8 whether it is present, and if so a blob. Then a 0
//   events     for each: varint its type's index * 2 + (2 for a first hop, 1 for a later one), varint the handle of the
//              entity that it visits, its fields. Then a 0
//   padding    zeros, at most a 64th of the packet
//
// Fixed-width numbers are little-endian. Entities are named by the server's slots.
//
// A set is ascending numbers: varint count * 2 + (1 for a bitmap), then either the varint gap before each, or the varint
// index of the bitmap's first byte and its bytes. A subset is a set of indices into a list, or only its count if it is
// all of them. Varints and blobs are as in a snapshot.
//
// Values go lane by lane, a lane being one number of a row: a field, an element of a `vec`, or half of an `f64`.

export const FORMAT = 2;

export const enum Packet {
  /** What has changed since the packet before. */
  Update = 0xb2,
  /** All that the peer sees. It follows no other packet. */
  Fresh = 0xb3,
}

export const enum Section {
  /** A set of entities that lose the component. */
  Removed = 1,
  /** A subset of the arrivals, then every lane. */
  Arriving = 2,
  /** A set of entities, then every lane. */
  Whole = 4,
  /** A set, then for each lane with news: varint its index + 1, a subset, and the changes. Then a 0. */
  Patched = 8,
  /** Runs of sources, each: varint its length, the sibling after it as slot + 1 or 0, its slots from the last. Then a 0. */
  Order = 16,
}

/** A quantized value goes as a zigzag varint: its whole number of steps, or in a patch the change in that. */
export const enum Steps {
  /** The difference of any two within this fits a varint. */
  Most = (1 << 28) - 1,
  /** Stands for any value further out, or NaN. The value follows as an `f64`, and the next change counts from 0. */
  Beyond = -(1 << 29),
}

export const enum Limit {
  Sequence = 0xffff,
  /** No varint, and so no tick, is above this: larger integers are boxed in a browser. */
  Varint = 0x3fffffff,
  Input = Varint - 1,
  SlotBits = 24,
  HandleBits = 30,
}

/** The next length at or above this one, of 64 per doubling. A buffer then needs few views to serve every packet. */
export function paddedLength(length: number): number {
  const unit = 1 << Math.max(0, 25 - Math.clz32(length));
  return (length + unit - 1) & -unit;
}
