// What a trace shows to have happened, so that a generator that stops reaching a case is noticed.
import { PHASES } from './program.js';

const CALLBACK = String.raw`^(?:hook|observer \S+)`;
/** Any further lines of the same top-level step. */
const LATER = String.raw`.*\n(?:(?!world).*\n)*?`;

const PATTERNS: Record<string, string> = {
  ...Object.fromEntries(PHASES.map((phase) => [`${phase} hook`, `^hook ${phase} `])),
  ...Object.fromEntries(PHASES.map((phase) => [`${phase} observer`, String.raw`^observer \S+ ${phase} `])),
  'entity-scoped observer of a phase': String.raw`^observer \d+/[1-9]@`,
  'entity-scoped observer of an event': String.raw`^observer \S+@\S+ \w+:`,
  'observer of several components': String.raw`^observer \d+/[2-9]`,
  'observer of every despawn': String.raw`^observer \d+/0\S* Despawn`,
  'two observers in one group': String.raw`^observer \d+/\d( \w+ \w+\*.*)\nobserver \d+/\d\1`,
  'observer detached after it fired': String.raw`^observer (\d+)/[^]*^  do detach \1$`,
  'required value seen by a callback': String.raw`${CALLBACK} .*[A-D]:1\d\d`,
  'component listed twice': String.raw`^  \w+ (?:spawn|insert)[^{\n]* (\w+):[^{\n]* \1:`,
  'insertIfNew of a present component': String.raw`^  \w+ insertIfNew[^{\n]* (\w+):.*\{.*\b\1:`,
  'write in place by a callback': String.raw`${CALLBACK} .*\n  do set (\w):.*\{.*\b\1:`,
  'batch with callbacks': String.raw`^  do spawnBatch [23].*\n${CALLBACK}`,
  'callback on a link': String.raw`${CALLBACK} \w+ (?:ChildOf|Likes)\*`,
  'callback on a backlink': String.raw`${CALLBACK} \w+ (?:Children|LikedBy)\*`,
  're-parenting': String.raw`^  do insert [^{\n]*ChildOf:(e\d+) .*\{.*ChildOf:(?!\1\b)`,
  'same parent again': String.raw`^  do insert [^{\n]*ChildOf:(e\d+) .*\{.*ChildOf:\1\b`,
  'link to itself': String.raw`^  do insert [^{\n]*:(e\d+) .*on \1\{`,
  'backlink removed': String.raw`^  do remove [^{\n]*(Children|LikedBy).*\{.*\1:\[e`,
  'linked despawn': String.raw`^  do despawn .*Children:\[e`,
  'despawn of a target without linked despawn': String.raw`^  do despawn .*LikedBy:\[e`,
  'event without a target': String.raw`^observer \S+ Ping`,
  'event heard after bubbling': String.raw` at (e\d+)\W.* from (?!\1$)`,
  'event bubbled to a dead parent': String.raw` at (e\d+)\(absent\) from (?!\1$)`,
  'event stopped below a parent': String.raw`Hit:\d+ at .*ChildOf.*\n(?:  .*\n)*  do stop`,
  'event changed for the next observer': String.raw`^  do bump\nobserver \S+ \w+:`,
  'command queued by a callback': String.raw`${CALLBACK} .*\n  queue`,
  'command aimed at a reserved handle': String.raw`^  reserved (e\d+)$[^]*?^  queue .* on \1\(absent\)[^]*?\b\1\{`,
  'command aimed at a dead entity': String.raw`^  do despawn on (e\d+)\{[^]*^  queue .* on \1\(absent\)`,
  'command caused by a command': String.raw`^  reserved (e\d+)\b${LATER}${CALLBACK} [^{\n]* \1\{.*\n  queue`,
  'direct call inside a run command': String.raw`^run\n  do (?:spawn|insert|remove|despawn)`,
};

/** Adds up, for each feature, the traces that show it. */
export class FeatureCounts {
  readonly rows = Object.entries(PATTERNS).map(([name, source]) => ({ name, pattern: RegExp(source, 'm'), count: 0 }));

  add(trace: string[]): void {
    const text = trace.join('\n');
    for (const row of this.rows) if (row.pattern.test(text)) row.count++;
  }
}
