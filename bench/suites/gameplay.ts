/** The features: against koota where it has them, or against what a game would write by hand. */
import { OURS, type Scenario, type Suite } from '../harness/suite.js';
import { timed } from '../harness/timed.js';
import type { Workload } from '../harness/timing.js';

const RIVALS: Readonly<Record<string, string>> = {
  koota: 'peers/koota-gameplay.ts',
  'by-hand': 'libraries/hookwright/gameplay-by-hand.ts',
};

/** `call` is a module in libraries/hookwright, one of its workloads, and the arguments. The contender comes last. */
function row(
  name: string,
  operations: number,
  others: string[],
  call: [string, string, ...number[]],
  work: string,
): Scenario {
  const [ours, workload, ...args] = call;
  return timed<Record<string, (...args: unknown[]) => Workload>>({
    name,
    work,
    operations,
    contenders: [OURS, ...others],
    module: (contender) => RIVALS[contender] ?? `libraries/hookwright/${ours}.ts`,
    build: (library, contender) => library[workload](...args, contender),
  });
}

export const gameplay: Suite = {
  name: 'gameplay',
  title: 'Gameplay features',
  scenarios: [
    row(
      'pairs_100k',
      1e5,
      ['koota'],
      ['gameplay', 'pairs', 1e5, 10],
      'Connect each of 10,000 sources to 10 of 1,000 targets, with a number. Look each pair up and read that, then disconnect each. Per pair.',
    ),
    row(
      'transforms_100k',
      1e5,
      ['koota'],
      ['gameplay', 'transforms', 1e5],
      "In a random tree of 100,000, spawned in no order, re-parent 1%, then add each one's offset to its parent's position. Per entity.",
    ),
    row(
      'sorted_100k',
      1e5,
      ['by-hand'],
      ['gameplay', 'sort', 1e5],
      'Move 100,000 entities up to one unit each, in a field 4,096 high, and sort them by `y`. By hand is `Array.prototype.sort` on the slots as the last frame left them. Per entity.',
    ),
    row(
      'index_100k',
      1e4,
      ['by-hand'],
      ['gameplay', 'index', 1e5, 1e4],
      'Of 100,000 entities under 10,000 keys, give 9,000 another key and replace 1,000, then visit those under a tenth of the keys. By hand is two hooks and a `Map` of `Set`s, which visits in no set order. Per change.',
    ),
    row('clone_ship', 1, [], ['gameplay', 'cloneShip'], 'Clone and despawn a ship with three children. Per clone.'),
    row(
      'inbox_events_100k',
      1e5,
      ['array', 'bare-array'],
      ['change', 'events', 1e5],
      'Trigger 100,000 events of two fields, then read them. `array` is an observer that pushes objects; `bare-array` pushes them with no event. Per event.',
    ),
    row(
      'inbox_removals_100k',
      1e5,
      ['array'],
      ['change', 'removals', 1e5],
      'Insert a component of two fields on 100,000 entities, remove it, then read the removals with their values. Per entity.',
    ),
    row(
      'on_enter',
      1000,
      [],
      ['change', 'enter', 1000],
      'Spawn and despawn an entity that an `onEnter` observer hears of. Per entity.',
    ),
    row(
      'app_frame',
      50,
      [],
      ['change', 'frame', 50],
      'Run a frame of an App with 50 systems that only count. Per system.',
    ),
    row(
      'react_refresh',
      500,
      [],
      ['react', 'refreshRows', 500],
      'React has 500 rows of three fields mounted, spread over 100,000 entities, and none changes. One refresh, per row.',
    ),
  ],
  targets: [
    { row: 'pairs_100k', times: 3, rivals: ['koota'] },
    { row: 'transforms_100k', times: 2, rivals: ['koota'] },
    { row: 'sorted_100k', times: 3, rivals: ['by-hand'] },
    { row: 'index_100k', times: 1, rivals: ['by-hand'] },
    { row: 'inbox_events_100k', times: 1, rivals: ['array'] },
    { row: 'inbox_events_100k', garbageFree: true },
    { row: 'inbox_removals_100k', times: 1, rivals: ['array'] },
    { row: 'react_refresh', garbageFree: true },
  ],
};
