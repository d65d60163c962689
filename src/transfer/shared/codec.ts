import type { Component } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { Schema, Values } from '../../core/api/fields.js';
import type { Resource } from '../../core/api/resource.js';
import { callbackFailed, EcsError, requireFunction, throwAsyncCallback, throwBadArgument } from '../../core/errors.js';
import { capture, putBack } from '../../core/plain/copy.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { Time, Timing } from '../../internal/data.js';
import { isMachine } from '../../internal/states.js';
import { ByteReader, ByteWriter, type Encoded, isBytes } from './bytes.js';
import { readData, writeData } from './encoding.js';
import { type Owned, ownedOf, pathOf } from './options.js';

declare const brand: unique symbol;

export interface LoadContext {
  /** The `version` that the snapshot was saved with. */
  readonly version: number;
  /** The new handle of a saved entity, which is not alive yet. NO_ENTITY for one that was not saved. */
  remap(saved: Entity): Entity;
}

/** Turns a value into a string or bytes, and back. */
export interface Coder<T, Data extends Encoded = Encoded> {
  encode(value: T): Data;
  decode(data: Data, context: LoadContext): T;
  /**
   * For a resource that is an instance, or has no `create`: copies what `decode` gave into the world's present object,
   * so that those who hold that object see it. It runs only once nothing can refuse the load.
   */
  assign?(current: T, loaded: T): void;
}

/** A coder whose `decode` has no use for the context, and may have another second parameter, as `JSON.parse` has. */
type PlainCoder<T, Data extends Encoded> = Omit<Coder<T, Data>, 'decode'> & { decode(data: Data): T };

/** An entry of the `codecs` option. */
export interface Codec {
  readonly [brand]: 'Codec';
}

/** What a `Codec` is at run time. `field` is null for a resource. */
export class CodecDefinition implements Owned {
  constructor(
    readonly owner: Owned['owner'],
    readonly field: string | null,
    readonly coder: Coder<unknown>,
  ) {
    requireFunction('`encode`', coder?.encode);
    requireFunction('`decode`', coder.decode);
    if (coder.assign === undefined) return;
    requireFunction('`assign`', coder.assign);
    if (field !== null) throwBadArgument('`assign`', 'left out of the codec of a field', coder.assign);
  }

  encode(value: unknown): Encoded {
    const data = this.coder.encode(value);
    if (typeof data === 'string' || isBytes(data)) return data;
    throwBadArgument('The result of `encode`', 'a string or a Uint8Array', data);
  }

  /** A `decode` that forgets to return would lose the value in silence, so `debug` refuses `undefined`. */
  decode(data: Encoded, context: LoadContext, debug: boolean): unknown {
    const value = this.coder.decode(data, context);
    if (isPromise(value)) throwAsyncCallback();
    if (debug && value === undefined && !(this.coder instanceof DataCoder))
      throwBadArgument('The result of `decode`', 'the value (is a `return` missing?)', value);
    return value;
  }
}

/** The coder of a codec that was given none. */
class DataCoder implements Coder<unknown> {
  private readonly writer = new ByteWriter();

  constructor(private readonly path: string) {}

  private readonly refuse = (why: string): never => {
    throw new EcsError('MISSING_CODEC', `${this.path} is no plain data: ${why}. Give its codec a coder.`);
  };

  private readonly fail = (why: string): never => {
    const remedy = 'If a coder of yours wrote it, give that to its codec';
    throw new EcsError('BAD_VALUE', `The stored ${this.path} is no plain data: ${why}. ${remedy}.`);
  };

  encode(value: unknown): Uint8Array {
    const copy = capture(value, null, this.refuse);
    this.writer.at = 0;
    writeData(this.writer, copy);
    return this.writer.written().slice();
  }

  decode(data: Encoded): unknown {
    const reader = new ByteReader(typeof data === 'string' ? this.fail('it is text') : data, this.fail);
    const copy = readData(reader);
    return reader.left > 0 ? this.fail('it goes on after its end') : putBack(copy, false);
  }
}

/** By tag, since a promise from another realm is no instance of ours. */
export function isPromise(value: unknown): boolean {
  return (value as Promise<unknown> | undefined)?.[Symbol.toStringTag] === 'Promise';
}

/** Has a resource of plain data saved, or a state machine. */
export function codec<T>(resource: Resource<T>): Codec;
/** Has a `ref` field of plain data saved. Handles in it stay the numbers that they are. */
export function codec<S extends Schema>(component: Component<S>, field: keyof S & string): Codec;
/** Has a resource saved, and says how. */
export function codec<T, Data extends Encoded>(resource: Resource<T>, coder: Coder<NoInfer<T>, Data>): Codec;
/** Says how a `ref` field is saved. */
export function codec<S extends Schema, K extends keyof S & string, Data extends Encoded>(
  component: Component<S>,
  field: K,
  coder: Coder<NoInfer<Values<S>[K]>, Data>,
): Codec;
export function codec<T, Data extends Encoded>(resource: Resource<T>, coder: PlainCoder<NoInfer<T>, Data>): Codec;
export function codec<S extends Schema, K extends keyof S & string, Data extends Encoded>(
  component: Component<S>,
  field: K,
  coder: PlainCoder<NoInfer<Values<S>[K]>, Data>,
): Codec;
export function codec(first: unknown, second?: unknown, third?: unknown): unknown {
  const owned = ownedOf('codec', first, second);
  const { owner, field } = owned;
  if (first === Time || first === Timing) {
    throwBadArgument('A saved resource', "one of your own, not the app's clock", owner.name);
  }
  const given = (field === null ? second : third) as Coder<unknown> | undefined;
  const own = (owner as { '~coder'?: Coder<unknown> })['~coder'];
  if (own && given !== undefined) throwBadArgument('The coder of a state machine', 'left out: it has its own', given);
  return new CodecDefinition(owner, field, own ?? (given === undefined ? new DataCoder(pathOf(owned)) : given));
}

/** The codec of a resource between a server and its clients. */
export function sentCodec(codec: CodecDefinition): CodecDefinition {
  return isMachine(codec.owner) ? new CodecDefinition(codec.owner, null, codec.owner['~sentCoder']) : codec;
}

/** Runs users' functions. What they throw ends the call, as CALLBACK_FAILED unless it is the library's own refusal. */
export function attempt<T>(role: string, run: () => T): T {
  try {
    return run();
  } catch (error) {
    if (error instanceof EcsError && ['OUT_OF_MEMORY', 'MISSING_CODEC'].includes(error.code)) throw error;
    throw callbackFailed(role, 1, [error], NO_ENTITY);
  }
}
