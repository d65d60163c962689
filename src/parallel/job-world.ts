import { throwDeadEntity } from '../errors.js';
import type { Component } from '../schema/component.js';
import { type Entity, entityFromNumber, entityToNumber } from '../schema/entity.js';
import { definitionOf } from '../schema/value.js';
import { requireEntity } from '../storage/entities.js';
import type { DeferredWorld } from '../world/deferred-world.js';
import type { JobDefinition } from './job.js';
import type { JobMemory } from './protocol.js';
import { indexIn, type JobCommands, Recorder } from './recorder.js';
import type { Tape } from './tape.js';

/** What a job can ask of the world, whose structure holds still for the whole run. */
export interface JobWorld extends Pick<DeferredWorld, 'isAlive' | 'has' | 'slotOf' | 'entityAt'> {
  /** Queued on the world in slot order, once every chunk is done. */
  readonly commands: JobCommands;
}

export function jobWorld(job: JobDefinition, { handles, slotMask, members }: JobMemory, tape: Tape): JobWorld {
  const slot = (entity: Entity): number => entityToNumber(entity) & slotMask;
  const isAlive = (entity: Entity): boolean =>
    entityToNumber(entity) > 0 && handles[slot(entity)] === entityToNumber(entity);
  return {
    commands: new Recorder(job, tape),
    isAlive,
    has(entity: Entity, component: Component): boolean {
      const words = members[indexIn(job, definitionOf(component))] as Int32Array;
      return isAlive(entity) && (words[slot(entity) >> 5] & (1 << slot(entity))) !== 0;
    },
    slotOf(entity: Entity): number {
      if (isAlive(entity)) return slot(entity);
      requireEntity(entity);
      throwDeadEntity('slotOf', entity, entityToNumber(entity) < 0);
    },
    entityAt: (at: number): Entity => entityFromNumber(Math.max(0, handles[at] | 0)),
  };
}
