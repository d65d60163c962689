import type { Workload } from '../harness/timing.js';

/** Each workload saves and loads a game that has `count` of one thing, but for `siblings`, which clones. */
export type DefinitionsLibrary = Record<
  'components' | 'fields' | 'codecs' | 'migrations' | 'siblings',
  (count: number) => Workload
>;
