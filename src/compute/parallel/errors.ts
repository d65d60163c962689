import { EcsError, show } from '../../core/errors.js';

/** Something thrown, as text that can cross threads. `code` is empty unless it had one. */
export type Thrown = [name: string, message: string, stack: string, code: string];

export function describe(error: unknown): Thrown {
  if (!(error instanceof Error)) return ['Error', show(error), '', ''];
  const parts = [error.name, error.message, error.stack, (error as EcsError).code];
  return parts.map((part) => (typeof part === 'string' ? part : '')) as Thrown;
}

/** Anything thrown, for a message. A template would itself throw on a symbol. */
export function textOf(error: unknown): string {
  const [name, message] = describe(error);
  return `${name}: ${message}`;
}

export function rebuild([name, message, stack, code]: Thrown): Error {
  return Object.assign(new Error(message), { name, stack }, code && { code });
}

export function throwNotShareable(job: string, what: string, why: string): never {
  throw new EcsError('NOT_SHAREABLE', `Job ${job} cannot use ${what}: ${why}.`);
}

export function throwUndeclared(job: string, name: string): never {
  throw new EcsError('UNDECLARED', `Job ${job} does not declare ${name}. Add it to the job's \`uses\`.`);
}

export function throwDuplicateName(label: string): never {
  throw new EcsError('DUPLICATE_NAME', `Threads match by name, but there is more than one ${label}. Rename one.`);
}

export function throwOutsideStep(job: string): never {
  throw new EcsError('OUTSIDE_STEP', `Job ${job} can queue commands only from its step. Move the call there.`);
}

export function throwUnknownJob(job: string): never {
  throw new EcsError('UNKNOWN_JOB', `This pool was not started with job ${job}. Add it to \`jobs\`, and to \`serve\`.`);
}

export function throwResourceReplaced(job: string, name: string): never {
  throw new EcsError(
    'RESOURCE_REPLACED',
    `Job ${job} holds the array that ${name} was when the pool started. Write into that one, or start another pool.`,
  );
}

export function throwPoolBusy(call: string): never {
  throw new EcsError('POOL_BUSY', `Cannot call ${call} from inside a job. Call it once \`run\` has returned.`);
}

export function poolClosed(): EcsError {
  return new EcsError('POOL_CLOSED', 'Cannot call run: the pool is closed. Start another with `startPool`.');
}

export function throwNotAWorker(): never {
  throw new EcsError(
    'NOT_A_WORKER',
    'Cannot call serve on the main thread. Call it in the module that a worker loads.',
  );
}

export function jobMismatch(job: string, difference: string): EcsError {
  return new EcsError(
    'JOB_MISMATCH',
    `Job ${job} differs between threads: ${difference}. Import one module on both sides, and pass the job to \`serve\`.`,
  );
}

export function jobFailed(job: string, where: string, errors: Error[]): EcsError {
  const [{ name, message }] = errors;
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more: see \`errors\`)` : '';
  const text = `Job ${job} threw ${where}${more}: ${name}: ${message}`;
  return new EcsError('JOB_FAILED', text, undefined, errors.slice(0, 100));
}

export function spawnsRefused(job: string, wanted: number, spare: number, capacity: number): EcsError {
  return new EcsError(
    'WORLD_FULL',
    `Job ${job} cannot spawn ${wanted}: ${spare} of the world's ${capacity} slots are free. It spawned nothing, and its other commands are queued. Pass a larger \`capacity\`.`,
  );
}

export function commandsLost(job: string): EcsError {
  return new EcsError(
    'OUT_OF_MEMORY',
    `Job ${job} has run, but the host refused the memory for its commands, so none is queued. Queue fewer in one run.`,
  );
}

export function startFailed(why: string, cause?: unknown): EcsError {
  return new EcsError(
    'WORKER_START_FAILED',
    `A worker did not start: ${why}. Check its URL, and that its module loads and calls \`serve\`.`,
    undefined,
    cause === undefined ? [] : [cause],
  );
}

const AFTER_LOSS = 'The pool has stopped: await `close()`, then start another';

export function workerDied(when: string, cause?: unknown): EcsError {
  return new EcsError('WORKER_DIED', `A worker died ${when}. ${AFTER_LOSS}.`, undefined, cause ? [cause] : []);
}

export function workerTimeout(when: string, timeout: number): EcsError {
  return new EcsError(
    'WORKER_TIMEOUT',
    `A worker gave no answer for ${timeout} ms ${when}. ${AFTER_LOSS}. If the job is only slow, raise \`timeout\`.`,
  );
}

export function notIsolated(): EcsError {
  const why =
    globalThis.crossOriginIsolated === false
      ? 'this page is not cross-origin isolated. Serve it over HTTPS or from localhost, with `Cross-Origin-Opener-Policy: same-origin` and `Cross-Origin-Embedder-Policy: require-corp`'
      : 'this host has no SharedArrayBuffer. No header gives it one: only a setting of the host can, or a newer version';
  return new EcsError('NOT_ISOLATED', `Jobs run on the main thread, because ${why}.`);
}

export function plainMemory(): EcsError {
  return new EcsError(
    'PLAIN_MEMORY',
    "Jobs run on the main thread, because this world's memory is 'plain'. Omit `memory` to share it where the host can.",
  );
}
