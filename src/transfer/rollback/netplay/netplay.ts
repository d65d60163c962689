import { type EcsError, requireInteger, throwBadArgument } from '../../../core/errors.js';
import { NO_ENTITY } from '../../../core/schema/entity.js';
import { coreOf } from '../../../internal/core.js';
import { App, changeFeeds, Time, Timing } from '../../../internal/data.js';
import { bytesOf } from '../../shared/bytes.js';
import { desync, throwBadPacket, throwBusy, throwStrayStep } from '../errors.js';
import { fingerprintOf, hashOfText } from '../fingerprint.js';
import { OpenTimeline, type Timeline } from '../timeline.js';
import { MAX_SECONDS } from './contact.js';
import { Inputs } from './inputs.js';
import {
  type InputColumns,
  type NetplayOptions,
  type NetplaySettings,
  netplaySettingsOf,
  requireInputColumns,
} from './options.js';
import { Packets } from './packet.js';
import { type Peer, Peers } from './peers.js';
import { SyncTest } from './sync-test.js';

export interface Netplay<Columns extends InputColumns = InputColumns> {
  /** This player's input. Write it at any time: each tick takes it as it is. */
  readonly input: { [K in keyof Columns]: number };
  /** For `effect`, `checksum`, `export` and `diff`. Leave its other calls to the match. */
  readonly timeline: Timeline;
  /** The last tick that has run, and the last that cannot change. */
  readonly tick: number;
  readonly confirmed: number;
  /** The part of a step that is left over, for drawing between ticks. */
  readonly alpha: number;
  /** Counts since the start: rollbacks, the ticks that they ran again, and the ticks lost waiting for input. */
  readonly stats: Readonly<{ rollbacks: number; replayed: number; stalls: number }>;
  /** Adds these bits to a field of the next tick's input, however many frames away that is: for a press of a button. */
  tap(field: keyof Columns & string, bits?: number): void;
  /** Once a frame: corrects wrong guesses, runs the ticks that are due, and sends. */
  update(seconds: number): void;
  /** It takes effect in the next `update`. */
  receive(from: number, packet: Uint8Array | ArrayBuffer): void;
  /** Gives up on a player now, without waiting for `timeout`. */
  drop(player: number): void;
  /** Tells the others that this player leaves, and closes the timeline. Inside `update`, it waits for the end of that. */
  close(): void;
}

const TOLERANCE = 1e-9;
/** For each tick of lead beyond the slack, the clock runs this much slower, up to a limit. */
const SLOWING = { slack: 0.75, perTick: 0.02, most: 0.2 };
/** `onChange` observers that go on marking for longer than this never rest, and go on in the next tick. */
const MAX_FLUSHES = 100;

class Match implements Netplay {
  readonly input: Record<string, number>;
  readonly timeline: OpenTimeline;
  readonly stats = { rollbacks: 0, replayed: 0, stalls: 0 };
  tick: number;
  confirmed: number;
  alpha = 0;
  private readonly settings: NetplaySettings;
  private readonly start: number;
  private readonly seconds: number;
  private readonly timing: { readonly tick: number };
  private readonly inputs: Inputs;
  private readonly peers: Peers;
  private readonly syncTest: SyncTest | null;
  /** Of the confirmed ticks that the timeline keeps, in a ring. */
  private readonly checksums: Int32Array;
  private unspent = 0;
  /** The length of the frame that is running. In a field, since a double that is passed may be boxed. */
  private elapsed = 0;
  private isUpdating = false;
  private isClosing = false;
  private isClosed = false;
  private desync: EcsError | null = null;
  /** What stopped a tick half way. The match cannot go on after that. */
  private failure: [error: unknown] | null = null;

  constructor(
    private readonly app: App,
    options: NetplayOptions,
  ) {
    const { world } = app;
    const settings = netplaySettingsOf(options);
    const { players, frames, delay, syncTest } = settings;
    const columns = requireInputColumns(world.resource(settings.inputs), players);
    const { components, local, resources, copiers, build } = options;
    this.settings = settings;
    this.timing = world.resource(Timing);
    this.seconds = world.resource(Time).step;
    this.start = this.tick = this.confirmed = this.timing.tick;
    this.input = Object.seal(Object.fromEntries(Object.keys(columns).map((name) => [name, 0])));
    this.inputs = new Inputs(columns, settings, this.start);
    // A checksum is up to two trips old when it is compared, and an export of its tick has one more to make.
    const kept = (players > 1 ? 3 * (frames + delay) : frames) + syncTest + 1;
    this.checksums = new Int32Array(kept);
    this.timeline = new OpenTimeline(coreOf(world), { frames: kept, components, local, resources, copiers, build });
    try {
      const fields = Object.entries(columns).map(([name, column]) => [name, column.constructor.name]);
      const rules = hashOfText(JSON.stringify([players, frames, delay, fields, this.seconds, this.start]));
      const packets = new Packets([...fingerprintOf(this.timeline.subject), rules], this.inputs);
      this.peers = new Peers(settings, this.inputs, packets, this.start, this.seconds);
      this.syncTest = syncTest > 0 ? new SyncTest(this.timeline, syncTest) : null;
      this.timeline.checkpoint(this.start);
      this.checksums[this.start % kept] = this.timeline.checksum(this.start);
    } catch (error) {
      this.timeline.close();
      throw error;
    }
  }

  update(seconds: number): void {
    const { timeline } = this;
    if (this.failure !== null) throw this.failure[0];
    if (this.isUpdating || timeline.subject.simulation.running) throwBusy('update');
    timeline.requireIdle('update');
    timeline.requireRest('update');
    if (typeof seconds !== 'number' || !(seconds >= 0))
      throwBadArgument('The length of a frame', 'zero or more seconds', seconds);
    if (this.timing.tick !== this.tick) throwStrayStep(this.timing.tick, this.tick);
    this.elapsed = Math.min(seconds, MAX_SECONDS);
    // What systems and hooks throw does not stop a tick, so it must not stop the loop either.
    timeline.core.deferFaults(this.run);
    const { desync } = this;
    this.desync = null;
    if (desync !== null) throw desync;
  }

  private readonly run = (): void => {
    this.isUpdating = true;
    this.holdMarks(false);
    try {
      this.advance();
    } catch (error) {
      this.failure = [error];
      throw error;
    } finally {
      this.isUpdating = false;
      this.holdMarks(true);
      if (this.isClosing) this.close();
    }
  };

  /** Marks that the last tick has left are for the next, however many frames and flushes lie between. */
  private holdMarks(isHeld: boolean): void {
    const feeds = changeFeeds.find(this.timeline.core);
    for (let i = 0; feeds !== null && i < feeds.length; i++) feeds[i].hold(isHeld);
  }

  private hasMarks(): boolean {
    const feeds = changeFeeds.find(this.timeline.core);
    for (let i = 0; feeds !== null && i < feeds.length; i++) if (feeds[i].hasNews()) return true;
    return false;
  }

  private advance(): void {
    const { peers, inputs, settings, elapsed: seconds } = this;
    peers.forward(this.send);
    if (peers.wait(seconds)) {
      // The others may still hear this machine, and need not wait for a timeout of their own.
      this.sendToAll(true);
      peers.dropAll();
    }
    for (let player = peers.nextLeaver(); player >= 0; player = peers.nextLeaver()) {
      this.tell('onLeave', player, inputs.last[player]);
    }
    this.correct();
    this.confirm();
    this.unspent +=
      seconds * (1 - Math.max(0, Math.min(SLOWING.most, (peers.lead() - SLOWING.slack) * SLOWING.perTick)));
    const isDue = this.unspent >= this.seconds - TOLERANCE;
    for (; this.unspent >= this.seconds - TOLERANCE; this.unspent -= this.seconds) {
      // More ticks would push the one that the sync test has named out of the timeline.
      if (this.desync !== null) continue;
      if (this.tick - this.confirmed < settings.frames) this.runNextTick();
      else this.stats.stalls++;
    }
    this.alpha = Math.max(0, this.unspent / this.seconds);
    for (let i = 0; i < peers.present.length; i++) this.compareChecksums(peers.present[i]);
    if (isDue) this.sendToAll(false);
  }

  private readonly repeatTick = (tick: number): void => {
    this.inputs.use(tick);
    this.app.step();
    // What an `onChange` observer changes is heard the next time, which belongs to this tick.
    for (let left = MAX_FLUSHES; left > 0 && this.hasMarks(); left--) this.app.world.flush();
  };

  private readonly runTick = (tick: number): void => {
    this.repeatTick(tick);
    this.syncTest?.record(tick);
  };

  private correct(): void {
    const wrong = this.inputs.firstWrong(this.confirmed + 1, this.tick);
    if (wrong < 0) return;
    this.stats.rollbacks++;
    this.stats.replayed += this.tick - wrong + 1;
    this.timeline.replay(wrong - 1, this.tick, this.runTick);
  }

  private runNextTick(): void {
    this.inputs.sample(this.settings.player, this.input);
    this.runTick(++this.tick);
    this.timeline.checkpoint(this.tick);
    const found = this.syncTest?.run(this.start, this.tick, this.repeatTick) ?? null;
    this.desync ??= found;
    this.confirm();
  }

  private confirm(): void {
    const { timeline } = this;
    // Inputs can arrive at any time, even from a callback, and a tick that they prove wrong must wait for `correct`.
    const wrong = this.inputs.firstWrong(this.confirmed + 1, this.tick);
    const last = Math.min(wrong < 0 ? this.tick : wrong - 1, this.inputs.complete());
    if (last <= this.confirmed) return;
    while (this.confirmed < last) {
      const checksum = timeline.checksum(++this.confirmed);
      this.checksums[this.confirmed % this.checksums.length] = checksum;
      this.tell('onConfirm', this.confirmed, checksum);
    }
    timeline.confirm(Math.max(this.start, Math.min(last, this.tick - this.settings.syncTest)));
  }

  private compareChecksums(peer: Peer): void {
    const { claimedTick: tick, claimedChecksum: theirs, player } = peer;
    if (tick > this.confirmed) return;
    peer.claimedTick = -1;
    const isKept = tick >= this.start && tick > this.tick - this.checksums.length;
    if (!isKept || peer.hasDiverged || this.desync !== null) return;
    const ours = this.checksums[tick % this.checksums.length];
    if (ours === theirs) return;
    peer.hasDiverged = true;
    this.desync = desync(
      `Player ${player} has another state at tick ${tick}: its checksum is ${theirs}, and this machine's ${ours}. Look for the cause with \`syncTest\`, or with \`diff\` on an export of theirs.`,
      { tick, player, ours, theirs },
    );
  }

  private readonly send = (to: number, packet: Uint8Array): void => this.tell('send', to, packet);

  private sendToAll(isGoodbye: boolean): void {
    const { tick, confirmed, checksums } = this;
    this.peers.sendToAll(tick, confirmed, checksums[confirmed % checksums.length], isGoodbye, this.send);
  }

  private tell(name: 'send' | 'onConfirm' | 'onLeave', first: number, second: number | Uint8Array): void {
    const callback = this.settings[name];
    try {
      callback(first, second as never);
    } catch (error) {
      this.timeline.core.addFault(error, `\`${name}\` of netplay`, NO_ENTITY);
    }
  }

  tap(field: string, bits: number = 1): void {
    this.inputs.tap(field, bits);
  }

  receive(from: number, packet: Uint8Array | ArrayBuffer): void {
    this.requireOther(from);
    const bytes = bytesOf(packet) ?? throwBadPacket('it is no bytes');
    if (!this.isClosed) this.peers.receive(from, bytes, this.tick);
  }

  drop(player: number): void {
    this.requireOther(player);
    this.peers.drop(1 << player);
  }

  private requireOther(player: number): void {
    requireInteger('A player', player, 0, this.settings.players - 1);
    if (player === this.settings.player) throwBadArgument('The player', "another than this machine's", player);
  }

  close(): void {
    this.isClosing = this.isUpdating;
    if (this.isClosed || this.isClosing) return;
    this.timeline.close();
    this.isClosed = true;
    this.holdMarks(false);
    this.timeline.core.deferFaults(() => this.failure === null && this.sendToAll(true));
  }
}

/**
 * Rollback networking for an App. It runs the fixed steps itself: on this player's input at once, and on a guess of the
 * others', going back when a guess was wrong. It owns no socket.
 */
export function netplay<Columns extends InputColumns>(app: App, options: NetplayOptions<Columns>): Netplay<Columns>;
export function netplay(app: App, options: NetplayOptions): Netplay {
  if (!(app instanceof App)) throwBadArgument('The app', 'an App', app);
  return new Match(app, options);
}
