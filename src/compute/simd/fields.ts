import { throwImmutable } from '../../core/errors.js';
import type { Shape, ShapeField } from '../../core/schema/shape.js';
import { typeName } from '../../core/schema/type-name.js';
import type { Store } from '../../internal/data.js';
import { type Column, columnOf } from '../common/column.js';
import { throwFieldType, throwLostSwap, throwPlainAssignment } from './errors.js';
import { type Build, Expression, type Typed } from './expression.js';
import type { Graph, Node } from './graph.js';
import type { ValueType } from './types.js';

/** How a type of field is seen in a kernel. */
export interface Format {
  readonly type: ValueType;
  /** What its column would hold once it was given this value. */
  readonly encode?: (g: Graph, value: Node) => Node;
  readonly decode?: (g: Graph, stored: Node) => Node;
}

const unsigned = (bits: number): Format => ({ type: 'i32', encode: (g, x) => g.op('bits.and', x, (1 << bits) - 1) });
const signed = (bits: number): Format => ({
  type: 'i32',
  encode: (g, x) => g.op('i32.shiftRight', g.op('int.shiftLeft', x, 32 - bits), 32 - bits),
});

const FORMATS: Record<string, Format | undefined> = {
  f32: { type: 'f32' },
  i32: { type: 'i32' },
  u32: { type: 'u32' },
  i8: signed(8),
  u8: unsigned(8),
  i16: signed(16),
  u16: unsigned(16),
  bool: { type: 'condition', encode: (g, x) => g.op('bits.and', x, 1), decode: (g, x) => g.op('i32.less', 0, x) },
  entityRef: { type: 'entity' },
};

export function formatOf(shape: Shape, { name, type }: ShapeField): Format {
  return FORMATS[typeName({ kind: type.kind, length: 0 })] ?? throwFieldType(shape.name, name, typeName(type));
}

export function decoded(graph: Graph, { format: { type, decode }, label }: Scalar, stored: Node): Typed {
  return { type, node: decode?.(graph, stored) ?? stored, label };
}

/** One number of a component or of the parameters: a field, or an element of a `vec`. */
export interface Scalar {
  readonly label: string;
  readonly field: ShapeField;
  readonly element: number;
  readonly format: Format;
}

export function columnIn(store: Store, { field, element }: Scalar): Column {
  return columnOf(store.columns.byName[field.name], field.type.length || 1, element);
}

/** An object with a property for each field, and an array for a `vec`. `read` makes each expression when it is wanted. */
export function fieldsOf(shape: Shape, read: (scalar: Scalar) => Expression): object {
  const define = (on: object, key: string | number, label: string, get: () => unknown): object =>
    Object.defineProperty(on, key, { enumerable: true, get, set: () => throwPlainAssignment(label) });
  const fields = {};
  for (const field of shape.fields) {
    const label = `${shape.name}.${field.name}`;
    define(fields, field.name, label, () => {
      const format = formatOf(shape, field);
      if (field.type.length === 0) return read({ label, field, element: 0, format });
      const elements: unknown[] = [];
      for (let element = 0; element < field.type.length; element++) {
        const its = `${label}[${element}]`;
        define(elements, element, its, () => read({ label: its, field, element, format }));
      }
      return elements;
    });
  }
  return fields;
}

/** One number of the row. */
export interface Variable {
  readonly store: Store;
  readonly scalar: Scalar;
  /** What the column holds before the kernel runs. */
  readonly loaded: Node;
  /** What it would hold after the statements so far. */
  stored: Node;
}

/** What a `FieldExpr` is at run time. */
export class FieldExpression extends Expression {
  /** What the field held when this was made, or last assigned through. */
  private known: Node;

  constructor(
    build: Build,
    private readonly variable: Variable,
    private readonly write: (variable: Variable, stored: Node) => void,
  ) {
    super(build, null);
    this.known = variable.stored;
    if (variable.scalar.format.type === 'condition') build.unused.set(this, variable.scalar.label);
  }

  override get term(): Typed {
    return decoded(this.build.graph, this.variable.scalar, this.variable.stored);
  }

  copy(): Expression {
    return this.build.expression(this.build.termOf(this, 'copy'), this.variable.scalar.label);
  }

  assign(value: unknown): void {
    const { build, variable } = this;
    const { type, encode } = variable.scalar.format;
    const term = build.termOf(value, 'assign');
    if (!variable.store.definition.mutable) throwImmutable(variable.store.definition.name);
    const node = build.typed(term, type, 'assign', [this.term]);
    if (value instanceof FieldExpression && value.isSwappedWith(variable)) throwLostSwap(value.variable.scalar.label);
    build.unused.delete(this);
    this.write(variable, encode?.(build.graph, node) ?? node);
    this.known = variable.stored;
  }

  addAssign(value: unknown): void {
    this.assign(this.build.apply('add', [this, value]));
  }

  subAssign(value: unknown): void {
    this.assign(this.build.apply('sub', [this, value]));
  }

  mulAssign(value: unknown): void {
    this.assign(this.build.apply('mul', [this, value]));
  }

  divAssign(value: unknown): void {
    this.assign(this.build.apply('div', [this, value]));
  }

  /** Whether this was kept as the temporary of a swap, and its field has since been given the other's value. */
  private isSwappedWith(other: Variable): boolean {
    const { stored } = this.variable;
    return other !== this.variable && this.known !== stored && stored === other.stored;
  }
}

/** Another entity's field, or a parameter. */
export class ReadOnlyExpression extends Expression {
  constructor(
    build: Build,
    term: Typed,
    private readonly refuse: () => never,
  ) {
    super(build, term);
  }

  static {
    for (const name of ['assign', 'addAssign', 'subAssign', 'mulAssign', 'divAssign']) {
      function method(this: ReadOnlyExpression): never {
        this.refuse();
      }
      Object.defineProperty(ReadOnlyExpression.prototype, name, { value: method });
    }
  }
}
