// A program is plain data that both hookwright and Bevy can run. `oracle/src/program.rs` reads the same shapes.

/** Each may require only those before it, so requirements have no cycle. All but `Tag` hold one number. */
export const PLAIN = ['Tag', 'A', 'B', 'C', 'D'] as const;
/** `Likes` and `LikedBy` are a relationship without linked despawn. */
export const KINDS = [...PLAIN, 'ChildOf', 'Children', 'Likes', 'LikedBy'] as const;
export const PHASES = ['Add', 'Insert', 'Replace', 'Remove', 'Despawn'] as const;
/** `Ping` has no target and `Poke` has one. `Hit` bubbles along `ChildOf`, and `Gossip` along `Likes`. */
export const EVENTS = ['Ping', 'Poke', 'Hit', 'Gossip'] as const;

export type Kind = (typeof KINDS)[number];
export type Phase = (typeof PHASES)[number];
export type EventName = (typeof EVENTS)[number];

/**
 * An entity, looked up when the step runs; a step that finds none is skipped. `n` counts round the living entities,
 * oldest first. `-n` counts back through every handle, dead and reserved ones too. The words are relative to the
 * entity that the running callback is about.
 */
export type Who = number | 'this' | 'parent' | 'child';

export interface PartData {
  component: Kind;
  /** With neither `value` nor `target`, the bare component. */
  value?: number;
  target?: Who;
}

export type Op =
  | { op: 'spawn' | 'insert' | 'insertIfNew'; parts: PartData[] }
  | { op: 'spawnBatch'; count: number; parts: PartData[] }
  | { op: 'remove'; components: Kind[] }
  | { op: 'trigger'; event: EventName; value: number }
  | { op: 'set'; component: Kind; value: number }
  | { op: 'run'; steps: Step[] }
  | { op: 'observe'; on: Phase | EventName; components: Kind[]; steps: Step[] }
  | { op: 'detach'; observer: number }
  // `bump` adds one to the event's value, and `stop` ends its bubbling.
  | { op: 'despawn' | 'flush' | 'bump' | 'stop' };

export type Step = Op & { entity?: Who; queued?: boolean };

export interface Program {
  /** The order in which the world meets the components. */
  order: Kind[];
  /** The required value tells who asked for it: 100, plus 10 times the place of `component`, plus that of `needs`. */
  requires: { component: Kind; needs: Kind }[];
  hooks: { component: Kind; on: Phase; steps: Step[] }[];
  /** How many callbacks may run their steps during one top-level step. Later ones only write to the trace. */
  fuel: number;
  steps: Step[];
  /** These choose between hookwright's ways of saying one thing. Bevy ignores them. */
  partsAs: 'values' | 'drafts' | 'bundles';
  hooksIn: 'definition' | 'world';
}

/** The step's name and fixed arguments, as the trace shows them. */
export function describe(step: Step): string {
  switch (step.op) {
    case 'spawnBatch':
      return `spawnBatch ${step.count}`;
    case 'remove':
      return ['remove', ...step.components].join(' ');
    case 'trigger':
      return `trigger ${step.event}:${step.value}`;
    case 'set':
      return `set ${step.component}:${step.value}`;
    case 'observe':
      return ['observe', step.on, ...step.components].join(' ');
    case 'detach':
      return `detach ${step.observer}`;
    default:
      return step.op;
  }
}
