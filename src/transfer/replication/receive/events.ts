import { entityFromNumber, NO_ENTITY } from '../../../core/schema/entity.js';
import { Value } from '../../../core/schema/value.js';
import { type Dispatcher, dispatcherOf } from '../../../internal/replication.js';
import { IntList, withRoom } from '../arrays.js';
import { throwBadPacket } from '../errors.js';
import type { EventSpec } from '../protocol.js';
import { Fate } from './replicas.js';
import type { Stage } from './stage.js';

const enum Cell {
  Type,
  /** A local handle, or 0. */
  Target,
  NumberAt,
  ObjectAt,
  /** Where the event's first hop is. */
  First,
  /** In a first hop: what the whole event `Names`. */
  Names,
  Count,
}

const enum Names {
  Arrival = 1,
  Leaver = 2,
}

/**
 * The hops of a packet's events, read and checked but not yet triggered. An event fires while all that it names is
 * alive: after the packet, or before it if it names a leaver. If it names an arrival too, that leaver lingers.
 */
export class StagedEvents {
  private readonly dispatchers: Dispatcher[];
  private readonly hops = new IntList();
  private readonly values = new Value(new Float64Array(0), 0, []);
  /** The slots of the leavers that the event at hand names. */
  private readonly leavers = new IntList();
  private objectTop = 0;

  constructor(
    private readonly stage: Stage,
    private readonly specs: readonly EventSpec[],
  ) {
    this.dispatchers = specs.map(({ definition }) => dispatcherOf(stage.core, definition));
  }

  /** An event ends at a hop that the client lacks. */
  read(): void {
    const { specs, hops, values } = this;
    const { reader } = this.stage;
    values.at = 0;
    for (let code = reader.varint(), first = -1; code > 0; code = reader.varint()) {
      const type = (code - 1) >> 1;
      if (type >= specs.length) throwBadPacket('an event is of no listed type');
      const { definition, references } = specs[type];
      const remote = reader.varint();
      values.numbers = withRoom(values.numbers, values.at + definition.numberCount);
      values.objectAt = this.objectTop;
      this.objectTop += definition.objectCount;
      reader.fields(definition, values);
      if ((code & 1) === 0) first = hops.count;
      else if (first >= 0 && hops.items[first + Cell.Type] !== type) throwBadPacket('a hop follows another event');
      if (remote !== 0 && this.stage.replicas.findHandle(remote) < 0) first = -1;
      if (first < 0) continue;
      const items = hops.reserve(Cell.Count);
      const at = hops.count;
      hops.count += Cell.Count;
      if (at === first) this.leavers.count = items[at + Cell.Names] = 0;
      items[at + Cell.Type] = type;
      items[at + Cell.Target] = this.name(remote, first);
      items[at + Cell.NumberAt] = values.at;
      items[at + Cell.ObjectAt] = values.objectAt;
      items[at + Cell.First] = first;
      for (let i = 0; i < references.length; i++)
        values.numbers[values.at + references[i]] = this.name(values.numbers[values.at + references[i]] | 0, first);
      values.at += definition.numberCount;
    }
  }

  /** The local handle for one that an event names, or 0. */
  private name(remote: number, first: number): number {
    const { stage, leavers } = this;
    const { replicas } = stage;
    const { items } = this.hops;
    const slot = replicas.findHandle(remote);
    if (slot < 0) return 0;
    if (replicas.isArriving(slot)) items[first + Cell.Names] |= Names.Arrival;
    else if (replicas.fates[slot] > Fate.Cancelled) {
      items[first + Cell.Names] |= Names.Leaver;
      leavers.push(slot);
    }
    while (items[first + Cell.Names] & Names.Arrival && leavers.count > 0) stage.linger(leavers.items[--leavers.count]);
    return replicas.localAt(slot);
  }

  /** Triggers those that come before the packet, or all the others. */
  trigger(isBefore: boolean): void {
    const { values, specs } = this;
    const { core, replicas } = this.stage;
    const { entities } = core;
    const { items, count } = this.hops;
    for (let at = 0; at < count; at += Cell.Count) {
      const first = items[at + Cell.First];
      if ((items[first + Cell.Names] === Names.Leaver) !== isBefore) continue;
      const { definition, references, sendsHops } = specs[items[at + Cell.Type]];
      const target = entityFromNumber(items[at + Cell.Target]);
      values.at = items[at + Cell.NumberAt];
      values.objectAt = items[at + Cell.ObjectAt];
      for (let i = 0; i < references.length; i++) {
        const index = values.at + references[i];
        if (!entities.isAlive(entityFromNumber(values.numbers[index] | 0))) values.numbers[index] = 0;
      }
      let along = definition.bubbles;
      // The server has said which replicas it visits. From the last, it goes on to an entity of the client's own.
      if (along !== null && sendsHops && target !== NO_ENTITY) {
        const above = core.storeOf(along).columns.arrays[0][entities.slot(target)] as number;
        const isLast = at + Cell.Count === count || items[at + Cell.Count + Cell.First] !== first;
        if (!isLast || replicas.has(above & entities.slotMask)) along = null;
      }
      const origin = entityFromNumber(items[first + Cell.Target]);
      this.dispatchers[items[at + Cell.Type]].dispatch(target, values, origin, along);
    }
  }

  clear(): void {
    for (let i = 0; i < this.objectTop; i++) this.values.objects[i] = undefined;
    this.hops.count = this.objectTop = 0;
  }
}
