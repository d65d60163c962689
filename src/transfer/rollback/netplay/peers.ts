import { throwBadPacket } from '../errors.js';
import type { Inputs } from './inputs.js';
import type { NetplaySettings } from './options.js';
import { Header, type Packets } from './packet.js';

/** How much of the gap between a new reading of a lead and the average it closes. */
const SMOOTHING = 0.05;

/** What this machine has heard from another. */
export class Peer {
  /** Per player, the last tick whose input it has. */
  readonly last: number[];
  /** The players that it knows to have left, as bits. */
  gone = 0;
  /** Seconds since its last packet. */
  silence = 0;
  /** How many ticks this machine runs ahead of it, on average. */
  lead = 0;
  /** A tick that it has confirmed and its checksum, until they are compared. Otherwise -1. */
  claimedTick = -1;
  claimedChecksum = 0;
  hasDiverged = false;

  constructor(
    readonly player: number,
    public tick: number,
    last: readonly number[],
  ) {
    this.last = [...last];
  }
}

/**
 * The other machines, and who has left.
 *
 * The machines that remain must agree on the last input of one who has left, and each may have had a different part of
 * them. So once any of them says that a player has gone, none takes that player's packets any more, and they pass on to
 * each other what they have. That is complete when they all name the same players, and none has more than this one.
 */
export class Peers {
  /** Those who have not left. */
  present: readonly Peer[];
  private gone = 0;
  private readonly header = new Header();

  constructor(
    private readonly settings: NetplaySettings,
    private readonly inputs: Inputs,
    private readonly packets: Packets,
    start: number,
  ) {
    const everyone = inputs.last.map((_, player) => new Peer(player, start, inputs.last));
    this.present = everyone.filter(({ player }) => player !== settings.player);
  }

  /** `tick` is this machine's. A packet that is refused changes nothing. */
  receive(from: number, bytes: Uint8Array, tick: number): void {
    const { header, inputs } = this;
    const { player, frames, delay } = this.settings;
    const peer = this.present.find((one) => one.player === from);
    if (peer === undefined) return;
    this.packets.read(bytes, header);
    if (header.from !== from || header.to !== player) {
      throwBadPacket(`it is from player ${header.from} to ${header.to}, and came from ${from} to ${player}`);
    }
    if ((header.gone & (1 << player)) !== 0) {
      this.drop(1 << from);
      return;
    }
    // Nobody can run more than `frames` past this machine's inputs.
    const own = inputs.last[player];
    const isPossible = header.last[player] <= own && Math.max(...header.last) <= own + frames + delay;
    if (!isPossible || header.tick + delay !== header.last[from] || header.confirmed > header.tick) {
      throwBadPacket('its ticks cannot be those of this match');
    }
    this.packets.takeInputs(bytes, header);
    for (let i = 0; i < peer.last.length; i++) peer.last[i] = Math.max(peer.last[i], header.last[i]);
    peer.gone |= header.gone;
    peer.silence = 0;
    if (header.tick >= peer.tick) {
      // Both sides count the time on the way as a lead, so it drops out of the difference.
      peer.lead += SMOOTHING * ((tick - header.tick - header.lead) / 2 - peer.lead);
      peer.tick = header.tick;
    }
    if (peer.claimedTick < 0) {
      peer.claimedTick = header.confirmed;
      peer.claimedChecksum = header.checksum;
    }
    this.drop(header.gone);
  }

  /** Counts these players, as bits, as gone. */
  drop(players: number): void {
    if ((players & ~this.gone) === 0) return;
    this.gone |= players;
    this.present = this.present.filter(({ player }) => (this.gone & (1 << player)) === 0);
  }

  /**
   * Lets time pass, and drops those who have been silent for too long. A machine that hears nobody is probably at fault
   * itself. It gives up on all at once, or it would tell some of them to drop the others.
   */
  wait(seconds: number): void {
    const { timeout } = this.settings;
    let overdue = 0;
    let least = Number.POSITIVE_INFINITY;
    for (const peer of this.present) {
      peer.silence += seconds;
      least = Math.min(least, peer.silence);
      if (peer.silence > timeout) overdue |= 1 << peer.player;
    }
    if (least < timeout / 2 || least > timeout) this.drop(overdue);
  }

  /** A player who has gone and whose last input has just become certain, or -1. */
  nextLeaver(): number {
    const { last, isOver } = this.inputs;
    for (let player = 0; this.gone >> player !== 0; player++) {
      if ((this.gone & (1 << player)) === 0 || isOver[player]) continue;
      if (this.present.some((peer) => peer.gone !== this.gone || peer.last[player] > last[player])) continue;
      isOver[player] = true;
      return player;
    }
    return -1;
  }

  /** How many ticks this machine runs ahead of the slowest. */
  lead(): number {
    let most = 0;
    for (let i = 0; i < this.present.length; i++) most = Math.max(most, this.present[i].lead);
    return most;
  }

  packetFor(peer: Peer, tick: number, confirmed: number, checksum: number, isGoodbye: boolean): Uint8Array {
    const { header } = this;
    header.from = this.settings.player;
    header.to = peer.player;
    header.gone = this.gone | (isGoodbye ? 1 << header.from : 0);
    header.lead = tick - peer.tick;
    header.tick = tick;
    header.confirmed = confirmed;
    header.checksum = checksum;
    return this.packets.write(header, peer.last);
  }
}
