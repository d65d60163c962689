import { EcsError, requireOptions, throwBadArgument } from '../../../core/errors.js';
import { throwClosed, throwSecond } from '../errors.js';
import type { Header } from '../receive/header.js';
import { OwnedRows } from '../receive/owned.js';
import { PacketReader } from '../receive/packet-reader.js';
import { type Receiver, updateOf } from '../receive/receiver.js';
import type { Queue, Update } from '../receive/update.js';

/** The time that a client draws. Its receiver's packets wait for it. */
export interface Playhead {
  /** Once a frame. Moves `tick` on, and applies each packet that it reaches, so it throws what `read` would. */
  advance(seconds: number): void;
  /** The fractional tick to pass to `sample`, or -1 before the first packet. It never goes back. */
  readonly tick: number;
  /** How many ticks it is behind the newest packet. */
  readonly delay: number;
  /** Applies what waits, and lets packets through at once again. Harmless twice. */
  close(): void;
}

/** In ticks: what it tries to have in hand when a packet comes. */
const MARGIN = 0.5;
/** The rest are in seconds. One late packet adds at most this to the delay, so that an outage is not taken for jitter. */
const MOST_RISE = 0.05;
/** How long it takes to give up a delay that the link no longer needs. */
const FALL_TIME = 2;
const MOST_DELAY = 0.5;
/** How long it takes to close on its target, and how far behind that it jumps instead. */
const EASE_TIME = 0.25;
const MOST_RATE = 1000;

/** A packet that waits. */
class Waiting extends PacketReader {
  tick = 0;
}

class Head implements Playhead, Queue {
  tick: number;
  newest: OwnedRows;
  private spare: OwnedRows;
  private readonly header: Header;
  /** A ring, of which one place is always free to check a packet in. */
  private readonly packets: Waiting[];
  private first = 0;
  private count = 0;
  private isPreviewed = false;
  /** Where `tick` should be. It runs on the frames' clock, and leans away from the packets that come latest. */
  private target: number;
  /** The newest packet's tick at the last `advance`, and the seconds since that changed. */
  private known: number;
  private quiet = 0;

  constructor(
    private readonly update: Update,
    private readonly rate: number,
  ) {
    this.header = update.header.copy();
    this.tick = this.target = this.known = this.header.lastTick;
    this.newest = new OwnedRows(update.owned.tables);
    this.spare = new OwnedRows(update.owned.tables);
    this.packets = Array.from({ length: Math.max(8, Math.ceil(rate)) + 2 }, () => new Waiting());
  }

  get delay(): number {
    return this.header.lastTick - this.tick;
  }

  push(bytes: Uint8Array): void {
    const { header, packets, update, spare } = this;
    const packet = packets[(this.first + this.count) % packets.length];
    packet.open(bytes);
    header.read(packet);
    spare.read(packet);
    header.accept();
    packet.tick = header.tick;
    this.spare = this.newest;
    this.newest = spare;
    this.count++;
    if (this.tick < 0) {
      this.known = header.tick;
      this.target = header.tick - 1 - MARGIN;
    }
    // Nothing is drawn before the first, and a page that is hidden draws nothing.
    if (this.tick < 0 || this.count === packets.length - 1) this.applyFirst();
    update.predictor?.correct();
  }

  advance(seconds: number): void {
    const { update, packets, rate } = this;
    if (update.queue !== this) throwClosed('advance', 'playhead');
    if (!(Number.isFinite(seconds) && seconds >= 0))
      throwBadArgument('The seconds', 'a finite number from 0 up', seconds);
    update.requireSettled('advance');
    if (this.tick < 0) return;
    const newest = this.header.lastTick;
    const slack = this.known - MARGIN - this.target;
    this.quiet += seconds;
    this.target += seconds * rate;
    if (newest !== this.known) {
      this.target += slack < 0 ? Math.max(slack, -MOST_RISE * rate) : slack * Math.min(1, this.quiet / FALL_TIME);
      this.target = Math.min(newest, Math.max(this.target, newest - Math.max(3, MOST_DELAY * rate)));
      this.known = newest;
      this.quiet = 0;
    }
    const steady = this.tick + seconds * rate;
    const error = this.target - steady;
    const eased = steady + (error > EASE_TIME * rate ? error : error * Math.min(1, seconds / EASE_TIME));
    this.tick = Math.max(this.tick, Math.min(eased, newest));
    while (this.count > 0 && packets[this.first].tick <= this.tick) this.applyFirst();
    if (this.count > 0 && !this.isPreviewed) this.preview();
  }

  private applyFirst(): void {
    const packet = this.packets[this.first];
    this.first = (this.first + 1) % this.packets.length;
    this.count--;
    this.isPreviewed = false;
    if (this.tick < packet.tick) this.tick = packet.tick;
    this.update.apply(packet);
  }

  /** Gives `sample` the values of the next packet to blend towards. If it is bad, that is told when it is due. */
  private preview(): void {
    const { update } = this;
    this.isPreviewed = true;
    if (update.histories.length === 0) return;
    try {
      update.admit(this.packets[this.first], this.capture, true);
      update.withdraw();
    } catch (error) {
      if (!(error instanceof EcsError)) throw error;
    }
  }

  /** The values pass through the world's columns, which `swap` then puts back. */
  private readonly capture = (): void => {
    const { stage, histories, header, owned, core, predictor } = this.update;
    this.update.readRows(true);
    owned.locate(stage.replicas);
    owned.translate(stage.replicas);
    for (let i = 0; i < histories.length; i++) {
      const { frames, table } = histories[i];
      frames.prepare(header.tick, stage.room);
      table.markLate(frames.capture(header.tick, header.previousTick));
      table.preview();
      if (predictor === null) owned.write(core.entities, table.store);
      frames.swap();
    }
  };

  close(): void {
    const { update } = this;
    if (update.queue !== this) return;
    update.requireSettled('close');
    while (this.count > 0) this.applyFirst();
    update.queue = null;
  }

  abandon(): void {
    this.count = 0;
  }
}

/** Makes what a receiver reads appear, go and be heard at the time that is drawn. `rate` is the server's ticks per second. */
export function playhead(remote: Receiver, options: { rate: number }): Playhead {
  const update = updateOf(remote, 'playhead');
  requireOptions(options, ['rate']);
  const { rate } = options;
  if (typeof rate !== 'number' || !(rate > 0 && rate <= MOST_RATE))
    throwBadArgument('`rate`', `above 0 and at most ${MOST_RATE}`, rate);
  if (update.queue !== null) throwSecond('playhead');
  const head = new Head(update, rate);
  update.queue = head;
  return head;
}
