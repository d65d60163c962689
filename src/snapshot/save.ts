import type { WorldState } from '../lifecycle/state.js';
import type { Entity } from '../schema/entity.js';
import { Kind } from '../schema/fields.js';
import type { NumberArray } from '../storage/lane.js';
import type { Store } from '../storage/store.js';
import { getResource, hasResource } from '../world/resources.js';
import { stateOf, type World } from '../world/world.js';
import { chooseEntities, inLinkOrder } from './choose.js';
import { writeEntities } from './entities.js';
import { attempt, throwMissingCodec, throwUnlisted, throwUnsettled } from './errors.js';
import { FIELD_KINDS } from './format.js';
import { writeMembers } from './members.js';
import { Catalog, type SnapshotOptions } from './options.js';
import type { Roster } from './roster.js';
import { Rows } from './rows.js';
import { Writer } from './writer.js';

/** Every entity of `world`, or the `roots` and their descendants, as a plain buffer that `load` takes. */
export function save(world: World, options: SnapshotOptions): Uint8Array<ArrayBuffer> {
  const state = stateOf(world);
  if (state.inCallback) throwUnsettled('inside a hook, observer or init', 'Queue the save with `commands.run`');
  if (state.buffer.length > state.buffer.claimed) {
    throwUnsettled('while commands are waiting, since it would miss them', 'Call `world.flush()` first');
  }
  const catalog = new Catalog(state, options);
  const saving = new Saving(state, catalog, chooseEntities(state, options.roots));
  // Structure must hold still under the codecs.
  state.inCallback = true;
  try {
    return saving.write();
  } finally {
    state.endCallbacks();
  }
}

/** Writes the sections of docs/snapshot-format.md. */
class Saving {
  private readonly writer = new Writer();

  constructor(
    private readonly state: WorldState,
    private readonly catalog: Catalog,
    private readonly roster: Roster,
  ) {}

  write(): Uint8Array<ArrayBuffer> {
    const { writer } = this;
    const held = this.heldComponents();
    writeEntities(writer, this.state.entities, this.roster.slots);
    writer.varint(held.length);
    for (const [store, slots] of held) this.writeComponent(store, slots);
    this.writeResources();
    return writer.finish(this.catalog.version);
  }

  /** In the order in which the world met them, so that a fresh world meets them in that order too. */
  private heldComponents(): [store: Store, slots: Int32Array][] {
    const { state, catalog, roster } = this;
    const held: [Store, Int32Array][] = [];
    const unlisted: string[] = [];
    for (const store of state.stores) {
      const { name, relation } = store.definition;
      const isListed = catalog.components.has(name);
      if (!store.used || relation?.backlink === store.definition || (!isListed && catalog.drop.has(name))) continue;
      const slots = roster.within(store.words);
      if (slots.length === 0) continue;
      if (!isListed) unlisted.push(name);
      else held.push([store, relation ? inLinkOrder(state, relation.upkeepIn(state), roster, slots) : slots]);
    }
    if (unlisted.length > 0) throwUnlisted(unlisted);
    return held;
  }

  private writeComponent({ definition, columns }: Store, slots: Int32Array): void {
    const { writer, catalog } = this;
    writer.blob(definition.name);
    const required = [...definition.required.keys()].filter(({ name }) => catalog.components.has(name));
    writer.varint(required.length);
    for (const { name } of required) writer.blob(name);
    writeMembers(writer, this.roster, slots);

    const fields = definition.fields.flatMap(({ name, type }, i) => {
      const binding = catalog.codecOf(definition, name);
      if (type.kind !== Kind.Ref || binding !== undefined) return [{ name, type, binding, array: columns.arrays[i] }];
      return type.create ? [] : throwMissingCodec(`${definition.name}.${name}`);
    });
    const rows = new Rows(slots);
    writer.varint(fields.length);
    for (const { name, type, binding, array } of fields) {
      writer.blob(name);
      writer.varint(FIELD_KINDS.indexOf(type.kind));
      writer.varint(type.length);
      if (binding !== undefined) {
        const role = `codec of ${definition.name}.${name}`;
        for (const slot of slots) writer.blob(attempt(role, () => binding.encode(array[slot])));
      } else if (type.kind === Kind.Str) for (const slot of slots) writer.blob(String(array[slot]));
      else if (type.kind === Kind.Entity) writer.column(this.references(array as unknown as Entity[], slots));
      else writer.column(rows.gather(array as NumberArray, type.length || 1));
    }
  }

  /** Each handle as its entity's index plus one, or 0 if that entity is not being saved. */
  private references(column: Entity[], slots: Int32Array): Int32Array {
    const { roster } = this;
    const { entities } = this.state;
    const references = new Int32Array(slots.length);
    for (let row = 0; row < slots.length; row++) {
      const entity = column[slots[row]];
      if (entities.isAlive(entity)) references[row] = roster.indexOf(entities.slot(entity)) + 1;
    }
    return references;
  }

  private writeResources(): void {
    const { state, writer } = this;
    const present = [...this.catalog.resources].filter(([, { owner }]) => hasResource(state, owner));
    writer.varint(present.length);
    for (const [name, binding] of present) {
      writer.blob(name);
      writer.blob(attempt(`codec of ${name}`, () => binding.encode(getResource(state, binding.owner))));
    }
  }
}
