import { throwBadArgument } from '../../core/errors.js';
import { throwNotANumber, throwOutsideBuild } from './errors.js';
import type { Graph, Term } from './graph.js';
import { OPERATORS, type OperatorName } from './operators.js';
import type { Expr } from './types.js';

export function termOf(graph: Graph, operand: unknown, call: string): Term {
  graph.requireOpen();
  if (typeof operand === 'number') return graph.literal(operand);
  if (!(operand instanceof Expression))
    throwBadArgument(`The operand of \`${call}\``, 'an expression or a number', operand);
  if (operand.graph !== graph) throwOutsideBuild();
  return operand.term;
}

/** What an `Expr` is at run time. */
export class Expression implements Record<keyof Expr & string, unknown> {
  constructor(
    readonly graph: Graph,
    public term: Term,
  ) {}

  add(other: unknown): Expression {
    return this.apply('add', other);
  }

  sub(other: unknown): Expression {
    return this.apply('sub', other);
  }

  mul(other: unknown): Expression {
    return this.apply('mul', other);
  }

  div(other: unknown): Expression {
    return this.apply('div', other);
  }

  min(other: unknown): Expression {
    return this.apply('min', other);
  }

  max(other: unknown): Expression {
    return this.apply('max', other);
  }

  clamp(low: unknown, high: unknown): Expression {
    return this.max(low).min(high);
  }

  abs(): Expression {
    return this.apply('abs');
  }

  neg(): Expression {
    return this.apply('neg');
  }

  sqrt(): Expression {
    return this.apply('sqrt');
  }

  floor(): Expression {
    return this.apply('floor');
  }

  equal(other: unknown): Expression {
    return this.apply('equal', other);
  }

  notEqual(other: unknown): Expression {
    return this.apply('notEqual', other).not();
  }

  lessThan(other: unknown): Expression {
    return this.apply('lessThan', other);
  }

  lessThanEqual(other: unknown): Expression {
    return this.apply('lessThanEqual', other);
  }

  greaterThan(other: unknown): Expression {
    return this.applySwapped('greaterThan', other);
  }

  greaterThanEqual(other: unknown): Expression {
    return this.applySwapped('greaterThanEqual', other);
  }

  and(other: unknown): Expression {
    return this.apply('and', other);
  }

  or(other: unknown): Expression {
    return this.apply('or', other);
  }

  not(): Expression {
    return this.apply('not');
  }

  select(ifTrue: unknown, ifFalse: unknown): Expression {
    const { graph } = this;
    return new Expression(
      graph,
      graph.select(this.term, termOf(graph, ifTrue, 'select'), termOf(graph, ifFalse, 'select')),
    );
  }

  bitAnd(other: unknown): Expression {
    return this.apply('bitAnd', other);
  }

  bitOr(other: unknown): Expression {
    return this.apply('bitOr', other);
  }

  bitXor(other: unknown): Expression {
    return this.apply('bitXor', other);
  }

  bitNot(): Expression {
    return this.apply('bitNot');
  }

  shiftLeft(other: unknown): Expression {
    return this.apply('shiftLeft', other);
  }

  shiftRight(other: unknown): Expression {
    return this.apply('shiftRight', other);
  }

  toF32(): Expression {
    return this.cast('toF32');
  }

  toI32(): Expression {
    return this.cast('toI32');
  }

  toU32(): Expression {
    return this.cast('toU32');
  }

  valueOf(): never {
    throwNotANumber();
  }

  private apply(name: OperatorName, ...others: unknown[]): Expression {
    const { graph } = this;
    return new Expression(
      graph,
      graph.apply(
        name,
        [this, ...others].map((operand) => termOf(graph, operand, name)),
      ),
    );
  }

  private applySwapped(name: OperatorName, other: unknown): Expression {
    return new Expression(this.graph, termOf(this.graph, other, name)).apply(name, this);
  }

  private cast(name: 'toF32' | 'toI32' | 'toU32'): Expression {
    const { graph } = this;
    const term = termOf(graph, this, name);
    if (typeof term === 'function') return new Expression(graph, term(OPERATORS[name].gives, name));
    return term.type === 'condition' ? this.select(1, 0).cast(name) : this.apply(name);
  }
}
