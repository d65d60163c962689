import type { Entity } from '../../core/api/entity.js';
import type { Resource } from '../../core/api/resource.js';
import { throwAsyncCallback } from '../../core/errors.js';
import { adopt, Copy, putBack, tryCapture } from '../../core/plain/copy.js';
import { Form, formOf, isObject, objectsIn } from '../../core/plain/objects.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import type { ResourceDefinition } from '../../core/schema/resource.js';
import type { Core } from '../../internal/core.js';
import type { Keeper } from '../../internal/data.js';
import { carryState, isMachine } from '../../internal/states.js';
import type { Encoded } from './bytes.js';
import { type CodecDefinition, isPromise } from './codec.js';

/** Undefined if the world lacks it. */
export function resourceOf({ world }: Core, definition: object): unknown {
  const key = definition as Resource<unknown>;
  return world.hasResource(key) ? world.resource(key) : undefined;
}

/**
 * The world's value, which is about to take data of this form. If the world has yet to use the resource, it is made now:
 * a system may take it next, and only what `create` made is filled by later carries.
 */
export function resourceFor(core: Core, definition: ResourceDefinition, form: Form): unknown {
  const isMade = definition.create !== undefined && form !== Form.Instance;
  return isMade ? core.world.resource(definition as unknown as Resource<unknown>) : resourceOf(core, definition);
}

/** By resource: the objects of one more result of its `create`. What two results share is from elsewhere. */
const seconds = /* @__PURE__ */ new WeakMap<ResourceDefinition, Set<object>>();

/** Whether the resource's `create` made this object, which may therefore be filled. It may run `create`, once. */
export function isMadeBy(definition: ResourceDefinition, one: object): boolean {
  if (!definition.made.has(one)) return false;
  if (!seconds.has(definition)) seconds.set(definition, objectsIn(definition.create?.()));
  return !seconds.get(definition)?.has(one);
}

/**
 * Puts a decoded resource in the world: by its codec's `assign`, or else into the plain data that its `create` made.
 * It is too late to refuse, so what is thrown is reported as a hook's fault is. `isCarried` tells the entities that
 * come with it from the world's own.
 */
export function putResource(
  core: Core,
  { coder, owner }: CodecDefinition,
  value: unknown,
  isCarried: (entity: Entity) => boolean,
): void {
  if (isMachine(owner)) {
    carryState(core, owner, value, isCarried);
    return;
  }
  let next = value;
  try {
    const form = isObject(value) && coder.assign === undefined ? formOf(value) : Form.Instance;
    const current = resourceFor(core, owner as ResourceDefinition, form);
    // Clearing one to fill it from the other would lose both.
    if (!isObject(current) || !isObject(value) || current === value) next = value;
    else if (coder.assign === undefined) next = filled(owner as ResourceDefinition, current, value);
    else {
      next = current;
      const result = coder.assign(current, value);
      if (core.debug && isPromise(result)) throwAsyncCallback();
    }
  } catch (error) {
    core.addFault(error, `${coder.assign ? '`assign`' : 'filling'} of ${owner.name}`, NO_ENTITY);
  }
  core.world.insertResource(owner as unknown as Resource<unknown>, next);
}

function filled(definition: ResourceDefinition, current: object, value: object): unknown {
  if (formOf(current) === Form.Instance || !isMadeBy(definition, current)) return value;
  const copy = tryCapture(value, null);
  // Data with a cycle cannot be matched path by path.
  if (copy === undefined) return formOf(current) === Form.Object ? Object.assign(current, value) : value;
  findTwins(copy, new Map());
  // A constant that the decoder gives must stay that object.
  adopt(copy, current, (one, source) => !seconds.get(definition)?.has(source as object) && isMadeBy(definition, one));
  return putBack(copy, false);
}

/** So that an object which is at two paths stays one. */
function findTwins(saved: unknown, bySource: Map<unknown, Copy>): void {
  if (!(saved instanceof Copy)) return;
  saved.twin = bySource.get(saved.source) ?? null;
  if (saved.twin !== null) return;
  bySource.set(saved.source, saved);
  for (const value of saved.values) findTwins(value, bySource);
}

function hasInstance(saved: unknown): boolean {
  return saved instanceof Copy ? saved.values.some(hasInstance) : isObject(saved);
}

/** For a rewrite's `keep`. Only its codec can see into an instance, so one that callbacks change is decoded again. */
export function keepResource(core: Core, keeper: Keeper, codec: CodecDefinition, version: number): void {
  const copy = keeper.resource(codec.owner as ResourceDefinition);
  const value = resourceOf(core, codec.owner);
  if (isObject(value) && (copy === undefined || hasInstance(copy))) keepEncoded(core, keeper, codec, version, value);
}

function keepEncoded(core: Core, keeper: Keeper, codec: CodecDefinition, version: number, value: object): void {
  const guarded = (run: () => void): void => {
    try {
      run();
    } catch (error) {
      core.addFault(error, `codec of ${codec.owner.name}`, NO_ENTITY);
    }
  };
  guarded(() => {
    const before = codec.encode(value).slice();
    keeper.afterwards(() =>
      guarded(() => {
        if (isSameEncoded(before, codec.encode(value))) return;
        putResource(core, codec, codec.decode(before, { version, remap: (entity) => entity }, core.debug), () => true);
      }),
    );
  });
}

export function isSameEncoded(one: Encoded | null, other: Encoded | null): boolean {
  if (!isObject(one) || !isObject(other)) return one === other;
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  return same === one.length && same === other.length;
}
