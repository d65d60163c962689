import { throwBadArgument } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { type ResourceDefinition, resourceDefinitionOf } from '../../core/schema/resource.js';
import { definitionOf } from '../../core/schema/value.js';
import { pairTypeOf, relationOf } from '../../internal/data.js';

// How a snapshot, a timeline and a protocol read the lists in their options.

/** The name of replication's tag `Owned`. A game may have its own "Owned", and a save leaves this one out unless it is listed. */
export const OWNED_TAG = 'replica.Owned';

/** With no repeats. */
export function listOf<T>(option: string, given: readonly T[]): T[] {
  if (!Array.isArray(given)) throwBadArgument(`\`${option}\``, 'an array', given);
  return [...new Set<T>(given)];
}

/** What a listed component stands for: a backlink for its link, and any part of a pair for its type. */
export function principalOf(component: unknown): Definition {
  const definition = definitionOf(component);
  return pairTypeOf(definition)?.definition ?? relationOf(definition)?.link ?? definition;
}

/** All the components that come with one: itself, its backlink, and the links and backlinks of a pair. */
export function partsOf(definition: Definition): readonly Definition[] {
  const relation = relationOf(definition);
  return pairTypeOf(definition)?.definitions ?? (relation ? [relation.link, relation.backlink] : [definition]);
}

/** What a codec or a copier is for: a `ref` field or, if `field` is null, a resource. */
export interface Owned {
  readonly owner: Definition | ResourceDefinition;
  readonly field: string | null;
}

/** From the first two arguments of `codec` or `copier`. */
export function ownedOf(what: string, owner: unknown, field: unknown): Owned {
  if (typeof owner !== 'function') return { owner: resourceDefinitionOf(owner), field: null };
  const definition = definitionOf(owner);
  if (!definition.fields.some(({ name, type }) => name === field && type.isRef)) {
    throwBadArgument(`The field of a ${what}`, `the name of a ref of ${definition.name}`, field);
  }
  return { owner: definition, field: field as string };
}

/** As in 'Score' or 'Bag.items'. */
export function pathOf({ owner, field }: Owned): string {
  return field === null ? owner.name : `${owner.name}.${field}`;
}

/** The `codecs` or `copiers` option, checked: each entry is a `Type`, and the only one of its field or resource. */
export class ByOwner<T extends Owned> {
  readonly all: T[];
  readonly resources: T[];
  private readonly byOwner = new Map<object, Map<string | null, T>>();

  constructor(what: 'codec' | 'copier', given: readonly unknown[], Type: abstract new (...args: never[]) => T) {
    this.all = listOf(`${what}s`, given) as T[];
    for (const one of this.all) {
      if (!(one instanceof Type)) throwBadArgument(`An entry of \`${what}s\``, `from \`${what}()\``, one);
      if (this.find(one.owner, one.field) !== null)
        throwBadArgument(`The number of ${what}s`, `1 for ${pathOf(one)}`, 2);
      this.byOwner.set(one.owner, (this.byOwner.get(one.owner) ?? new Map()).set(one.field, one));
    }
    this.resources = this.all.filter(({ field }) => field === null);
  }

  find(owner: Owned['owner'], field: string | null): T | null {
    return this.byOwner.get(owner)?.get(field) ?? null;
  }
}
