import { Entries } from '../change/entries.js';
import type { Rewindable } from '../change/simulation.js';

/** Numbers are strings, since JSON has no NaN and no -0. */
type EntryData = [head: number, numbers: string[], strings: string[]];

interface InboxData {
  /** What it listens to, and which of the inboxes of that it is. */
  name: string;
  /** Whether the simulation is known to read it. If not, the other machine need not have it. */
  needed: boolean;
  /** Null if they hold a `ref`, which cannot travel. */
  entries: EntryData[] | null;
}

/** A `SimulationCheckpoint` as plain data, for another machine. */
export interface CheckpointData {
  tick: number;
  states: { name: string; current: string; next: string; entered: number }[];
  /** Those that are not empty. */
  inboxes: InboxData[];
}

export function namesOf(inboxes: readonly Rewindable[]): string[] {
  const counts = new Map<string, number>();
  return inboxes.map(({ label }) => {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    return `inbox ${counts.get(label)} of ${label}`;
  });
}

function hasRef({ shape }: Rewindable): boolean {
  return shape.fields.some(({ type }) => type.isRef);
}

export function entriesToData(inbox: Rewindable, entries: Entries): EntryData[] | null {
  if (hasRef(inbox)) return null;
  const { heads, numbers, objects, width, objectWidth } = entries;
  return Array.from({ length: entries.count }, (_, index) => {
    const cell = entries.cellOf(index);
    const row = Array.from(numbers.subarray(cell * width, (cell + 1) * width));
    const strings = objects.slice(cell * objectWidth, (cell + 1) * objectWidth) as string[];
    return [heads[cell], row.map((number) => (Object.is(number, -0) ? '-0' : String(number))), strings];
  });
}

function isStrings(given: unknown, length: number): boolean {
  return Array.isArray(given) && given.length === length && given.every((one) => typeof one === 'string');
}

/** Null if the data does not fit the inbox. */
export function entriesFromData(inbox: Rewindable, data: EntryData[] | null): Entries | null {
  if (hasRef(inbox) || !Array.isArray(data) || data.length > inbox.limit) return null;
  const { width, objectWidth } = inbox.entries;
  const entries = new Entries(width, objectWidth);
  for (const entry of data) {
    if (!Array.isArray(entry)) return null;
    const [head, numbers, strings] = entry;
    if (!Number.isInteger(head) || !isStrings(numbers, width) || !isStrings(strings, objectWidth)) return null;
    const cell = entries.push();
    entries.heads[cell] = head;
    entries.numbers.set(numbers.map(Number), cell * width);
    entries.objects.splice(cell * objectWidth, objectWidth, ...strings);
  }
  return entries;
}
