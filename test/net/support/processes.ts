// Redis and the arena's servers, as child processes on free loopback ports. None outlives this process.
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import type { Calls } from './probe.js';

export const LOOPBACK = '127.0.0.1';
const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

export interface Service {
  readonly url: string;
  readonly child: ChildProcess;
  /** All that it has printed. */
  output(): string;
  /** Resolves once it has exited. */
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export interface Probe extends Service {
  call<Name extends keyof Calls>(
    name: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>>;
}

/** A program that the machine lacks. */
export class MissingProgram extends Error {}

const running = new Set<Service>();
process.on('exit', () => {
  for (const { child } of running) child.kill('SIGKILL');
});
for (const [signal, code] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
  process.once(signal, () => process.exit(code));
}

export async function stopAll(): Promise<void> {
  await Promise.all([...running].map((service) => service.stop()));
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Resolves once it prints `ready`. Another program can take a port between our finding and using it, so it retries. */
async function start(
  scheme: string,
  ready: string,
  launch: (port: number) => ChildProcess,
  fixedPort?: number,
): Promise<Service> {
  for (let attempt = 1; ; attempt++) {
    const port = fixedPort ?? (await freePort());
    const child = launch(port);
    let output = '';
    const closed = new Promise<void>((resolve) => child.once('close', () => resolve()));
    const stop = (signal: NodeJS.Signals = 'SIGKILL'): Promise<void> =>
      child.kill(signal) ? closed : Promise.resolve();
    const service = { url: `${scheme}://${LOOPBACK}:${port}`, child, output: () => output, stop };
    running.add(service);
    closed.then(() => running.delete(service));
    const isReady = await new Promise<boolean>((resolve, reject) => {
      child.once('error', reject);
      closed.then(() => resolve(false));
      for (const stream of [child.stdout, child.stderr]) {
        stream?.on('data', (text) => {
          output += text;
          if (output.includes(ready)) resolve(true);
        });
      }
    });
    if (isReady) return service;
    if (attempt === 3 || !output.includes('already in use')) throw new Error(`${child.spawnfile} exited:\n${output}`);
  }
}

/** With `port`, it takes the place of one that was stopped. */
export async function startRedis(port?: number): Promise<Service> {
  const flags = ['--bind', LOOPBACK, '--save', '', '--appendonly', 'no'];
  try {
    return await start('redis', 'Ready to accept', (at) => spawn('redis-server', [...flags, '--port', `${at}`]), port);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new MissingProgram('redis-server is not on PATH. On Debian: apt-get install redis-server');
  }
}

/** Only these variables, so that a REDIS_URL or a BIND of the caller's shell reaches no server. */
export function serverEnv(settings: Record<string, string>): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    // No `paths`, so the server runs on the built package.
    TSX_TSCONFIG_PATH: pathOf('../tsconfig.json'),
    // On a busy machine, a slow answer must not pass for a dead client or process.
    PING_MS: '0',
    COLYSEUS_SEAT_RESERVATION_TIME: '120',
    COLYSEUS_PRESENCE_SHORT_TIMEOUT: '60000',
    ...settings,
  };
}

/** Starts a server that takes its port from PORT. */
export function startNode(
  args: string[],
  ready: string,
  settings: Record<string, string> = {},
  stdio: SpawnOptions['stdio'] = 'pipe',
): Promise<Service> {
  return start('http', ready, (port) => {
    const shared = settings.REDIS_URL ? { PUBLIC_ADDRESS: `${LOOPBACK}:${port}` } : undefined;
    const env = serverEnv({ ...shared, ...settings, PORT: `${port}` });
    return spawn(process.execPath, args, { cwd: pathOf('.'), env, stdio });
  });
}

export const DEMO = pathOf('../../../examples/arena/dist/server/main.js');

/** The very program that `npm run demo:arena` runs. */
export function startDemo(settings: Record<string, string> = {}): Promise<Service> {
  return startNode([DEMO], 'The arena is at', settings);
}

export async function startProbe(settings: Record<string, string> = {}): Promise<Probe> {
  const service = await startNode(['--import', 'tsx', pathOf('probe.ts')], 'Listening', settings, [
    'ignore',
    'pipe',
    'pipe',
    'ipc',
  ]);
  const waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  let calls = 0;
  service.child.on('message', ({ id, result }: { id: number; result: never }) => {
    waiting.get(id)?.resolve(result);
    waiting.delete(id);
  });
  const gone = (): Error => new Error(`The server at ${service.url} has exited:\n${service.output()}`);
  service.child.on('close', () => {
    for (const { reject } of waiting.values()) reject(gone());
  });
  return {
    ...service,
    call: (name, ...args) =>
      new Promise((resolve, reject) => {
        waiting.set(++calls, { resolve, reject });
        service.child.send({ id: calls, name, args }, (error) => error && reject(gone()));
      }),
  };
}
