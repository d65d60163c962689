import type { WorldMethods } from '../../core/api/world.js';
import { Branded, requireFunction, throwBadArgument } from '../../core/errors.js';
import { type Core, coreOf } from '../../internal/core.js';
import { claimHandles, requireCompatible } from '../shared/exclusion.js';
import { checksumOf } from './checksum.js';
import { type Mismatch, mismatches } from './diff.js';
import { Difference } from './difference.js';
import { throwBusy, throwClosed, throwConfirmed, throwUnsettled } from './errors.js';
import { exportFrame } from './export.js';
import { Hasher } from './hash.js';
import { History } from './history.js';
import { importFrame } from './import.js';
import { Locals } from './locals.js';
import { settingsOf, type TimelineOptions } from './options.js';
import { Restore } from './restore.js';
import { type Frame, Subject } from './subject.js';

export interface Timeline {
  /** Drops the checkpoints from this tick on, and takes one. */
  checkpoint(tick: number): void;
  /** Any kept tick, earlier or later, so it serves undo and redo too. */
  restore(tick: number): void;
  /** Restores `from`; for each later tick up to `to`, calls `step` and takes a checkpoint; then settles `local` hooks and effects. */
  replay(from: number, to: number, step: (tick: number) => void): void;
  readonly replaying: boolean;
  /** No restore will go before this. */
  confirm(tick: number): void;
  checksum(tick: number): number;
  /** A checkpoint as bytes, for a late joiner or a desync report. Only the same build can read them. */
  export(tick: number): Uint8Array;
  /** Drops every checkpoint, keeps this one and restores it. Returns its tick. */
  import(bytes: Uint8Array | ArrayBuffer): number;
  /** How a checkpoint differs from an exported one. */
  diff(tick: number, theirs: Uint8Array | ArrayBuffer): Mismatch[];
  /** Harmless twice. The world stays as it is. */
  close(): void;
}

/** What follows the ticks of a timeline, as an effect does. Only `settle` may run a user's code, and it must not throw. */
export interface Follower {
  /** What has happened since the last call belongs to this tick. */
  checkpointed(tick: number): void;
  restored(tick: number): void;
  /** The present is to be shown, and no restore will go before `final`. */
  settle(final: number): void;
  close(): void;
}

export class OpenTimeline extends Branded implements Timeline {
  readonly subject: Subject;
  readonly history: History;
  /** Replaced, never changed, since one may close while they are being told. */
  followers: readonly Follower[] = [];
  private readonly restorer: Restore;
  private readonly locals: Locals | null;
  private readonly hasher = new Hasher();
  private readonly release: () => void;
  private confirmed = -1;
  private isSettling = false;
  private isClosed = false;

  constructor(
    readonly core: Core,
    options: TimelineOptions,
  ) {
    super();
    const settings = settingsOf(options);
    core.requireNoCallback('timeline');
    requireCompatible(core, 'timeline');
    this.subject = new Subject(core, settings);
    try {
      const difference = new Difference(this.subject);
      this.history = new History(this.subject, settings.frames);
      this.restorer = new Restore(this.subject, difference);
      this.locals = settings.local.length > 0 ? new Locals(this.subject, difference) : null;
    } catch (error) {
      this.subject.close();
      throw error;
    }
    this.release = claimHandles(core, 'timeline');
  }

  get replaying(): boolean {
    return this.subject.simulation.replaying;
  }

  checkpoint(tick: number): void {
    this.requireRest('checkpoint');
    requireTick(tick);
    if (tick < this.confirmed) throwConfirmed('checkpoint', tick, this.confirmed);
    this.history.take(tick);
    for (let i = 0; i < this.followers.length; i++) this.followers[i].checkpointed(tick);
    if (!this.replaying) this.core.deferFaults(this.settle);
  }

  restore(tick: number): void {
    this.core.deferFaults(this.show, this.restorable('restore', tick));
  }

  replay(from: number, to: number, step: (tick: number) => void): void {
    const frame = this.restorable('replay', from);
    requireTick(to, from);
    requireFunction('`step`', step);
    const { core, history } = this;
    const { simulation } = this.subject;
    const { running, owners } = simulation;
    const mark = core.commandMark;
    /** The first thing thrown is thrown last, once the world is whole again. */
    let thrown: [error: unknown] | null = null;
    let lastWhole: Frame | null = null;
    let reached = from;
    this.subject.findUnlisted();
    this.locals?.hold();
    for (let i = 0; i < owners.length; i++) owners[i].beginReplay?.();
    simulation.replaying = true;
    try {
      core.deferFaults(this.goTo, frame);
    } catch (error) {
      thrown = [error];
    }
    try {
      simulation.running = true;
      for (; reached < to; reached++) {
        step(reached + 1);
        this.checkpoint(reached + 1);
      }
    } catch (error) {
      thrown ??= [error];
      core.discardCommands(mark);
      lastWhole = history.find(reached) ?? history.latest();
    }
    simulation.running = running;
    try {
      core.deferFaults(this.endReplay, lastWhole);
    } catch (error) {
      thrown ??= [error];
    }
    if (thrown !== null) throw thrown[0];
  }

  private readonly endReplay = (lastWhole: Frame | null): void => {
    if (lastWhole !== null) this.goTo(lastWhole);
    this.subject.simulation.replaying = false;
    this.locals?.settle();
    this.settleOwners();
    this.settle();
  };

  confirm(tick: number): void {
    this.requireIdle('confirm');
    requireTick(tick);
    const { history } = this;
    if (history.count === 0 || tick > history.latest().tick) history.require('confirm', tick);
    this.confirmed = Math.max(this.confirmed, tick);
    this.core.deferFaults(this.settle);
  }

  checksum(tick: number): number {
    return checksumOf(this.subject, this.kept('checksum', tick), this.hasher);
  }

  export(tick: number): Uint8Array {
    return exportFrame(this.subject, this.kept('export', tick));
  }

  import(bytes: Uint8Array | ArrayBuffer): number {
    this.requireIdle('import');
    this.requireRest('import');
    const { subject, followers } = this;
    const frame = importFrame(subject, bytes);
    this.history.restart(frame);
    this.confirmed = -1;
    this.core.deferFaults(() => {
      this.goTo(frame);
      // It came with no observer of this world's.
      frame.owners.capture();
      for (const follower of followers) follower.checkpointed(frame.tick);
      this.settleOwners();
      this.settle();
    });
    return frame.tick;
  }

  diff(tick: number, theirs: Uint8Array | ArrayBuffer): Mismatch[] {
    return mismatches(this.subject, this.kept('diff', tick), importFrame(this.subject, theirs));
  }

  close(): void {
    if (this.isClosed) return;
    this.requireIdle('close');
    this.isClosed = true;
    for (const follower of this.followers) follower.close();
    this.history.clear();
    this.subject.close();
    this.release();
  }

  // The callers of these defer faults.

  private readonly goTo = (frame: Frame): void => {
    this.restorer.run(frame);
    for (let i = 0; i < this.followers.length; i++) this.followers[i].restored(frame.tick);
  };

  private readonly show = (frame: Frame): void => {
    this.goTo(frame);
    this.settleOwners();
    this.settle();
  };

  /** Oldest first, so an inbox sums up after the feed that it hears. */
  private settleOwners(): void {
    const { owners } = this.subject.simulation;
    for (let i = 0; i < owners.length; i++) owners[i].settle?.();
  }

  /** Ends a call: plays and cancels effects. A tick that is no longer kept is as good as confirmed. */
  private readonly settle = (): void => {
    const { followers, history } = this;
    const final = Math.max(this.confirmed, history.hasDropped ? history.oldest().tick : -1);
    this.isSettling = true;
    for (let i = 0; i < followers.length; i++) followers[i].settle(final);
    this.isSettling = false;
  };

  private kept(call: string, tick: number): Frame {
    if (this.isClosed) throwClosed(call);
    return this.history.require(call, tick);
  }

  private restorable(call: string, tick: number): Frame {
    this.requireIdle(call);
    this.requireRest(call);
    if (tick < this.confirmed) throwConfirmed(call, tick, this.confirmed);
    return this.history.require(call, tick);
  }

  requireIdle(call: string): void {
    if (this.isClosed) throwClosed(call);
    this.core.requireNoCallback(call);
    if (this.replaying || this.isSettling) throwBusy(call);
  }

  requireRest(call: string): void {
    const { core } = this;
    if (this.isClosed) throwClosed(call);
    core.requireNoCallback(call);
    if (this.isSettling) throwBusy(call);
    if (core.isFlushing) throwUnsettled(call, 'inside a command', 'Call it from a system, or between frames');
    if (core.hasWaitingCommands) throwUnsettled(call, 'while commands are waiting', 'Call `world.flush()` first');
  }
}

/** Not by `requireInteger`, whose upper bound would be boxed at each call. */
function requireTick(tick: number, least: number = 0): void {
  if (!Number.isSafeInteger(tick) || tick < least)
    throwBadArgument('The tick', `a whole number from ${least} up`, tick);
}

export function openTimelineOf(given: unknown): OpenTimeline {
  if (!(given instanceof OpenTimeline)) throwBadArgument('The timeline', 'from `timeline()`', given);
  return given;
}

/** Checkpoints of a world, for undo and for rollback. A restore keeps every handle, and keeps hooks true. */
export function timeline(world: WorldMethods, options: TimelineOptions): Timeline {
  return new OpenTimeline(coreOf(world), options);
}
