// Programs with the traces that Bevy gave them: one JSON object per line, gzipped.
import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { parseLines, toLines } from './oracle.js';
import type { Program } from './program.js';

export interface Case {
  program: Program;
  trace: string[];
}

const FILE = new URL('recorded.jsonl.gz', import.meta.url);

export function readRecording(): Case[] {
  return parseLines(gunzipSync(readFileSync(FILE)).toString());
}

export function writeRecording(cases: Case[]): void {
  writeFileSync(FILE, gzipSync(toLines(cases), { level: 9 }));
}
