import { OURS, type Scenario, type Suite } from '../harness/suite.js';
import { timed } from '../harness/timed.js';
import type { ChangeLibrary } from '../scenarios/change.js';

function scenario(
  name: string,
  workload: keyof ChangeLibrary,
  count: number,
  rivals: string[],
  work: string,
): Scenario {
  return timed<ChangeLibrary>({
    name,
    work,
    operations: count,
    contenders: [OURS, ...rivals],
    module: () => 'libraries/hookwright/change.ts',
    build: (library, contender) => library[workload](count, contender),
  });
}

export const change: Suite = {
  name: 'change',
  title: 'Inboxes and schedules',
  scenarios: [
    scenario(
      'inbox_events_100k',
      'events',
      100_000,
      ['array', 'bare-array'],
      'Trigger 100,000 events of two fields, then read them. `array` is an observer that pushes objects; `bare-array` pushes them with no event. Per event.',
    ),
    scenario('inbox_events_1m', 'events', 1_000_000, [], 'The same with 1,000,000. Per event.'),
    scenario(
      'inbox_removals_100k',
      'removals',
      100_000,
      ['array'],
      'Insert a component of two fields on 100,000 entities, remove it, then read the removals with their values. Per entity.',
    ),
    scenario('inbox_removals_1m', 'removals', 1_000_000, [], 'The same with 1,000,000. Per entity.'),
    scenario(
      'system_chain_500',
      'chain',
      500,
      [],
      'Make an App, give it a chain of 500 systems with `before` and `after`, out of order and by one `addSystems` each, and run a frame. Per system.',
    ),
    scenario('system_chain_5k', 'chain', 5000, [], 'The same with 5,000. Per system.'),
  ],
  targets: [
    { row: 'inbox_events_100k', times: 1, rivals: ['array'] },
    { row: 'inbox_events_100k', garbageFree: true },
    { row: 'inbox_events_1m', within: 2.5, of: 'inbox_events_100k' },
    { row: 'inbox_removals_100k', times: 1, rivals: ['array'] },
    { row: 'inbox_removals_1m', within: 2.5, of: 'inbox_removals_100k' },
    { row: 'system_chain_5k', within: 2, of: 'system_chain_500' },
  ],
};
