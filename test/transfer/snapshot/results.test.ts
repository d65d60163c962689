// What users' functions return to a load, and what they may do to its input meanwhile.
import assert from 'node:assert/strict';
import { runInNewContext } from 'node:vm';
import { bundle, component, f32, onDespawn, ref, resource, u8 } from 'hookwright';
import { codec, load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, worldTest } from '../../support/worlds.js';

const Cargo = component('Cargo', { items: ref(), weight: f32 });
const Level = component('Level', { value: u8 });
const Score = resource('Score');
const JSON_CODER = { encode: JSON.stringify, decode: JSON.parse };

function optionsWith({ field = JSON.parse, whole = JSON.parse, assign = undefined, migrate = undefined }) {
  return {
    components: [Cargo, Level],
    codecs: [
      codec(Cargo, 'items', { ...JSON_CODER, decode: field }),
      codec(Score, { ...JSON_CODER, decode: whole, assign }),
    ],
    version: migrate ? 1 : 0,
    migrations: migrate ? [{ component: 'Level', before: 1, migrate }] : [],
    replace: true,
  };
}

function savedGame(world) {
  world.spawn(Cargo({ items: ['ore'], weight: 5 }), Level({ value: 7 }));
  world.insertResource(Score, { points: 3 });
  return save(world, optionsWith({}));
}

function assertWhole(world) {
  const entity = world.query(Cargo).single();
  assert.deepEqual(
    [{ ...world.get(entity, Cargo) }, world.get(entity, Level).value, world.resource(Score)],
    [{ items: ['ore'], weight: 5 }, 7, { points: 3 }],
  );
}

worldTest('a load has its own copy of the input, whichever callback reuses or transfers the buffer', ({ create }) => {
  for (const spoil of [
    (bytes) => bytes.fill(255),
    ({ buffer }) => buffer.byteLength && structuredClone(buffer, { transfer: [buffer] }),
  ]) {
    for (const culprit of ['observer', 'field', 'whole', 'migrate']) {
      const world = create();
      const bytes = savedGame(world);
      const spoiling = (run) => (given) => [spoil(bytes), run(given)][1];
      if (culprit === 'observer') world.observe(onDespawn(), () => spoil(bytes));
      load(world, bytes, optionsWith({ [culprit]: spoiling(culprit === 'migrate' ? Level : JSON.parse) }));
      assertWhole(world);
    }
  }
});

worldTest(
  'a load that only adds has its own copy too, if any one function of the game runs first',
  ({ world, create }) => {
    const saved = savedGame(world);
    let bytes = saved;
    const spoil = () => bytes.fill(255);
    const coder = { encode: String, decode: spoil };
    const drop = ['Cargo', 'Score'];
    for (const options of [
      { components: [Level, component('Cargo', { weight: f32, made: ref(spoil) })], drop: ['Cargo.items', 'Score'] },
      { components: [Level, Cargo], codecs: [codec(Cargo, 'items', coder)], drop },
      { components: [Level], codecs: [codec(Score, coder)], drop },
      {
        components: [Level],
        version: 1,
        migrations: [{ component: 'Cargo', before: 1, migrate: () => spoil() && bundle() }],
        drop,
      },
    ]) {
      const next = create();
      bytes = saved.slice();
      load(next, bytes, options);
      assert.deepEqual([bytes[0], next.get(next.query(Level).single(), Level).value], [255, 7]);
    }
  },
);

worldTest('a promise from a decode or a migration is refused, of any realm', ({ world }) => {
  const bytes = savedGame(world);
  for (const culprit of ['field', 'whole', 'migrate']) {
    for (const run of [async () => Level, runInNewContext('async () => 1')]) {
      const error = refused(() => load(world, bytes, optionsWith({ [culprit]: run })), 'CALLBACK_FAILED', /promise/);
      assert.equal(error.cause.code, 'ASYNC_CALLBACK');
      assertWhole(world);
    }
  }
});

worldTest(
  "debug refuses a decode that returns nothing, a migration's bad value and an async assign",
  ({ world, create }) => {
    const strict = create({ debug: true });
    const bytes = savedGame(strict);
    for (const culprit of ['field', 'whole']) {
      refused(
        () => load(strict, bytes, optionsWith({ [culprit]: () => {} })),
        'CALLBACK_FAILED',
        /codec of .*`return`/,
      );
    }
    refused(
      () => load(strict, bytes, optionsWith({ migrate: () => Level({ value: 300 }) })),
      'CALLBACK_FAILED',
      /Level.value/,
    );
    refused(() => load(strict, bytes, optionsWith({ assign: async () => {} })), 'CALLBACK_FAILED', /`assign`.*promise/);
    assertWhole(strict);
    load(world, bytes, optionsWith({ whole: () => {} }));
    assert.equal(world.resource(Score), undefined);
  },
);

worldTest('remap, other and the list of migrations refuse wrong arguments', ({ world }) => {
  const bytes = savedGame(world);
  const loadWith = (functions) => () => load(world, bytes, optionsWith(functions));
  refused(loadWith({ whole: (_, { remap }) => remap('1024') }), 'CALLBACK_FAILED', /`remap`.*"1024"/);
  refused(loadWith({ migrate: (_, { other }) => other(Cargo) }), 'CALLBACK_FAILED', /`other`.*name/);
  for (const [migration, message] of [
    [null, /entry of `migrations`/],
    [{ component: Level, before: 1, migrate: String }, /`component`.*name/],
  ]) {
    refused(
      () => load(world, bytes, { ...optionsWith({}), version: 1, migrations: [migration] }),
      'BAD_ARGUMENT',
      message,
    );
  }
  assertWhole(world);
});

worldTest('no wrong argument or option gets a raw error', ({ world }) => {
  const bytes = savedGame(world);
  const good = optionsWith({});
  const WRONG = [
    null,
    true,
    -1,
    1.5,
    1n,
    'text',
    Symbol('it'),
    () => {},
    Level({}),
    [null],
    [[]],
    [Symbol('it')],
    new Set([Level]),
  ];
  for (const wrong of WRONG) {
    const calls = [
      () => save(wrong, good),
      () => load(wrong, bytes, good),
      () => load(world, wrong, good),
      () => save(world, wrong),
      () => load(world, bytes, wrong),
      () => codec(wrong, JSON_CODER),
      () => codec(Score, wrong),
      () => codec(Cargo, wrong, JSON_CODER),
      () => codec(Cargo, 'items', wrong),
      () => save(world, { ...good, roots: wrong }),
    ];
    for (const key of [
      'components',
      'codecs',
      'drop',
      'version',
      'migrations',
      ...(wrong === true ? [] : ['replace']),
    ]) {
      calls.push(
        () => save(world, { ...good, [key]: wrong }),
        () => load(world, bytes, { ...good, [key]: wrong }),
      );
    }
    for (const call of calls) refused(call, 'BAD_ARGUMENT');
  }
  assertWhole(world);
});

test.run();
