import { throwBadArgument } from '../../core/errors.js';
import { definitionOf } from '../../core/schema/value.js';
import type { Core } from '../../internal/core.js';
import { isLink, type Store } from '../../internal/data.js';
import { type Column, columnOf } from '../common/column.js';
import { throwOthersField } from './errors.js';
import { type Build, Expression, type Typed } from './expression.js';
import { columnIn, decoded, fieldsOf, ReadOnlyExpression, type Scalar } from './fields.js';
import type { Node } from './graph.js';

/** Another entity. */
export interface Whom {
  /** Safe to read at, whether or not it is alive. */
  readonly slot: Node;
  /** Null if it surely is. */
  readonly isAlive: Node | null;
  readonly handle: Node;
  /** What it surely has. */
  readonly holds: readonly Store[];
  /** Whether it is the parent in a kernel over `byDepth`, whose new values are wanted. */
  readonly isParent?: boolean;
}

/** A field of an entity that `via` names. */
export interface RemoteRead {
  readonly column: Column;
  readonly isParent: boolean;
}

/** Reads other entities, for one kernel. */
export class Others {
  /** By the node that has the value. */
  readonly reads = new Map<Node, RemoteRead>();
  readonly handles: Column;

  constructor(
    private readonly build: Build,
    private readonly core: Core,
    /** What the row surely has. */
    private readonly holds: readonly Store[],
    /** The link that the kernel goes `byDepth` of. */
    private readonly depthLink: unknown,
  ) {
    this.handles = columnOf(core.entities.handles);
  }

  /** The row's own entity, or one that a list of the library's names. */
  living(slot: Node, holds: readonly Store[] = this.holds): Whom {
    return { slot, isAlive: null, handle: this.build.graph.load(this.handles, slot), holds };
  }

  via(given: unknown): object {
    const { build } = this;
    const g = build.graph;
    if (given instanceof Expression) return this.face(this.named(build.nodeOf(given, 'entity', 'via')));
    const link = typeof given === 'function' && '~value' in given ? definitionOf(given) : null;
    if (link === null || !isLink(link)) {
      throwBadArgument('The argument of `via`', 'a link such as ChildOf, or an entity expression', given);
    }
    const store = this.core.storeOf(link);
    const target = g.load(columnOf(store.columns.arrays[0]), g.slot);
    const has = this.has(this.living(g.slot), store);
    return this.face({
      ...this.named(has ? g.op('bits.and', target, has) : target),
      isParent: link === this.depthLink,
    });
  }

  /** Any bits at all may be in an entity field. */
  private named(handle: Node): Whom {
    const g = this.build.graph;
    const slot = g.op('bits.and', handle, this.core.entities.slotMask);
    const isCurrent = g.op('int.equal', g.load(this.handles, slot), handle);
    const isAlive = g.op('bits.and', isCurrent, g.op('i32.less', 0, handle));
    // The slot does not wait for `isAlive`, so that its fields are fetched along with its handle.
    return {
      slot: g.op('u32.min', slot, this.core.capacity - 1),
      isAlive,
      handle: g.op('bits.and', handle, isAlive),
      holds: [],
    };
  }

  /** Null if it surely has. */
  has({ slot, isAlive, holds }: Whom, store: Store): Node | null {
    const g = this.build.graph;
    if (holds.includes(store)) return null;
    const held = g.op('int.equal', g.op('bits.and', g.load(columnOf(store.mask), slot), store.bit), store.bit);
    return isAlive ? g.op('bits.and', held, isAlive) : held;
  }

  /** What an `Other` is at run time. */
  face(whom: Whom): object {
    const { build, core } = this;
    const storeOf = (component: unknown): Store => {
      build.requireOpen();
      return core.storeOf(definitionOf(component));
    };
    const fields = (component: unknown): object => {
      const store = storeOf(component);
      return fieldsOf(store.definition, (scalar) => this.read(whom, store, scalar));
    };
    const has = (component: unknown): Expression => {
      const node = this.has(whom, storeOf(component)) ?? build.graph.int(-1);
      return build.expression({ type: 'condition', node }, '`has`');
    };
    return Object.assign(fields, { has, entity: new Expression(build, { type: 'entity', node: whom.handle }) });
  }

  private read(whom: Whom, store: Store, scalar: Scalar): Expression {
    const { build } = this;
    const g = build.graph;
    const column = columnIn(store, scalar);
    const isParent = whom.isParent === true;
    const loaded = g.load(column, whom.slot, +isParent);
    const has = this.has(whom, store);
    const bits = defaultBits(column, scalar);
    const node = has === null ? loaded : bits === 0 ? g.op('bits.and', loaded, has) : g.select(has, loaded, bits);
    this.reads.set(node, { column, isParent });
    return readOnly(build, decoded(g, scalar, node), scalar.label);
  }
}

export function readOnly(build: Build, term: Typed, label: string): Expression {
  const made = new ReadOnlyExpression(build, term, () => throwOthersField(label));
  if (term.type === 'condition') build.unused.set(made, label);
  return made;
}

/** The field's default, as a load of its column would give it. */
function defaultBits({ array }: Column, { field, element }: Scalar): number {
  const stored = (array.constructor as Float32ArrayConstructor).of(Number([field.type.initial].flat()[element]));
  return (array instanceof Float32Array ? new Int32Array(stored.buffer) : stored)[0] | 0;
}
