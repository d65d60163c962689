import { entityFromNumber, entityToNumber } from '../../../core/schema/entity.js';
import type { EventDefinition } from '../../../core/schema/event.js';
import { Kind } from '../../../core/schema/fields.js';
import { eventValue, Value } from '../../../core/schema/value.js';
import { type EventTrigger, eventTriggerOf } from '../../../internal/replication.js';
import { IntList, withRoom } from '../arrays.js';
import type { ProtocolDefinition } from '../protocol.js';
import { Fate } from './replicas.js';
import type { Stage } from './stage.js';

const enum Cell {
  Type,
  /** A local slot, or -1. */
  Target,
  NumberAt,
  ObjectAt,
  Count,
}

/** A packet's events, read and checked but not yet triggered. */
export class StagedEvents {
  private readonly triggers: EventTrigger[];
  private readonly records = new IntList();
  private readonly values = new Value(new Float64Array(0), 0, []);
  private numberTop = 0;
  private objectTop = 0;

  constructor(
    private readonly stage: Stage,
    private readonly types: ProtocolDefinition['events'],
  ) {
    this.triggers = types.map(({ type }) => eventTriggerOf(stage.core, eventValue(type)));
  }

  /** One whose target the client lacks is dropped. */
  read(): void {
    const { types, records } = this;
    const { reader, replicas } = this.stage;
    for (let type = reader.nextIndex(-1, types.length); type >= 0; type = reader.nextIndex(-1, types.length)) {
      const remote = reader.varint();
      const target = remote === 0 ? -1 : replicas.findHandle(remote);
      if (remote === 0 || target >= 0) {
        records.push(type);
        records.push(target);
        records.push(this.numberTop);
        records.push(this.objectTop);
      }
      this.readFields(types[type].definition);
    }
  }

  private readFields({ fields, numberCount }: EventDefinition): void {
    const { values, numberTop } = this;
    const { reader, replicas } = this.stage;
    values.numbers = withRoom(values.numbers, numberTop + numberCount);
    const { numbers, objects } = values;
    for (let i = 0; i < fields.length; i++) {
      const { kind, length } = fields[i].type;
      const at = numberTop + fields[i].at;
      if (kind >= Kind.Str) objects[this.objectTop++] = kind === Kind.Str ? reader.string() : undefined;
      else for (let k = 0; k < (length || 1); k++) reader.number(kind, numbers, at + k);
      if (kind === Kind.Entity) numbers[at] = entityToNumber(replicas.localOf(numbers[at] & 0x3fffffff));
    }
    this.numberTop += numberCount;
  }

  /** Triggers those whose targets the packet takes away, or all the others. */
  trigger(forGoing: boolean): void {
    const { values, triggers } = this;
    const { replicas } = this.stage;
    const { items, count } = this.records;
    for (let at = 0; at < count; at += Cell.Count) {
      const target = items[at + Cell.Target];
      const fate = target < 0 ? Fate.None : replicas.fates[target];
      if (fate === Fate.Cancelled || fate > Fate.Cancelled !== forGoing) continue;
      values.at = items[at + Cell.NumberAt];
      values.objectAt = items[at + Cell.ObjectAt];
      triggers[items[at + Cell.Type]].apply(entityFromNumber(target < 0 ? 0 : replicas.localAt(target)), values);
    }
  }

  clear(): void {
    for (let i = 0; i < this.objectTop; i++) this.values.objects[i] = undefined;
    this.records.count = this.numberTop = this.objectTop = 0;
  }
}
