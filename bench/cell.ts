// Measures one contender in one scenario, and prints the result as a line of JSON. The benchmark starts this once
// per cell. Run it directly to profile: node --expose-gc --cpu-prof .build/bench/cell.js add_remove hookwright
import { SUITES } from './suites/index.js';
import { runCommand, UsageError } from './support/command.js';

await runCommand('bench', async ([name, contender, effort]) => {
  const scenario = SUITES.flatMap((suite) => suite.scenarios).find((each) => each.name === name);
  if (!scenario?.contenders.includes(contender)) throw new UsageError('Name a scenario and one of its contenders.');
  console.log(JSON.stringify(await scenario.measure(contender, effort === 'quick' ? 'quick' : 'full')));
  return 0;
});
// A scenario may leave workers running.
process.stdout.write('', () => process.exit());
