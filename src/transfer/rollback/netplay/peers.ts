import { throwBadPacket } from '../errors.js';
import { Contact, MAX_SECONDS } from './contact.js';
import type { Inputs } from './inputs.js';
import type { NetplaySettings } from './options.js';
import { Header, type Packets } from './packet.js';

/** How much of the gap between a new reading of a lead and the average it closes. */
const SMOOTHING = 0.05;
/** After so many timeouts without a word from a player whom the others still hear, this machine is the one cut off. */
const PATIENCE = 3;

export type Send = (to: number, packet: Uint8Array) => void;

/** What this machine has heard from another. */
export class Peer {
  /** Per player, the last tick whose input it has. */
  readonly last: number[];
  /** The players that it knows to have left, as bits. */
  gone = 0;
  /** By sender, the latest packet that this machine has yet to pass on to it. */
  readonly parcels = new Map<number, Uint8Array>();
  /** How many ticks this machine runs ahead of it, on average. */
  lead = 0;
  /** A tick that it has confirmed and its checksum, until they are compared. Otherwise -1. */
  claimedTick = -1;
  claimedChecksum = 0;
  hasDiverged = false;

  constructor(
    readonly player: number,
    readonly contact: Contact,
    public tick: number,
    last: readonly number[],
  ) {
    this.last = [...last];
  }
}

/**
 * The other machines, and who has left.
 *
 * A broken link between two machines does not say which of them is at fault. So nobody is blamed for one: its packets go
 * through a third machine. A player is given up on only when every machine that this one still hears would do so too.
 * One with a bad link of its own can therefore give up on all the others, or on none.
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
  private readonly outgoing = new Header();
  private round = 0;

  constructor(
    private readonly settings: NetplaySettings,
    private readonly inputs: Inputs,
    private readonly packets: Packets,
    start: number,
    step: number,
  ) {
    // Packets come once a step, which in a slow game is seldom.
    const worth = Math.max(MAX_SECONDS, 3 * step);
    const everyone = inputs.last.map((_, player) => new Peer(player, new Contact(worth), start, inputs.last));
    this.present = everyone.filter(({ player }) => player !== settings.player);
  }

  /** `tick` is this machine's. A packet that is refused changes nothing. */
  receive(sender: number, bytes: Uint8Array, tick: number): void {
    const { header } = this;
    const { player } = this.settings;
    if (this.find(sender) === undefined) return;
    this.packets.read(bytes, header, player);
    const { from, to, via } = header;
    const isOnItsWay = to === player ? via === sender : via === player && from === sender;
    if (!isOnItsWay || from === to || via === to) {
      throwBadPacket(`it is from player ${from} to ${to}, and came from ${sender} to ${player}`);
    }
    // A copy, since the caller may use its buffer again.
    if (to !== player) this.find(to)?.parcels.set(from, new Uint8Array(bytes));
    else this.take(this.find(from), bytes, tick);
  }

  private find(player: number): Peer | undefined {
    return this.present.find((one) => one.player === player);
  }

  private take(peer: Peer | undefined, bytes: Uint8Array, tick: number): void {
    if (peer === undefined) return;
    const { header, inputs } = this;
    const { player, frames, delay } = this.settings;
    const { from } = header;
    if ((header.gone & (1 << player)) !== 0) throwBadPacket('it is for a player who has left');
    // Nobody can run more than `frames` past this machine's inputs.
    const own = inputs.last[player];
    const isPossible = header.last[player] <= own && Math.max(...header.last) <= own + frames + delay;
    if (!isPossible || header.tick + delay !== header.last[from] || header.confirmed > header.tick) {
      throwBadPacket('its ticks cannot be those of this match');
    }
    this.packets.takeInputs(bytes, header);
    for (let i = 0; i < peer.last.length; i++) peer.last[i] = Math.max(peer.last[i], header.last[i]);
    peer.gone |= header.gone;
    peer.contact.hear(header.via === from, header.unheard, header.overdue);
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

  /** Lets time pass, and drops those on whom all agree. Returns whether this machine is cut off, and must leave. */
  wait(seconds: number): boolean {
    const { present } = this;
    const { timeout } = this.settings;
    let overdue = 0;
    let agreed = -1;
    let isInTouch = false;
    let isStuck = false;
    for (const { player, contact } of present) {
      contact.wait(seconds);
      isStuck ||= contact.silence > PATIENCE * timeout;
      if (contact.debt > timeout) overdue |= 1 << player;
      else {
        isInTouch = true;
        agreed &= contact.overdue;
      }
    }
    if (overdue === 0) return false;
    if (!isInTouch || isStuck) return true;
    this.drop(overdue & agreed);
    return false;
  }

  dropAll(): void {
    for (const { player } of this.present) this.drop(1 << player);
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

  /** Sends each peer its packet, and where the link to it seems broken, another by way of a third machine. */
  sendToAll(tick: number, confirmed: number, checksum: number, isGoodbye: boolean, send: Send): void {
    const { player, timeout } = this.settings;
    // Not the one that packets are read into, since `send` may deliver an answer at once.
    const header = this.outgoing;
    header.from = player;
    header.gone = this.gone | (isGoodbye ? 1 << player : 0);
    header.tick = tick;
    header.confirmed = confirmed;
    header.checksum = checksum;
    header.unheard = header.overdue = 0;
    for (const peer of this.present) {
      if (!peer.contact.isDirect) header.unheard |= 1 << peer.player;
      if (peer.contact.debt > timeout) header.overdue |= 1 << peer.player;
    }
    this.round++;
    for (const peer of this.present) {
      header.to = peer.player;
      header.via = player;
      header.lead = tick - peer.tick;
      send(peer.player, this.packets.write(header, peer.last));
      header.via = this.detourTo(peer);
      if (header.via >= 0) send(header.via, this.packets.write(header, peer.last));
    }
  }

  /** A player who can pass a packet on to this peer, or -1 if none is needed. With no news of the peer, each has a turn. */
  private detourTo(peer: Peer): number {
    const { contact } = peer;
    const own = 1 << this.settings.player;
    if (contact.isDirect && (contact.unheard & own) === 0) return -1;
    const others = this.present.filter((other) => other !== peer);
    const isOpen = ({ player, contact: theirs }: Peer): boolean =>
      !theirs.isSilent && (theirs.unheard & own) === 0 && (contact.unheard & (1 << player)) === 0;
    const known = contact.isSilent ? undefined : others.find(isOpen);
    return (known ?? others[this.round % others.length])?.player ?? -1;
  }

  /** Passes on the packets that have come for others. */
  forward(send: Send): void {
    for (const { player, parcels } of this.present) {
      if (parcels.size === 0) continue;
      const packets = [...parcels.values()];
      parcels.clear();
      for (const packet of packets) send(player, packet);
    }
  }
}
