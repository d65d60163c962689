import type { Component } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { allocate, throwBadArgument, throwDeadEntity } from '../../core/errors.js';
import { entityFromNumber, entityToNumber, requireEntity } from '../../core/schema/entity.js';
import { definitionOf } from '../../core/schema/value.js';
import { CellSearch, type Search } from '../common/search.js';
import type { CommandLog } from './command-log.js';
import type { JobDefinition } from './job.js';
import type { JobMemory } from './protocol.js';
import { indexIn, type JobCommands, Recorder } from './recorder.js';

/** What a job can ask of the world, whose structure holds still for the whole run. */
export interface JobWorld extends Pick<DeferredWorld, 'isAlive' | 'has' | 'slotOf' | 'entityAt'> {
  /** Queued on the world in slot order, once every chunk is done. */
  readonly commands: JobCommands;
}

export function jobWorld(job: JobDefinition, { handles, slotMask, members }: JobMemory, log: CommandLog): JobWorld {
  const slot = (entity: Entity): number => entityToNumber(entity) & slotMask;
  const isAlive = (entity: Entity): boolean => {
    const handle = entityToNumber(entity);
    if (typeof handle === 'number') return handle > 0 && handles[handle & slotMask] === handle;
    if (typeof handle === 'bigint') requireEntity(handle);
    return false;
  };
  return {
    commands: new Recorder(job, log),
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
    entityAt(at: number): Entity {
      if (typeof at !== 'number') throwBadArgument('A slot', 'a number', at);
      return entityFromNumber(Math.max(0, handles[at] | 0));
    },
  };
}

/** A search of each grid that the job reads. Nothing goes during a run, and no query can be read. */
export function searchesOf({ grids, handles }: JobMemory): Record<string, Search> {
  const searches = Object.entries(grids).map(([key, cells]) => {
    const search = new CellSearch(cells, {
      found: { slots: allocate(Int32Array, 0), count: 0 },
      handles,
      begin: () => false,
      isGone: () => false,
      wordsOf: (query) => throwBadArgument('`among`', 'left out in a job: give it a grid of that query', query),
    });
    return [key, search];
  });
  return Object.fromEntries(searches);
}
