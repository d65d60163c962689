import { runCommand, UsageError } from '../../../bench/support/command.js';
import { showProgress } from '../../../bench/support/text.js';
import { MissingProgram, startProbe, startRedis, stopAll } from '../support/processes.js';
import { describeChurn, measureChurn } from './churn.js';
import { Crowd } from './crowd.js';
import { describeLoad, measureLoad } from './load.js';
import { HELP, type Options, parseOptions } from './options.js';

const FAULTS_SHOWN = 5;
const LOG_EVERY_MS = 5000;

let loggedAt = Number.NEGATIVE_INFINITY;

/** A terminal has one line that changes, and a log a line every few seconds. */
function progress(line: string): void {
  showProgress(line);
  if (process.stderr.isTTY || performance.now() - loggedAt < LOG_EVERY_MS) return;
  loggedAt = performance.now();
  console.error(line);
}

async function stress(options: Options): Promise<number> {
  const { rooms, clients, entities, processes, churn, json } = options;
  if (!json) console.log(`Rooms: ${rooms}. Clients in each: ${clients}. Entities in each: ${entities}.\n`);
  progress('Starting the server');
  const settings = { ENTITIES: `${entities}`, REDIS_URL: processes > 1 ? (await startRedis()).url : '' };
  const crowd = new Crowd(await Promise.all(Array.from({ length: processes }, () => startProbe(settings))), options);
  const result = await (churn ? measureChurn : measureLoad)(crowd, options, progress);
  const { comparisons, faults } = crowd;
  showProgress();
  if (json) console.log(JSON.stringify({ options, ...result, comparisons, faults }, null, 2));
  else {
    console.log('samples' in result ? describeChurn(result) : describeLoad(result));
    if (faults.length === 0)
      console.log(`\nIn all ${comparisons} comparisons, the client had just what it should see.`);
    else
      console.log(
        `\nFAILED: ${faults.length} of ${comparisons} comparisons.\n${faults.slice(0, FAULTS_SHOWN).join('\n')}`,
      );
  }
  for (const { room } of crowd.clients) room.reconnection.enabled = false;
  return faults.length === 0 ? 0 : 1;
}

await runCommand('stress:rooms', async (args) => {
  const options = parseOptions(args);
  if (options.help) {
    console.log(HELP);
    return 0;
  }
  try {
    return await stress(options);
  } catch (error) {
    throw error instanceof MissingProgram ? new UsageError(error.message) : error;
  } finally {
    await stopAll();
  }
});
