import type { Entity } from '../../../core/api/entity.js';
import type { Resource } from '../../../core/api/resource.js';
import { EcsError } from '../../../core/errors.js';
import { entityFromNumber } from '../../../core/schema/entity.js';
import type { Core } from '../../../internal/core.js';
import type { Keeper, Rewrite, Rewriter } from '../../../internal/data.js';
import { abandon } from '../../../internal/replication.js';
import { followResource } from '../../../internal/states.js';
import type { CodecDefinition } from '../../shared/codec.js';
import { keepResource, putResource } from '../../shared/resources.js';
import { hasBit } from '../arrays.js';
import { throwUnsettled } from '../errors.js';
import type { Blend } from '../interpolate/blend.js';
import { Frames } from '../interpolate/frames.js';
import type { ProtocolDefinition } from '../protocol.js';
import { StagedEvents } from './events.js';
import { Header } from './header.js';
import { StagedLinks } from './links.js';
import { ExactTable, OwnedRows } from './owned.js';
import type { PacketReader } from './packet-reader.js';
import { PairCheck } from './pairs.js';
import { Fate } from './replicas.js';
import { type Requirement, requirementsOf } from './requirements.js';
import { Stage } from './stage.js';
import { StagedTable } from './table.js';

/** Why a callback of `read` is running. */
export type Cause = 'spawned' | 'shown' | 'changed' | 'hidden' | 'despawned';

/** A playhead, as its receiver knows it. */
export interface Queue {
  /** The owned section of the last packet to arrive. */
  readonly newest: OwnedRows;
  push(packet: Uint8Array): void;
  /** The receiver has closed. */
  abandon(): void;
}

/** A prediction, as its receiver knows it. */
export interface Predictor {
  /** Before the arrivals are read, and after. */
  adopt(): void;
  suppress(): void;
  /** Calls the update's `run`, and corrects. */
  apply(): void;
  /** For a packet that has arrived, and waits. */
  correct(): void;
  close(): void;
}

/** How many packets `sample` reaches back. */
const KEPT_PACKETS = 32;

/** Applies packets to one world: it reads and checks all of one, and only then changes anything. */
export class Update implements Rewrite {
  readonly isRestore = false;
  readonly stage: Stage;
  readonly header: Header;
  /** The owned section of the packet at hand. */
  readonly owned: OwnedRows;
  readonly histories: { readonly frames: Frames; readonly table: StagedTable }[];
  queue: Queue | null = null;
  predictor: Predictor | null = null;
  /** Whether a prediction's `step` is running. */
  isStepping = false;
  cause: Cause | null = null;
  private readonly tables: StagedTable[];
  private readonly links: StagedLinks[];
  private readonly pairs: PairCheck;
  private readonly requirements: Requirement[];
  private readonly events: StagedEvents;
  private readonly resources: { codec: CodecDefinition; isPresent: boolean; value: unknown }[] = [];
  /** To go back to, if the packet is refused. */
  private commandMark = 0;
  private slotMask = 0;

  constructor(
    readonly core: Core,
    private readonly protocol: ProtocolDefinition,
    interpolated: readonly Blend[],
  ) {
    const stage = new Stage(core, protocol.version);
    this.stage = stage;
    this.tables = protocol.tables.map((spec) => new (spec.relation === null ? StagedTable : StagedLinks)(stage, spec));
    this.links = this.tables.filter((table) => table instanceof StagedLinks);
    this.pairs = new PairCheck(stage, protocol.pairs, this.tables);
    this.requirements = requirementsOf(stage, this.tables);
    this.events = new StagedEvents(stage, protocol.events);
    this.header = new Header(protocol.hash);
    this.owned = new OwnedRows(
      protocol.tables.flatMap(({ predicted, fields }, i) =>
        predicted ? new ExactTable(this.tables[i].store, fields) : [],
      ),
    );
    this.histories = interpolated.map((blend) => ({
      frames: new Frames(core, blend, KEPT_PACKETS),
      table: this.tables[protocol.tables.findIndex(({ definition }) => definition === blend.definition)],
    }));
    for (const { store } of this.tables) core.rewriter.keeper.reserve(store);
    for (const codec of protocol.resources) followResource(core, codec);
  }

  requireSettled(call: string): void {
    this.core.requireNoCallback(call);
    if (this.core.isFlushing) throwUnsettled(call);
    if (this.isStepping) throwUnsettled(call, "a prediction's `step`");
  }

  apply(packet: PacketReader): void {
    this.stage.reader = packet;
    if (this.predictor === null) this.core.traced('read', this.run);
    else this.predictor.apply();
  }

  /** Applies the packet that `stage.reader` has open. */
  readonly run = (): void => {
    const { stage, prepare } = this;
    const { rewriter } = this.core;
    try {
      this.admit(stage.reader, prepare, true);
    } catch (error) {
      // A replica may not be what its handle now stands for, or may be held in a cycle. New ones have no such past.
      if (!stage.isFresh || !(error instanceof EcsError) || error.code !== 'BAD_PACKET') throw error;
      this.admit(stage.reader, prepare, false);
    }
    this.header.accept();
    rewriter.run(this, this.commandMark);
  };

  /** Stages a packet by `prepare`, or throws and leaves no trace of it. */
  admit(packet: PacketReader, prepare: () => void, mayKeep: boolean): void {
    const { core, stage } = this;
    this.commandMark = core.commandMark;
    this.slotMask = stage.replicas.slotMask;
    stage.reader = packet;
    stage.mayKeep = mayKeep;
    try {
      core.holdStill(prepare);
    } catch (error) {
      this.withdraw();
      throw error;
    }
  }

  /** Undoes `admit`. */
  withdraw(): void {
    this.core.discardCommands(this.commandMark);
    this.stage.giveBack();
    this.stage.replicas.slotMask = this.slotMask;
    this.clear();
  }

  /** Everything that can fail. */
  private readonly prepare = (): void => {
    const { stage, tables, requirements, histories } = this;
    this.readRows(false);
    this.pairs.run();
    this.readResources();
    this.events.read();
    stage.reader.close();
    for (let i = 0; i < tables.length; i++) tables[i].plan();
    for (let i = 0; i < requirements.length; i++) requirements[i].plan();
    for (let i = 0; i < histories.length; i++) histories[i].frames.prepare(this.header.tick, stage.room);
  };

  /** Reads the packet as far as the end of its tables. */
  readRows(isPreview: boolean): void {
    const { stage, header, tables } = this;
    const { reader } = stage;
    header.read(reader);
    stage.isFresh = header.isFresh;
    stage.isPreview = isPreview;
    if (header.isFresh) stage.replicas.slotMask = header.slotMask;
    this.owned.read(reader);
    stage.readLeavers();
    this.predictor?.adopt();
    stage.readArrivals();
    this.predictor?.suppress();
    let next = reader.nextIndex(-1, tables.length);
    for (let i = 0; i < tables.length; i++) {
      if (i === next) {
        tables[i].read(reader.byte());
        next = reader.nextIndex(i, tables.length);
      } else if (stage.keeps) tables[i].read(0);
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
    const { tables, requirements, histories, header, owned } = this;
    const { arrivals, replicas } = this.stage;
    for (let k = 0; k < arrivals.count; k++) {
      const slot = arrivals.items[k];
      if (replicas.isArriving(slot)) rewriter.redeem(entityFromNumber(replicas.localAt(slot)));
      else if (replicas.fates[slot] === Fate.Cancelled) abandon(this.core, entityFromNumber(replicas.localAt(slot)));
    }
    for (let i = 0; i < tables.length; i++) tables[i].write();
    for (let i = 0; i < requirements.length; i++) requirements[i].write();
    owned.locate(replicas);
    owned.translate(replicas);
    owned.write(this.core.entities);
    for (let i = 0; i < histories.length; i++)
      histories[i].table.record(histories[i].frames, header.tick, header.previousTick);
    if (this.resources.length > 0) this.core.holdStill(this.writeResources);
  }

  private readonly isReplica = (entity: Entity): boolean => this.carries(this.core.entities.slot(entity));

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

  /** All that the server has sent is carried, since a hook can spoil a total that this packet does not mention. */
  keep(keeper: Keeper): void {
    const { tables, protocol } = this;
    for (let i = 0; i < tables.length; i++)
      keeper.rows(tables[i].store, tables[i].store.words, protocol.tables[i].indices);
    for (let i = 0; i < protocol.resources.length; i++)
      keepResource(this.core, keeper, protocol.resources[i], protocol.version);
  }

  carries(slot: number): boolean {
    return this.stage.replicas.has(slot);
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
