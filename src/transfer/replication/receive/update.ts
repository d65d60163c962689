import type { Entity } from '../../../core/api/entity.js';
import type { Resource } from '../../../core/api/resource.js';
import { EcsError } from '../../../core/errors.js';
import { entityFromNumber } from '../../../core/schema/entity.js';
import type { Core } from '../../../internal/core.js';
import type { Rewrite, Rewriter } from '../../../internal/data.js';
import { abandon } from '../../../internal/replication.js';
import { followResource } from '../../../internal/states.js';
import type { CodecDefinition } from '../../shared/codec.js';
import { putResource } from '../../shared/resources.js';
import { hasBit } from '../arrays.js';
import { throwBadPacket, throwOutOfSequence, throwProtocolMismatch, throwRepeated } from '../errors.js';
import { Limit, Packet } from '../format.js';
import type { ProtocolDefinition } from '../protocol.js';
import { StagedEvents } from './events.js';
import { History } from './history.js';
import { StagedLinks } from './links.js';
import { PairCheck } from './pairs.js';
import { Fate } from './replicas.js';
import { type Requirement, requirementsOf } from './requirements.js';
import { Stage } from './stage.js';
import { StagedTable } from './table.js';

/** Why a callback of `read` is running. */
export type Cause = 'spawned' | 'shown' | 'changed' | 'hidden' | 'despawned';

/** Applies packets to one world: it reads and checks all of one, and only then changes anything. */
export class Update implements Rewrite {
  readonly isRestore = false;
  readonly stage: Stage;
  readonly histories: History[];
  tick = -1;
  cause: Cause | null = null;
  private readonly tables: StagedTable[];
  private readonly links: StagedLinks[];
  private readonly pairs: PairCheck;
  private readonly requirements: Requirement[];
  private readonly events: StagedEvents;
  private readonly resources: { codec: CodecDefinition; isPresent: boolean; value: unknown }[] = [];
  /** That of the next packet, or -1 while only a fresh one will do. */
  private sequence = -1;
  /** That of the first packet of `tick`. */
  private firstOfTick = 0;
  private readonly header = { sequence: 0, tick: 0, previousTick: 0 };

  /** `interpolated` has indices of tables. */
  constructor(
    readonly core: Core,
    private readonly protocol: ProtocolDefinition,
    interpolated: readonly number[],
  ) {
    const stage = new Stage(core, protocol.version);
    this.stage = stage;
    this.tables = protocol.tables.map((spec) => new (spec.relation === null ? StagedTable : StagedLinks)(stage, spec));
    this.links = this.tables.filter((table) => table instanceof StagedLinks);
    this.pairs = new PairCheck(stage, protocol.pairs, this.tables);
    this.requirements = requirementsOf(stage, this.tables);
    this.events = new StagedEvents(stage, protocol.events);
    this.histories = interpolated.map((index) => new History(stage, this.tables[index]));
    for (const codec of protocol.resources) followResource(core, codec);
  }

  /** Applies the packet that `stage.reader` has open. */
  readonly run = (): void => {
    const { core, stage, header } = this;
    const { rewriter, commandMark } = core;
    try {
      this.admit(true);
    } catch (error) {
      // A replica may not be what its handle now stands for, or may be held in a cycle. New ones have no such past.
      if (!stage.isFresh || !(error instanceof EcsError) || error.code !== 'BAD_PACKET') throw error;
      this.admit(false);
    }
    if (header.tick !== this.tick) this.firstOfTick = header.sequence;
    this.tick = header.tick;
    this.sequence = (header.sequence + 1) & Limit.Sequence;
    rewriter.run(this, commandMark);
  };

  /** Stages the packet, or throws and leaves no trace of it. */
  private admit(mayKeep: boolean): void {
    const { core, stage } = this;
    const { commandMark } = core;
    const { slotMask } = stage.replicas;
    stage.mayKeep = mayKeep;
    stage.reader.rewind();
    try {
      core.holdStill(this.prepare);
    } catch (error) {
      core.discardCommands(commandMark);
      stage.giveBack();
      stage.replicas.slotMask = slotMask;
      this.clear();
      throw error;
    }
  }

  /** Everything that can fail. */
  private readonly prepare = (): void => {
    const { stage, tables, requirements, histories } = this;
    this.readHeader();
    stage.readEntities();
    this.readTables();
    this.pairs.run();
    this.readResources();
    this.events.read();
    stage.reader.close();
    for (let i = 0; i < tables.length; i++) tables[i].plan();
    for (let i = 0; i < requirements.length; i++) requirements[i].plan();
    for (let i = 0; i < histories.length; i++) histories[i].prepare(this.header.tick);
  };

  private readHeader(): void {
    const { stage, header } = this;
    const { reader } = stage;
    const { data } = reader;
    const kind = reader.byte();
    if (kind !== Packet.Fresh && kind !== Packet.Update) throwBadPacket('it is no packet');
    if (data.getInt32(reader.take(4), true) !== this.protocol.hash) throwProtocolMismatch();
    stage.isFresh = kind === Packet.Fresh;
    header.sequence = data.getUint16(reader.take(2), true);
    if (!stage.isFresh && header.sequence !== this.sequence) throwOutOfSequence(header.sequence, this.sequence);
    const tick = data.getInt32(reader.take(4), true);
    const gap = reader.varint();
    if (gap > tick || tick > Limit.Varint || (!stage.isFresh && tick < this.tick))
      throwBadPacket('its tick is out of range');
    header.tick = tick;
    header.previousTick = tick - gap;
    if (!stage.isFresh) return;
    const wasRead =
      ((header.sequence - this.firstOfTick) & Limit.Sequence) < ((this.sequence - this.firstOfTick) & Limit.Sequence);
    if (tick < this.tick || (tick === this.tick && wasRead)) throwRepeated(tick);
    const slotBits = reader.byte();
    if (slotBits > Limit.SlotBits) throwBadPacket('its handles are too wide');
    stage.replicas.slotMask = (1 << slotBits) - 1;
  }

  private readTables(): void {
    const { tables } = this;
    const { reader, isFresh } = this.stage;
    let next = reader.nextIndex(-1, tables.length);
    for (let i = 0; i < tables.length; i++) {
      if (i === next) {
        tables[i].read(reader.byte());
        next = reader.nextIndex(i, tables.length);
      } else if (isFresh) tables[i].read(0);
    }
  }

  private readResources(): void {
    const { resources: codecs } = this.protocol;
    const { reader } = this.stage;
    for (let i = reader.nextIndex(-1, codecs.length); i >= 0; i = reader.nextIndex(i, codecs.length)) {
      const isPresent = reader.byte() !== 0;
      const value = isPresent ? this.stage.decode(codecs[i], reader.blob()) : undefined;
      this.resources.push({ codec: codecs[i], isPresent, value });
    }
  }

  /** Links come down before the despawns, or a child that moved as its parent died would be lost to the cascade. */
  leave(rewriter: Rewriter): void {
    const { changes, replicas } = this.stage;
    this.cause = 'despawned';
    this.events.trigger(true);
    this.cause = 'changed';
    for (let k = 0; k < changes.slots.count; k++) {
      const slot = changes.slots.items[k];
      if (replicas.isArriving(slot)) continue;
      changes.note(slot, rewriter);
      rewriter.fireLeaving(slot);
      changes.detachRemoved(slot);
    }
    this.despawn(rewriter, false);
  }

  private despawn(rewriter: Rewriter, isLingering: boolean): void {
    const { going, replicas, lingering } = this.stage;
    for (let k = 0; k < going.count; k++) {
      const slot = going.items[k];
      const fate = replicas.fates[slot];
      if (fate === Fate.Kept || hasBit(lingering, slot) !== isLingering) continue;
      this.cause = fate === Fate.Despawned ? 'despawned' : 'hidden';
      rewriter.despawn(slot);
    }
    this.cause = 'changed';
  }

  write(rewriter: Rewriter): void {
    const { tables, requirements, histories, header } = this;
    const { arrivals, replicas } = this.stage;
    for (let k = 0; k < arrivals.count; k++) {
      const slot = arrivals.items[k];
      if (replicas.isArriving(slot)) rewriter.redeem(entityFromNumber(replicas.localAt(slot)));
      else if (replicas.fates[slot] === Fate.Cancelled) abandon(this.core, entityFromNumber(replicas.localAt(slot)));
    }
    for (let i = 0; i < tables.length; i++) tables[i].write();
    for (let i = 0; i < requirements.length; i++) requirements[i].write();
    for (let i = 0; i < histories.length; i++) histories[i].capture(header.tick, header.previousTick);
    if (this.resources.length > 0) this.core.holdStill(this.writeResources);
  }

  private readonly isReplica = (entity: Entity): boolean => this.stage.replicas.has(this.core.entities.slot(entity));

  private readonly writeResources = (): void => {
    for (const { codec, isPresent, value } of this.resources) {
      if (isPresent) putResource(this.core, codec, value, this.isReplica);
      else this.core.world.removeResource(codec.owner as unknown as Resource<unknown>);
    }
  };

  arrive(rewriter: Rewriter): void {
    const { changes, arrivals, replicas } = this.stage;
    for (let k = 0; k < arrivals.count; k++) {
      const slot = arrivals.items[k];
      if (!replicas.isArriving(slot)) continue;
      this.cause = replicas.fates[slot] === Fate.Spawned ? 'spawned' : 'shown';
      rewriter.fireSpawn(slot);
    }
    this.cause = 'changed';
    for (let k = 0; k < changes.slots.count; k++) {
      const slot = changes.slots.items[k];
      if (replicas.isArriving(slot)) continue;
      changes.note(slot, rewriter);
      rewriter.fireArriving(slot);
    }
    this.prune(rewriter);
    this.events.trigger(false);
    this.despawn(rewriter, true);
    this.prune(rewriter);
    // Before the commands that callbacks have queued, which are the client's own doing.
    this.clear();
  }

  private prune(rewriter: Rewriter): void {
    for (let i = 0; i < this.links.length; i++) this.links[i].prune(rewriter);
  }

  private clear(): void {
    const { tables, requirements, resources } = this;
    this.cause = null;
    this.stage.clear();
    this.events.clear();
    for (let i = 0; i < tables.length; i++) tables[i].clear();
    for (let i = 0; i < requirements.length; i++) requirements[i].clear();
    if (resources.length > 0) resources.length = 0;
  }
}
