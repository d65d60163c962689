import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Program } from './program.js';

export interface Answer {
  trace: string[];
  /** Set if a top-level step reached a case where the two differ on purpose. The trace is then of no use. */
  refusal: [step: number, reason: string] | null;
}

const cwd = fileURLToPath(new URL('oracle', import.meta.url));

/** Builds the Rust program, and returns a function that runs programs on it. */
export function buildOracle(): (programs: Program[]) => Answer[] {
  const report = execFileSync('cargo', ['build', '--locked', '--message-format=json-render-diagnostics'], {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: 1 << 26,
  });
  const { executable } = parseLines<{ executable?: string }>(report).find((message) => message.executable) ?? {};
  if (!executable) throw new Error('cargo built no executable.');
  return (programs) =>
    parseLines(execFileSync(executable, { input: toLines(programs), encoding: 'utf8', maxBuffer: 1 << 28 }));
}

export function toLines(items: unknown[]): string {
  return items.map((item) => `${JSON.stringify(item)}\n`).join('');
}

export function parseLines<T>(text: string): T[] {
  return text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
}
