import type { Component } from '../../../core/api/component.js';
import type { Entity } from '../../../core/api/entity.js';
import type { Columns, Schema } from '../../../core/api/fields.js';
import type { WorldMethods } from '../../../core/api/world.js';
import { requireOptions, throwBadArgument } from '../../../core/errors.js';
import { entityFromNumber, entityToNumber, NO_ENTITY, requireEntity } from '../../../core/schema/entity.js';
import { coreOf } from '../../../internal/core.js';
import { bytesOf } from '../../shared/bytes.js';
import { claimHandles, requireCompatible } from '../../shared/exclusion.js';
import { listOf } from '../../shared/options.js';
import { throwClosed } from '../errors.js';
import { blendOf, type Interpolated } from '../interpolate/blend.js';
import { type Frames, framesOf } from '../interpolate/frames.js';
import { type Protocol, protocolOf } from '../protocol.js';
import { PacketReader } from './packet-reader.js';
import { type Cause, Update } from './update.js';

/** The client's end: it keeps replicas of the server's entities in a world, beside that world's own. */
export interface Receiver {
  /** Applies the next packet, firing hooks and observers, or leaves it to a playhead. One that is refused changes nothing. */
  read(packet: Uint8Array | ArrayBuffer): void;
  /** The server's tick in the last packet applied, or -1 before the first. */
  readonly tick: number;
  /** In a callback of `read`: why it is running. Otherwise null. */
  readonly cause: Cause | null;
  /** The replica of one of the server's entities, or NO_ENTITY. */
  localOf(remote: Entity): Entity;
  /** The server's handle for a replica, or NO_ENTITY. */
  remoteOf(local: Entity): Entity;
  /** Columns apart from the world's, by the same slots, that hold the values at this fractional tick. Each call refills them. */
  sample<S extends Schema>(component: Component<S>, tick: number): Columns<S, false>;
  /** The replicas stay, as the world's own entities. Harmless twice. */
  close(): void;
}

/** What users hold. Once it is closed it keeps nothing alive. */
class ReceiverHandle implements Receiver {
  private lastTick = -1;
  private release: (() => void) | null;

  private reader = new PacketReader();
  private frames: Frames[];

  constructor(public update: Update | null) {
    this.frames = update?.histories.map(({ frames }) => frames) ?? [];
    this.release = update && claimHandles(update.core, 'receiver');
  }

  get tick(): number {
    return this.update?.header.lastTick ?? this.lastTick;
  }

  get cause(): Cause | null {
    return this.update?.cause ?? null;
  }

  read(packet: Uint8Array | ArrayBuffer): void {
    const update = this.update ?? throwClosed('read', 'receiver');
    update.requireSettled('read');
    const bytes = bytesOf(packet) ?? throwBadArgument('The packet', 'a Uint8Array or an ArrayBuffer', packet);
    if (update.queue !== null) update.queue.push(bytes);
    else {
      this.reader.open(bytes);
      update.apply(this.reader);
    }
  }

  localOf(remote: Entity): Entity {
    requireEntity(remote);
    if (this.update === null) return NO_ENTITY;
    const local = this.update.stage.replicas.localOf(entityToNumber(remote));
    return this.update.core.entities.isAlive(local) ? local : NO_ENTITY;
  }

  remoteOf(local: Entity): Entity {
    requireEntity(local);
    if (!this.update?.core.entities.isAlive(local)) return NO_ENTITY;
    const { replicas } = this.update.stage;
    const slot = this.update.core.entities.slot(local);
    return replicas.has(slot) ? entityFromNumber(replicas.remoteAt(slot)) : NO_ENTITY;
  }

  sample<S extends Schema>(component: Component<S>, tick: number): Columns<S, false> {
    if (this.update === null) throwClosed('sample', 'receiver');
    const frames = framesOf(this.frames, component, "the receiver's `interpolate`");
    if (typeof tick !== 'number' || Number.isNaN(tick)) throwBadArgument('The tick', 'a number', tick);
    frames.wanted[0] = tick;
    frames.sample();
    return frames.columns as Columns<S, false>;
  }

  close(): void {
    const { update } = this;
    if (update === null) return;
    this.lastTick = this.tick;
    this.release?.();
    this.update = this.release = null;
    this.reader = new PacketReader();
    this.frames = [];
    update.queue?.abandon();
    update.queue = null;
    update.predictor?.close();
  }
}

/** What is behind an open receiver. `call` names the caller in the error. */
export function updateOf(remote: Receiver, call: string): Update {
  if (!(remote instanceof ReceiverHandle)) throwBadArgument('The receiver', 'from `receiver()`', remote);
  return remote.update ?? throwClosed(call, 'receiver');
}

/** Makes a world the client of one peer. `interpolate` lists the components that `sample` is for. */
export function receiver(
  world: WorldMethods,
  protocol: Protocol,
  options: { interpolate?: readonly Interpolated[] } = {},
): Receiver {
  const core = coreOf(world);
  const definition = protocolOf(protocol);
  requireOptions(options, ['interpolate']);
  const interpolated = listOf('interpolate', options.interpolate ?? []).map(blendOf);
  for (const blend of interpolated) {
    if (!definition.tables.some((table) => table.definition === blend.definition))
      throwBadArgument('A component of `interpolate`', "one of the protocol's", blend.definition.component);
  }
  requireCompatible(core, 'receiver');
  return new ReceiverHandle(new Update(core, definition, interpolated));
}
