import { throwBadLiteral, throwMixedTypes, throwNoSuchOperator, throwOutsideBuild } from './errors.js';
import { type Instruction, OPERATORS, type Operator, type OperatorName } from './operators.js';
import type { ValueType } from './types.js';

/** One 32-bit value per row. It never changes: assigning to a field only makes another node the field's value. */
export interface Node {
  readonly id: number;
  readonly type: ValueType;
  readonly op: Instruction | 'column' | 'param' | 'literal';
  readonly inputs: readonly Node[];
  /** The index of a column or parameter, or the value of a literal. */
  readonly value: number;
  /** Whether it is the same for every row. */
  readonly uniform: boolean;
}

/** A value made of plain numbers alone. It becomes a node once the call that uses it tells it its type. */
type Untyped = (type: ValueType, call: string) => Node;
export type Term = Node | Untyped;

function typeOf(terms: readonly Term[]): ValueType | undefined {
  return terms.find((term): term is Node => typeof term !== 'function')?.type;
}

function remembered(make: Untyped): Untyped {
  const made: Partial<Record<ValueType, Node>> = {};
  return (type, call) => (made[type] ??= make(type, call));
}

/** A kernel's arithmetic, type-checked as it is described. Equal nodes are one object, and follow their inputs. */
export class Graph {
  private readonly byKey = new Map<string, Node>();
  private open = true;

  node(type: ValueType, op: Node['op'], inputs: readonly Node[], value: number = 0): Node {
    const key = `${type} ${op} ${inputs.map((input) => input.id)} ${Object.is(value, -0) ? '-0' : value}`;
    let node = this.byKey.get(key);
    if (node === undefined) {
      const uniform = op !== 'column' && inputs.every((input) => input.uniform);
      node = { id: this.byKey.size, type, op, inputs, value, uniform };
      this.byKey.set(key, node);
    }
    return node;
  }

  literal(value: number): Term {
    return (type, call) => {
      const fits = type === 'f32' || value === (type === 'i32' ? value | 0 : value >>> 0);
      if (type === 'condition') throwNoSuchOperator(call, [type], `the number ${value}`);
      if (!fits) throwBadLiteral(call, type, value);
      return this.node(type, 'literal', [], value);
    };
  }

  /** The term as a node of this type. */
  typed(term: Term, type: ValueType, call: string): Node {
    if (typeof term === 'function') return term(type, call);
    if (term.type === type) return term;
    return type === 'condition' ? throwNoSuchOperator(call, [type], term.type) : throwMixedTypes(call, type, term.type);
  }

  apply(name: OperatorName, operands: readonly Term[]): Term {
    const { on, gives }: Operator = OPERATORS[name];
    const types = Object.keys(on) as ValueType[];
    const make = (type: ValueType): Node => {
      const instruction = on[type] ?? throwNoSuchOperator(name, types, type);
      const inputs = operands.map((operand) => this.typed(operand, type, name));
      return this.node(gives ?? type, instruction, inputs);
    };
    const type = types.length === 1 ? types[0] : typeOf(operands);
    if (type !== undefined) return make(type);
    return gives === undefined ? remembered(make) : make(types[0]);
  }

  select(condition: Term, ifTrue: Term, ifFalse: Term): Term {
    const mask = this.typed(condition, 'condition', 'select');
    const make: Untyped = (type, call) =>
      this.node(type, 'bits.select', [this.typed(ifTrue, type, call), this.typed(ifFalse, type, call), mask]);
    const type = typeOf([ifTrue, ifFalse]);
    return type === undefined ? remembered(make) : make(type, 'select');
  }

  requireOpen(): void {
    if (!this.open) throwOutsideBuild();
  }

  close(): void {
    this.open = false;
  }

  /** These nodes and all that they depend on, inputs first. */
  neededFor(results: readonly Node[]): Node[] {
    const nodes = [...this.byKey.values()];
    const needed = new Set(results);
    for (let id = nodes.length - 1; id >= 0; id--) {
      if (needed.has(nodes[id])) for (const input of nodes[id].inputs) needed.add(input);
    }
    return nodes.filter((node) => needed.has(node));
  }
}
