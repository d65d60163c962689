import { throwBadPacket, throwOutOfSequence, throwProtocolMismatch, throwRepeated } from '../errors.js';
import { Limit, Packet } from '../format.js';
import type { PacketReader } from './packet-reader.js';

/** The header of the packet at hand, and the place in the stream that it must follow. */
export class Header {
  isFresh = false;
  tick = 0;
  /** That of the server's scan before. */
  previousTick = 0;
  /** Of the server's handles. Only a fresh packet has it. */
  slotMask = 0;
  /** That of the last packet accepted. */
  lastTick = -1;
  private sequence = 0;
  /** The sequence number of the next packet, or -1 while only a fresh one will do, and that of the first of `lastTick`. */
  private next = -1;
  private firstOfTick = 0;

  constructor(private readonly hash: number) {}

  copy(): Header {
    return Object.assign(new Header(this.hash), this);
  }

  read(reader: PacketReader): void {
    const { lastTick, next, firstOfTick } = this;
    reader.at = 0;
    const kind = reader.byte();
    if (kind !== Packet.Fresh && kind !== Packet.Update) throwBadPacket('it is no packet');
    if (reader.int() !== this.hash) throwProtocolMismatch();
    const isFresh = kind === Packet.Fresh;
    const sequence = reader.data.getUint16(reader.take(2), true);
    if (!isFresh && sequence !== next) throwOutOfSequence(sequence, next);
    const tick = reader.int();
    const gap = reader.varint();
    if (gap > tick || tick > Limit.Varint || (!isFresh && tick < lastTick)) throwBadPacket('its tick is out of range');
    if (isFresh) {
      const wasRead = ((sequence - firstOfTick) & Limit.Sequence) < ((next - firstOfTick) & Limit.Sequence);
      if (tick < lastTick || (tick === lastTick && wasRead)) throwRepeated(tick);
      const slotBits = reader.byte();
      if (slotBits > Limit.SlotBits) throwBadPacket('its handles are too wide');
      this.slotMask = (1 << slotBits) - 1;
    }
    this.isFresh = isFresh;
    this.sequence = sequence;
    this.tick = tick;
    this.previousTick = tick - gap;
  }

  accept(): void {
    if (this.tick !== this.lastTick) this.firstOfTick = this.sequence;
    this.lastTick = this.tick;
    this.next = (this.sequence + 1) & Limit.Sequence;
  }
}
