/** Runs a workload on Bun or in Firefox, which test/hosts finds and starts. Either asks a local server what to do. */

import { spawnSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { UsageError } from '../support/command.js';
import { quoted } from '../support/text.js';
import { bundledForHost } from './bundler.js';
import { ROOT } from './packages.js';
import type { Remote } from './remote.js';
import type { Measurement } from './suite.js';

/** In a contender's environment: the name of the host to run on, if not Node. */
export const HOST = 'BENCH_HOST';
const NAMES = ['bun', 'firefox'];
/** Isolation gives a page shared memory and a finer clock. */
const HEADERS = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

interface Host {
  readonly name: string;
  readonly browser?: boolean;
  readonly remedy: string;
  readonly env?: Readonly<Record<string, string>>;
  find(): string | undefined;
}

interface Launched {
  readonly printed: { stderr: string };
  readonly ended: Promise<unknown>;
  stop(): Promise<void>;
}

async function find(name: string): Promise<[host: Host, program: string]> {
  if (!NAMES.includes(name)) throw new UsageError(`--host takes ${NAMES.join(' or ')}, not ${quoted(name)}.`);
  const { HOSTS } = await import(new URL('test/hosts/hosts.js', ROOT).href);
  const host: Host = HOSTS.find((each: Host) => each.name === name);
  const program = host.find();
  if (!program) throw new UsageError(`${name} is not installed. ${host.remedy}.`);
  return [host, program];
}

/** Such as "bun 1.5.0". */
export async function describeHost(name: string): Promise<string> {
  const [host, program] = await find(name);
  const { stdout } = spawnSync(program, ['--version'], { encoding: 'utf8', env: { ...process.env, ...host.env } });
  return `${name} ${/\d\S*/.exec(stdout ?? '')?.[0] ?? ''}`.trim();
}

/** `module` is a path under bench/, and `call` the workload's name and arguments. */
export async function onHost(
  name: string,
  module: string,
  call: readonly unknown[],
  measure: (ask: Remote) => Promise<Measurement>,
): Promise<Measurement> {
  const [host, program] = await find(name);
  const answers = new EventEmitter();
  const server = createServer(async (request, response) => {
    if (request.method === 'POST') answers.emit('answer', JSON.parse(await text(request)), response);
    else if (request.url === '/')
      response
        .writeHead(200, { ...HEADERS, 'content-type': 'text/html' })
        .end('<script type="module" src="/main.js"></script>');
    else if (request.url === '/main.js')
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(readFileSync(script));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const script = bundledForHost(module, { origin, call });

  const { launch } = await import(new URL('test/hosts/launch.js', ROOT).href);
  const launched: Launched = launch(host, program, host.browser ? origin : fileURLToPath(script));
  // Ending by `exit` takes the host along.
  for (const signal of ['SIGTERM', 'SIGINT', 'disconnect']) process.once(signal, () => process.exit(1));
  const ended = launched.ended.then(() => [`It ended early. ${launched.printed.stderr}`]);
  /** Each answer is a request, whose response is our next question. */
  let waiting: ServerResponse;
  const nextAnswer = async (): Promise<number[]> => {
    const [answer, response] = await Promise.race([once(answers, 'answer'), ended]);
    if (typeof answer === 'string') throw new Error(`On ${name}: ${answer}`);
    waiting = response;
    return answer;
  };
  const ask = (request: string): Promise<number[]> => {
    waiting.end(request);
    return nextAnswer();
  };
  try {
    await nextAnswer();
    return await measure(ask);
  } finally {
    await launched.stop();
  }
}
