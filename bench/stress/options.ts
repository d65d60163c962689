import { parseNumber, readCommandLine, UsageError, wholeNumber } from '../support/command.js';
import { quoted } from '../support/text.js';

export const MOST_ENTITIES = 16_777_216;

export const HELP = `Usage: npm run stress -- [flags]

Despawns and spawns entities frame after frame, then checks the ledger that hooks kept against the world.

  --entities N     how many are alive (default 100k)
  --churn N        how many are replaced in each frame, or a share such as 5% or 0.05 (default 10%)
  --seconds S      how long to run (default 5)
  --hooks [N]      components on each entity whose hooks keep the ledger, 0 to 32 (default 1)
  --observers [N]  pairs of add and remove observers, 0 to 32 (default 0, or 1 with no number)
  --deferred       queue the changes as commands, and flush them once a frame
  --literals       spawn values such as Position({ x, y }), in place of a bundle of drafts
  --seed N         decides which entities are replaced (default 1)
  --against A,B    run bitecs or bevy too. bitECS has observers in place of hooks, and no commands to defer.
                   Bevy needs cargo, and 0, 1, 2, 4 or 8 --hooks
  --json           print the results as JSON
  --help           show this

Numbers can be written as 100000, 100_000, 100,000, 1e5 or 100k.
Timing a frame allocates a few dozen bytes, which shows when the churn is small.
Exits with 1 if the ledger and the world differ, with 2 on a bad flag or value, and with 3 if memory runs out.`;

const FLAGS = {
  entities: 'value',
  churn: 'value',
  seconds: 'value',
  hooks: 'optional',
  observers: 'optional',
  deferred: 'switch',
  literals: 'switch',
  seed: 'value',
  against: 'value',
  json: 'switch',
  help: 'switch',
} as const;

export interface Load {
  readonly entities: number;
  /** Entities replaced in each frame. */
  readonly churn: number;
  readonly seconds: number;
  readonly hooks: number;
  readonly observers: number;
  readonly deferred: boolean;
  readonly literals: boolean;
  readonly seed: number;
}

export interface Options {
  readonly load: Load;
  readonly against: readonly string[];
  readonly json: boolean;
  readonly help: boolean;
}

function churnOf(text: string, entities: number): number {
  const isPercentage = text.endsWith('%');
  const value = isPercentage ? parseNumber(text.slice(0, -1)) / 100 : parseNumber(text);
  if (isPercentage || value < 1) {
    if (value > 0 && value <= 1) return Math.max(1, Math.round(value * entities));
  } else if (Number.isInteger(value) && value <= entities) {
    return value;
  }
  const range = `1 to --entities (${entities.toLocaleString('en-US')})`;
  throw new UsageError(`--churn takes a whole number from ${range}, or a share such as 5%, not ${quoted(text)}.`);
}

function secondsOf(text: string): number {
  const seconds = parseNumber(text);
  if (seconds > 0 && Number.isFinite(seconds)) return seconds;
  throw new UsageError(`--seconds takes a number above 0, not ${quoted(text)}.`);
}

export function parseOptions(args: readonly string[]): Options {
  const { flags, words } = readCommandLine(args, FLAGS);
  if (words.length > 0) throw new UsageError(`${quoted(words[0])} belongs to no flag.`);
  const against = [...new Set(flags.against?.toLowerCase().split(/\s*,\s*/))];
  const unknown = against.find((name) => name !== 'bitecs' && name !== 'bevy');
  if (unknown !== undefined) throw new UsageError(`--against takes bitecs or bevy, not ${quoted(unknown)}.`);
  const entities = wholeNumber('entities', flags.entities ?? '100k', 1, MOST_ENTITIES);
  const load: Load = {
    entities,
    churn: churnOf(flags.churn ?? '10%', entities),
    seconds: secondsOf(flags.seconds ?? '5'),
    hooks: wholeNumber('hooks', flags.hooks || '1', 0, 32),
    observers: wholeNumber('observers', (flags.observers ?? '0') || '1', 0, 32),
    deferred: 'deferred' in flags,
    literals: 'literals' in flags,
    seed: wholeNumber('seed', flags.seed ?? '1', 0, 2 ** 32 - 1),
  };
  if (load.deferred && entities + load.churn > MOST_ENTITIES) {
    const most = MOST_ENTITIES.toLocaleString('en-US');
    throw new UsageError(
      `With --deferred, --entities plus --churn must be at most ${most}: a queued spawn holds a slot.`,
    );
  }
  if (against.includes('bevy') && ![0, 1, 2, 4, 8].includes(load.hooks)) {
    throw new UsageError(
      `Bevy's bundles are compiled in, so --hooks takes 0, 1, 2, 4 or 8 against it, not ${load.hooks}.`,
    );
  }
  return { load, against, json: 'json' in flags, help: 'help' in flags };
}
