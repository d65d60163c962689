import type { Entity } from '../api/entity.js';
import type { Definition } from '../schema/component.js';
import type { Layout } from '../schema/layout.js';
import { Steps } from '../schema/order.js';
import type { Value } from '../schema/value.js';
import type { Storage } from '../storage/storage.js';
import type { Store } from '../storage/store.js';
import { SpawnTemplate } from './spawn-template.js';
import type { WorldState } from './state.js';

/** One component of a plan. Its values are at these offsets in what the caller gives or, if required, in `own`. */
export interface PlanEntry {
  readonly store: Store;
  readonly at: number;
  readonly objectAt: number;
  readonly own: Value | null;
  /** Its place in the layout, and so among a bundle's leaves. */
  readonly leaf: number;
}

/** The role of a part that acts once its entity has arrived. The part's one field is a `ref`, which holds its payload. */
export interface FollowUp {
  /** For a plan that has such a part, with its payload at `objectAt`, after those of `earlier`. */
  planned(objectAt: number, earlier: PlannedFollowUps | null): PlannedFollowUps;
}

/** The follow-ups of one plan. `objects` from `objectAt` are those of the whole layout. */
export interface PlannedFollowUps {
  /** Refuses now what they could not do later, allocates what they will need, and holds the slots for `targets`. */
  admit(storage: Storage, objects: unknown[], objectAt: number, targets: number, spawns: number): void;
  /** How many entities they will spawn for one target. */
  slots(objects: unknown[], objectAt: number): number;
  /**
   * Gives back the slots of one target and, unless it is NO_ENTITY, acts on it. It runs after the entity's callbacks,
   * may only queue, and must not throw.
   */
  run(state: WorldState, entity: Entity, values: Value): void;
}

/** See refs.ts. */
export type CreateRefs = (
  state: WorldState,
  plan: Plan,
  values: Value,
  overwritten: number,
  entity: Entity,
  slot: number,
) => boolean;

/** What a layout means in one world: each component once, the first `listed` in their order, then the required ones. */
export class Plan {
  /** Its place among the world's plans, by which a command names it. */
  index = 0;
  readonly entries: PlanEntry[];
  readonly listed: number;
  /** The store, if the layout is exactly one component. The fast paths may then serve. */
  readonly lone: Store | null;
  /** Null unless some `ref` has a `create`. */
  readonly createRefs: CreateRefs | null = null;
  /** Whether `admit` has anything to do. */
  readonly needsCheck: boolean;
  /** Whether it has only numbers, and nothing to check. */
  readonly plain: boolean;
  readonly followUps: PlannedFollowUps | null = null;
  /** As of the last `flags()`: the one component whose arrival is heard, if there is just one. */
  heard: Store | null = null;
  private union = 0;
  private revision = -1;
  private spawnTemplate: SpawnTemplate | null = null;

  constructor(
    private readonly storage: Storage,
    readonly layout: Layout,
  ) {
    // A Map keeps the first position of a key, and its last value.
    const entries = new Map<Definition, PlanEntry>();
    const definitions = layout.definitions();
    let at = 0;
    let objectAt = 0;
    for (const [leaf, definition] of definitions.entries()) {
      if (definition.isFollowUp) this.followUps = (definition.role as FollowUp).planned(objectAt, this.followUps);
      else entries.set(definition, { store: storage.storeOf(definition), at, objectAt, own: null, leaf });
      at += definition.numberCount;
      objectAt += definition.objectCount;
    }
    const listed = [...entries.keys()];
    for (const [definition, own] of listed.flatMap(({ required }) => [...required])) {
      if (!entries.has(definition))
        entries.set(definition, { store: storage.storeOf(definition), at: 0, objectAt: 0, own, leaf: 0 });
    }
    this.entries = [...entries.values()];
    this.listed = listed.length;
    this.lone = definitions.length === 1 ? (this.entries[0]?.store ?? null) : null;
    for (const { fields } of entries.keys()) {
      for (const { type } of fields) this.createRefs ??= (type as { createRefs?: CreateRefs }).createRefs ?? null;
    }
    this.needsCheck = definitions.some((one) => one.refuseInsert || one.fields.some(({ type }) => type.isRef));
    this.plain = !this.needsCheck && [...entries.keys()].every(({ objectCount }) => objectCount === 0);
  }

  /** The union of its components' flags. */
  flags(): number {
    if (this.revision !== this.storage.masks.revision) this.refresh();
    return this.union;
  }

  private refresh(): void {
    this.revision = this.storage.masks.revision;
    this.union = 0;
    this.heard = null;
    for (let i = 0; i < this.entries.length; i++) {
      const { store } = this.entries[i];
      if (store.flags & Steps.Arrival) this.heard = this.union & Steps.Arrival ? null : store;
      this.union |= store.flags;
    }
  }

  template(): SpawnTemplate {
    this.spawnTemplate ??= new SpawnTemplate(this.entries, this.storage.masks);
    return this.spawnTemplate;
  }

  /**
   * The last thing that can refuse a call, which is to write this plan on `targets` entities, `spawns` of them new.
   * Each target must then get a `run` of the follow-ups. `objects` from `objectAt` are those of the whole layout.
   */
  admit(objects: unknown[], objectAt: number, targets: number, spawns: number): void {
    for (let i = 0; i < this.listed; i++) {
      const entry = this.entries[i];
      entry.store.definition.requireInsertable(objects, objectAt + entry.objectAt);
    }
    this.followUps?.admit(this.storage, objects, objectAt, targets, spawns);
  }
}
