// Measures one contender in one scenario. The benchmark starts this once per cell.
// Run it directly to profile: node --cpu-prof .build/bench/cell.js add_remove hookwright
import { finish } from './harness/turns.js';
import { SUITES } from './suites/index.js';
import { runCommand, UsageError } from './support/command.js';

await runCommand('bench', async ([name, contender, effort]) => {
  const scenario = SUITES.flatMap((suite) => suite.scenarios).find((each) => each.name === name);
  if (!scenario?.contenders.includes(contender)) throw new UsageError('Name a scenario and one of its contenders.');
  finish(await scenario.measure(contender, effort === 'quick' ? 'quick' : 'full'));
  return 0;
});
