import type { Column } from '../common/column.js';
import type { Instruction } from './instructions.js';

/**
 * What a back end supplies. `slot` is the row's, and `place` its index in the list of rows. `entry` is the index of a
 * neighbour in its grid, and `state` a value that a loop carries from turn to turn.
 */
type Source = 'literal' | 'floatParam' | 'intParam' | 'slot' | 'place' | 'entry' | 'state';

/** 32 bits per row, of no type. It never changes: assigning to a field only makes another node the field's value. */
export interface Node {
  readonly id: number;
  /** A `load` reads its `column` at the index that is its input. */
  readonly op: Instruction | Source | 'load';
  readonly inputs: readonly Node[];
  /** The bits of a literal, the index of a parameter, or whatever tells two nodes apart. */
  readonly value: number;
  readonly column: Column | null;
  /** Whether it depends on the row. */
  readonly perRow: boolean;
  /** Which `near` or `related` it changes with the turns of, counting from 1, or 0. */
  readonly visit: number;
}

export const isUniform = ({ perRow, visit }: Node): boolean => !perRow && visit === 0;

const floatBits = (value: number): number => new Int32Array(Float32Array.of(value).buffer)[0];

/** A kernel's arithmetic. Equal nodes are one object, and follow their inputs. */
export class Graph {
  private readonly byKey = new Map<string, Node>();
  private readonly arrayIds = new Map<object, number>();
  readonly slot: Node = this.source('slot', 0, true);
  readonly place: Node = this.source('place', 0, true);

  source(op: Source, value: number, perRow: boolean = false, visit: number = 0): Node {
    return this.intern({ op, inputs: [], value, column: null, perRow, visit });
  }

  int(value: number): Node {
    return this.source('literal', value | 0);
  }

  float(value: number): Node {
    return this.int(floatBits(value));
  }

  /** A plain number is an f32 to an `f32` instruction, and an integer to any other. */
  op(op: Instruction, ...given: (Node | number)[]): Node {
    const literal = (value: number): Node => (op.startsWith('f32') ? this.float(value) : this.int(value));
    return this.derive(
      op,
      given.map((input) => (typeof input === 'number' ? literal(input) : input)),
    );
  }

  select(condition: Node, ifTrue: Node | number, ifFalse: Node | number): Node {
    return this.op('bits.select', ifTrue, ifFalse, condition);
  }

  /** Loads with different marks are different nodes. */
  load(column: Column, index: Node, mark: number = 0): Node {
    return this.derive('load', [index], mark, column);
  }

  /** A new value for a loop to carry. */
  state(visit: number): Node {
    return this.source('state', this.byKey.size, true, visit);
  }

  /** These nodes and all that they depend on, inputs first. It looks no further than those that `isEnd` picks. */
  neededFor(results: readonly Node[], isEnd?: (node: Node) => boolean): Node[] {
    const needed = new Set(results);
    for (const node of needed) if (!isEnd?.(node)) for (const input of node.inputs) needed.add(input);
    return [...needed].sort((a, b) => a.id - b.id);
  }

  /** What each of `results` would be with some nodes in the place of others. */
  substitute(results: readonly Node[], replacements: ReadonlyMap<Node, Node>): (result: Node) => Node {
    const made = new Map(replacements);
    const find = (node: Node): Node => made.get(node) ?? node;
    for (const node of this.neededFor(results, (each) => replacements.has(each))) {
      if (made.has(node) || !node.inputs.some((input) => made.has(input))) continue;
      made.set(node, this.derive(node.op, node.inputs.map(find), node.value, node.column));
    }
    return find;
  }

  private derive(op: Node['op'], inputs: Node[], value: number = 0, column: Column | null = null): Node {
    const visit = Math.max(...inputs.map((input) => input.visit));
    return this.intern({ op, inputs, value, column, perRow: inputs.some((input) => input.perRow), visit });
  }

  private intern(parts: Omit<Node, 'id'>): Node {
    const { op, inputs, value, column } = parts;
    if (column && !this.arrayIds.has(column.array)) this.arrayIds.set(column.array, this.arrayIds.size);
    const where = column && [this.arrayIds.get(column.array), column.stride, column.offset];
    const key = `${op} ${inputs.map((input) => input.id)} ${value} ${where}`;
    if (!this.byKey.has(key)) this.byKey.set(key, { id: this.byKey.size, ...parts });
    return this.byKey.get(key) as Node;
  }
}
