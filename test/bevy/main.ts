// `npm run test:bevy`: runs fresh programs on Bevy and on hookwright, and prints the smallest mismatch.
import { parseArgs } from 'node:util';
import { FeatureCounts } from './features.js';
import { programSource } from './generate.js';
import { findMismatch, showProgram, shrink } from './mismatch.js';
import { buildOracle } from './oracle.js';
import type { Program } from './program.js';
import { type Case, writeRecording } from './recording.js';

const USAGE = `Usage: npm run test:bevy -- [options]

  --seed N       which programs to write (default: a random seed)
  --programs N   how many to compare (default: 10000, or 400 with --record)
  --record       if all match, save them as the set that npm test replays
  --help         print this`;
const BATCH = 250;
const SHRINK_BATCH = 20;

function quit(message: string): never {
  console.error(message);
  process.exit(2);
}

function wholeNumber(flag: string, text: string, least: number): number {
  const value = Number(text);
  if (/^\d+$/.test(text) && value >= least && value < 2 ** 32) return value;
  throw new Error(`--${flag} needs a whole number from ${least} to ${2 ** 32 - 1}, not "${text}".`);
}

function readOptions() {
  try {
    const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
    const { values } = parseArgs({ options: { seed: text, programs: text, record: flag, help: flag } });
    return {
      ...values,
      seed: wholeNumber('seed', values.seed ?? `${Math.floor(Math.random() * 1e9)}`, 0),
      programs: wholeNumber('programs', values.programs ?? (values.record ? '400' : '10000'), 1),
    };
  } catch (error) {
    quit(`${(error as Error).message}\n\n${USAGE}`);
  }
}

function startBevy() {
  try {
    return buildOracle();
  } catch (error) {
    quit(`Cannot build the Bevy side, which needs Rust 1.89 or later with cargo: ${(error as Error).message}`);
  }
}

const options = readOptions();
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}
const runOnBevy = startBevy();
const dropped = new Map<string, number>();

/** A flush only runs what was queued, so there the last queued step goes instead. */
function withoutStep(program: Program, place: number): Program {
  const { steps } = program;
  const isFlush = place === steps.length || steps[place].op === 'flush';
  const culprit = isFlush ? steps.map((step, k) => k < place && step.queued).lastIndexOf(true) : place;
  if (culprit < 0) throw new Error('Bevy refused a flush with nothing queued.');
  return { ...program, steps: steps.filter((_, k) => k !== culprit) };
}

/** Pairs each program with Bevy's trace, after dropping the steps for which Bevy has no answer. */
function toCases(programs: Program[]): Case[] {
  const cases: Case[] = [];
  const again: Program[] = [];
  runOnBevy(programs).forEach(({ trace, refusal }, k) => {
    if (refusal) {
      const [place, reason] = refusal;
      dropped.set(reason, (dropped.get(reason) ?? 0) + 1);
      again.push(withoutStep(programs[k], place));
    } else cases.push({ program: programs[k], trace });
  });
  return again.length > 0 ? [...cases, ...toCases(again)] : cases;
}

function firstFailure(programs: Program[]): Case | undefined {
  for (let start = 0; start < programs.length; start += SHRINK_BATCH) {
    const failure = toCases(programs.slice(start, start + SHRINK_BATCH)).find(findMismatch);
    if (failure) return failure;
  }
}

function fail(failures: Case[], compared: number): never {
  console.log(`${failures.length} of the first ${compared} programs do not match. Shrinking the shortest.\n`);
  const shortest = failures.reduce((best, next) => (next.trace.length < best.trace.length ? next : best));
  const smallest = shrink(shortest, firstFailure);
  console.log(`${showProgram(smallest.program)}\n\n${findMismatch(smallest)}`);
  process.exit(1);
}

console.log(`Seed ${options.seed}`);
const nextProgram = programSource(options.seed);
const features = new FeatureCounts();
const recording: Case[] = [];
let compared = 0;
let lines = 0;
while (compared < options.programs) {
  const cases = toCases(Array.from({ length: Math.min(BATCH, options.programs - compared) }, nextProgram));
  compared += cases.length;
  const failures = cases.filter(findMismatch);
  if (failures.length > 0) fail(failures, compared);
  for (const { trace } of cases) {
    features.add(trace);
    lines += trace.length;
  }
  if (options.record) recording.push(...cases);
  if (process.stdout.isTTY) process.stdout.write(`${compared}\r`);
}

const row = (count: number, label: string) => console.log(`${String(count).padStart(7)}  ${label}`);
console.log('Programs that show each feature:');
for (const { name, count } of features.rows) row(count, name);
console.log('Steps dropped, because:');
for (const [reason, count] of dropped) row(count, reason);
console.log(`${compared} programs match Bevy, in all ${lines} lines.`);
if (options.record) writeRecording(recording);
