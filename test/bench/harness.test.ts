import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import { ContenderProcess } from '../../bench/harness/contender.js';
import { problemsOf, rowsOf } from '../../bench/harness/results.js';
import { forOtherHost, rowNamesOf, select } from '../../bench/harness/select.js';
import { judge } from '../../bench/harness/verdicts.js';
import { chart } from '../../bench/report/chart.js';
import { fullTables, losses } from '../../bench/report/markdown.js';
import { summaryText } from '../../bench/report/terminal.js';
import { SUITES } from '../../bench/suites/index.js';

const scenario = (name, cells) => ({ name, work: 'Some work.', unit: 'ns', cells });
const TIMED_OUT = { failure: 'timed out', note: 'after 20 s' };
const race = scenario('race', {
  hookwright: { value: 10, bytes: 0, checksum: 7 },
  'hookwright:batch': { value: 2, bytes: 0, checksum: 7 },
  bitecs: { value: 100, bytes: 480, checksum: 7 },
  piecs: { value: 8, bytes: 0, checksum: 7 },
  koota: TIMED_OUT,
});
const twins = scenario('twins', {
  hookwright: { value: 10, bytes: 8, checksum: 7 },
  baseline: { value: 5, bytes: 0, checksum: 7 },
  'hookwright:batch': { value: 2, bytes: 0, checksum: 7 },
  'baseline:batch': { failure: 'skipped', note: 'No matching export' },
  bevy: { value: 5, checksum: 7 },
  bitecs: { value: 30, bytes: 0, checksum: 7 },
});
const resultsOf = (...scenarios) => ({
  ...{ node: '20', cpu: '<CPU>', cores: 2, effort: 'full', versions: { bitecs: '0.4.0', baseline: 'abc1234' } },
  suites: [{ name: 'core', title: 'Core', scenarios, verdicts: [] }],
});
const run = (program, args, env = {}) =>
  spawnSync(process.execPath, [`.build/bench/${program}.js`, ...args], {
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
const rowsIn = (suites) => suites.flatMap(({ scenarios }) => scenarios.flatMap(rowNamesOf));

test('every target names a row of its suite, and rivals that run in it', () => {
  for (const suite of SUITES) {
    for (const target of suite.targets) {
      const owner = suite.scenarios.find((each) => rowNamesOf(each).includes(target.row));
      assert.ok(owner, target.row);
      for (const rival of target.rivals ?? []) assert.ok(owner.contenders.includes(rival), `${target.row}: ${rival}`);
      if (target.of) assert.ok(rowsIn([suite]).includes(target.of), target.of);
    }
  }
  assert.equal(new Set(rowsIn(SUITES)).size, rowsIn(SUITES).length);
});

test('a filter picks a row by its whole name, else by a part, and brings the row that its target needs', () => {
  assert.deepEqual(rowsIn(select(SUITES, ['add_remove'])), ['add_remove']);
  assert.deepEqual(rowsIn(select(SUITES, ['hooks_c'])), ['hooks_cycle', 'hooks_cycle:queued']);
  assert.deepEqual(rowsIn(select(SUITES, ['tag_all'])), ['tag_all', 'tag_all:single']);
  assert.deepEqual(rowsIn(select(SUITES, ['hooks_cycle'], undefined, true)), ['hooks_cycle', 'hooks_cycle:queued']);
  assert.deepEqual(select(SUITES, ['add_remove'], ['piecs'])[0].scenarios[0].contenders, ['hookwright', 'piecs']);
  assert.throws(() => select(SUITES, ['nothing']), /No suite or row matches "nothing"/);
  assert.throws(() => select(SUITES, [], ['flecs']), /--libs takes .* not "flecs"/);
});

test('a target is judged against the best of its rivals', () => {
  const cases = [
    [{ row: 'race', times: 10, rivals: ['bitecs', 'koota'] }, 'met', 10],
    [{ row: 'race', times: 0.9, rivals: ['bitecs', 'piecs'] }, 'missed', 0.8],
    [{ row: 'race:batch', times: 4, rivals: ['piecs', 'oecs'] }, 'partly met', 4],
    [{ row: 'race', times: 1, rivals: ['oecs'] }, 'not measured', undefined],
    [{ row: 'race:batch', times: 5, of: 'race' }, 'met', 5],
    [{ row: 'race:batch', times: 6, of: 'race' }, 'missed', 5],
    [{ row: 'race', garbageFree: true }, 'met', 0],
    [{ row: 'race', atMost: 10 }, 'met', 10],
    [{ row: 'race', within: 2, of: 'race:batch' }, 'missed', 5],
  ];
  for (const [target, status, actual] of cases) {
    const [verdict] = judge([target], rowsOf([race]));
    assert.deepEqual([verdict.status, verdict.actual], [status, actual]);
  }
});

test("unequal checksums, a crash or a time-out of ours spoil a run, and a rival's time-out does not", () => {
  assert.deepEqual(problemsOf([race]), []);
  const spoiled = [
    scenario('a', { hookwright: { value: 1, checksum: 7 }, bitecs: { value: 1, checksum: 8 } }),
    scenario('b', { hookwright: TIMED_OUT, bitecs: { failure: 'failed', note: 'boom' } }),
  ];
  assert.deepEqual(problemsOf(spoiled), [
    'a: the checksums differ: 7 from hookwright; 8 from bitecs',
    'b: hookwright timed out: after 20 s',
    'b: bitecs failed: boom',
  ]);
});

test('a process that pauses, crashes or hangs gives a cell that says so', async () => {
  const cellOf = async (behaviour, seconds) => {
    const contender = new ContenderProcess(new URL('contender.js', import.meta.url), [behaviour], seconds);
    let turns = 0;
    for (; !contender.cell; turns++) await contender.takeTurn();
    return { turns, ...contender.cell };
  };
  assert.deepEqual(await cellOf('pause', 60), { turns: 2, value: 3 });
  assert.match((await cellOf('crash', 60)).note, /Error: boom/);
  assert.deepEqual(await cellOf('hang', 0.2), { turns: 1, failure: 'timed out', note: 'after 0.2 s' });
});

test('the tables and the chart show ratios, time-outs and names as text', () => {
  assert.ok(fullTables([resultsOf(race)]).includes('| `race` | Some work. | 10 ns | 10× | **0.8×** | timed out |'));
  const svg = chart(resultsOf({ ...race, name: 'add_remove' }));
  for (const part of ['>hookwright, batch<', '>2 ns<', '>timed out<', '&#60;CPU&#62;'])
    assert.ok(svg.includes(part), part);
});

test('every loss is listed once, whether it has a reason or not, and on whichever host it is', () => {
  const onBun = { ...resultsOf(race, { ...twins, name: 'move_100k' }), host: 'bun 1.5' };
  assert.match(
    losses([resultsOf(race), onBun]),
    /^- Also lost\.\n {2}\(`race` 0\.8× piecs\)\n- Rust's compiler.*\n {2}\(`move_100k` 0\.5× Bevy on Bun 1\.5\)$/,
  );
});

test('the baseline is compared with its own row alone, and is no rival', () => {
  assert.equal(judge([{ row: 'twins', garbageFree: true }], rowsOf([twins]))[0].status, 'missed');
  assert.deepEqual(problemsOf([twins]), []);
  const results = resultsOf(twins);
  assert.match(summaryText(results), /twins +10 ns +5 ns +2× +8 B +0 B +WORSE NEW GARBAGE\ntwins:batch +2 ns +skipped/);
  assert.ok(fullTables([results]).includes('| 10 ns, 8 B of garbage | **0.5×** | 3× |'));
});

test('another host runs ours against bitECS alone', () => {
  assert.deepEqual(select(forOtherHost(SUITES), ['add_remove'])[0].scenarios[0].contenders, ['hookwright', 'bitecs']);
  assert.throws(() => select(forOtherHost(SUITES), ['memory_1m']), /No suite or row matches/);
});

test('an unknown commit or host exits with 2', () => {
  for (const flag of ['--baseline', '--host']) {
    const { status, stderr } = run('main', ['add_remove', flag, 'no-such-thing']);
    assert.equal(status, 2);
    assert.match(stderr, new RegExp(`^${flag} takes .* not "no-such-thing"`));
  }
});

test('the built benchmark measures a row beside bitECS on equal checksums, and skips Bevy without cargo', () => {
  const args = ['hooks_cycle:queued', '--libs', 'bitecs,bevy', '--quick', '--json'];
  const { status, stdout, stderr } = run('main', args, { PATH: '' });
  assert.equal(status, 0);
  assert.match(stderr, /^Bevy is skipped: there is no cargo.*\n$/);
  const { 'hookwright:queued': ours, bitecs, ...others } = JSON.parse(stdout).suites[0].scenarios[0].cells;
  assert.ok(ours.value > 0 && ours.checksum > 0);
  assert.equal(ours.checksum, bitecs.checksum);
  assert.ok(bitecs.bytes > 100);
  assert.deepEqual(others, {});
});

test.run();
