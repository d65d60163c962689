import type { Resource } from '../../core/api/resource.js';
import { allocate, throwBadArgument } from '../../core/errors.js';
import { Definition } from '../../core/schema/component.js';
import { ResourceDefinition } from '../../core/schema/resource.js';
import type { Core } from '../../internal/core.js';
import {
  ARRAY_TYPES,
  markWritten,
  type NumberArray,
  type Selection,
  SlotList,
  type Store,
} from '../../internal/data.js';
import { LiveGrid } from '../common/live-grid.js';
import { throwNotShareable, throwResourceReplaced } from './errors.js';
import type { JobDefinition } from './job.js';
import type { JobMemory } from './protocol.js';
import { canShare, sharedArray } from './shared-array.js';

/** One job in one world, as the main thread sees it. */
export class JobBinding {
  readonly memory: JobMemory;
  /** The `entityRef` columns that the job writes, where it may store the handles of its spawns. */
  readonly entityColumns: Int32Array[] = [];
  private readonly written: Store[] = [];
  private readonly resources: { readonly resource: Resource<unknown>; readonly array: object }[] = [];
  /**
   * Each parameter passes through an array of its own type, to be converted as a column would. They are copied with
   * `set`: code that runs once a frame stays uncompiled for minutes, and would box each double that it touched.
   */
  private readonly params: Record<'given' | 'typed' | 'shared', NumberArray>[];

  constructor(
    private readonly core: Core,
    readonly job: JobDefinition,
  ) {
    const views = job.accesses.map(({ key, source, written }) => {
      const view =
        source instanceof ResourceDefinition
          ? this.resourceOf(source, written)
          : this.columnsOf(core.storeOf(source), written);
      return [key, view] as const;
    });
    this.memory = {
      name: job.name,
      data: Object.fromEntries(views.filter(([, view]) => !(view instanceof LiveGrid))),
      grids: Object.fromEntries(
        views.flatMap(([key, view]) => (view instanceof LiveGrid ? [[key, view.sorter.cells]] : [])),
      ),
      members: job.subjects.map((subject) => (subject instanceof Definition ? core.storeOf(subject).words : null)),
      params: sharedArray(Float64Array, job.shape.numberCount),
      handles: core.entities.handles,
      slotMask: core.entities.slotMask,
    };
    this.params = job.shape.fields.map(({ at, type }) => {
      const length = type.stride;
      return {
        given: job.params['~value'].numbers.subarray(at, at + length),
        typed: new ARRAY_TYPES[type.kind](allocate(Float64Array, length).buffer, 0, length),
        shared: this.memory.params.subarray(at, at + length),
      };
    });
  }

  private resourceOf(definition: ResourceDefinition, written: boolean): object {
    const resource = definition as unknown as Resource<unknown>;
    const array = this.core.world.resource(resource);
    const isGrid = !written && array instanceof LiveGrid && array.core === this.core;
    if (!isGrid && !ArrayBuffer.isView(array)) {
      const wanted = written ? 'from `sharedArray`' : 'from `sharedArray`, or a grid of this world';
      throwBadArgument(`Resource ${resource.name}`, wanted, array);
    }
    if (canShare() && ArrayBuffer.isView(array) && array.buffer instanceof ArrayBuffer) {
      throwNotShareable(this.job.name, resource.name, 'each worker would get a copy. Make it with `sharedArray`');
    }
    this.resources.push({ resource, array });
    return array;
  }

  private columnsOf(store: Store, written: boolean): object {
    if (written) {
      this.written.push(store);
      store.definition.fields.forEach(({ type }, i) => {
        if (type.isEntity) this.entityColumns.push(store.columns.arrays[i] as Int32Array);
      });
    }
    return store.columns.byName;
  }

  /** Checks that the job's memory is still the world's, updates its grids, and copies the parameters into it. */
  prepare(): void {
    const { resources, params, job } = this;
    const { world } = this.core;
    for (let i = 0; i < resources.length; i++) {
      const { resource, array } = resources[i];
      if (!world.hasResource(resource) || world.resource(resource) !== array)
        throwResourceReplaced(job.name, resource.name);
      if (array instanceof LiveGrid) array.update();
    }
    for (let i = 0; i < params.length; i++) {
      params[i].typed.set(params[i].given);
      params[i].shared.set(params[i].typed);
    }
  }

  markChanged(rows: Selection | SlotList): void {
    const { written } = this;
    if (!(rows instanceof SlotList)) markWritten(written, rows, this.core.entities.topWord);
    else for (let i = 0; i < written.length; i++) markListed(written[i], rows);
  }
}

function markListed(store: Store, { slots, count }: SlotList): void {
  if (store.watchers.length === 0) return;
  for (let k = 0; k < count; k++) if (store.has(slots[k])) store.markChanged(slots[k]);
}
