import type { Component, Part } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { Which } from '../../core/api/query.js';
import { requireFunction, requireInteger, requireOptions, requireOwn, throwBadArgument } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { definitionOf } from '../../core/schema/value.js';
import type { Core } from '../../internal/core.js';
import { ChildOf, Disabled, isBacklink, pairTypeOf } from '../../internal/data.js';
import { type Codec, CodecDefinition, type LoadContext } from '../shared/codec.js';
import { ByOwner, listOf, OWNED_TAG, partsOf } from '../shared/options.js';
import { throwDuplicateName } from './errors.js';

export interface MigrationContext extends LoadContext {
  /** The saved fields of another component of the same entity, if it has that component. */
  other(name: string): Record<string, unknown> | undefined;
}

/** Turns each row of a component, as an earlier release saved it, into today's components. */
export interface Migration {
  /** The name in the snapshot. */
  readonly component: string;
  /** It applies to snapshots whose `version` is below this. Of several that apply, the lowest is used. */
  readonly before: number;
  /** Annotate `saved` with the old fields. Return a bundle to give several components, or an empty one for none. */
  migrate(saved: Record<string, unknown>, context: MigrationContext): Part;
}

/** One object serves both `save` and `load`. */
export interface SnapshotOptions {
  /** What is saved and loaded, in any order. `ChildOf` and `Disabled` need not be listed, nor a pair's links. */
  readonly components: readonly Component[];
  /** From `codec()`: one for each resource to save, and for each `ref` field but those whose `create` makes an instance. */
  readonly codecs?: readonly Codec[];
  /** What may be lost where it has no place: components, or names of components, resources and fields ('Ship.fuel'). */
  readonly drop?: readonly (Component | string)[];
  /** The game's own version, for migrations. Default 0. `load` refuses a snapshot with a higher one. */
  readonly version?: number;
  /** For `load`. */
  readonly migrations?: readonly Migration[];
  /** For `save`: only these entities and their descendants. */
  readonly roots?: Which | readonly Entity[];
  /** For `load`: despawn every entity but the `Transient` ones first, once nothing can refuse the snapshot any more. */
  readonly replace?: boolean;
}

/** The options, checked, and keyed by name as a snapshot is. */
export class Catalog {
  /** Never a backlink. */
  readonly components = new Map<string, Definition>();
  readonly codecs: ByOwner<CodecDefinition>;
  readonly resources = new Map<string, CodecDefinition>();
  readonly drop: ReadonlySet<string>;
  readonly version: number;
  readonly replace: boolean;
  /** By component, and then by `before`. */
  private readonly migrations = new Map<string, Map<number, Migration>>();
  /** Every component that the world has met or may be about to. */
  private readonly known = new Map<string, Definition>();

  constructor(core: Core, options: SnapshotOptions) {
    requireOptions(options, ['components', 'codecs', 'drop', 'version', 'migrations', 'roots', 'replace']);
    const { components, codecs = [], drop = [], version = 0, migrations = [], replace = false } = options;
    requireInteger('`version`', version, 0, 0xffffffff);
    this.version = version;
    if (typeof replace !== 'boolean') throwBadArgument('`replace`', 'true or false', replace);
    this.replace = replace;
    const dropped = listOf('drop', drop).map((one) => (typeof one === 'string' ? one : definitionOf(one).name));
    this.drop = new Set([...dropped, OWNED_TAG]);

    for (const { definition } of core.stores) this.admit(definition);
    for (const definition of listOf('components', components).map(definitionOf)) {
      for (const one of pairTypeOf(definition)?.definitions ?? [definition]) {
        this.admit(one);
        if (!isBacklink(one)) this.components.set(one.name, one);
      }
    }
    for (const builtIn of [Disabled, ChildOf].map(definitionOf)) {
      const { name } = builtIn;
      if (!this.drop.has(name) && (this.known.get(name) ?? builtIn) === builtIn) this.components.set(name, builtIn);
    }
    this.codecs = new ByOwner('codec', codecs, CodecDefinition);
    for (const codec of this.codecs.all) {
      if (codec.field !== null) this.admit(codec.owner as Definition);
      else if (this.resources.has(codec.owner.name)) throwDuplicateName('resources', codec.owner.name);
      else this.resources.set(codec.owner.name, codec);
    }
    for (const migration of listOf('migrations', migrations)) this.addMigration(migration);
  }

  /** Refuses a component if it, or one that comes with it, has the name of another. */
  admit(definition: Definition): void {
    const known = this.known.get(definition.name);
    if (known === definition) return;
    requireOwn(definition);
    if (known !== undefined) throwDuplicateName('components', definition.name);
    this.known.set(definition.name, definition);
    for (const required of definition.required.keys()) this.admit(required);
    if (definition.role !== null) for (const other of partsOf(definition)) this.admit(other);
  }

  /** Whether a load may run a user's function before it has written its rows. */
  callsBackEarly(): boolean {
    if (this.replace || this.codecs.all.length + this.migrations.size > 0) return true;
    return [...this.known.values()].some(({ fields }) => fields.some(({ type }) => type.create !== undefined));
  }

  /** Whether a save leaves the component out. */
  isDropped({ name }: Definition): boolean {
    return !this.components.has(name) && this.drop.has(name);
  }

  migrationOf(name: string, version: number): Migration | undefined {
    let lowest: Migration | undefined;
    for (const [before, migration] of this.migrations.get(name) ?? []) {
      if (version < before && before < (lowest?.before ?? Number.POSITIVE_INFINITY)) lowest = migration;
    }
    return lowest;
  }

  private addMigration(migration: Migration): void {
    if (typeof migration !== 'object' || migration === null) {
      throwBadArgument('An entry of `migrations`', 'an object with `component`, `before` and `migrate`', migration);
    }
    requireOptions(migration, ['component', 'before', 'migrate']);
    const { component, before } = migration;
    if (typeof component !== 'string' || component === '') {
      throwBadArgument("A migration's `component`", 'its name in the snapshot', component);
    }
    requireFunction('`migrate`', migration.migrate);
    requireInteger('`before`', before, 1, 0xffffffff);
    // Otherwise it would run on the snapshots that this release saves.
    if (before > this.version) {
      throwBadArgument('`version`', `at least ${before}, the \`before\` of a migration of ${component}`, this.version);
    }
    const others = this.migrations.get(component) ?? new Map<number, Migration>();
    if (others.has(before)) throwBadArgument(`Each \`before\` of the migrations of ${component}`, 'different', before);
    this.migrations.set(component, others.set(before, migration));
  }
}
