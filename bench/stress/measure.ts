import { buildBevy } from '../harness/bevy.js';
import { runCommand, UsageError } from '../support/command.js';
import { hookwrightEngine } from './hookwright.js';
import { HELP, parseOptions } from './options.js';
import { isOutOfMemory, reportOutOfMemory } from './out-of-memory.js';
import { loadText, outcomesText } from './report.js';
import { type Outcome, stress, stressBevy } from './run.js';

await runCommand('stress', async (args) => {
  const { load, against, json, help } = parseOptions(args);
  if (help) {
    console.log(HELP);
    return 0;
  }
  if (against.includes('bevy') && !buildBevy())
    throw new UsageError('--against bevy needs cargo on the PATH. https://rustup.rs installs it.');
  if (!json) console.log(`Stress: ${loadText(load)}\n`);
  const results: Outcome[] = [];
  try {
    results.push(stress('hookwright', hookwrightEngine, load));
    if (against.includes('bitecs')) results.push(stress('bitecs', (await import('./bitecs.js')).bitecsEngine, load));
  } catch (error) {
    if (!isOutOfMemory(error)) throw error;
    return reportOutOfMemory(`${results.length === 0 ? 'hookwright' : 'bitecs'} was refused an allocation`);
  }
  if (against.includes('bevy')) results.push(await stressBevy(load));

  const ok = results.every(({ mismatches }) => mismatches.length === 0);
  console.log(json ? JSON.stringify({ ok, load, results }, null, 2) : outcomesText(results, load));
  for (const { library, mismatches } of results) {
    for (const mismatch of mismatches) console.error(`Mismatch in ${library}: ${mismatch}.`);
  }
  return ok ? 0 : 1;
});
