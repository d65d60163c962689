import { entityFromNumber, entityToNumber } from '../../../core/schema/entity.js';
import type { Core } from '../../../internal/core.js';
import { pairTypeOf } from '../../../internal/data.js';
import type { Encoded } from '../../shared/bytes.js';
import { attempt, type CodecDefinition, type LoadContext } from '../../shared/codec.js';
import { pathOf } from '../../shared/options.js';
import { EMPTY, IntList, setBit, withRoom } from '../arrays.js';
import { throwBadPacket, throwNoRoom } from '../errors.js';
import { Limit } from '../format.js';
import { Changes } from './changes.js';
import { PacketReader } from './packet-reader.js';
import { Fate, Replicas } from './replicas.js';

/** The packet at hand: the entities that it brings and takes, and what its tables share while they are read. */
export class Stage {
  reader = new PacketReader();
  readonly replicas: Replicas;
  readonly changes: Changes;
  /** What codecs are given. */
  private readonly context: LoadContext;
  isFresh = false;
  /** Whether the packet is read only for `sample`, ahead of its time. */
  isPreview = false;
  /** Whether any of its arrivals may be `Kept`. */
  keeps = false;
  /** Whether a replica that the packet brings again is taken for the same entity. */
  mayKeep = true;
  /** How many local slots every array by slot must cover. */
  room = 0;
  /** The local slots of the packet's arrivals, in its order. A fresh packet's include those that are kept. */
  readonly arrivals = new IntList();
  /** Local slots. In a fresh packet, it also has those that turned out to be kept. */
  readonly going = new IntList();
  /** The local slots of the predicted entities that it makes replicas of. */
  private readonly adopted = new IntList();
  /** For the table at hand: lists of local slots, with -1 for an entity that the client lacks, and bits by local slot. */
  readonly rows = new IntList();
  readonly someRows = new IntList();
  mentioned: Int32Array = EMPTY;
  differs: Int32Array = EMPTY;
  /** Of those `going`, a bit for each that stays until the events have fired. */
  lingering: Int32Array = EMPTY;

  constructor(
    readonly core: Core,
    version: number,
  ) {
    this.replicas = new Replicas(core.entities);
    this.changes = new Changes(core.stores);
    this.context = { version, remap: (remote) => this.replicas.localOf(entityToNumber(remote)) };
  }

  decode(codec: CodecDefinition, data: Encoded): unknown {
    return attempt(`codec of ${pathOf(codec)}`, () => codec.decode(data, this.context, this.core.debug));
  }

  /** Reads a set of the server's slots into `rows`. */
  readRows(): IntList {
    const { rows, replicas } = this;
    this.reader.set(rows, replicas.slotMask + 1);
    const { items, count } = rows;
    for (let k = 0; k < count; k++) items[k] = replicas.find(items[k]);
    return rows;
  }

  /** Reads an entity given as its slot + 1, or 0. Returns its local slot, or -1. */
  readName(): number {
    const name = this.reader.varint();
    return name === 0 ? -1 : this.replicas.find(name - 1);
  }

  readLeavers(): void {
    this.grow(0);
    this.readGoing(Fate.Despawned);
    this.readGoing(Fate.Hidden);
    if (this.isFresh)
      for (let slot = 0; slot < this.room; slot++) if (this.replicas.has(slot)) this.dismiss(slot, Fate.Hidden);
  }

  /** Makes an entity of the client's own the replica of one that is about to arrive. */
  adopt(local: number, remote: number): void {
    this.adopted.push(local & this.core.entities.slotMask);
    this.replicas.add(local, remote);
  }

  /** Reads who comes, and reserves their handles. */
  readArrivals(): void {
    const { reader, replicas, rows } = this;
    reader.set(rows, replicas.slotMask + 1);
    reader.requireLeft(rows.count);
    this.grow(rows.count);
    replicas.preload(this.going);
    this.readHandles(rows);
    this.reserve(rows);
  }

  private grow(arrivals: number): void {
    const { entities } = this.core;
    const words = Math.min(entities.topWord + ((arrivals + 31) >> 5), (entities.capacity + 31) >> 5);
    if (words * 32 <= this.room) return;
    this.replicas.grow(words * 32);
    this.changes.grow(words * 32);
    this.mentioned = withRoom(this.mentioned, words);
    this.differs = withRoom(this.differs, words);
    this.lingering = withRoom(this.lingering, words);
    this.room = words * 32;
  }

  private readGoing(fate: Fate): void {
    const { items, count } = this.readRows();
    if (this.isFresh && count > 0) throwBadPacket('it is a first packet, yet it takes entities away');
    for (let k = 0; k < count; k++) if (items[k] >= 0) this.dismiss(items[k], fate);
  }

  dismiss(slot: number, fate: Fate): void {
    this.going.push(slot);
    this.replicas.fates[slot] = fate;
  }

  /** A pair cannot, since another may come with the same ends. */
  linger(slot: number): void {
    const { stores } = this.core;
    for (let i = 0; i < stores.length; i++)
      if (stores[i].has(slot) && pairTypeOf(stores[i].definition)?.definition === stores[i].definition) return;
    setBit(this.lingering, slot);
  }

  /** Turns the arrivals' slots into the server's handles, negated for those that have just been spawned. */
  private readHandles({ items, count }: IntList): void {
    const { replicas, reader, isFresh } = this;
    const { spare, capacity } = this.core.entities;
    const slotBits = 32 - Math.clz32(replicas.slotMask);
    const arrivals = this.arrivals.reserve(count);
    let wanted = 0;
    for (let k = 0; k < count; k++) {
      const entry = reader.varint();
      if (entry < 2 || entry >> 1 >= 1 << (Limit.HandleBits - slotBits)) throwBadPacket('a handle is out of range');
      const remote = ((entry >> 1) << slotBits) | items[k];
      const present = replicas.find(items[k]);
      if (present >= 0 && replicas.remoteAt(present) !== remote)
        throwBadPacket('it brings an entity to a slot that has one');
      arrivals[k] = isFresh && this.mayKeep ? replicas.findHandle(remote) : present;
      items[k] = entry & 1 ? -remote : remote;
      if (arrivals[k] < 0) wanted++;
    }
    this.keeps = isFresh || wanted < count;
    if (wanted > spare) throwNoRoom(wanted, spare, capacity);
  }

  /** Gives a local entity to each of the arrivals that has none. */
  private reserve({ items: remotes, count }: IntList): void {
    const { replicas, arrivals } = this;
    const { entities } = this.core;
    this.someRows.count = 0;
    const locals = this.someRows.reserve(count);
    for (let k = 0; k < count; k++) {
      locals[k] = arrivals.items[k] < 0 ? entityToNumber(entities.reserve()) : 0;
      if (locals[k] !== 0) arrivals.items[k] = locals[k] & entities.slotMask;
    }
    arrivals.count = count;
    replicas.preload(arrivals);
    for (let k = 0; k < count; k++) {
      if (locals[k] !== 0) replicas.add(locals[k], Math.abs(remotes[k]));
      replicas.fates[arrivals.items[k]] = locals[k] === 0 ? Fate.Kept : remotes[k] < 0 ? Fate.Spawned : Fate.Shown;
    }
  }

  /** Gives back the handles of a packet that is refused. */
  giveBack(): void {
    const { replicas, arrivals } = this;
    for (let k = 0; k < arrivals.count; k++) {
      const slot = arrivals.items[k];
      if (replicas.fates[slot] === Fate.Kept) continue;
      this.core.giveBack(entityFromNumber(replicas.localAt(slot)));
      replicas.delete(slot);
    }
    for (let k = 0; k < this.adopted.count; k++) replicas.delete(this.adopted.items[k]);
  }

  /** Forgets the packet, applied or not. */
  clear(): void {
    this.forget(this.arrivals);
    this.replicas.preload(this.going);
    this.forget(this.going);
    this.changes.clear();
    this.adopted.count = 0;
  }

  private forget(slots: IntList): void {
    const { replicas } = this;
    for (let k = 0; k < slots.count; k++) {
      const slot = slots.items[k];
      if (replicas.fates[slot] >= Fate.Cancelled && !replicas.has(slot)) replicas.delete(slot);
      replicas.fates[slot] = Fate.None;
      this.lingering[slot >> 5] = 0;
    }
    slots.count = 0;
  }
}
