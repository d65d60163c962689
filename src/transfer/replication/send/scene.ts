import type { Resource } from '../../../core/api/resource.js';
import type { ResourceDefinition } from '../../../core/schema/resource.js';
import type { Core } from '../../../internal/core.js';
import type { LiveQuery } from '../../../internal/data.js';
import type { Encoded } from '../../shared/bytes.js';
import { attempt, type CodecDefinition } from '../../shared/codec.js';
import { EMPTY, withRoom } from '../arrays.js';
import type { ProtocolDefinition } from '../protocol.js';
import { keptData } from './columns.js';
import { EventQueue } from './event-queue.js';
import { Shadow } from './shadow.js';
import { SentTable } from './table.js';

/** One resource as it was at the last scan. */
export class SentResource {
  /** Null while the world lacks it. */
  data: Encoded | null = null;
  /** The count of scans when it last changed. */
  changedAt = 0;
  private next: Encoded | null = null;

  constructor(private readonly codec: CodecDefinition) {}

  prepare({ world }: Core): void {
    const { codec, data } = this;
    const resource = codec.owner as unknown as Resource<unknown>;
    // One with a `create` is there for whoever asks, so a client must not be told that it has gone.
    const isPresent = (codec.owner as ResourceDefinition).create !== undefined || world.hasResource(resource);
    const encode = (): Encoded => keptData(codec.encode(world.resource(resource)), data);
    this.next = isPresent ? attempt(`codec of ${resource.name}`, encode) : null;
  }

  scan(scans: number): void {
    if (this.next !== this.data) this.changedAt = scans;
    this.data = this.next;
  }
}

/** The replicated part of a world as it was at the last scan, and what that scan found changed. Packets are made from this alone. */
export class Scene {
  readonly tables: SentTable[];
  /** Those of the links whose sources are visible only with their targets. */
  readonly dependent: SentTable[];
  readonly resources: SentResource[];
  /** Its `changed` has the slots whose entities have died or been born. */
  readonly handles: Shadow;
  readonly slotMask: number;
  /** A bit per replicated entity. */
  members: Int32Array = EMPTY;
  /** The events that led up to the last scan, and those since. */
  events: EventQueue;
  laterEvents: EventQueue;
  /** How many words of 32 slots it covers. */
  words = 0;
  scans = 0;
  tick = 0;
  previousTick = 0;
  /** The members and the words of the scan that is being prepared. */
  private nextMembers: Int32Array = EMPTY;
  nextWords = 0;

  constructor(
    readonly core: Core,
    private readonly query: LiveQuery,
    readonly protocol: ProtocolDefinition,
  ) {
    this.tables = protocol.tables.map((spec) => new SentTable(core, spec));
    this.dependent = this.tables.filter(({ spec }) => spec.relation?.linkedDespawn);
    this.resources = protocol.resources.map((codec) => new SentResource(codec));
    this.handles = new Shadow(core.entities.handles, 1, 4);
    this.slotMask = core.entities.slotMask;
    this.events = new EventQueue(protocol.events);
    this.laterEvents = new EventQueue(protocol.events);
  }

  /** Whether the entity was alive at the last scan. */
  has(handle: number): boolean {
    const slot = handle & this.slotMask;
    return handle > 0 && slot < this.words * 32 && this.handles.copy[slot] === handle;
  }

  /** All of a scan that can fail: it allocates, and runs codecs. */
  prepare(): void {
    const { core, tables, resources, protocol } = this;
    const words = core.entities.topWord;
    this.nextWords = words;
    this.handles.grow(words);
    this.members = withRoom(this.members, words);
    this.nextMembers = withRoom(this.nextMembers, words);
    const { nextMembers } = this;
    const matches = this.query.peek().words;
    for (let word = 0; word < words; word++) nextMembers[word] = matches[word];
    for (let i = 0; i < protocol.pairs.length; i++) {
      const pairs = core.storeOf(protocol.pairs[i].type.definition).words;
      for (let word = 0; word < words; word++) nextMembers[word] |= pairs[word];
    }
    for (let i = 0; i < tables.length; i++) tables[i].prepare(nextMembers, words);
    for (let i = 0; i < resources.length; i++) resources[i].prepare(core);
  }

  scan(tick: number): void {
    const { tables, resources, handles, members, events, nextWords: words } = this;
    this.words = words;
    this.members = this.nextMembers;
    this.nextMembers = members;
    this.events = this.laterEvents;
    this.laterEvents = events;
    events.clear();
    this.previousTick = this.scans++ === 0 ? tick : this.tick;
    this.tick = tick;
    handles.scan(null, words);
    for (let i = 0; i < tables.length; i++) tables[i].scan(handles.changed, words);
    for (let i = 0; i < resources.length; i++) resources[i].scan(this.scans);
  }
}
