/** Correcting a prediction, beside running the same inputs once. */
import { loadBundled } from '../harness/bundler.js';
import { OURS, type Scenario, type Suite } from '../harness/suite.js';
import { BUDGETS, TURN_MS } from '../harness/timing.js';
import { endTurn } from '../harness/turns.js';
import { type Duel, INPUTS, type PredictionLibrary } from '../scenarios/prediction.js';

const CHECKED_TICKS = 100;
/** A tick's work depends on the bullets in flight, so a sample is the mean of a whole round of them. */
const TICKS_PER_SAMPLE = 6;

function play(duel: Duel, ms: number): number[] {
  const samples: number[] = [];
  for (const end = performance.now() + ms; performance.now() < end; ) {
    let taken = 0;
    for (let k = 0; k < TICKS_PER_SAMPLE; k++) taken += duel.tick();
    samples.push(taken / TICKS_PER_SAMPLE);
  }
  return samples;
}

function scenario(name: string, isArmed: boolean, game: string, contenders: string[]): Scenario {
  return {
    name,
    work: `Read a packet ahead of the playhead, among 100 replicas: take the server's values and replay ${INPUTS} inputs. ${game} \`run\` calls the same function ${INPUTS} times in a world with no network, and \`10k\` has 10,000 replicas. Per packet.`,
    unit: 'ns',
    setsUpFirst: true,
    contenders,
    async measure(contender, effort) {
      const library = await loadBundled<PredictionLibrary>('libraries/hookwright/prediction.ts');
      const duel = library.duel(contender.endsWith(':10k') ? 10_000 : 100, isArmed, !contender.endsWith(':run'));
      for (let k = 0; k < CHECKED_TICKS; k++) duel.tick();
      const checksum = duel.checksum();
      const { warmMs, turns } = BUDGETS[effort];
      const samples: number[] = [];
      play(duel, 3 * warmMs);
      for (let turn = 0; turn < turns; turn++) {
        await endTurn();
        samples.push(...play(duel, TURN_MS));
      }
      return { value: samples.sort((a, b) => a - b)[Math.floor(samples.length / 10)] * 1e6, checksum };
    },
  };
}

const CONTENDERS = [OURS, `${OURS}:run`, `${OURS}:10k`];

export const prediction: Suite = {
  name: 'prediction',
  title: 'Prediction',
  scenarios: [
    scenario(
      'replay_inputs',
      true,
      'An input steers a ship that has five bullets in flight, among 24 rocks.',
      CONTENDERS,
    ),
    scenario('replay_inputs_bare', false, 'An input only steers a ship, so the cost of a packet shows.', CONTENDERS),
  ],
  targets: [
    { row: 'replay_inputs', within: 1.5, of: 'replay_inputs:run' },
    { row: 'replay_inputs:10k', within: 1.1, of: 'replay_inputs' },
  ],
};
