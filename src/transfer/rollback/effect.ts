import type { Entity } from '../../core/api/entity.js';
import type { EventType } from '../../core/api/event.js';
import type { DraftValues, Schema } from '../../core/api/fields.js';
import type { Observer } from '../../core/api/observers.js';
import { requireFunction, requireOptions, throwBadArgument } from '../../core/errors.js';
import { isSameAt } from '../../core/schema/cells.js';
import { draftOf } from '../../core/schema/draft.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import type { Shape, ShapeField } from '../../core/schema/shape.js';
import type { HasValue, Value } from '../../core/schema/value.js';
import { withRoom } from './blocks.js';
import { Hasher } from './hash.js';
import { type Follower, type OpenTimeline, openTimelineOf, type Timeline } from './timeline.js';

export interface EffectOptions<S extends Schema, Played> {
  /** `data` is reused: read it here, never keep it. `entity` is the event's target, which may be dead by now. */
  play(data: Readonly<DraftValues<S>>, entity: Entity, tick: number): Played;
  /** The event turned out not to have happened. It gets what `play` returned. */
  cancel?(played: Played): void;
  /** Plays only once its tick is confirmed, and so is never cancelled. */
  confirmed?: boolean;
  /** The fields that tell apart two events of one tick and one target. By default, all but the refs. */
  key?: readonly (keyof S & string)[];
}

/** One triggering of the event. */
class Occurrence {
  /** -1 until the next checkpoint. */
  tick = -1;
  entity = NO_ENTITY;
  readonly numbers: Float64Array;
  readonly ints: Int32Array;
  readonly objects: unknown[] = [];
  isPlayed = false;
  played: unknown;
  /** Its tick has been undone, and no replay has brought it back. */
  isUndone = false;
  /** Its tick has been taken again without it, so no restore can. */
  isLost = false;
  /** While repeats are matched: the index of the next in its bucket, or -1. */
  next = -1;

  constructor({ numberCount }: Shape) {
    this.numbers = new Float64Array(numberCount);
    this.ints = new Int32Array(this.numbers.buffer);
  }
}

function isRepeatable(one: Occurrence, tick: number): boolean {
  return one.isUndone && one.isPlayed && one.tick === tick;
}

class Effect implements Follower {
  /** In the order heard. A tick that is not yet final keeps its occurrences, played or not. */
  private readonly known: Occurrence[] = [];
  private count = 0;
  /** The last so many of those are from after the last checkpoint. */
  private fresh = 0;
  private readonly data: HasValue;
  private readonly hasher = new Hasher();
  private buckets: Int32Array = new Int32Array(0);
  private readonly observer: Observer;
  private isClosed = false;

  constructor(
    private readonly timeline: OpenTimeline,
    event: EventType<Schema>,
    private readonly shape: Shape,
    private readonly key: readonly ShapeField[],
    private readonly options: EffectOptions<Schema, unknown>,
  ) {
    this.data = draftOf(shape);
    this.observer = timeline.core.world.observe(event, (_, { entity, origin, data }) => {
      if (entity === origin) this.hear(origin, (data as unknown as HasValue)['~value']);
    });
  }

  private hear(entity: Entity, value: Value): void {
    const { known, shape } = this;
    if (this.count === known.length) known.push(new Occurrence(shape));
    const one = known[this.count++];
    this.fresh++;
    one.tick = -1;
    one.entity = entity;
    one.isPlayed = one.isUndone = one.isLost = false;
    for (let i = 0; i < shape.numberCount; i++) one.numbers[i] = value.numbers[i];
    for (let i = 0; i < shape.objectCount; i++) one.objects[i] = value.objects[i];
  }

  checkpointed(tick: number): void {
    const { known, count } = this;
    const old = count - this.fresh;
    let undone = 0;
    for (let i = 0; i < old; i++) {
      const one = known[i];
      if (one.isUndone) one.isLost = true;
      // The later checkpoints have gone, so what happened in those is now part of this one.
      else one.tick = Math.min(one.tick, tick);
      if (isRepeatable(one, tick)) undone++;
    }
    for (let i = old; i < count; i++) known[i].tick = tick;
    if (undone > 0 && count > old) this.matchRepeats(tick, old, undone);
    this.fresh = 0;
  }

  /** Each occurrence from `old` on takes the place of the first like it among the `undone` that this tick had played. */
  private matchRepeats(tick: number, old: number, undone: number): void {
    const { known, count } = this;
    const mask = -1 >>> Math.clz32(undone);
    this.buckets = withRoom(this.buckets, mask + 1);
    const buckets = this.buckets.fill(-1, 0, mask + 1);
    for (let i = old - 1; i >= 0; i--) {
      if (!isRepeatable(known[i], tick)) continue;
      const bucket = this.hashOf(known[i]) & mask;
      known[i].next = buckets[bucket];
      buckets[bucket] = i;
    }
    for (let i = old; i < count; i++) {
      const bucket = this.hashOf(known[i]) & mask;
      let before = -1;
      let at = buckets[bucket];
      for (; at >= 0 && !this.takeOver(known[i], known[at]); at = known[at].next) before = at;
      if (at < 0) continue;
      if (before < 0) buckets[bucket] = known[at].next;
      else known[before].next = known[at].next;
    }
  }

  private hashOf({ entity, ints, objects }: Occurrence): number {
    const { hasher, key } = this;
    hasher.reset().add(entity as unknown as number);
    for (let i = 0; i < key.length; i++) {
      const { at, type } = key[i];
      if (!type.isObject) hasher.addInts(ints, 2 * at, 2 * (at + type.stride), 2);
      else if (type.isString) hasher.addData(objects[at]);
    }
    return hasher.digest();
  }

  /** If `again` is a replay of what has been played as `first`, it takes that one's place. */
  private takeOver(again: Occurrence, first: Occurrence): boolean {
    if (first.entity !== again.entity) return false;
    for (let i = 0; i < this.key.length; i++) {
      const { at, type } = this.key[i];
      const cells = type.isObject ? 'objects' : 'numbers';
      if (!isSameAt(type, first[cells], again[cells], at)) return false;
    }
    again.isPlayed = true;
    again.played = first.played;
    first.isPlayed = false;
    return true;
  }

  restored(tick: number): void {
    for (let i = 0; i < this.count; i++) {
      const one = this.known[i];
      if (one.tick < 0) one.isLost = true;
      one.isUndone = one.isLost || one.tick > tick;
    }
    this.fresh = 0;
  }

  settle(final: number): void {
    const { known, options } = this;
    // What `play` and `cancel` trigger in this world is heard meanwhile, and lies beyond `end`.
    const end = this.count - this.fresh;
    for (let i = 0; i < end; i++) if (known[i].isUndone && known[i].isPlayed) this.cancel(known[i]);
    for (let i = 0; i < end; i++) {
      const one = known[i];
      if (!one.isUndone && !one.isPlayed && (options.confirmed !== true || one.tick <= final)) this.play(one);
    }
    let kept = 0;
    for (let i = 0; i < this.count; i++) {
      const one = known[i];
      if (i < end && (one.isLost || (one.tick <= final && !one.isUndone))) {
        one.played = undefined;
        one.objects.fill(undefined);
      } else {
        known[i] = known[kept];
        known[kept++] = one;
      }
    }
    this.count = kept;
  }

  private play(one: Occurrence): void {
    const { numbers, objects } = this.data['~value'];
    if (this.isClosed) return;
    for (let i = 0; i < one.numbers.length; i++) numbers[i] = one.numbers[i];
    for (let i = 0; i < one.objects.length; i++) objects[i] = one.objects[i];
    one.isPlayed = true;
    try {
      one.played = this.options.play(this.data as never, one.entity, one.tick);
    } catch (error) {
      one.played = NO_RESULT;
      this.timeline.core.addFault(error, `\`play\` of the ${this.shape.name} effect`, one.entity);
    }
    objects.fill(undefined, 0, one.objects.length);
  }

  private cancel(one: Occurrence): void {
    one.isPlayed = false;
    try {
      if (one.played !== NO_RESULT && !this.isClosed) this.options.cancel?.(one.played);
    } catch (error) {
      this.timeline.core.addFault(error, `\`cancel\` of the ${this.shape.name} effect`, NO_ENTITY);
    }
  }

  close(): void {
    this.isClosed = true;
    this.observer.detach();
    this.timeline.followers = this.timeline.followers.filter((follower) => follower !== this);
  }
}

/** What a `play` that threw has returned: there is nothing to cancel. */
const NO_RESULT = {};

/**
 * Plays an event once, however often its tick is replayed, at the checkpoint that follows it. It is cancelled if a
 * replay no longer has it.
 */
export function effect<S extends Schema, Played>(
  timeline: Timeline,
  event: EventType<S>,
  options: EffectOptions<NoInfer<S>, Played>,
): { close(): void };
export function effect(
  timeline: Timeline,
  event: EventType<Schema>,
  options: EffectOptions<Schema, unknown>,
): { close(): void } {
  const open = openTimelineOf(timeline);
  const shape = typeof event === 'function' && (event as unknown as Partial<HasValue>)['~value']?.event;
  if (!shape) throwBadArgument('The event of an effect', 'an event type', event);
  requireOptions(options, ['play', 'cancel', 'confirmed', 'key']);
  requireFunction('`play`', options.play);
  if (options.cancel !== undefined) requireFunction('`cancel`', options.cancel);
  const { confirmed = false, key } = options;
  if (typeof confirmed !== 'boolean') throwBadArgument('`confirmed`', 'true or false', confirmed);
  if (key !== undefined && !Array.isArray(key)) throwBadArgument('`key`', 'an array', key);
  const fieldNamed = (name: string): ShapeField =>
    shape.fields.find((field) => field.name === name) ?? throwBadArgument('A key', `a field of ${shape.name}`, name);
  const fields = key?.map(fieldNamed) ?? shape.fields.filter(({ type }) => !type.isRef);
  open.requireIdle('effect');
  const made = new Effect(open, event, shape, fields, { ...options });
  open.followers = [...open.followers, made];
  return { close: (): void => made.close() };
}
