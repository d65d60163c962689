import { throwImmutable } from '../../core/errors.js';
import type { Shape, ShapeField } from '../../core/schema/shape.js';
import { typeName } from '../../core/schema/type-name.js';
import { definitionOf } from '../../core/schema/value.js';
import type { LiveQuery, Store } from '../../internal/data.js';
import { throwFieldType, throwNotInQuery, throwOutsideBuild, throwPlainAssignment, throwTooLarge } from './errors.js';
import { Expression, termOf } from './expression.js';
import { Graph, type Node } from './graph.js';
import { MAX_NODES, type Program } from './program.js';
import type { FieldExpr, NumberType } from './types.js';

function numberTypeOf(shape: Shape, { name, type }: ShapeField): NumberType {
  const given = typeName(type);
  return given === 'f32' || given === 'i32' || given === 'u32' ? given : throwFieldType(shape.name, name, given);
}

const makesNaN = ({ type, op }: Node): boolean => type === 'f32' && op !== 'column';

/** One field that the kernel uses. */
interface Variable {
  readonly store: Store;
  readonly column: Int32Array;
  /** What the column holds before the kernel runs. */
  readonly loaded: Node;
  /** What the last statement so far assigned to it. */
  assigned: Node | null;
}

/** What a `FieldExpr` is at run time. */
class FieldExpression extends Expression implements Record<keyof FieldExpr & string, unknown> {
  constructor(
    graph: Graph,
    private readonly variable: Variable,
  ) {
    super(graph, variable.assigned ?? variable.loaded);
  }

  assign(value: unknown): void {
    const { graph, variable } = this;
    const term = termOf(graph, value, 'assign');
    if (!variable.store.definition.mutable) throwImmutable(variable.store.definition.name);
    variable.assigned = graph.typed(term, variable.loaded.type, 'assign');
    this.term = variable.assigned;
  }

  addAssign(value: unknown): void {
    this.assign(this.present().add(value));
  }

  subAssign(value: unknown): void {
    this.assign(this.present().sub(value));
  }

  mulAssign(value: unknown): void {
    this.assign(this.present().mul(value));
  }

  divAssign(value: unknown): void {
    this.assign(this.present().div(value));
  }

  /** The field as it is now, which another expression may have assigned to. */
  private present(): Expression {
    return new FieldExpression(this.graph, this.variable);
  }
}

/** Records what a kernel's `build` does with its row. */
class Tracer {
  readonly graph = new Graph();
  private readonly variables = new Map<ShapeField, Variable>();
  private flagged: Expression | null = null;

  constructor(private readonly query: LiveQuery) {}

  fieldsOf(component: unknown): object {
    this.graph.requireOpen();
    const definition = definitionOf(component);
    const store = this.query.matcher.all.find((its) => its.definition === definition);
    if (store === undefined) throwNotInQuery(definition.name);
    const fields = {};
    for (const field of definition.fields) {
      Object.defineProperty(fields, field.name, {
        enumerable: true,
        get: () => new FieldExpression(this.graph, this.variables.get(field) ?? this.addVariable(store, field)),
        set: () => throwPlainAssignment(definition.name, field.name),
      });
    }
    return fields;
  }

  private addVariable(store: Store, field: ShapeField): Variable {
    const loaded = this.graph.node(numberTypeOf(store.definition, field), 'column', [], this.variables.size);
    const { buffer, byteOffset, length } = store.columns.byName[field.name] as Int32Array;
    const variable = { store, column: new Int32Array(buffer, byteOffset, length), loaded, assigned: null };
    this.variables.set(field, variable);
    return variable;
  }

  flag(condition: unknown): void {
    const { graph } = this;
    const checked = new Expression(graph, graph.typed(termOf(graph, condition, 'flag'), 'condition', 'flag'));
    this.flagged = this.flagged?.or(checked) ?? checked;
  }

  program(): Program {
    const variables = [...this.variables.values()];
    const writes = variables.flatMap(({ assigned, loaded }, column) =>
      assigned === null || assigned === loaded ? [] : [{ column, node: assigned, makesNaN: makesNaN(assigned) }],
    );
    const flag = (this.flagged?.term ?? null) as Node | null;
    const nodes = this.graph.neededFor([...writes.map(({ node }) => node), ...(flag ? [flag] : [])]);
    if (nodes.length > MAX_NODES) throwTooLarge(nodes.length, MAX_NODES);
    return {
      nodes,
      columns: variables.map(({ column }) => column),
      writes,
      flag,
      written: [...new Set(variables.filter(({ assigned }) => assigned).map(({ store }) => store))],
    };
  }
}

/** Runs `build` once, on expressions in place of numbers. */
export function trace(query: LiveQuery, params: Shape, build: (row: never, params: never) => unknown): Program {
  const tracer = new Tracer(query);
  const { graph } = tracer;
  const row = Object.assign((component: unknown) => tracer.fieldsOf(component), {
    flag: (condition: unknown) => tracer.flag(condition),
  });
  const entries = params.fields.map((field) => [
    field.name,
    new Expression(graph, graph.node(numberTypeOf(params, field), 'param', [], field.at)),
  ]);
  try {
    if (build(row as never, Object.fromEntries(entries) as never) instanceof Promise) throwOutsideBuild();
  } finally {
    graph.close();
  }
  return tracer.program();
}
