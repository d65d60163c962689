import { type EcsError, show } from '../../../core/errors.js';
import { NO_ENTITY } from '../../../core/schema/entity.js';
import { checksumOf } from '../checksum.js';
import { type Mismatch, mismatches } from '../diff.js';
import { desync } from '../errors.js';
import { Hasher } from '../hash.js';
import { Frame } from '../subject.js';
import type { OpenTimeline } from '../timeline.js';

/** Replays the last few ticks with the same inputs, and compares each with how it came out the first time. */
export class SyncTest {
  /** By tick, in a ring. */
  private readonly originals: Frame[];
  private readonly hasher = new Hasher();

  constructor(
    private readonly timeline: OpenTimeline,
    private readonly depth: number,
  ) {
    this.originals = Array.from({ length: depth }, () => new Frame(timeline.subject));
  }

  /** Keeps the world as the outcome of this tick. */
  record(tick: number): void {
    this.timeline.subject.save(this.originals[tick % this.depth]);
  }

  /** `step` must not record. The result describes the first difference of the first tick that has one. */
  run(start: number, last: number, step: (tick: number) => void): EcsError | null {
    const { timeline } = this;
    const from = Math.max(start, last - this.depth);
    timeline.replay(from, last, step);
    for (let tick = from + 1; tick <= last; tick++) {
      const original = this.originals[tick % this.depth];
      if (checksumOf(timeline.subject, original, this.hasher) === timeline.checksum(tick)) continue;
      const [first] = mismatches(timeline.subject, original, timeline.history.require('netplay', tick));
      return desync(
        `The sync test failed at tick ${tick}: ${describe(first)}. The game depends on something that a checkpoint lacks, such as a variable in a closure, an unlisted resource or Math.random.`,
        { tick, ...first },
      );
    }
    return null;
  }
}

function describe({ entity, component, field, ours, theirs }: Mismatch): string {
  const owner = entity === NO_ENTITY ? '' : ` of entity ${entity}`;
  if (field === '' && owner !== '') return `${component}${owner} was there only ${ours ? 'at first' : 'in the replay'}`;
  const path = [component, field].filter((part) => part !== '').join(field.startsWith('[') ? '' : '.');
  return `${path}${owner} was ${spell(ours)} at first, and ${spell(theirs)} in the replay`;
}

function spell(value: unknown): string {
  return Object.is(value, -0) ? '-0' : show(value);
}
