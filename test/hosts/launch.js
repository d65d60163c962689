import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** By process id, the resident bytes of `root` and of all that it has started. */
function residentSizes(root) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'rss='], { encoding: 'utf8' });
  const rows = table.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set([root]);
  for (const member of family) for (const [id, parent] of rows) if (parent === member) family.add(id);
  return Object.fromEntries(rows.filter(([id]) => family.has(id)).map(([id, , kilobytes]) => [id, kilobytes * 1024]));
}

/** Starts a host of `HOSTS` on a URL or a file, with a home of its own. `stop` ends all that it has started. */
export function launch(host, program, target, env = {}) {
  const folder = mkdtempSync(join(tmpdir(), `hookwright-${host.name}-`));
  const [command, ...args] = host.command(program, target, folder);
  const child = spawn(command, args, {
    // As the leader of a process group.
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { ...process.env, HOME: folder, TMPDIR: folder, ...host.env, ...env },
  });
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      printed[stream] += text;
    });
  }
  const ended = new Promise((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (code, signal) => resolve(signal ?? code));
  });
  const signalAll = (signal) => {
    try {
      process.kill(-child.pid, signal);
    } catch {
      // None is left.
    }
  };
  const kill = () => signalAll('SIGKILL');
  process.on('exit', kill);
  return {
    printed,
    /** Resolves to its exit code, or else to what ended it. */
    ended,
    residentSizes: () => residentSizes(child.pid),
    async stop() {
      // Asked first, so that an X server gives up its display.
      signalAll('SIGTERM');
      await Promise.race([ended, sleep(2000, null, { ref: false })]);
      kill();
      process.off('exit', kill);
      rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
