import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { Cell } from './results.js';
import type { TurnEnd } from './turns.js';

/** One contender's process, which runs only during `takeTurn`. */
export class ContenderProcess {
  /** Set once the process has ended. */
  cell: Cell | undefined;
  private child: ChildProcess | undefined;
  private closed: Promise<unknown> = Promise.resolve();
  private stderr = '';
  private spentMs = 0;

  /** `timeoutSeconds` bounds the sum of its turns. */
  constructor(
    private readonly program: URL,
    private readonly args: readonly string[],
    private readonly timeoutSeconds: number,
    private readonly env: Readonly<Record<string, string>> = {},
  ) {}

  async takeTurn(): Promise<void> {
    const began = performance.now();
    // A send to a process that has died is reported through `closed`.
    this.child?.send('go', () => {});
    const child = this.child ?? this.start();
    let timer: NodeJS.Timeout | undefined;
    const end = await Promise.race<TurnEnd | Cell>([
      once(child, 'message').then(([message]) => message),
      this.closed.then(() => {
        const note = this.stderr.trim() || `ended with ${child.signalCode ?? `code ${child.exitCode}`} and no result`;
        return { failure: 'failed', note };
      }),
      new Promise((resolve) => {
        const cell: Cell = { failure: 'timed out', note: `after ${this.timeoutSeconds} s` };
        timer = setTimeout(resolve, Math.max(0, this.timeoutSeconds * 1000 - this.spentMs), cell);
      }),
    ]);
    clearTimeout(timer);
    this.spentMs += performance.now() - began;
    if (end === 'pause') return;
    if ('failure' in end) child.kill();
    await this.closed;
    this.cell = end;
  }

  private start(): ChildProcess {
    const child = fork(this.program, this.args, {
      execPath: process.execPath,
      env: { ...process.env, NODE_ENV: 'production', ...this.env },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    child.stderr?.on('data', (chunk) => {
      this.stderr += chunk;
    });
    this.closed = once(child, 'close');
    this.child = child;
    return child;
  }
}
