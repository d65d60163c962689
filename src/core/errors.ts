import type { Entity } from './api/entity.js';

/** Everything that the library throws. */
export class EcsError extends Error {
  override readonly name: string = 'EcsError';
  /** Stable, unlike the message: 'HOOK_TAKEN', 'COMPONENT_IN_USE', 'DEAD_ENTITY', 'WORLD_FULL', ... */
  readonly code: string;
  /** The entity concerned, or NO_ENTITY. A spawn whose hook threw leaves its handle here. */
  readonly entity: Entity;
  /** For 'CALLBACK_FAILED': the first 100 things thrown. The first is also the `cause`. */
  readonly errors: readonly unknown[];

  constructor(code: string, message: string, entity?: Entity, errors: readonly unknown[] = []) {
    super(message, errors.length > 0 ? { cause: errors[0] } : undefined);
    this.code = code;
    this.entity = entity ?? (0 as unknown as Entity);
    this.errors = errors;
  }
}

/** What users hold and pass back. Each copy of the package has its own classes, so this tells whose one is. */
export class Branded {
  get '~copy'(): unknown {
    return Branded;
  }
}

/** Refuses what another copy of the package made. */
export function requireOwn(given: unknown): void {
  if (((given as Branded | undefined)?.['~copy'] ?? Branded) === Branded) return;
  throw new EcsError(
    'TWO_COPIES',
    'Two copies of hookwright are loaded, and cannot be mixed. Keep one: a plugin should list it as a peer dependency.',
  );
}

/** A short description of any value. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 80));
  if (typeof value === 'function')
    return value.name ? `${'~value' in value ? '' : 'the function '}${value.name}` : 'a function';
  if (Array.isArray(value)) return 'an array';
  if (typeof value !== 'object' || value === null) return String(value) + (typeof value === 'bigint' ? 'n' : '');
  const part = (value as { '~value'?: { shape: { name: string } | null } })['~value'];
  return part ? (part.shape ? `a value of ${part.shape.name}` : 'a bundle') : 'an object';
}

export function throwBadArgument(what: string, wanted: string, given: unknown): never {
  requireOwn(given);
  throw new EcsError('BAD_ARGUMENT', `${what} must be ${wanted}, but got ${show(given)}.`);
}

export function requireFunction(what: string, given: unknown): void {
  // A component is a function too, and would do nothing.
  if (typeof given !== 'function' || '~value' in given) throwBadArgument(what, 'a function', given);
}

export function requireName(given: unknown): void {
  if (typeof given !== 'string' || given === '') throwBadArgument('A name', 'a non-empty string', given);
}

export function requireInteger(what: string, given: number, least: number, most: number): void {
  if (!Number.isInteger(given) || given < least || given > most) {
    throwBadArgument(what, `a whole number from ${least} to ${most}`, given);
  }
}

/** A misspelt option would otherwise be ignored in silence. */
export function requireOptions(given: object, known: readonly string[]): void {
  if (typeof given !== 'object' || given === null) throwBadArgument('Options', 'an object', given);
  for (const key in given) if (!known.includes(key)) throwBadArgument('An option', `one of ${known.join(', ')}`, key);
}

export function throwBadValue(owner: string, field: string, wanted: string, given: unknown): never {
  throw new EcsError('BAD_VALUE', `${owner}.${field} must be ${wanted}, but got ${show(given)}.`);
}

export function throwWorldFull(capacity: number, wanted: number, spare: number): never {
  throw new EcsError(
    'WORLD_FULL',
    `Cannot spawn ${wanted}: ${spare} of the world's ${capacity} slots are free, and each pair takes one too. Pass a larger \`capacity\`.`,
  );
}

export function throwTooManyComponents(name: string, limit: number): never {
  throw new EcsError(
    'TOO_MANY_COMPONENTS',
    `Cannot use ${name}: a world holds at most ${limit} component types. Define each once, at module level.`,
  );
}

export function throwMemoryUnavailable(mode: string): never {
  throw new EcsError('MEMORY_UNAVAILABLE', `This host cannot give '${mode}' memory. Omit \`memory\` to fall back.`);
}

export function throwOutOfMemory(bytes: number): never {
  throw new EcsError('OUT_OF_MEMORY', `The host refused ${bytes} bytes. Pass a smaller \`capacity\`.`);
}

/** Every typed array outside the arena is made here, before the call that needs it has changed anything. */
export function allocate<View>(Type: { new (length: number): View; BYTES_PER_ELEMENT: number }, length: number): View {
  try {
    return new Type(length);
  } catch {
    throwOutOfMemory(length * Type.BYTES_PER_ELEMENT);
  }
}

export function throwDeadEntity(call: string, entity: Entity, reserved: boolean): never {
  const why = reserved ? 'is not yet spawned. Use `commands`, or flush first' : 'is dead. Check `isAlive` first';
  throw new EcsError('DEAD_ENTITY', `Cannot call ${call}: entity ${entity} ${why}.`, entity);
}

export function throwMissingComponent(call: string, name: string, entity: Entity): never {
  throw new EcsError(
    'MISSING_COMPONENT',
    `Cannot call ${call}: entity ${entity} has no ${name}. Check \`has\`, or insert it first.`,
    entity,
  );
}

export function throwMissingResource(name: string): never {
  throw new EcsError(
    'MISSING_RESOURCE',
    `This world has no ${name} resource. Call \`insertResource\` first, or use the App or plugin that does.`,
  );
}

export function throwImmutable(name: string, entity?: Entity): never {
  throw new EcsError('IMMUTABLE_COMPONENT', `Component ${name} is immutable. Insert a new value instead.`, entity);
}

export function throwStructural(call: string): never {
  throw new EcsError(
    'STRUCTURAL_IN_CALLBACK',
    `Cannot call ${call} inside a hook, observer or init. Queue the change with \`world.commands\`.`,
  );
}

export function throwHookTaken(name: string, phase: string): never {
  throw new EcsError(
    'HOOK_TAKEN',
    `Component ${name} already has an ${phase} hook. For more listeners, use \`world.observe(${phase}(${name}), ...)\`.`,
  );
}

export function throwComponentInUse(name: string): never {
  throw new EcsError(
    'COMPONENT_IN_USE',
    `Component ${name} is already in use in this world. Register its hooks before it is first added, or use \`world.observe\`.`,
  );
}

export function throwNotSingle(count: number): never {
  throw new EcsError('NOT_SINGLE', `single() needs exactly one match, but found ${count}. Check \`count()\` first.`);
}

function messageOf(thrown: unknown): string {
  try {
    return thrown instanceof Error ? `${thrown.message}` : show(thrown);
  } catch {
    return 'see `cause`';
  }
}

export function callbackFailed(where: string, count: number, errors: unknown[], entity: Entity): EcsError {
  const more = count > 1 ? ` (and ${count - 1} more: see \`errors\`)` : '';
  return new EcsError('CALLBACK_FAILED', `The ${where} threw${more}: ${messageOf(errors[0])}`, entity, errors);
}

export function runawayCascade(involved: string, entity: Entity): EcsError {
  return new EcsError(
    'RUNAWAY_CASCADE',
    `Commands on ${involved} kept causing more commands, so the rest were dropped. Give those callbacks a condition to stop.`,
    entity,
  );
}

export function throwStale(what: string, remedy: string): never {
  throw new EcsError('STALE_READ', `${what} is no longer valid. ${remedy}.`);
}

export function throwReadOnlyCopy(name: string): never {
  throw new EcsError('READ_ONLY_COPY', `\`get\` returns a copy of ${name}. Write with \`set\`, or to the columns.`);
}

export function refusePromise(result: unknown): void {
  if (result instanceof Promise) throwAsyncCallback();
}

export function throwAsyncCallback(): never {
  throw new EcsError('ASYNC_CALLBACK', 'It returned a promise, which nothing awaits. Make it synchronous.');
}
