import type { Component } from '../../../core/api/component.js';
import type { Entity } from '../../../core/api/entity.js';
import type { Columns, Schema } from '../../../core/api/fields.js';
import type { WorldMethods } from '../../../core/api/world.js';
import { requireOptions, throwBadArgument } from '../../../core/errors.js';
import { entityFromNumber, entityToNumber, NO_ENTITY, requireEntity } from '../../../core/schema/entity.js';
import { definitionOf } from '../../../core/schema/value.js';
import { coreOf } from '../../../internal/core.js';
import { claimHandles, requireCompatible } from '../../../internal/rollback-exclusion.js';
import { isBytes } from '../arrays.js';
import { throwClosed, throwUnsettled } from '../errors.js';
import { listOf, type Protocol, protocolOf } from '../protocol.js';
import type { History } from './history.js';
import { type Cause, Update } from './update.js';

/** The client's end: it keeps replicas of the server's entities in a world, beside that world's own. */
export interface Receiver {
  /** Applies the next packet, firing hooks and observers. One that is refused leaves the world as it was. */
  read(packet: Uint8Array | ArrayBuffer): void;
  /** The server's tick in the last packet, or -1 before the first. */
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

function bytesOf(packet: unknown): Uint8Array {
  if (isBytes(packet)) return packet;
  if (!/ArrayBuffer]$/.test(Object.prototype.toString.call(packet))) {
    throwBadArgument('The packet', 'a Uint8Array or an ArrayBuffer', packet);
  }
  // A buffer that has been transferred away is empty, and can have no view.
  return (packet as ArrayBuffer).byteLength === 0 ? new Uint8Array(0) : new Uint8Array(packet as ArrayBuffer);
}

/** What users hold. Once it is closed it keeps nothing alive. */
class ReceiverHandle implements Receiver {
  private lastTick = -1;
  private release: (() => void) | null;

  constructor(private update: Update | null) {
    this.release = update && claimHandles(update.core, 'receiver');
  }

  get tick(): number {
    return this.update?.tick ?? this.lastTick;
  }

  get cause(): Cause | null {
    return this.update?.cause ?? null;
  }

  read(packet: Uint8Array | ArrayBuffer): void {
    const { core, stage, run } = this.update ?? throwClosed('read', 'receiver');
    core.requireNoCallback('read');
    if (core.isFlushing) throwUnsettled('read');
    stage.reader.open(bytesOf(packet));
    core.traced('read', run);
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
    const history = this.historyOf(component);
    if (typeof tick !== 'number' || Number.isNaN(tick)) throwBadArgument('The tick', 'a number', tick);
    history.shares[0] = tick;
    history.sample();
    return history.columns as Columns<S, false>;
  }

  private historyOf(component: Component): History {
    const { histories } = this.update ?? throwClosed('sample', 'receiver');
    const definition = definitionOf(component);
    for (let i = 0; i < histories.length; i++)
      if (histories[i].table.store.definition === definition) return histories[i];
    throwBadArgument('The component to sample', "one of the receiver's `interpolate`", component);
  }

  close(): void {
    this.lastTick = this.tick;
    this.release?.();
    this.update = this.release = null;
  }
}

/** Makes a world the client of one peer. `interpolate` lists the components that `sample` is for. */
export function receiver(
  world: WorldMethods,
  protocol: Protocol,
  options: { interpolate?: readonly Component[] } = {},
): Receiver {
  const core = coreOf(world);
  const definition = protocolOf(protocol);
  requireOptions(options, ['interpolate']);
  const interpolated = listOf('interpolate', options.interpolate).map((component) => {
    const index = definition.tables.findIndex(
      (table) => table.definition === definitionOf(component) && !table.relation,
    );
    if (index < 0) throwBadArgument('A component of `interpolate`', "one of the protocol's, and no link", component);
    return index;
  });
  requireCompatible(core, 'receiver');
  return new ReceiverHandle(new Update(core, definition, interpolated));
}
