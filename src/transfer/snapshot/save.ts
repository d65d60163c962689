import type { Entity } from '../../core/api/entity.js';
import type { Resource } from '../../core/api/resource.js';
import type { WorldMethods } from '../../core/api/world.js';
import { allocate, show } from '../../core/errors.js';
import { isData } from '../../core/plain/objects.js';
import type { ShapeField } from '../../core/schema/shape.js';
import { type Core, coreOf } from '../../internal/core.js';
import { type NumberArray, pairTypeOf, relationOf, type Store } from '../../internal/data.js';
import { attempt } from '../shared/codec.js';
import { chooseEntities, inLinkOrder } from './choose.js';
import { writeEntities } from './entities.js';
import { throwMissingCodec, throwUnlisted, throwUnsettled } from './errors.js';
import { codeOf } from './format.js';
import { writeMembers } from './members.js';
import { Catalog, type SnapshotOptions } from './options.js';
import { RowCopier } from './row-copier.js';
import type { SlotIndex } from './slot-index.js';
import { Writer } from './writer.js';

/** `Uint8Array<ArrayBuffer>`, in words that TypeScript before 5.7 can read too. */
type PlainBytes = ReturnType<Uint8Array['slice']>;

/** Every entity of `world`, or the `roots` and their descendants, as a plain buffer that `load` takes. */
export function save(world: WorldMethods, options: SnapshotOptions): PlainBytes {
  const core = coreOf(world);
  if (core.inCallback) throwUnsettled('inside a hook, observer or init', 'Queue the save with `commands.run`');
  if (core.hasWaitingCommands) {
    throwUnsettled('while commands are waiting, since it would miss them', 'Call `world.flush()` first');
  }
  const catalog = new Catalog(core, options);
  const saving = new Saving(core, catalog, chooseEntities(core, catalog, options.roots));
  return core.holdStill(() => saving.write());
}

/** Writes the sections of docs/snapshot-format.md. */
class Saving {
  private readonly writer = new Writer();

  constructor(
    private readonly core: Core,
    private readonly catalog: Catalog,
    private readonly slotIndex: SlotIndex,
  ) {}

  write(): Uint8Array<ArrayBuffer> {
    const { writer } = this;
    const held = this.heldComponents();
    writeEntities(writer, this.core.entities, this.slotIndex.slots);
    writer.varint(held.length);
    for (const [store, slots] of held) this.writeComponent(store, slots);
    this.writeResources();
    return writer.finish(this.catalog.version);
  }

  /** In the order in which the world met them, so that a fresh world meets them in that order too. */
  private heldComponents(): [store: Store, slots: Int32Array][] {
    const { core, catalog, slotIndex } = this;
    const held: [Store, Int32Array][] = [];
    const unlisted = new Set<string>();
    for (const store of core.stores) {
      const { name } = store.definition;
      const relation = relationOf(store.definition);
      const isListed = catalog.components.has(name);
      if (!store.used || relation?.backlink === store.definition || catalog.isDropped(store.definition)) continue;
      const slots = slotIndex.within(store.words);
      if (slots.length === 0) continue;
      if (!isListed) unlisted.add(pairTypeOf(store.definition)?.definition.name ?? name);
      else held.push([store, relation ? inLinkOrder(core, core.linksOf(relation), slotIndex, slots) : slots]);
    }
    if (unlisted.size > 0) throwUnlisted([...unlisted]);
    return held;
  }

  private writeComponent(store: Store, slots: Int32Array): void {
    const { definition, columns } = store;
    const { writer, catalog } = this;
    writer.blob(definition.name);
    const required = [...definition.required.keys()].filter(({ name }) => catalog.components.has(name));
    writer.varint(required.length);
    for (const { name } of required) writer.blob(name);
    writeMembers(writer, this.slotIndex, slots);

    const fields = definition.fields.filter((field) => this.isSaved(store, field, slots));
    const copier = new RowCopier(slots);
    writer.varint(fields.length);
    for (const { name, type } of fields) {
      const array = columns.byName[name] as unknown[];
      const codec = type.isRef ? catalog.codecs.find(definition, name) : null;
      writer.blob(name);
      writer.varint(codeOf(type));
      writer.varint(type.length);
      if (codec !== null) {
        const role = `codec of ${definition.name}.${name}`;
        for (const slot of slots) writer.blob(attempt(role, () => codec.encode(array[slot])));
      } else if (type.isString) for (const slot of slots) writer.blob(String(array[slot]));
      else if (type.isEntity) writer.column(this.references(array as Entity[], slots));
      else writer.column(copier.gather(array as unknown as NumberArray, type.stride));
    }
  }

  /** False for a `ref` that is left to its `create`. It refuses one whose value would be lost. */
  private isSaved({ definition, columns }: Store, { name, type, at }: ShapeField, slots: Int32Array): boolean {
    if (!type.isRef || this.catalog.codecs.find(definition, name) !== null) return true;
    const path = `${definition.name}.${name}`;
    const create = type.create ?? throwMissingCodec(path, 'no `create`', 'or `drop` its component');
    const isLost = (slot: number): boolean => {
      const value = columns.objects[at].array[slot];
      return (value ?? null) === null ? create() !== value : isData(value, create);
    };
    if (this.catalog.drop.has(path) || !attempt(`\`create\` of ${definition.name}`, () => slots.some(isLost)))
      return false;
    const remedy = `which for plain data is \`codec(${definition.name}, '${name}')\`, or add ${show(path)} to \`drop\``;
    throwMissingCodec(path, 'data that a load would lose', remedy);
  }

  /** Each handle as its entity's index plus one, or 0 if that entity is not being saved. */
  private references(column: Entity[], slots: Int32Array): Int32Array {
    const { slotIndex } = this;
    const { entities } = this.core;
    const references = allocate(Int32Array, slots.length);
    for (let row = 0; row < slots.length; row++) {
      const entity = column[slots[row]];
      if (entities.isAlive(entity)) references[row] = slotIndex.indexOf(entities.slot(entity)) + 1;
    }
    return references;
  }

  private writeResources(): void {
    const { writer } = this;
    const { world } = this.core;
    const present = [...this.catalog.resources].filter(([, { owner }]) =>
      world.hasResource(owner as unknown as Resource<unknown>),
    );
    writer.varint(present.length);
    for (const [name, codec] of present) {
      writer.blob(name);
      writer.blob(
        attempt(`codec of ${name}`, () => codec.encode(world.resource(codec.owner as unknown as Resource<unknown>))),
      );
    }
  }
}
