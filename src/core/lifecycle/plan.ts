import type { Entity } from '../api/entity.js';
import type { Definition } from '../schema/component.js';
import { NO_ENTITY } from '../schema/entity.js';
import { Kind } from '../schema/fields.js';
import type { Layout } from '../schema/layout.js';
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

/** The role of a part that acts once its entity has arrived. The part's one field is a `ref`, which holds `payload`. */
export interface FollowUp {
  /** Refuses now what it could not do later, and allocates what it will need. */
  admit(storage: Storage, payload: unknown): void;
  /** How many entities it will spawn. Their slots are held from the moment when the call is accepted. */
  slots(payload: unknown): number;
  /** Runs after the entity's callbacks, with those slots just given back. It may only queue, and must not throw. */
  run(state: WorldState, entity: Entity, payload: unknown): void;
}

/** What a layout means in one world: each component once, the first `listed` in their order, then the required ones. */
export class Plan {
  /** Its place among the world's plans, by which a command names it. */
  index = 0;
  readonly entries: PlanEntry[];
  readonly listed: number;
  /** The store, if the layout is exactly one component. The fast paths may then serve. */
  readonly lone: Store | null;
  /** Whether some `ref` has a `create`. */
  readonly creates: boolean;
  /** Whether `admit` and `follow` have anything to do. */
  readonly needsCheck: boolean;
  /** Whether it has only numbers, and nothing to check. */
  readonly plain: boolean;
  private readonly followUps: { readonly role: FollowUp; readonly objectAt: number }[] = [];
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
      if (definition.isFollowUp) this.followUps.push({ role: definition.role as FollowUp, objectAt });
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
    this.creates = [...entries.keys()].some(({ fields }) => fields.some(({ type }) => type.create));
    this.needsCheck = definitions.some(
      (one) => one.refuseInsert || one.fields.some(({ type }) => type.kind === Kind.Ref),
    );
    this.plain = !this.needsCheck && [...entries.keys()].every(({ objectCount }) => objectCount === 0);
  }

  template(): SpawnTemplate {
    if (this.spawnTemplate === null) this.spawnTemplate = new SpawnTemplate(this.entries, this.storage.masks);
    return this.spawnTemplate;
  }

  /**
   * The last thing that can refuse a call, which is to write this plan on `targets` entities, `spawns` of them new.
   * Each target must then get a `follow`. `objects` from `objectAt` are those of the whole layout.
   */
  admit(objects: unknown[], objectAt: number, targets: number, spawns: number): void {
    for (let i = 0; i < this.listed; i++) {
      const entry = this.entries[i];
      entry.store.definition.requireInsertable(objects, objectAt + entry.objectAt);
    }
    for (let i = 0; i < this.followUps.length; i++) {
      this.followUps[i].role.admit(this.storage, objects[objectAt + this.followUps[i].objectAt]);
    }
    this.storage.entities.hold(spawns + targets * this.heldSlots(objects, objectAt));
    this.storage.entities.unhold(spawns);
  }

  /** How many slots `admit` holds for the follow-ups of one target. */
  heldSlots(objects: unknown[], objectAt: number): number {
    const { followUps } = this;
    let slots = 0;
    for (let i = 0; i < followUps.length; i++)
      slots += followUps[i].role.slots(objects[objectAt + followUps[i].objectAt]);
    return slots;
  }

  /** Runs the follow-ups of one target or, for NO_ENTITY, only gives their slots back. */
  follow(state: WorldState, entity: Entity, { objects, objectAt }: Value): void {
    const { followUps } = this;
    state.entities.unhold(this.heldSlots(objects, objectAt));
    for (let i = 0; i < followUps.length && entity !== NO_ENTITY; i++) {
      followUps[i].role.run(state, entity, objects[objectAt + followUps[i].objectAt]);
    }
  }
}
