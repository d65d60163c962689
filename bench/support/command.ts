import { quoted } from './text.js';

/** A mistake on the command line. */
export class UsageError extends Error {}

/** A `switch` takes no value; an `optional` flag takes the next word unless that is a flag. */
export type FlagKind = 'switch' | 'value' | 'optional';

export interface CommandLine<Name extends string> {
  /** A flag given with no value has the empty string. */
  readonly flags: Partial<Record<Name, string>>;
  readonly words: string[];
}

/** Reads `--name value` and `--name=value`. */
export function readCommandLine<Name extends string>(
  args: readonly string[],
  kinds: Readonly<Record<Name, FlagKind>>,
): CommandLine<Name> {
  const line: CommandLine<Name> = { flags: {}, words: [] };
  for (let k = 0; k < args.length; k++) {
    const arg = args[k] === '-h' ? '--help' : args[k];
    if (!arg.startsWith('-')) {
      line.words.push(arg);
      continue;
    }
    const [, name, attached] = /^--([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    if (!Object.hasOwn(kinds, name)) throw new UsageError(`Unknown flag ${quoted(arg.split('=')[0])}.`);
    const kind = kinds[name as Name];
    if (kind === 'switch' && attached !== undefined) throw new UsageError(`--${name} takes no value.`);
    const takesNext = kind !== 'switch' && k + 1 < args.length && !args[k + 1].startsWith('--');
    const value = attached ?? (takesNext ? args[++k] : '');
    if (kind === 'value' && value === '') throw new UsageError(`--${name} needs a value.`);
    line.flags[name as Name] = value;
  }
  return line;
}

const MULTIPLIERS: Readonly<Record<string, number>> = { '': 1, k: 1e3, m: 1e6 };

/** Reads 100000, 100_000, 100,000, 1e5, 100k, 0.1m and 2.5. Anything else is NaN. */
export function parseNumber(text: string): number {
  const match = /^((?:\d+(?:_\d+)*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?|\.\d+)(e[+-]?\d+)?([km]?)$/i.exec(text);
  if (!match) return Number.NaN;
  const [, digits, exponent = '', suffix] = match;
  const value = Number(digits.replace(/[_,]/g, '') + exponent) * MULTIPLIERS[suffix.toLowerCase()];
  // 1.1 × 1000 is not exactly 1100.
  return Number(value.toPrecision(15));
}

export function wholeNumber(flag: string, text: string, least: number, most: number): number {
  const value = parseNumber(text);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const range = `${least} to ${most.toLocaleString('en-US')}`;
  throw new UsageError(`--${flag} takes a whole number from ${range}, not ${quoted(text)}.`);
}

/** Runs a program that returns its exit code. A mistake on the command line exits with 2, and no stack trace. */
export async function runCommand(script: string, main: (args: string[]) => number | Promise<number>): Promise<void> {
  try {
    process.exitCode = await main(process.argv.slice(2));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    console.error(`${error.message}\nSee: npm run ${script} -- --help`);
    process.exitCode = 2;
  }
}
