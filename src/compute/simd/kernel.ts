import type { Schema, Values } from '../../core/api/fields.js';
import type { Matches, Query } from '../../core/api/query.js';
import { allocate, requireFunction } from '../../core/errors.js';
import { draftOf } from '../../core/schema/draft.js';
import { Params } from '../../core/schema/shape.js';
import { coreOfQuery } from '../../internal/core.js';
import { type LiveQuery, markWritten, SlotList, type Store } from '../../internal/data.js';
import { JsBackend } from './js/backend.js';
import type { Backend, Program } from './program.js';
import { trace } from './trace.js';
import type { Exprs, Row } from './types.js';
import { Uniforms } from './uniforms.js';
import { wasmBackend } from './wasm/backend.js';

export interface Kernel<P extends Schema> {
  /** Set these between runs. They start at their defaults. */
  readonly params: Values<P>;
  /** 'js' where the columns are not in wasm memory or the host will not compile. The results are the same. */
  readonly backend: 'simd' | 'js';
  /** The slots that the last run flagged, in ascending order. The object is reused. */
  readonly flagged: Matches;
  /** Runs on the query's present matches, and marks the components that it writes as changed. Fires no hook. */
  run(): void;
}

class BuiltKernel<P extends Schema> implements Kernel<P> {
  readonly params: Values<P>;
  readonly backend: 'simd' | 'js';
  readonly flagged: SlotList;
  private readonly runner: Backend;
  private readonly written: readonly Store[];

  constructor(
    private readonly query: LiveQuery,
    shape: Params,
    program: Program,
  ) {
    const params = draftOf(shape);
    const uniforms = new Uniforms(program, params['~value'].numbers);
    this.params = Object.preventExtensions(params) as Values<P>;
    this.runner = wasmBackend(query, program, uniforms) ?? new JsBackend(program, uniforms);
    this.backend = this.runner.name;
    const { entities, capacity } = query.storage;
    this.flagged = new SlotList(entities, allocate(Int32Array, program.flag ? capacity : 0));
    this.written = program.written;
  }

  run(): void {
    const { flagged } = this;
    const selection = this.query.select();
    flagged.count = 0;
    flagged.stamp();
    if (selection.size === 0) return;
    this.runner.run(selection, flagged);
    markWritten(this.written, selection, this.query.storage.entities.topWord);
  }
}

/** `build` runs once and describes one entity's arithmetic, which `run` then does for every match of `query`. */
export function kernel<P extends Schema>(
  query: Query,
  params: P,
  build: (row: Row, params: Exprs<P, false>) => void,
): Kernel<P> {
  const live = coreOfQuery(query).queryOf(query);
  const shape = new Params('params', params);
  requireFunction('`build`', build);
  return new BuiltKernel(live, shape, trace(live, shape, build));
}
