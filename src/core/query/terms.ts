import type { Component } from '../api/component.js';
import type { NoFields } from '../api/fields.js';
import type { Filter, Term } from '../api/query.js';
import { throwBadArgument } from '../errors.js';
import { component } from '../schema/component.js';
import { definitionOf } from '../schema/value.js';
import { ChoiceMatcher } from './choice-matcher.js';
import { Clause, type Reach, Test } from './clause.js';

export { Clause, type Reach, Test };

export function filter(test: Test, component: Component, track?: Clause['track']): Filter {
  return new Clause(test, [definitionOf(component)], track) as unknown as Filter;
}

function clauseOf(term: Term): Clause {
  return term instanceof Clause ? term : new Clause(Test.With, [definitionOf(term)]);
}

/** The arguments of a clause for these options, each of which is one component or one `Via`. */
function joined(test: Test, options: readonly Clause[]): ConstructorParameters<typeof Clause> {
  if (options.length === 0) throwBadArgument('The arguments of a filter', 'one or more components', undefined);
  const definitions = options.flatMap((option) => (option.vias ? [] : option.definitions));
  const vias = options.flatMap((option) => option.vias ?? []);
  return [test, definitions, options.find(({ track }) => track)?.track, vias.length > 0 ? vias : undefined];
}

/** Matches entities that have none of these components, and match none of these `Via`s. */
export function Without(...terms: Term[]): Filter {
  const options = terms.map(clauseOf);
  const other = options.find(({ test }) => test !== Test.With);
  if (other) throwBadArgument('A term of `Without`', 'a component or a `Via`', other);
  return new Clause(...joined(Test.Without, options)) as unknown as Filter;
}

/** An `AnyOf`. Each of its `options` is a `Via`, or one component which must be present, added or changed. */
export class Choice extends Clause {
  override readonly matcher = ChoiceMatcher;

  constructor(readonly options: readonly Clause[]) {
    super(...joined(Test.AnyOf, options));
  }
}

function optionsOf(term: Term): readonly Clause[] {
  if (term instanceof Choice) return term.options;
  const option = clauseOf(term);
  if (option.test !== Test.With && !option.track) {
    throwBadArgument('A term of `AnyOf`', 'a component, `Added`, `Changed`, `Via` or `AnyOf`', term);
  }
  return [option];
}

/** Matches entities that meet at least one of these: a component, a `Via`, an `Added` or a `Changed`. */
export function AnyOf(...terms: Term[]): Filter {
  return new Choice(terms.flatMap(optionsOf)) as unknown as Filter;
}

/** Entities with this tag are left out of every query that names neither it nor `AllowDisabled`. */
export const Disabled: Component<NoFields, true> = /* @__PURE__ */ component('Disabled');

/** Matches entities whether they are `Disabled` or not. */
export const AllowDisabled: Filter = /* @__PURE__ */ filter(Test.Allow, Disabled);

/** The terms as clauses, with the implied `Without(Disabled)`. */
export function clausesOf(terms: readonly Term[]): Clause[] {
  if (Array.isArray(terms[0])) throwBadArgument('Terms', 'given one by one, as in `query(A, B)`', terms[0]);
  const clauses = terms.map(clauseOf);
  const disabled = definitionOf(Disabled);
  if (!clauses.some((clause) => clause.definitions.includes(disabled)))
    clauses.push(new Clause(Test.Without, [disabled]));
  return clauses;
}
