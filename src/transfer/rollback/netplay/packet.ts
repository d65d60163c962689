import { allocate } from '../../../core/errors.js';
import { throwBadPacket, throwOtherGame } from '../errors.js';
import { sealOf } from '../export.js';
import { DIFFERENCES } from '../fingerprint.js';
import { Hasher } from '../hash.js';
import type { Inputs } from './inputs.js';

// A packet says all that its receiver may lack, so any one can be lost, repeated or overtaken. It is little-endian:
// the header below; per player, the last tick whose input the sender has (u32); for the sender and for each player who
// has left, a count (u16) and that many inputs, which end at that tick; and a seal (u32).

const enum At {
  /** Six u16: the timeline's fingerprint, and then the settings of the match. */
  Fingerprint = 0,
  From = 12,
  To = 13,
  /** A bit per player who has left, as far as the sender knows. Its own is a goodbye. */
  Gone = 14,
  /** An i8: how many ticks the sender seems to itself to be ahead of the receiver. */
  Lead = 15,
  /** The player who is to pass it on. A packet that goes straight there names its sender. */
  Via = 16,
  /** A bit per player whom the sender does not hear directly. */
  Unheard = 17,
  /** A bit per player whom the sender would give up on. */
  Overdue = 18,
  Tick = 19,
  Confirmed = 23,
  Checksum = 27,
  Last = 31,
}

/** The header of a packet. */
export class Header {
  from = 0;
  to = 0;
  via = 0;
  gone = 0;
  unheard = 0;
  overdue = 0;
  lead = 0;
  tick = 0;
  /** The sender's last confirmed tick, and its checksum. */
  confirmed = 0;
  checksum = 0;
  readonly last: number[] = [];
}

function isCarried({ from, gone }: Header, player: number): boolean {
  return player === from || (gone & (1 << player)) !== 0;
}

export class Packets {
  private readonly fingerprint: number[];
  private readonly hasher = new Hasher();

  constructor(
    fingerprint: readonly number[],
    private readonly inputs: Inputs,
  ) {
    this.fingerprint = fingerprint.map((number) => {
      this.hasher.reset().add(number);
      return this.hasher.digest() & 0xffff;
    });
  }

  /** `theirs` has, per player, the last tick whose input the receiver is known to have. */
  write(header: Header, theirs: readonly number[]): Uint8Array {
    const { inputs } = this;
    const { last, size, known } = inputs;
    const countOf = (player: number): number => Math.max(0, Math.min(last[player] - theirs[player], inputs.span));
    let at = At.Last + 4 * last.length;
    const length = last.reduce((sum, _, p) => sum + (isCarried(header, p) ? 2 + countOf(p) * size : 0), at + 4);
    const bytes = allocate(Uint8Array, length);
    const view = new DataView(bytes.buffer);
    for (const [i, number] of this.fingerprint.entries()) view.setUint16(At.Fingerprint + 2 * i, number, true);
    bytes[At.From] = header.from;
    bytes[At.To] = header.to;
    bytes[At.Via] = header.via;
    bytes[At.Gone] = header.gone;
    bytes[At.Unheard] = header.unheard;
    bytes[At.Overdue] = header.overdue;
    view.setInt8(At.Lead, Math.max(-127, Math.min(127, header.lead)));
    view.setUint32(At.Tick, header.tick, true);
    view.setUint32(At.Confirmed, header.confirmed, true);
    view.setUint32(At.Checksum, header.checksum, true);
    for (let player = 0; player < last.length; player++) {
      view.setUint32(At.Last + 4 * player, last[player], true);
      if (!isCarried(header, player)) continue;
      view.setUint16(at, countOf(player), true);
      at += 2;
      for (let tick = last[player] - countOf(player) + 1; tick <= last[player]; tick++) {
        for (let i = 0; i < size; i++) bytes[at++] = known[inputs.at(player, tick) + i];
      }
    }
    view.setUint32(at, sealOf(bytes, at, this.hasher), true);
    return bytes;
  }

  /** Checks the form of a whole packet, and fills `header`. `here` is this machine's player. */
  read(bytes: Uint8Array, header: Header, here: number): void {
    const { last, size } = this.inputs;
    const end = bytes.length - 4;
    if (end < At.Last) throwBadPacket('it is too short');
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    if (view.getUint32(end, true) !== sealOf(bytes, end, this.hasher)) {
      throwBadPacket('it is damaged, or not from `netplay` of this release');
    }
    this.fingerprint.forEach((number, i) => {
      if (view.getUint16(At.Fingerprint + 2 * i, true) === number) return;
      const difference = DIFFERENCES[i] ?? 'other `players`, `inputs`, `frames`, `delay`, `fixedHz` or first tick';
      throwOtherGame('BAD_PACKET', 'The packet', difference);
    });
    let at = At.Last + 4 * last.length;
    if (at > end) throwBadPacket('it is too short');
    header.from = bytes[At.From];
    header.to = bytes[At.To];
    header.via = bytes[At.Via];
    header.gone = bytes[At.Gone];
    header.unheard = bytes[At.Unheard];
    header.overdue = bytes[At.Overdue];
    header.lead = view.getInt8(At.Lead);
    header.tick = view.getUint32(At.Tick, true);
    header.confirmed = view.getUint32(At.Confirmed, true);
    header.checksum = view.getUint32(At.Checksum, true);
    const named = header.gone | header.unheard | header.overdue;
    if (named >> last.length !== 0 || Math.max(header.from, header.to, header.via) >= last.length) {
      throwBadPacket('it names a player who is not in the match');
    }
    for (let player = 0; player < last.length; player++) {
      header.last[player] = view.getUint32(At.Last + 4 * player, true);
      if (!isCarried(header, player)) continue;
      if (at > end) throwBadPacket('it is too short');
      const count = view.getUint16(at, true);
      if (header.to === here && header.last[player] - count > last[player]) {
        throwBadPacket('it leaves out inputs that have not arrived');
      }
      at += 2 + count * size;
    }
    if (at !== end) throwBadPacket('its length is wrong');
  }

  /** Takes the inputs that are new from a packet that `read` has passed. */
  takeInputs(bytes: Uint8Array, header: Header): void {
    const { inputs } = this;
    const { last, size, known, isOver } = inputs;
    for (let player = 0, at = At.Last + 4 * last.length; player < last.length; player++) {
      if (!isCarried(header, player)) continue;
      at += 2 + (bytes[at] | (bytes[at + 1] << 8)) * size;
      while (last[player] < header.last[player] && !isOver[player]) {
        const from = at - (header.last[player] - last[player]) * size;
        const to = inputs.at(player, ++last[player]);
        for (let i = 0; i < size; i++) known[to + i] = bytes[from + i];
      }
    }
  }
}
