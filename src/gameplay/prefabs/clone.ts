import type { Entity } from '../../core/api/entity.js';
import type { WorldMethods } from '../../core/api/world.js';
import { discard } from '../../core/commands/flush.js';
import { callbackFailed, EcsError } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { copyData, isData } from '../../core/plain/objects.js';
import { copyRow, mapEntities } from '../../core/schema/cells.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { unreserve } from '../../core/storage/handles.js';
import type { Store } from '../../core/storage/store.js';
import type { Keeper } from '../../core/world/keeper.js';
import { type Rewrite, type Rewriter, rewriters } from '../../core/world/rewrite.js';
import { stateOf } from '../../core/world/world.js';
import { pairTypeOf } from '../pairs/pair-type.js';
import type { Links } from '../relations/links.js';
import { isBacklink, relationOf } from '../relations/relation.js';
import { storesAt } from './components-of.js';
import { addDescendants, ownsSources } from './descendants.js';
import { inLinkOrder } from './link-order.js';

/** One entity to copy. */
interface Original {
  readonly slot: number;
  /** Without its backlinks, which the copy gets from its own sources. */
  readonly stores: readonly Store[];
  readonly copy: Entity;
}

/**
 * Copies the entity, all that would be despawned with it, and their outgoing pairs. A reference to something that was
 * copied points to its copy. Hooks and observers fire once everything is written, with `loading` true.
 */
export function clone(world: WorldMethods, entity: Entity): Entity {
  const state = stateOf(world);
  if (state.tracer === null) return cloneIn(state, entity);
  return state.tracer.directCall('clone', [entity], () => cloneIn(state, entity));
}

function cloneIn(state: WorldState, entity: Entity): Entity {
  state.operation.requireNoCallback('clone');
  const slots = slotsToCopy(state, entity);
  const rewriter = rewriters.of(state);
  const mark = state.buffer.length;
  const cloning = new Cloning(state, slots, rewriter.keeper);
  const { copy } = cloning.originals.values().next().value as Original;
  state.faults.defer();
  try {
    rewriter.run(cloning, mark);
  } finally {
    state.faults.resume();
  }
  // Reported here so that, as after a spawn, the error has the new handle.
  state.faults.report(copy);
  return copy;
}

/** Parents first. */
function slotsToCopy(state: WorldState, root: Entity): Set<number> {
  const slot = state.entities.liveSlot(root, 'clone');
  const slots = new Set([slot]);
  addDescendants(state, slots, ownsSources);
  // A pair can also be reached as someone's child. Without its source, its copy would join the same two ends.
  const strays = new Set<number>();
  for (const one of slots) if (isStrayPair(state, one, slots)) strays.add(one);
  addDescendants(state, strays, ownsSources);
  if (strays.has(slot)) {
    throw new EcsError(
      'BAD_ARGUMENT',
      `Cannot clone entity ${root}: it is a pair, and two ends have only one. Clone its source, or use \`connect\`.`,
      root,
    );
  }
  for (const stray of strays) slots.delete(stray);
  return slots;
}

/** Whether it is a pair whose source is not among `slots`, or one that a flush has yet to finish off. */
function isStrayPair(state: WorldState, slot: number, slots: ReadonlySet<number>): boolean {
  const part = storesAt(state, slot).find(({ definition }) => pairTypeOf(definition) && !isBacklink(definition));
  const type = part && pairTypeOf(part.definition);
  if (!type) return false;
  const { store, sources, targets } = type.pairs.of(state);
  const { entities } = state;
  const isWhole =
    store.has(slot) && [sources, targets].every((end) => end.links.has(slot) && entities.isAlive(end.targets[slot]));
  return !isWhole || !slots.has(entities.slot(sources.targets[slot]));
}

class Cloning implements Rewrite {
  readonly isRestore = false;
  /** By slot, parents first. */
  readonly originals = new Map<number, Original>();
  /** For each `ref` with a `create`, in the order in which the rows are written: its value, and whether that is a copy. */
  private readonly created: unknown[] = [];
  private readonly isCopied: boolean[] = [];
  private createdUsed = 0;
  /** The originals that are listed under a target, by relationship and then by that target. */
  private readonly siblings = new Map<Links, Map<Entity, number[]>>();

  /** Does all that can fail, and then leaves the world as it was. */
  constructor(
    private readonly state: WorldState,
    slots: ReadonlySet<number>,
    private readonly keeper: Keeper,
  ) {
    const { entities } = state;
    entities.hold(slots.size);
    entities.unhold(slots.size);
    const mark = state.buffer.length;
    try {
      for (const slot of slots) {
        const stores = storesAt(state, slot).filter(({ definition }) => !isBacklink(definition));
        this.originals.set(slot, { slot, stores, copy: entities.reserve() });
      }
      for (const original of this.originals.values())
        for (const store of original.stores) this.prepare(original, store);
    } catch (error) {
      discard(state, mark);
      for (const { copy } of this.originals.values()) unreserve(entities, copy);
      throw error;
    }
  }

  private prepare({ slot }: Original, store: Store): void {
    const { state, siblings } = this;
    this.keeper.reserve(store);
    for (const { array, create } of store.columns.objects) if (create) this.makeRef(array[slot], create, store);
    const links = relationOf(store.definition)?.links.of(state);
    // In the middle of a flush a link may be waiting to be listed. The copy's is then left to its hook.
    if (!links?.isListed(slot)) return;
    const byTarget = siblings.get(links) ?? new Map<Entity, number[]>();
    const sources = byTarget.get(links.targets[slot]) ?? [];
    sources.push(slot);
    siblings.set(links, byTarget.set(links.targets[slot], sources));
  }

  private makeRef(value: unknown, create: () => unknown, { definition, isHeld }: Store): void {
    const { operation } = this.state;
    operation.lock();
    try {
      const isCopied = isData(value, create);
      this.isCopied.push(isCopied);
      this.created.push(isCopied ? copyData(value) : isHeld ? undefined : create());
    } catch (error) {
      throw callbackFailed(`\`create\` of ${definition.name}`, 1, [error], NO_ENTITY);
    } finally {
      operation.unlock();
    }
  }

  leave(): void {}

  write(rewriter: Rewriter): void {
    const { entities } = this.state;
    for (const { copy } of this.originals.values()) rewriter.redeem(copy);
    for (const { slot, stores, copy } of this.originals.values()) {
      for (const store of stores) this.copyComponent(store, slot, entities.slot(copy));
    }
    for (const [links, byTarget] of this.siblings) {
      for (const sources of byTarget.values()) {
        for (const source of inLinkOrder(links, sources)) {
          links.adopt(entities.slot((this.originals.get(source) as Original).copy));
        }
      }
    }
  }

  private copyComponent(store: Store, from: number, to: number): void {
    const { definition, columns } = store;
    store.attach(to);
    for (let i = 0; i < definition.fields.length; i++) {
      const { type, at } = definition.fields[i];
      const array = columns.arrays[i];
      if (type.isObject) columns.writeObject(at, to, type.create ? this.created[this.createdUsed++] : array[from]);
      else copyRow(type, array, from, array, to);
      mapEntities(type, array, to, to + 1, this.remap);
    }
    store.written(to, true);
  }

  private readonly remap = (entity: Entity): Entity => {
    const { entities } = this.state;
    return entities.isAlive(entity) ? (this.originals.get(entities.slot(entity))?.copy ?? entity) : entity;
  };

  /** A `ref` that is the original's object, or was made anew, has not been carried. */
  keep(keeper: Keeper): void {
    let made = 0;
    for (const { stores, copy } of this.originals.values()) {
      for (const store of stores) {
        store.definition.fields.forEach(({ type }, i) => {
          if (type.create ? this.isCopied[made++] : !type.isRef) keeper.field(store, i, this.state.entities.slot(copy));
        });
      }
    }
  }

  arrive(rewriter: Rewriter): void {
    for (const { copy } of this.originals.values()) rewriter.fireSpawn(this.state.entities.slot(copy));
  }
}
