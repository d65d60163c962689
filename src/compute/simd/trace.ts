import { requireFunction, throwBadArgument } from '../../core/errors.js';
import type { Shape } from '../../core/schema/shape.js';
import { definitionOf } from '../../core/schema/value.js';
import type { LiveQuery } from '../../internal/data.js';
import { type Column, columnOf } from '../common/column.js';
import { elementsOf } from './arrays.js';
import { Assembler, type Setting, type Statements } from './assemble.js';
import {
  throwInsideVisit,
  throwNotInQuery,
  throwOutsideBuild,
  throwPackedTwice,
  throwPacksDiffer,
  throwUnusedCondition,
  throwUnusedTotal,
} from './errors.js';
import { Build, Expression } from './expression.js';
import { columnIn, decoded, FieldExpression, fieldsOf, formatOf, type Scalar, type Variable } from './fields.js';
import type { Node } from './graph.js';
import { random } from './maths.js';
import { Others, readOnly } from './others.js';
import type { Program } from './program.js';
import { Summary, summariesIn } from './totals.js';
import { Visits } from './visits.js';

/** Records what a kernel's `build` does with its row. */
class Tracer {
  readonly build = new Build();
  /** Every total that it has made. */
  readonly totals: Summary[] = [];
  private readonly others: Others;
  private readonly visits: Visits;
  private readonly assembler: Assembler;
  private readonly said: Statements = { variables: new Map(), flag: null, packs: [], packsWhere: null };
  private readonly lookedUp = new Set<object>();
  /** What holds inside the present `when`, or null outside any. */
  private condition: Node | null = null;
  private randoms = 0;

  constructor(
    private readonly query: LiveQuery,
    private readonly setting: Setting,
  ) {
    const { build } = this;
    const { core, matches, depthLink } = setting;
    this.others = new Others(build, core, query.matcher.all, depthLink);
    this.assembler = new Assembler(build, setting, this.others.reads);
    this.visits = new Visits(build, core, query, this.others, matches, (): Column => this.assembler.scratch());
  }

  /** What a `Row` is at run time. */
  row(): object {
    const { build, others, visits } = this;
    const { handle } = others.living(build.graph.slot);
    return Object.assign((component: unknown) => this.fieldsOf(component), {
      entity: new Expression(build, { type: 'entity', node: handle }),
      flag: (condition: unknown) => this.flag(condition),
      when: (condition: unknown, then: unknown, more: unknown) => this.when(condition, then, more),
      random: (seed: unknown) => {
        const node = random(build.graph, handle, build.nodeOf(seed, 'u32', 'random'), this.randoms++);
        return new Expression(build, { type: 'f32', node });
      },
      via: (link: unknown) => others.via(link),
      near: (grid: unknown, radius: unknown, visit: unknown) => visits.near(grid, radius, visit),
      related: (backlink: unknown, visit: unknown) => visits.related(backlink, visit),
      lookUp: (array: unknown, index: unknown) => this.lookUp(array, index),
      pack: (array: unknown, values: unknown) => this.pack(array, values),
    });
  }

  params(shape: Shape): object {
    const g = this.build.graph;
    for (const field of shape.fields) formatOf(shape, field);
    return fieldsOf(shape, (scalar) => {
      const { field, element, format, label } = scalar;
      const given = g.source(format.type === 'f32' ? 'floatParam' : 'intParam', field.at + element);
      return readOnly(this.build, decoded(g, scalar, format.encode?.(g, given) ?? given), label);
    });
  }

  private fieldsOf(component: unknown): object {
    const { build, said } = this;
    build.requireOpen();
    const definition = definitionOf(component);
    const store = this.query.matcher.all.find((its) => its.definition === definition);
    if (store === undefined) throwNotInQuery(definition.name);
    return fieldsOf(definition, (scalar: Scalar) => {
      const loaded = build.graph.load(columnIn(store, scalar), build.graph.slot);
      if (!said.variables.has(loaded)) said.variables.set(loaded, { store, scalar, loaded, stored: loaded });
      return new FieldExpression(build, said.variables.get(loaded) as Variable, this.write);
    });
  }

  private readonly write = (variable: Variable, stored: Node): void => {
    this.requireStatement('assign');
    this.assembler.assign(variable, stored, this.condition);
  };

  private requireStatement(call: string): void {
    this.build.requireOpen();
    if (this.build.visit !== 0) throwInsideVisit(call);
  }

  /** The condition, and those of every `when` around it. */
  private within(condition: unknown, call: string): Node {
    this.requireStatement(call);
    const node = this.build.nodeOf(condition, 'condition', call);
    return this.condition ? this.build.graph.op('bits.and', this.condition, node) : node;
  }

  private flag(condition: unknown): void {
    const { said } = this;
    const node = this.within(condition, 'flag');
    said.flag = said.flag ? this.build.graph.op('bits.or', said.flag, node) : node;
  }

  private when(condition: unknown, then: unknown, more: unknown): void {
    const outer = this.condition;
    const inner = this.within(condition, 'when');
    requireFunction('The function of `when`', then);
    if (more !== undefined)
      throwBadArgument(
        'What follows the function of `when`',
        'nothing: for the other rows, call `when` with not()',
        more,
      );
    const before = this.totals.length;
    this.condition = inner;
    try {
      if ((then as () => unknown)() instanceof Promise) throwOutsideBuild();
      for (const total of this.totals.slice(before)) total.within ??= inner;
    } finally {
      this.condition = outer;
    }
  }

  private lookUp(given: unknown, index: unknown): Expression {
    const { build } = this;
    const g = build.graph;
    const { array, type } = elementsOf(this.setting.core, given, 'lookUp');
    const at = build.nodeOf(index, 'i32', 'lookUp');
    if (this.said.packs.some((pack) => pack.array === array)) throwPackedTwice();
    this.lookedUp.add(array);
    const isInside = g.op('u32.less', at, array.length);
    const node = g.op('bits.and', g.load(columnOf(array), g.op('bits.and', at, isInside)), isInside);
    return new Expression(build, { type, node });
  }

  private pack(given: unknown, values: unknown): void {
    const { build, said } = this;
    this.requireStatement('pack');
    const { array, type } = elementsOf(this.setting.core, given, 'pack');
    if (!Array.isArray(values) || values.length === 0) {
      throwBadArgument('The values of `pack`', 'an array of expressions and numbers, with at least one', values);
    }
    if (this.lookedUp.has(array) || said.packs.some((pack) => pack.array === array)) throwPackedTwice();
    if (said.packs.length > 0 && said.packsWhere !== this.condition) throwPacksDiffer();
    const takesEntities = type !== 'f32' && array.BYTES_PER_ELEMENT === 4;
    const nodes = Array.from(values, (value) => {
      const term = build.termOf(value, 'pack');
      return build.typed(term, takesEntities && 'type' in term && term.type === 'entity' ? 'entity' : type, 'pack');
    });
    said.packs.push({ array, nodes, isFloat: type === 'f32' });
    said.packsWhere = this.condition;
  }

  /** A short arrow function may return anything by accident, so only what has a total in it counts. */
  finish(returned: unknown): Program {
    const isObject = typeof returned === 'object' && returned !== null;
    const values = isObject ? Object.values(Object.getOwnPropertyDescriptors(returned)).map(({ value }) => value) : [];
    const hasTotals = [returned, ...values].some((value) => value instanceof Summary);
    const summaries = hasTotals ? summariesIn(returned, 'What `build` returns') : [];
    for (const origin of this.build.unused.values()) throwUnusedCondition(origin);
    const program = this.assembler.program(this.said, this.visits, summaries);
    for (const { method, isUsed } of this.totals) if (!isUsed) throwUnusedTotal(method);
    return program;
  }
}

/** Runs `build` once, on expressions in place of numbers. */
export function trace(
  query: LiveQuery,
  setting: Setting,
  params: Shape,
  build: (row: never, params: never) => unknown,
): Program {
  const tracer = new Tracer(query, setting);
  const outer = Summary.made;
  Summary.made = tracer.totals;
  try {
    const returned = build(tracer.row() as never, tracer.params(params) as never);
    if (returned instanceof Promise) throwOutsideBuild();
    return tracer.finish(returned);
  } finally {
    Summary.made = outer;
    tracer.build.isOpen = false;
  }
}
