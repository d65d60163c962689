// Runs measure.ts in a process of its own, since one whose heap is full ends with no chance to say so.
import { spawnSync } from 'node:child_process';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { reportOutOfMemory } from './out-of-memory.js';

const program = fileURLToPath(new URL(`measure${extname(import.meta.url)}`, import.meta.url));
const args = [...process.execArgv, program, ...process.argv.slice(2)];
const { status, signal, error } = spawnSync(process.execPath, args, { stdio: 'inherit' });
if (error) throw error;

/** What Windows gives for an abort. */
const ABORTED = 134;
if (signal === 'SIGABRT' || status === ABORTED)
  process.exitCode = reportOutOfMemory('Node gave up, as it does when its heap is full');
else if (signal === 'SIGKILL')
  process.exitCode = reportOutOfMemory('the run was killed, as it is when the system has none left');
else if (signal) process.kill(process.pid, signal);
else process.exitCode = status ?? undefined;
