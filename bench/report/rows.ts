/** Which rows the manual shows, and in what words. Every row is in results.md. */

export type Shown = readonly (readonly [row: string, words: string])[];

/** The table of performance.md. */
export const HEADLINES: Shown = [
  ['army', '**A whole frame** of 25,000 tanks, by kernels'],
  ['army:loops', 'The same, by plain loops'],
  ['army_2_threads', 'The same, by kernels on two threads'],
  ['move_100k:kernel', 'Move one of 100,000 entities, by a kernel'],
  ['move_100k', 'The same, by a plain loop'],
  ['stress_1_hooked', 'Spawn or despawn with a hook, at random among 100,000, by drafts'],
  ['stress_1_hooked:literals', 'The same, by object literals'],
  ['spawn_despawn_100k', 'Spawn or despawn in order, with no hook, by drafts'],
  ['batch_100k', 'The same, by a batch'],
  ['add_remove', 'Add or remove a tag'],
  ['add_remove_50q', 'The same, with 50 more queries to read'],
  ['hooks_cycle', 'Add or remove a value, with hooks'],
  ['set_one', '`set` one field'],
  ['get', '`get` two fields'],
  ['get:accessors', 'The same, by accessors'],
  ['memory_1m', 'Memory per entity'],
  ['minimal_size', 'The smallest program, gzipped'],
];

/** Those of them that the README repeats. */
export const IN_README: Shown = HEADLINES.filter(([row]) => /^(army|stress_1|add_remove$|hooks_cycle)/.test(row));

/** The scenarios of the chart, and their headings. */
export const CHARTED: Shown = [
  ['army', 'A whole frame of 25,000 tanks'],
  ['move_100k', 'Move an entity'],
  ['stress_1_hooked', 'Spawn or despawn, with a hook'],
  ['add_remove', 'Add or remove a tag'],
];

/** The tables of feature-costs.md, by heading. */
export const FEATURES: Readonly<Record<string, Shown>> = {
  Gameplay: [
    ['app_frame', 'Run a system of an App'],
    ['on_enter', 'Spawn and despawn an entity that `onEnter` hears of'],
    ['inbox_events_100k', 'Trigger an event, and read it from an inbox'],
    ['transforms_100k', "Add a child's offset to its parent's position, in order of depth"],
    ['pairs_100k', 'Connect a pair, look it up and disconnect it'],
    ['sorted_100k', 'Keep a moving entity in order'],
    ['index_100k', 'Give an entity another key in an index'],
    ['via_50k', 'Read a `Via` query of 50,000 after 1% of its targets changed'],
    ['clone_ship', 'Clone and despawn an entity with three children'],
    ['react_refresh', 'Check a row that React shows'],
  ],
  'Kernels and the grid': [
    ['steer_50k', 'Steer an entity at another, by a kernel'],
    ['neighbours_50k', 'Sum over its nine or so neighbours, with the building of the grid'],
    ['matrices_50k', 'Take it from a hierarchy to an instance matrix'],
    ['within_50k', 'List its neighbours from plain code, with the building of the grid'],
  ],
  Threads: [
    ['empty_job', 'Start a job and wait for it'],
    ['empty_job_waking', 'The same, if the worker is asleep'],
  ],
  Saving: [
    ['save_100k', 'Save an entity with four numbers'],
    ['load_100k', 'Load it'],
    ['saved_bytes_100k', 'Its size in the file'],
  ],
  Replication: [
    ['server_10pct', "A server's tick, per entity, if a tenth of them move"],
    ['client_10pct', "A client's"],
    ['server_100pct', "A server's, if all move"],
    ['client_100pct', "A client's, if all move"],
    ['packet_10pct', 'A packet for 10,000 entities, if a tenth move'],
    ['packet_10pct:step', 'The same, quantized'],
    ['replay_inputs', 'Correct a prediction, and replay 12 inputs'],
  ],
  Rollback: [
    ['checkpoint_10k', 'Take a checkpoint of 10,000 entities'],
    ['restore_10k', 'Restore it, nine ticks later'],
    ['restore_hooks_10k', 'The same, with 1,600 hook calls'],
    ['checksum_10k', 'Its checksum'],
    ['replay_100k', 'Go back eight ticks of 100,000 moving entities, and run them again'],
  ],
};

/** Why a row is lost. A loss takes the first entry that matches `ROW to RIVAL`. */
export const REASONS: readonly (readonly [RegExp, string])[] = [
  [
    /^move.*:kernel to bevy/,
    "Both take four numbers at a time, but a kernel also makes every NaN alike, so that all hosts agree. After churn, Bevy's rows are packed and ours have holes.",
  ],
  [
    /^(move|army:loops).* to bevy/,
    "Rust's compiler uses SIMD for a plain loop, and V8 does not. A kernel closes most of the gap.",
  ],
  [/^army:loops/, 'The rival has its own grid inside its loops, where ours lists the neighbours and then reads them.'],
  [
    /^(hooks_cycle|stress.*:literals)/,
    'A command is written down and read back, and an object literal is an allocation, where Rust has plain values.',
  ],
  [/^move/, 'Both run the same loop over typed arrays, so they are about level.'],
  [/^(batch|tag_all).*:single to (bevy|oecs)/, 'One call per entity is set against their batch calls.'],
  [
    /^(entity_cycle|spawn_despawn|batch).* to piecs/,
    'piecs has no generations, default values or callbacks, so its spawn is little more than a push.',
  ],
  [
    /^(add_remove_50q|one_change)/,
    '`matches()` gives each query a list of its own, in slot order, which a change must rewrite. `count`, `has` and `each` need no list.',
  ],
  [/^tag_all to oecs/, 'oecs moves a whole table at once.'],
  [/^get to/, '`get` builds its object with no `eval`. Accessors make none.'],
  [/^for_of/, 'koota iterates a plain array, and our iterator must skip what has stopped matching.'],
  [
    /^inbox_events.* to bare-array/,
    'The array only keeps the values. An inbox hears events that are triggered, as any observer does.',
  ],
  [
    /^minimal_size/,
    'A bundler cannot drop methods, so every program has all of `World`: commands, batches, the checks of `debug`, and messages that name a remedy.',
  ],
];
