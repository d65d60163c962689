import assert from 'node:assert/strict';
import { Worker } from 'node:worker_threads';
import { startPool } from 'hookwright/parallel';
import { test } from 'uvu';
import { LONG } from '../../support/programs.js';
import { MEMORY_MODES, seededRandom } from '../../support/worlds.js';
import { chaos } from './chaos.js';
import { burn } from './jobs.js';

const FIRST = Number(process.env.SEED ?? 1);
const SEEDS = Array.from({ length: LONG ? 60 : 1 }, (_, i) => FIRST + i);
const TICKS = 50;

async function start(options, workers = 0) {
  const game = chaos(options);
  const worker = () => new Worker(new URL('./worker.js', import.meta.url), { execArgv: [] });
  const pool = await startPool(game.world, { jobs: [burn], worker, workers, startTimeout: 120_000, timeout: 60_000 });
  game.line.checkpoint(0);
  return Object.assign(game, { runJob: (query) => pool.run(burn, query), pool });
}

async function straightRun(inputs) {
  const game = await start({ memory: 'plain' });
  const states = inputs.map((input, tick) => {
    if (tick > 0) game.step(input);
    game.line.checkpoint(tick);
    return { checksum: game.line.checksum(tick), seen: game.describe(), bytes: game.line.export(tick) };
  });
  game.check();
  return { game, states };
}

function assertAt(game, tick, states, about) {
  game.check();
  assert.deepEqual(game.describe(), states[tick].seen, `${about}, tick ${tick}`);
  assert.equal(game.line.checksum(tick), states[tick].checksum, `${about}, tick ${tick}`);
}

const names = (sounds) => [...sounds].map(({ name }) => name).sort();

test('any run, rolled back through wrong guesses and replayed, equals the straight run', async () => {
  let rollbacks = 0;
  for (const seed of SEEDS) {
    const roll = seededRandom(seed * 7919);
    const inputs = Array.from({ length: TICKS + 1 }, () => roll(1 << 20));
    const { game: straight, states } = await straightRun(inputs);
    const game = await start({ memory: MEMORY_MODES[seed % 3], debug: false }, seed % 10 === 1 ? 1 : 0);
    const { line } = game;
    // Inputs up to `known` have arrived. The others are guessed, and half of the guesses are wrong.
    let known = 0;
    const step = (tick) => game.step(tick <= known || roll(2) === 0 ? inputs[tick] : roll(1 << 20));
    for (let tick = 1; tick <= TICKS; tick++) {
      step(tick);
      line.checkpoint(tick);
      if (tick < TICKS && tick - known < 10 && roll(3) > 0) continue;
      const from = known;
      known = tick === TICKS ? tick : known + 1 + roll(tick - known);
      line.replay(from, tick, step);
      rollbacks++;
      game.check();
      assert.equal(line.checksum(known), states[known].checksum, `seed ${seed}, tick ${known}`);
      if (known === tick) assertAt(game, tick, states, `seed ${seed}`);
      if (roll(2) === 0) line.confirm(known);
    }
    assert.deepEqual(line.diff(TICKS, states[TICKS].bytes), []);
    assert.deepEqual(names(game.sounds), names(straight.sounds));
    const [ours, theirs] = [game, straight].map(({ world }) => Array.from({ length: 40 }, () => world.spawn()));
    assert.deepEqual(ours, theirs);
    game.pool.close();
  }
  assert.ok(rollbacks > 10 * SEEDS.length);
});

test('undo and redo, in any order and from any stray present, give each state back', async () => {
  for (const seed of SEEDS) {
    const roll = seededRandom(seed * 104_729);
    const inputs = Array.from({ length: 31 }, () => roll(1 << 20));
    const { states } = await straightRun(inputs);
    const game = await start({ frames: 40, memory: MEMORY_MODES[seed % 3] });
    game.line.replay(0, 30, (tick) => game.step(inputs[tick]));
    for (let jumps = 0; jumps < 15; jumps++) {
      const tick = roll(30);
      game.line.restore(tick);
      assertAt(game, tick, states, `seed ${seed}`);
      if (roll(2) === 0) {
        game.step(inputs[tick + 1]);
        assert.deepEqual(game.describe(), states[tick + 1].seen, `seed ${seed}, after tick ${tick}`);
      }
      for (let strays = roll(4); strays > 0; strays--) game.step(roll(1 << 20));
    }
  }
});

test('an import gives the exported state, whatever the world held', async () => {
  for (const seed of SEEDS) {
    const roll = seededRandom(seed * 15_485_863);
    const { states } = await straightRun(Array.from({ length: 26 }, () => roll(1 << 20)));
    const game = await start({});
    for (const tick of [25, 3, 17]) {
      for (let strays = roll(10); strays > 0; strays--) game.step(roll(1 << 20));
      assert.equal(game.line.import(states[tick].bytes), tick);
      assertAt(game, tick, states, `seed ${seed}`);
      game.line.checkpoint(tick);
      assert.equal(game.line.checksum(tick), states[tick].checksum);
    }
  }
});
