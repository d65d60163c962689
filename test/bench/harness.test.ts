import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import { ContenderProcess } from '../../bench/harness/contender.js';
import { problemsOf, rowsOf } from '../../bench/harness/results.js';
import { rowNamesOf, select } from '../../bench/harness/select.js';
import { judge } from '../../bench/harness/verdicts.js';
import { chart } from '../../bench/report/chart.js';
import { markdown } from '../../bench/report/markdown.js';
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
  assert.deepEqual(rowsIn(select(SUITES, ['hooks_'])), ['hooks_cycle', 'hooks_cycle:queued']);
  assert.deepEqual(rowsIn(select(SUITES, ['scale_life_10m'])), ['scale_life_1m', 'scale_life_10m']);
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
  const run = async (behaviour, seconds) => {
    const contender = new ContenderProcess(new URL('contender.js', import.meta.url), [behaviour], seconds);
    let turns = 0;
    for (; !contender.cell; turns++) await contender.takeTurn();
    return { turns, ...contender.cell };
  };
  assert.deepEqual(await run('pause', 60), { turns: 2, value: 3 });
  assert.match((await run('crash', 60)).note, /Error: boom/);
  assert.deepEqual(await run('hang', 0.2), { turns: 1, failure: 'timed out', note: 'after 0.2 s' });
});

test('the tables and the chart show ratios, time-outs and names as text', () => {
  const suites = [{ name: 'core', title: 'Core', scenarios: [race], verdicts: [] }];
  const results = { node: '20', cpu: '<CPU>', cores: 2, effort: 'full', versions: { bitecs: '0.4.0' }, suites };
  assert.ok(markdown(results).includes('| `race` | 10 ns | 0.8× | 100 ns, 480 B | **8 ns** | timed out |'));
  const svg = chart(results, [race]);
  for (const part of ['>hookwright batch<', '>500<', '>timed out<', '&#60;CPU&#62;'])
    assert.ok(svg.includes(part), part);
});

test('the built benchmark measures a row beside bitECS, on equal checksums', () => {
  const args = ['.build/bench/main.js', 'hooks_cycle:queued', '--libs', 'bitecs', '--quick', '--json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  assert.deepEqual([status, stderr], [0, '']);
  const { 'hookwright:queued': ours, bitecs } = JSON.parse(stdout).suites[0].scenarios[0].cells;
  assert.ok(ours.value > 0 && ours.checksum > 0);
  assert.equal(ours.checksum, bitecs.checksum);
  assert.ok(bitecs.bytes > 100);
});

test.run();
