import type { Entity } from '../../../core/api/entity.js';
import { throwBadArgument } from '../../../core/errors.js';
import { entityToNumber, NO_ENTITY, requireEntity } from '../../../core/schema/entity.js';
import { isBytes } from '../../shared/bytes.js';
import { hasBit } from '../arrays.js';
import { throwClosed } from '../errors.js';
import { Limit, Packet } from '../format.js';
import { EventQueue, type HandleFilter } from './event-queue.js';
import { isInputNumber, OwnedSection } from './owned.js';
import { PeerRows, type Workbench } from './peer-rows.js';
import type { Scene } from './scene.js';
import { View, Wish } from './view.js';

/** `Uint8Array<ArrayBuffer>`, which a socket asks for, in words that TypeScript before 5.7 can read too. */
type PlainBytes = ReturnType<Uint8Array['slice']>;

export interface PeerOptions {
  /** What it sees of the entities that it has been neither shown nor hidden. Default 'all'. */
  readonly sees?: 'all' | 'none';
  /**
   * How many events may wait for it. Then the oldest go, and `onWarning` hears EVENTS_DROPPED. By default it is 1,024 or
   * all those of the last scan, whichever is more.
   */
  readonly eventLimit?: number;
}

/** One client, as the server knows it. */
export interface Peer {
  /** From the next packet on, and until the entity dies. A dead one is ignored. */
  show(entity: Entity): void;
  hide(entity: Entity): void;
  /** While it sees the entity, it has its `ownerOnly` components, its `predicted` ones exactly, and the tag `Owned`. */
  own(entity: Entity, owned?: boolean): void;
  /** The world, as the next `scan` finds it, includes this client's inputs up to that number. */
  acknowledge(input: number): void;
  /** This entity is the next one that the client predicted for that input. The peer then owns it. */
  claim(entity: Entity, input: number): void;
  /**
   * All that it has not been sent, up to the last scan. The bytes are fresh, since sockets keep what they queue, unless
   * they fit `into`: the result is then a view of that.
   */
  write(into?: PlainBytes): PlainBytes;
  write(into?: Uint8Array): Uint8Array;
  /** The next packet starts afresh, as after a reconnection. What it sees and owns stays. */
  reset(): void;
  /** Harmless twice. */
  close(): void;
}

/** All that a sender keeps for one peer, and the writing of its packets. */
export class Outlet {
  readonly view: View;
  readonly owned: OwnedSection;
  isFresh = true;
  private readonly rows: PeerRows[];
  /** The events that it may hear and has not been sent. */
  private readonly events: EventQueue;
  private readonly sending: EventQueue;
  private sequence = 0;
  /** The count of scans at its last packet, and when it last took the scene's events. */
  private writtenAt = 0;
  private heardAt: number;
  private hasWarned = false;
  private mustWarn = false;

  /** Passes what it could see when the event came. The scene has negated each handle that was not in the scan before. */
  private readonly seen: HandleFilter = {
    pass: (marked) => {
      const handle = marked < 0 ? -marked : marked;
      if (this.scene.has(handle)) return this.view.nameOf(handle) === 0 ? 0 : handle;
      return marked > 0 && hasBit(this.view.justDied, handle & this.scene.slotMask) ? handle : 0;
    },
  };

  /** Passes what it can still see, or is about to be told has died. */
  private readonly stillSeen: HandleFilter = {
    pass: (handle) => {
      if (this.scene.has(handle)) return this.view.nameOf(handle) === 0 ? 0 : handle;
      return hasBit(this.view.died, handle & this.scene.slotMask) ? handle : 0;
    },
  };

  constructor(
    private readonly scene: Scene,
    private readonly bench: Workbench,
    seesAll: boolean,
    private readonly eventLimit: number | undefined,
  ) {
    this.view = new View(scene, seesAll);
    this.owned = new OwnedSection(scene, this.view);
    this.rows = scene.tables.map((table, index) => new PeerRows(table, index, this.view, bench));
    this.events = new EventQueue(scene.protocol.events);
    this.sending = new EventQueue(scene.protocol.events);
    this.heardAt = scene.scans;
    this.grow(scene.words);
  }

  grow(words: number): void {
    this.view.grow(words);
    this.owned.grow(words);
    for (let i = 0; i < this.rows.length; i++) this.rows[i].grow(words);
  }

  /** Keeps what it still needs of the last scan, which is about to be replaced. */
  leaveScan(): void {
    const { scene, rows } = this;
    this.catchUp();
    if (this.writtenAt !== scene.scans) for (let i = 0; i < rows.length; i++) rows[i].miss(scene.words);
  }

  enterScan(): void {
    this.view.advance();
    this.owned.advance();
  }

  /** Events are judged as late as can be, so that `show` counts whether it comes before `scan` or after. */
  private catchUp(): void {
    const { scene } = this;
    this.view.update();
    if (this.heardAt === scene.scans) return;
    this.heardAt = scene.scans;
    const limit = this.eventLimit ?? Math.max(1024, scene.events.count);
    if (this.events.take(scene.events, this.seen, limit) && !this.hasWarned) this.mustWarn = this.hasWarned = true;
  }

  /** Tells `onWarning` of dropped events, once between packets. It runs users' code, so it comes last in a scan. */
  warn(): void {
    if (!this.mustWarn) return;
    this.mustWarn = false;
    this.scene.core.warn('EVENTS_DROPPED', NO_ENTITY);
  }

  write(into: Uint8Array | undefined): Uint8Array {
    const { scene, rows, view, isFresh } = this;
    const { out } = this.bench;
    this.catchUp();
    // If memory runs out part way, what counts as sent is wrong, and only a fresh packet can follow.
    this.isFresh = true;
    out.at = 0;
    this.writeHeader(isFresh);
    this.owned.write(out);
    this.writeEntities(isFresh);
    for (let i = 0; i < rows.length; i++) rows[i].write(scene.words, this.writtenAt !== scene.scans);
    out.varint(0);
    this.writeResources(isFresh);
    this.sending.clear();
    this.sending.take(this.events, this.stillSeen, Limit.Varint);
    this.sending.write(out);
    const packet = out.finish(into);
    this.events.clear();
    view.died.fill(0);
    view.renewed.fill(0);
    this.sequence = (this.sequence + 1) & Limit.Sequence;
    this.writtenAt = scene.scans;
    this.isFresh = this.hasWarned = false;
    return packet;
  }

  private writeHeader(isFresh: boolean): void {
    const { protocol, tick, previousTick, slotMask } = this.scene;
    const { out } = this.bench;
    out.fixed(isFresh ? Packet.Fresh : Packet.Update, 1);
    out.fixed(protocol.hash, 4);
    out.fixed(this.sequence, 2);
    out.fixed(tick, 4);
    out.varint(tick - previousTick);
    if (isFresh) out.fixed(32 - Math.clz32(slotMask), 1);
  }

  private writeEntities(isFresh: boolean): void {
    const { words, handles, slotMask } = this.scene;
    const { visible, known, renewed, died, arriving } = this.view;
    const { out, slots, arrivals, removed: hidden, whole: despawned } = this.bench;
    const { claimed } = this.owned;
    // The client may have been wrong to predict a death, so what it claims arrives again in every eighth packet.
    const again = 0x01010101 << (this.sequence & 7);
    for (let word = 0; word < words; word++) {
      const knew = isFresh ? 0 : known[word];
      const staying = knew & visible[word] & ~renewed[word];
      despawned[word] = knew & died[word];
      hidden[word] = knew & ~staying & ~died[word];
      arriving[word] = visible[word] & (~staying | (claimed[word] & again));
      known[word] = visible[word];
    }
    slots.listBits(despawned, words);
    out.set(slots);
    slots.listBits(hidden, words);
    out.set(slots);
    arrivals.listBits(arriving, words);
    out.set(arrivals);
    const slotBits = 32 - Math.clz32(slotMask);
    for (let k = 0; k < arrivals.count; k++) {
      const slot = arrivals.items[k];
      out.varint((handles.copy[slot] >> slotBits) * 2 + (!isFresh && hasBit(renewed, slot) ? 1 : 0));
    }
  }

  private writeResources(isFresh: boolean): void {
    const { resources, scans } = this.scene;
    const { out } = this.bench;
    for (let i = 0; i < resources.length && scans > 0; i++) {
      const { data, changedAt } = resources[i];
      if (!isFresh && changedAt <= this.writtenAt && this.writtenAt > 0) continue;
      out.varint(i + 1);
      out.fixed(data === null ? 0 : 1, 1);
      if (data !== null) out.blob(data);
    }
    out.varint(0);
  }
}

/** What users hold. Once it is closed it keeps nothing alive. */
export class PeerHandle implements Peer {
  constructor(
    public outlet: Outlet | null,
    private owner: { drop(peer: PeerHandle): void } | null,
  ) {}

  private open(call: string): Outlet {
    return this.outlet ?? throwClosed(call, 'peer');
  }

  private wish(call: string, entity: Entity, wish: Wish): void {
    requireEntity(entity);
    this.open(call).view.wish(entityToNumber(entity), wish);
  }

  show(entity: Entity): void {
    this.wish('show', entity, Wish.Show);
  }

  hide(entity: Entity): void {
    this.wish('hide', entity, Wish.Hide);
  }

  own(entity: Entity, owned: boolean = true): void {
    if (typeof owned !== 'boolean') throwBadArgument('`owned`', 'true or false', owned);
    this.wish('own', entity, owned ? Wish.Own : Wish.Disown);
  }

  acknowledge(input: number): void {
    const { owned } = this.open('acknowledge');
    if (isInputNumber(input)) owned.nextAcknowledged = input | 0;
  }

  claim(entity: Entity, input: number): void {
    const { owned } = this.open('claim');
    requireEntity(entity);
    if (isInputNumber(input)) owned.claim(entityToNumber(entity), input | 0);
    this.wish('claim', entity, Wish.Own);
  }

  write(into?: Uint8Array): PlainBytes {
    const outlet = this.open('write');
    if (into !== undefined && !isBytes(into)) throwBadArgument('`into`', 'a Uint8Array', into);
    return outlet.write(into) as PlainBytes;
  }

  reset(): void {
    this.open('reset').isFresh = true;
  }

  close(): void {
    this.owner?.drop(this);
    this.outlet = this.owner = null;
  }
}
