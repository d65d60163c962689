import type { Component } from '../../core/api/component.js';
import type { EventType } from '../../core/api/event.js';
import type {
  AnySchema,
  Columns,
  DraftValues,
  NoFields,
  ReadonlyColumn,
  Schema,
  Values,
} from '../../core/api/fields.js';
import type { Matches } from '../../core/api/query.js';
import type { Resource } from '../../core/api/resource.js';
import {
  Branded,
  requireFunction,
  requireInteger,
  requireName,
  requireOptions,
  requireOwn,
  throwBadArgument,
  throwImmutable,
} from '../../core/errors.js';
import { Definition } from '../../core/schema/component.js';
import { draftOf } from '../../core/schema/draft.js';
import type { EventDefinition } from '../../core/schema/event.js';
import { ResourceDefinition } from '../../core/schema/resource.js';
import { Params, type Shape } from '../../core/schema/shape.js';
import type { HasValue } from '../../core/schema/value.js';
import { MAX_CAPACITY, type NumberArray } from '../../internal/data.js';
import type { Grid } from '../common/live-grid.js';
import type { Search } from '../common/search.js';
import { throwDuplicateName, throwNotShareable } from './errors.js';
import type { JobWorld } from './job-world.js';

declare const brand: unique symbol;

export interface Job<P extends Schema = AnySchema> {
  readonly [brand]: 'Job';
  readonly name: string;
  /** Set these before `run`, which copies them. */
  readonly params: DraftValues<P>;
}

/** Does one chunk: the entities in `slots[from]` up to, but not including, `slots[to]`. */
export type JobStep<P extends Schema = NoFields> = (
  slots: Matches['slots'],
  from: number,
  to: number,
  params: Readonly<Values<P>>,
) => void;

type Sources<Mutable extends boolean> = Record<
  string,
  Component<AnySchema, Mutable> | Resource<NumberArray> | (Mutable extends true ? never : Resource<Grid>)
>;

type Views<Given, Mutable extends boolean> = {
  readonly [K in keyof Given]: Given[K] extends Component<infer S>
    ? Columns<S, Mutable>
    : Given[K] extends Resource<infer View>
      ? View extends Grid
        ? Search
        : Mutable extends true
          ? View
          : ReadonlyColumn<View>
      : never;
};

interface JobOptions<Reads, Writes, P> {
  /** Components, and resources that hold a `sharedArray` or a grid, under the names that `setup` gets them by. */
  reads?: Reads;
  /** The same, but for grids. These components are marked changed on every match. */
  writes?: Writes;
  params?: P;
  /** Other components and events that its commands or `has` name. */
  uses?: readonly (Component | EventType)[];
  /** The fewest matches worth a thread: no more than this stay on the main one. Default 1,024. */
  chunkSize?: number;
}

type Source = Definition | ResourceDefinition;
export type Subject = Definition | EventDefinition;

interface Access {
  readonly key: string;
  readonly source: Source;
  readonly written: boolean;
}

/** What a `Job` is at run time. */
export class JobDefinition extends Branded {
  readonly accesses: Access[];
  /** Every component and event that it declares, in an order that all threads agree on. */
  readonly subjects: Subject[];
  readonly shape: Shape;
  readonly params: HasValue;
  readonly chunkSize: number;

  constructor(
    readonly name: string,
    options: JobOptions<object, object, Schema>,
    readonly setup: (data: object, world: JobWorld) => JobStep,
  ) {
    super();
    requireName(name);
    requireOptions(options, ['reads', 'writes', 'params', 'uses', 'chunkSize']);
    requireFunction('`setup`', setup);
    const { reads = {}, writes = {}, params = {}, uses = [], chunkSize = 1024 } = options;
    requireInteger('`chunkSize`', chunkSize, 1, MAX_CAPACITY);
    if (!Array.isArray(uses)) throwBadArgument('`uses`', 'an array', uses);
    this.chunkSize = chunkSize | 0;
    this.accesses = [...accessesOf('reads', reads), ...accessesOf('writes', writes)];
    const twice = Object.keys(writes).find((key) => Object.hasOwn(reads, key));
    if (twice !== undefined) throwBadArgument('A key of `writes`', 'one that `reads` does not have', twice);

    const components = this.accesses.map(({ source }) => source).filter((source) => source instanceof Definition);
    this.subjects = [...new Set([...components, ...Array.from(uses, subjectOf)])];
    this.subjects.sort((a, b) => (labelOf(a) < labelOf(b) ? -1 : 1));
    requireDistinct(this.subjects.map(labelOf));
    this.shape = new Params('params', params);
    for (const shape of [...this.subjects, this.shape]) {
      const field = shape.fields.find(({ type }) => type.isObject);
      if (field === undefined) continue;
      const why = 'a `str` or `ref` field lives on one thread. Keep it in a component that the job does not name';
      throwNotShareable(name, `${shape.name}.${field.name}`, why);
    }
    this.params = draftOf(this.shape);
  }
}

function accessesOf(option: 'reads' | 'writes', given: object): Access[] {
  if (typeof given !== 'object' || given === null || Symbol.iterator in given) {
    throwBadArgument(`\`${option}\``, 'an object such as { position: Position }', given);
  }
  const written = option === 'writes';
  return Object.entries(given).map(([key, item]) => {
    const source = item instanceof ResourceDefinition ? item : (item as HasValue | undefined)?.['~value']?.component;
    if (!source) throwBadArgument(`${option}.${key}`, 'a component or a resource', item);
    requireOwn(source);
    if (written && source instanceof Definition && !source.mutable) throwImmutable(source.name);
    return { key, source, written };
  });
}

function subjectOf(given: unknown): Subject {
  const shape = typeof given === 'function' && (given as Partial<HasValue>)['~value']?.shape;
  if (!shape) throwBadArgument('Each of `uses`', 'a component or an event type', given);
  requireOwn(shape);
  return shape as Subject;
}

export function labelOf(named: Source | Subject): string {
  if (named instanceof ResourceDefinition) return `resource ${named.name}`;
  return `${named instanceof Definition ? 'component' : 'event'} ${named.name}`;
}

function requireDistinct(labels: string[]): void {
  const seen = new Set<string>();
  for (const label of labels) {
    if (seen.has(label)) throwDuplicateName(label);
    seen.add(label);
  }
}

export function jobDefinitionOf(given: unknown): JobDefinition {
  if (!(given instanceof JobDefinition)) throwBadArgument('A job', 'from `job()`', given);
  return given;
}

export function jobDefinitionsOf(given: unknown): JobDefinition[] {
  if (!Array.isArray(given)) throwBadArgument('The jobs', 'an array', given);
  const jobs = [...new Set(Array.from(given, jobDefinitionOf))];
  requireDistinct(jobs.map(({ name }) => `job ${name}`));
  return jobs;
}

/**
 * Defines work that a pool can split between threads. `setup` runs once on each thread of a pool, takes the columns
 * and arrays that the job declares, and returns the step.
 */
export function job<
  Reads extends Sources<boolean> = NoFields,
  Writes extends Sources<true> = NoFields,
  P extends Schema = NoFields,
>(
  name: string,
  options: JobOptions<Reads, Writes, P>,
  setup: (data: Views<Reads, false> & Views<Writes, true>, world: JobWorld) => JobStep<P>,
): Job<P> {
  return new JobDefinition(name, options, setup as JobDefinition['setup']) as unknown as Job<P>;
}
