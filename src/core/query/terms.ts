import type { Component } from '../api/component.js';
import type { NoFields } from '../api/fields.js';
import type { Filter, Term } from '../api/query.js';
import { Branded, throwBadArgument } from '../errors.js';
import { component, type Definition } from '../schema/component.js';
import { definitionOf } from '../schema/value.js';
import type { Matcher } from './matcher.js';
import type { LiveQuery } from './query.js';

export const enum Test {
  With,
  Without,
  AnyOf,
  Allow,
  Added,
  Changed,
}

/** What a `Filter` is at run time. A change filter brings `track`, so that programs without one omit that code. */
export class Clause extends Branded {
  constructor(
    readonly test: Test,
    readonly definitions: readonly Definition[],
    readonly track?: (base: LiveQuery, matcher: Matcher) => LiveQuery,
  ) {
    super();
  }
}

export function filter(test: Test, components: Component[], track?: Clause['track']): Filter {
  if (components.length === 0) throwBadArgument('The arguments of a filter', 'one or more components', undefined);
  return new Clause(test, components.map(definitionOf), track) as unknown as Filter;
}

/** Matches entities that have none of these. */
export function Without(...components: Component[]): Filter {
  return filter(Test.Without, components);
}

/** An `AnyOf`. Each of its `options` is about one component, which must be present, added or changed. */
export class Choice extends Clause {
  constructor(readonly options: readonly Clause[]) {
    super(
      Test.AnyOf,
      options.map(({ definitions }) => definitions[0]),
      options.find(({ track }) => track)?.track,
    );
  }
}

function optionsOf(term: Term): readonly Clause[] {
  if (term instanceof Choice) return term.options;
  if (!(term instanceof Clause)) return [new Clause(Test.With, [definitionOf(term)])];
  if (!term.track) throwBadArgument('A term of `AnyOf`', 'a component, `Added`, `Changed` or `AnyOf`', term);
  return [term];
}

/** Matches entities that have at least one of these components, or news for one of these `Added` or `Changed`. */
export function AnyOf(...terms: Term[]): Filter {
  if (terms.length === 0) throwBadArgument('The arguments of a filter', 'one or more components', undefined);
  return new Choice(terms.flatMap(optionsOf)) as unknown as Filter;
}

/** Entities with this tag are left out of every query that names neither it nor `AllowDisabled`. */
export const Disabled: Component<NoFields, true> = /* @__PURE__ */ component('Disabled');

/** Matches entities whether they are `Disabled` or not. */
export const AllowDisabled: Filter = /* @__PURE__ */ filter(Test.Allow, [Disabled]);

/** The terms as clauses, with the implied `Without(Disabled)`. */
export function clausesOf(terms: readonly Term[]): Clause[] {
  if (Array.isArray(terms[0])) throwBadArgument('Terms', 'given one by one, as in `query(A, B)`', terms[0]);
  const clauses = terms.map((term) => (term instanceof Clause ? term : new Clause(Test.With, [definitionOf(term)])));
  const disabled = definitionOf(Disabled);
  if (!clauses.some((clause) => clause.definitions.includes(disabled)))
    clauses.push(new Clause(Test.Without, [disabled]));
  return clauses;
}
