import type { Component } from '../../../core/api/component.js';
import type { Columns, Schema } from '../../../core/api/fields.js';
import type { DeferredWorld } from '../../../core/api/world.js';
import { requireInteger, requireOptions } from '../../../core/errors.js';
import { type Core, coreOf } from '../../../internal/core.js';
import { listOf } from '../../shared/options.js';
import { hasBit } from '../arrays.js';
import { Limit } from '../format.js';
import { blendOf, type Interpolated } from './blend.js';
import { Frames, framesOf } from './frames.js';

/** Some components of a server's world over its last ticks, to test a shot against what its player saw. */
export interface History {
  /** Call it beside `scan`, with the same tick. */
  record(tick: number): void;
  /**
   * Columns apart from the world's, by its present slots, as a client's `sample` gave them at this fractional tick. A tick
   * is clamped to those that are kept, and what is no number counts as the last. Each call refills them.
   */
  sample<S extends Schema>(component: Component<S>, tick: number): Columns<S, false>;
}

const MOST_TICKS = 4096;

class Recorder implements History {
  private tick = -1;

  constructor(
    private readonly core: Core,
    private readonly frames: readonly Frames[],
    private readonly ticks: number,
  ) {}

  record(tick: number): void {
    requireInteger('The tick', tick, this.tick + 1, Limit.Varint);
    const room = this.core.entities.topWord * 32;
    for (let i = 0; i < this.frames.length; i++) this.frames[i].prepare(tick, room);
    for (let i = 0; i < this.frames.length; i++) {
      const frames = this.frames[i];
      frames.capture(tick, this.tick);
      for (let slot = 0; slot < room; slot++) {
        if (hasBit(frames.store.words, slot)) frames.follow(slot);
        else frames.forget(slot);
      }
    }
    this.tick = tick;
  }

  sample<S extends Schema>(component: Component<S>, tick: number): Columns<S, false> {
    const frames = framesOf(this.frames, component, "the history's");
    frames.wanted[0] =
      typeof tick === 'number' && tick <= this.tick ? Math.max(tick, this.tick - this.ticks) : this.tick;
    frames.sample();
    return frames.columns as Columns<S, false>;
  }
}

/** Give it the receivers' `interpolate`. `ticks` is the furthest that it rewinds from the last one recorded. */
export function history(
  world: DeferredWorld,
  components: readonly Interpolated[],
  options: { ticks: number },
): History {
  const core = coreOf(world);
  const blends = listOf('components', components).map(blendOf);
  requireOptions(options, ['ticks']);
  requireInteger('`ticks`', options.ticks, 0, MOST_TICKS);
  return new Recorder(
    core,
    blends.map((blend) => new Frames(core, blend, options.ticks + 1)),
    options.ticks,
  );
}
