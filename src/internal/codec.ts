import type { Component } from '../core/api/component.js';
import type { Entity } from '../core/api/entity.js';
import type { Schema, Values } from '../core/api/fields.js';
import type { Resource } from '../core/api/resource.js';
import { callbackFailed, EcsError, requireFunction, throwAsyncCallback, throwBadArgument } from '../core/errors.js';
import type { Definition } from '../core/schema/component.js';
import { NO_ENTITY } from '../core/schema/entity.js';
import { Kind } from '../core/schema/fields.js';
import { type ResourceDefinition, resourceDefinitionOf } from '../core/schema/resource.js';
import { definitionOf } from '../core/schema/value.js';
import { stateOf } from '../core/world/world.js';
import { Phase } from '../gameplay/app/cursor.js';
import { isMachine } from '../gameplay/app/states.js';
import { Time, Timing } from '../gameplay/app/time.js';
import type { Core } from './core.js';

declare const brand: unique symbol;

/** What a snapshot stores for a value that only the game understands. */
export type Encoded = string | Uint8Array;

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
   * For a resource: copies what `decode` gave into the world's present object, so that those who hold that object see
   * it. `Object.assign` does for plain data. It runs only once nothing can refuse the load.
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
export class CodecDefinition {
  constructor(
    readonly owner: Definition | ResourceDefinition,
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
    if (typeof data === 'string') return data;
    if (!ArrayBuffer.isView(data) || data[Symbol.toStringTag] !== 'Uint8Array') {
      throwBadArgument('The result of `encode`', 'a string or a Uint8Array', data);
    }
    return data;
  }

  /** A `decode` that forgets to return would lose the value in silence, so `debug` refuses `undefined`. */
  decode(data: Encoded, context: LoadContext, debug: boolean): unknown {
    const value = this.coder.decode(data, context);
    if (isPromise(value)) throwAsyncCallback();
    if (debug && value === undefined)
      throwBadArgument('The result of `decode`', 'the value (is a `return` missing?)', value);
    return value;
  }
}

/** By tag, since a promise from another realm is no instance of ours. */
export function isPromise(value: unknown): boolean {
  return (value as Promise<unknown> | undefined)?.[Symbol.toStringTag] === 'Promise';
}

/** Has a state machine saved. A load writes its state in place, and runs no stage. */
export function codec(machine: Resource<{ readonly current: string; next: string }> & { scope: Component }): Codec;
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
export function codec(owner: unknown, second?: unknown, third?: unknown): unknown {
  if (typeof owner !== 'function') {
    const resource = resourceDefinitionOf(owner);
    if (owner === Time || owner === Timing) {
      throwBadArgument('A saved resource', "one of your own, not the app's clock", resource.name);
    }
    const own = (resource as { '~coder'?: Coder<unknown> })['~coder'];
    if (own && second !== undefined)
      throwBadArgument('The coder of a state machine', 'left out: it has its own', second);
    return new CodecDefinition(resource, null, own ?? (second as Coder<unknown>));
  }
  const definition = definitionOf(owner);
  const field = definition.fields.find(({ name, type }) => name === second && type.kind === Kind.Ref);
  if (field === undefined) throwBadArgument('The field of a codec', `the name of a ref of ${definition.name}`, second);
  return new CodecDefinition(definition, field.name, third as Coder<unknown>);
}

/** Runs users' functions. What they throw ends the call, as CALLBACK_FAILED unless memory was refused. */
export function attempt<T>(role: string, run: () => T): T {
  try {
    return run();
  } catch (error) {
    if (error instanceof EcsError && error.code === 'OUT_OF_MEMORY') throw error;
    throw callbackFailed(role, 1, [error], NO_ENTITY);
  }
}

/**
 * Puts a decoded resource in the world, in place if its codec can. It is too late to refuse, so what `assign` throws is
 * reported as a hook's fault is. `isCarried` tells the entities that come with it from the world's own.
 */
export function putResource(
  core: Core,
  { coder, owner }: CodecDefinition,
  value: unknown,
  isCarried: (entity: Entity) => boolean,
): void {
  if (isMachine(owner)) {
    owner.carry(stateOf(core.world), value, isCarried);
    return;
  }
  const resource = owner as unknown as Resource<unknown>;
  const current = core.world.hasResource(resource) ? core.world.resource(resource) : undefined;
  if (coder.assign === undefined || !isObject(current) || !isObject(value)) {
    core.world.insertResource(resource, value);
    return;
  }
  try {
    // Clearing one to fill it from the other would lose both.
    const result = current === value ? undefined : coder.assign(current, value);
    if (core.debug && isPromise(result)) throwAsyncCallback();
  } catch (error) {
    core.addFault(error, `\`assign\` of ${owner.name}`, NO_ENTITY);
  }
}

/** The codec of a resource between a server and its clients. */
export function sentCodec(codec: CodecDefinition): CodecDefinition {
  return isMachine(codec.owner) ? new CodecDefinition(codec.owner, null, codec.owner['~sentCoder']) : codec;
}

/** Makes a world the client of a resource. A machine then runs no stage, even ahead of the first packet. */
export function followResource(core: Core, { owner }: CodecDefinition): void {
  if (isMachine(owner)) owner.cursorIn(stateOf(core.world)).phase = Phase.Entered;
}

function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null;
}
