import { interpret } from './interpret.js';
import type { Program } from './program.js';
import type { Case } from './recording.js';

const CONTEXT = 30;

/** Where hookwright's trace first departs from Bevy's, or undefined if every line is the same. */
export function findMismatch({ program, trace }: Case): string | undefined {
  const ours = interpret(program);
  let line = 0;
  while (line < trace.length && ours[line] === trace[line]) line++;
  if (line === trace.length && line === ours.length) return undefined;
  const quote = (label: string, lines: string[]) => lines.map((text) => `${label.padEnd(11)}| ${text}`);
  const from = (lines: string[]) => [...lines, '(end)'].slice(line, line + 3);
  return [
    `The traces differ at line ${line + 1}:`,
    ...quote('both', trace.slice(Math.max(0, line - CONTEXT), line)),
    ...quote('Bevy', from(trace)),
    ...quote('hookwright', from(ours)),
  ].join('\n');
}

/** Every copy of `data` that lacks one item of one list. A longer list also loses whole halves, which is quicker. */
function* smaller(data: unknown): Generator<unknown> {
  if (Array.isArray(data)) {
    if (data.length > 3) yield* [data.slice(0, data.length >> 1), data.slice(data.length >> 1)];
    for (let k = data.length - 1; k >= 0; k--) yield data.filter((_, other) => other !== k);
    for (const [k, item] of data.entries()) {
      for (const less of smaller(item)) yield data.map((same, other) => (other === k ? less : same));
    }
  } else if (typeof data === 'object' && data !== null) {
    for (const [key, value] of Object.entries(data)) {
      for (const less of key === 'order' ? [] : smaller(value)) {
        if (!mustNotBeEmpty(data, key) || (less as unknown[]).length > 0) yield { ...data, [key]: less };
      }
    }
  }
}

function mustNotBeEmpty(step: { op?: string }, key: string): boolean {
  return key === 'components' || (key === 'parts' && step.op !== 'spawn');
}

/** Drops steps, hooks, requirements and components for as long as `firstFailure` finds a program that still fails. */
export function shrink(failure: Case, firstFailure: (programs: Program[]) => Case | undefined): Case {
  let smallest = failure;
  for (;;) {
    const next = firstFailure([...smaller(smallest.program)] as Program[]);
    if (!next) return smallest;
    smallest = next;
  }
}

export function showProgram({ steps, hooks, ...settings }: Program): string {
  const list = (items: unknown[]) => items.map((item) => `\n  ${JSON.stringify(item)}`).join('');
  return `${JSON.stringify(settings)}\nhooks:${list(hooks)}\nsteps:${list(steps)}`;
}
