import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import { FrameTimes } from '../../bench/stress/frame-times.js';
import { parseOptions } from '../../bench/stress/options.js';
import { UsageError } from '../../bench/support/command.js';

const SHORT = ['--entities', '500', '--churn', '50', '--seconds', '0.05'];

function stress(args, env = {}) {
  const program = env.FAULT
    ? ['--import', 'tsx/esm', '--import', './test/bench/fault.ts', 'bench/stress/main.ts']
    : ['.build/bench/stress/main.js'];
  return spawnSync(process.execPath, [...program, ...args], {
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
}

const load = (...args) => parseOptions(args).load;

test('every way to write a number means the same', () => {
  for (const text of ['100000', '100_000', '100,000', '1e5', '100k', '100K', '0.1m']) {
    assert.equal(load('--entities', text).entities, 100_000, text);
    assert.equal(load(`--entities=${text}`).entities, 100_000, text);
  }
  assert.equal(load('--entities', '1.1k').entities, 1100);
});

test('the defaults are those of the help', () => {
  const expected = { entities: 100_000, churn: 10_000, seconds: 5, hooks: 1, observers: 0, deferred: false, seed: 1 };
  assert.deepEqual(load(), { ...expected, literals: false });
});

test('churn is a count or a share of the entities', () => {
  const churns = ['200', '10%', '0.25', '100%', '1', '0.0001%'].map(
    (text) => load('--entities=1k', '--churn', text).churn,
  );
  assert.deepEqual(churns, [200, 100, 250, 1000, 1, 1]);
});

test('hooks and observers take a count, or stand alone for one', () => {
  const { hooks, observers, deferred } = load('--hooks', '--observers', '--deferred');
  assert.deepEqual([hooks, observers, deferred], [1, 1, true]);
  assert.equal(load('--hooks', '0').hooks, 0);
  assert.equal(load('--observers', '3').observers, 3);
});

test('a bad flag or value is named', () => {
  const cases = [
    [['--entitys', '5'], /Unknown flag "--entitys"/],
    [['--constructor'], /Unknown flag "--constructor"/],
    [['-x'], /Unknown flag "-x"/],
    [['500'], /"500" belongs to no flag/],
    [['--entities'], /--entities needs a value/],
    [['--entities', '--json'], /--entities needs a value/],
    [['--json=no'], /--json takes no value/],
    ...['lots', '0', '-5', '1.5', '1,5', '0x10', '1__0', '17m'].map((text) => [
      ['--entities', text],
      new RegExp(`--entities .* not "${text}"`),
    ]),
    [['--entities', '10', '--churn', '11'], /--churn .*\(10\).* not "11"/],
    [['--churn', '101%'], /--churn .* not "101%"/],
    [['--churn', '0'], /--churn .* not "0"/],
    [['--seconds', '1e999'], /--seconds .* not "1e999"/],
    [['--hooks', '33'], /--hooks .* 0 to 32, not "33"/],
    [['--against', 'koota'], /--against takes bitecs or bevy, not "koota"/],
    [['--against', 'bitecs, Bevy', '--hooks', '3'], /--hooks takes 0, 1, 2, 4 or 8 against it, not 3/],
    [['--entities', '16m', '--deferred'], /--entities plus --churn/],
    [['--seed', '\x1b[2J\x9b'], /not "\\u001b\[2J\\u009b"/],
  ];
  for (const [args, message] of cases) {
    assert.throws(
      () => parseOptions(args),
      (error) => error instanceof UsageError && message.test(error.message),
      args.join(' '),
    );
  }
});

test('frame times give quantiles to within 1%', () => {
  const times = new FrameTimes();
  for (let ms = 1; ms <= 1000; ms++) times.record(ms);
  assert.ok(Math.abs(times.quantile(0.5) / 500 - 1) <= 0.01);
  assert.ok(Math.abs(times.quantile(0.99) / 990 - 1) <= 0.01);
  assert.equal(times.quantile(1), 1000);
});

test('a bad flag exits with 2 and no stack trace', () => {
  const { status, stdout, stderr } = stress(['--entitys', '5']);
  assert.deepEqual([status, stdout], [2, '']);
  assert.equal(stderr, 'Unknown flag "--entitys".\nSee: npm run stress -- --help\n');
});

test('--json prints the results of both libraries and nothing else', () => {
  const flags = [
    '--hooks',
    '2',
    '--observers',
    '--deferred',
    '--literals',
    '--seed',
    '7',
    '--against',
    'bitecs',
    '--json',
  ];
  const { status, stdout, stderr } = stress([...SHORT, ...flags]);
  assert.deepEqual([status, stderr], [0, '']);
  const { ok, load, results } = JSON.parse(stdout);
  assert.equal(ok, true);
  assert.deepEqual(load, {
    entities: 500,
    churn: 50,
    seconds: 0.05,
    hooks: 2,
    observers: 1,
    deferred: true,
    literals: true,
    seed: 7,
  });
  assert.deepEqual(
    results.map(({ library }) => library),
    ['hookwright', 'bitecs'],
  );
  for (const { frames, operations, operationsPerSecond, seconds, frameMs, gc, memory, mismatches } of results) {
    assert.equal(operations, frames * 100);
    assert.equal(operationsPerSecond, operations / seconds);
    assert.ok(frameMs.p50 > 0 && frameMs.p50 <= frameMs.p99 && frameMs.p99 <= frameMs.max);
    assert.ok(Number.isInteger(gc.count) && memory.residentBytes > 0);
    assert.deepEqual(mismatches, []);
  }
});

test('--against bevy with no cargo exits with 2, and says how to get it', () => {
  const { status, stdout, stderr } = stress([...SHORT, '--against', 'bevy'], { PATH: '' });
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, /needs cargo.*rustup/);
});

test('a hook call that goes missing exits with 1', () => {
  const { status, stdout, stderr } = stress(SHORT, { FAULT: 'onRemove' });
  assert.equal(status, 1);
  assert.match(stdout, /ledger +MISMATCH/);
  assert.match(stderr, /Mismatch in hookwright: the ledger lists 501 entities, and the world has 500/);
});

test('a mismatch shows in the JSON', () => {
  const { status, stdout } = stress([...SHORT, '--json'], { FAULT: 'onAdd' });
  const { ok, results } = JSON.parse(stdout);
  assert.deepEqual([status, ok], [1, false]);
  assert.match(results[0].mismatches[0], /the ledger lists 499 entities/);
});

test('a refused allocation exits with 3 and a message, and no stack trace', () => {
  for (const FAULT of ['arena', 'array']) {
    const { status, stdout, stderr } = stress([...SHORT, '--json'], { FAULT });
    assert.deepEqual([status, stdout], [3, '']);
    assert.equal(stderr, 'Out of memory: hookwright was refused an allocation. Try fewer --entities or --hooks.\n');
  }
});

test('a full heap exits with 3 and a message', () => {
  const args = ['--max-old-space-size=24', '.build/bench/stress/main.js', '--entities', '8m', '--hooks', '0'];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  assert.equal(status, 3);
  assert.match(stderr, /Out of memory: Node gave up.*\n$/);
});

test.run();
