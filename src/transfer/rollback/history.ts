import { throwNoCheckpoint } from './errors.js';
import { Frame, type Subject } from './subject.js';

/** The checkpoints that are kept, in a ring by ascending tick. One more frame is spare, so that a failed save loses none. */
export class History {
  count = 0;
  /** Whether a checkpoint has gone for want of room. */
  hasDropped = false;
  private ring: (Frame | undefined)[] = [];
  private first = 0;
  private spare: Frame | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly limit: number,
  ) {}

  private at(index: number): Frame {
    return this.ring[(this.first + index) % this.limit] as Frame;
  }

  oldest(): Frame {
    return this.at(0);
  }

  latest(): Frame {
    return this.at(this.count - 1);
  }

  /** How many checkpoints are before this tick. */
  private countBefore(tick: number): number {
    let low = 0;
    for (let high = this.count; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.at(middle).tick < tick) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  find(tick: number): Frame | null {
    if (typeof tick !== 'number') return null;
    const index = this.countBefore(tick);
    return index < this.count && this.at(index).tick === tick ? this.at(index) : null;
  }

  require(call: string, tick: number): Frame {
    return this.find(tick) ?? this.refuse(call, tick);
  }

  private refuse(call: string, tick: number): never {
    const kept = Array.from({ length: this.count }, (_, i) => this.at(i).tick);
    throwNoCheckpoint(call, tick, kept);
  }

  /** Saves the world as this tick, in place of the checkpoints from there on. */
  take(tick: number): void {
    this.spare ??= new Frame(this.subject);
    const frame = this.spare;
    this.subject.save(frame);
    frame.tick = tick;
    for (const kept = this.countBefore(tick); this.count > kept; ) this.at(--this.count).owners.release();
    if (this.count === this.limit) {
      this.oldest().owners.release();
      this.first = (this.first + 1) % this.limit;
      this.count--;
      this.hasDropped = true;
    }
    const index = (this.first + this.count++) % this.limit;
    this.spare = index < this.ring.length ? this.ring[index] : undefined;
    this.ring[index] = frame;
  }

  clear(): void {
    this.ring = [];
    this.spare = undefined;
    this.first = 0;
    this.count = 0;
    this.hasDropped = false;
  }

  restart(frame: Frame): void {
    this.clear();
    this.ring.push(frame);
    this.count = 1;
  }
}
