import { throwBadArgument } from '../../core/errors.js';
import { textOf, throwNotAWorker } from './errors.js';

// All that differs between hosts.

/** A `Worker`, of a browser or of `node:worker_threads`. */
export interface WorkerLike {
  postMessage(message: unknown): void;
  terminate(): unknown;
}

interface Emitter {
  on(type: string, listener: (value: unknown) => void): void;
}

type Port = Pick<WorkerLike, 'postMessage'>;

const { process } = globalThis as { process?: Emitter & { versions?: { node?: string } } };

/** The name is a variable, so that no bundler goes looking for the module. */
function importBuiltin<Module>(name: string): Promise<Module> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ name);
}

export async function coreCount(): Promise<number> {
  const cores = globalThis.navigator?.hardwareConcurrency;
  if (cores !== undefined || !process?.versions?.node) return cores ?? 1;
  return (await importBuiltin<{ availableParallelism(): number }>('node:os')).availableParallelism();
}

function isEmitter(port: Port): port is Port & Emitter {
  return typeof (port as Partial<Emitter>).on === 'function';
}

export function requireWorker(given: WorkerLike): WorkerLike {
  const has = (method: string): boolean => typeof (given as never)?.[method] === 'function';
  const fits = has('terminate') && has('postMessage') && (has('on') || has('addEventListener'));
  if (!fits) throwBadArgument('What `worker` returns', 'a new Worker', given);
  return given;
}

/** Whether the thread that made this worker may call `Atomics.wait`. */
export function mayBlock(worker: WorkerLike): boolean {
  return isEmitter(worker) && !('document' in globalThis);
}

/** Hears the library's own messages, and leaves any others to the user. */
export function onMessage<Message>(port: Port, hear: (message: Message) => void): void {
  const filter = (data: unknown): void => {
    if (typeof data === 'object' && data !== null && 'hookwright' in data) hear(data as Message);
  };
  if (isEmitter(port)) port.on('message', filter);
  else (port as Worker).addEventListener('message', ({ data }) => filter(data));
}

/** Hears that a worker has failed or ended, perhaps more than once. A browser tells of failures alone. */
export function onEnd(worker: WorkerLike, hear: (why: string, cause?: unknown) => void): void {
  if (isEmitter(worker)) {
    worker.on('error', (error) => hear(`it threw ${textOf(error)}`, error));
    worker.on('exit', (code) => hear(`it exited with code ${code}`));
  } else {
    (worker as Worker).addEventListener('error', (event) => {
      // A page only logs it, but Deno would end the process.
      if (!('document' in globalThis)) event.preventDefault();
      hear(event.message || 'its script could not be loaded');
    });
  }
}

/** Asks a worker to stop, and resolves to whether it surely has. A browser never says, and Deno says so too soon. */
export async function terminate(worker: WorkerLike): Promise<boolean> {
  const ending = worker.terminate();
  await ending;
  return ending instanceof Promise && !('Deno' in globalThis);
}

/** In a worker, the way to the thread that made it. */
export async function parentPort(): Promise<Port> {
  if ('WorkerGlobalScope' in globalThis) return globalThis as Port;
  if (!process?.versions?.node) throwNotAWorker();
  return (await importBuiltin<{ parentPort: Port | null }>('node:worker_threads')).parentPort ?? throwNotAWorker();
}

/** In a Node worker, runs `last` if the thread exits of its own accord. */
export function onOwnExit(last: () => void): void {
  if (process?.versions?.node) process.on('exit', last);
}

/** A repeating timer that does not keep Node running. Returns `cancel`. */
export function every(milliseconds: number, tick: () => void): () => void {
  const timer = setInterval(tick, milliseconds);
  (timer as unknown as { unref?(): void }).unref?.();
  return () => clearInterval(timer);
}
