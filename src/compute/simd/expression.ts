import {
  throwBadLiteral,
  throwBadOperand,
  throwMixedTypes,
  throwNoSuchOperator,
  throwNotANumber,
  throwOutsideBuild,
  throwOutsideVisit,
} from './errors.js';
import { Graph, type Node } from './graph.js';
import { OPERATORS, type Operator, type OperatorName } from './operators.js';
import type { ValueType } from './types.js';

export interface Typed {
  readonly type: ValueType;
  readonly node: Node;
  /** Its field or parameter, if it is one. */
  readonly label?: string;
}

/** A value made of plain numbers alone. It becomes a node once the call that uses it tells it its type. */
type Untyped = (type: ValueType, call: string) => Node;
export type Term = Typed | Untyped;

function typeOf(terms: readonly Term[]): ValueType | undefined {
  return terms.find((term): term is Typed => typeof term !== 'function')?.type;
}

/** For an error, such as "Unit.team is i32". */
export function fieldsIn(terms: readonly Term[]): string[] {
  return [...new Set(terms.flatMap((term) => ('label' in term ? `${term.label} is ${term.type}` : [])))];
}

/** Of this type or, if there is none yet, of the one that it meets. */
function termOfType(type: ValueType | undefined, call: string, make: Untyped): Term {
  if (type !== undefined) return { type, node: make(type, call) };
  const made: Partial<Record<ValueType, Node>> = {};
  return (met, by) => (made[met] ??= make(met, by));
}

/** One call of a kernel's `build`. It checks the types of expressions, and that each is used where it has a value. */
export class Build {
  readonly graph = new Graph();
  isOpen = true;
  /** The `near` or `related` whose function is running, or 0. */
  visit = 0;
  /** The conditions that nothing has taken so far, each with where it came from. */
  readonly unused = new Map<Expression, string>();

  requireOpen(): void {
    if (!this.isOpen) throwOutsideBuild();
  }

  /** `origin` names it, if it is a condition that goes unused. */
  expression(term: Term, origin: string): Expression {
    const made = new Expression(this, term);
    if (typeOf([term]) === 'condition') this.unused.set(made, origin);
    return made;
  }

  termOf(operand: unknown, call: string): Term {
    this.requireOpen();
    if (typeof operand === 'number') return (type, by) => this.literal(operand, type, by);
    if (typeof operand === 'boolean') return (type, by) => this.truth(operand, type, by);
    if (!(operand instanceof Expression)) throwBadOperand(call, operand);
    if (operand.build !== this) throwOutsideBuild();
    this.unused.delete(operand);
    return operand.term;
  }

  /** `others` are what it meets, for an error to name. */
  typed(term: Term, type: ValueType, call: string, others: readonly Term[] = []): Node {
    if (typeof term !== 'function' && term.type !== type) {
      if (type === 'condition') throwNoSuchOperator(call, [type], term.type, fieldsIn([term]));
      throwMixedTypes(call, type, term.type, fieldsIn([...others, term]));
    }
    const node = typeof term === 'function' ? term(type, call) : term.node;
    if (node.visit !== 0 && node.visit !== this.visit) throwOutsideVisit(call);
    return node;
  }

  nodeOf(operand: unknown, type: ValueType, call: string): Node {
    return this.typed(this.termOf(operand, call), type, call);
  }

  apply(name: OperatorName, operands: readonly unknown[]): Expression {
    const { on, gives, arity }: Operator = OPERATORS[name];
    const terms = Array.from({ length: arity }, (_, i) => this.termOf(operands[i], name));
    const types = Object.keys(on) as ValueType[];
    const make = (type: ValueType): Node => {
      const lowering = on[type] ?? throwNoSuchOperator(name, types, type, fieldsIn(terms));
      const inputs = terms.map((term) => this.typed(term, type, name, terms));
      return typeof lowering === 'string' ? this.graph.op(lowering, ...inputs) : lowering(this.graph, ...inputs);
    };
    const type = types.length === 1 ? types[0] : typeOf(terms);
    const term = gives ? { type: gives, node: make(type ?? types[0]) } : termOfType(type, name, make);
    return this.expression(term, `\`${name}\``);
  }

  select(condition: unknown, ifTrue: unknown, ifFalse: unknown): Expression {
    const mask = this.nodeOf(condition, 'condition', 'select');
    const arms = [this.termOf(ifTrue, 'select'), this.termOf(ifFalse, 'select')];
    const make: Untyped = (type, call) =>
      this.graph.select(mask, this.typed(arms[0], type, call), this.typed(arms[1], type, call));
    return this.expression(termOfType(typeOf(arms), 'select', make), '`select`');
  }

  private literal(value: number, type: ValueType, call: string): Node {
    if (type === 'f32') return this.graph.float(value);
    if (type === 'condition') throwNoSuchOperator(call, [type], `the number ${value}`);
    if (value !== (type === 'u32' ? value >>> 0 : value | 0)) throwBadLiteral(call, type, value);
    return this.graph.int(value);
  }

  /** Only a `bool` field takes one: anywhere else it is likely what `===` or `!` made of an expression. */
  private truth(value: boolean, type: ValueType, call: string): Node {
    if (type !== 'condition' || call !== 'assign') throwBadOperand(call, value);
    return this.graph.int(value ? -1 : 0);
  }
}

/** What an `Expr` is at run time. It also has a method for each of `OPERATORS`. */
export class Expression {
  constructor(
    readonly build: Build,
    private readonly value: Term | null,
  ) {}

  get term(): Term {
    return this.value as Term;
  }

  select(ifTrue: unknown, ifFalse: unknown): Expression {
    return this.build.select(this, ifTrue, ifFalse);
  }

  clamp(low: unknown, high: unknown): Expression {
    return this.build.apply('min', [this.build.apply('max', [this, low]), high]);
  }

  valueOf(): never {
    throwNotANumber();
  }

  static {
    for (const name of Object.keys(OPERATORS) as OperatorName[]) {
      function method(this: Expression, other: unknown): Expression {
        return this.build.apply(name, [this, other]);
      }
      Object.defineProperty(Expression.prototype, name, { value: method });
    }
  }
}
