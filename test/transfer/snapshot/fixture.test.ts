// fixtures/version-1.hkw stands for the saves on players' disks. Never regenerate it: if this fails, mend the reader.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import {
  bool,
  ChildOf,
  Children,
  component,
  Disabled,
  entityRef,
  f32,
  f64,
  i8,
  i16,
  i32,
  NO_ENTITY,
  ref,
  related,
  relationship,
  resource,
  str,
  u8,
  u16,
  u32,
  vec,
} from 'hookwright';
import { codec, load } from 'hookwright/snapshot';
import { test } from 'uvu';
import { worldTest } from '../../support/worlds.js';

const bytes = readFileSync(new URL('fixtures/version-1.hkw', import.meta.url));

const Serial = component('Serial', { n: u16 });
const Odd = component('Odd');
const Numbers = component('Numbers', { f32, f64, i8, u8, i16, u16, i32, u32, bool, triple: vec(i16, 3) });
const Label = component('Label', { text: str, data: ref(), cache: ref(() => 'rebuilt') }, { requires: [Odd] });
const Aim = component('Aim', { at: entityRef });
const [Likes, LikedBy] = relationship('Likes', 'LikedBy');
const Motto = resource('Motto');
const asIs = { encode: (data) => data, decode: (data) => data };
const options = {
  components: [Serial, Odd, Numbers, Label, Aim, Likes],
  codecs: [codec(Label, 'data', asIs), codec(Motto, asIs)],
  version: 7,
};

test('the version 1 file is the one that was first committed', () => {
  assert.equal(
    createHash('sha256').update(bytes).digest('hex'),
    'dbbebc6740e5eab0325414d163acfcaca7af951a214190e7dfdbcea32050412f',
  );
});

worldTest('the version 1 file loads', ({ world, warnings }) => {
  const handles = load(world, bytes, options);
  const entities = [...handles.values()];
  const at = (...indices) => indices.map((index) => entities[index]);
  const indices = Array.from({ length: 150 }, (_, k) => k);

  // It was saved at capacity 256, with slot 0 in its 201st generation and slot 2 free.
  assert.deepEqual(
    [...handles.keys()],
    indices.map((k) => (k === 0 ? 201 * 256 : 256 + k + (k >= 2))),
  );
  assert.deepEqual(
    entities.map((entity) => world.get(entity, Serial).n),
    indices.map((k) => 400 * k),
  );
  assert.deepEqual(
    entities.map((entity) => world.has(entity, Odd)),
    indices.map((k) => k % 2 === 1),
  );
  assert.deepEqual(world.get(entities[149], Numbers), {
    f32: Number.NaN,
    f64: -0,
    i8: -128,
    u8: 255,
    i16: -32768,
    u16: 65535,
    i32: -(2 ** 31),
    u32: 2 ** 32 - 1,
    bool: true,
    triple: Int16Array.of(1, -2, 3),
  });
  assert.deepEqual(world.get(entities[0], Numbers), {
    f32: 1.5,
    f64: 0.1,
    i8: 1,
    u8: 2,
    i16: 3,
    u16: 4,
    i32: 5,
    u32: 6,
    bool: false,
    triple: Int16Array.of(7, 8, 9),
  });
  assert.deepEqual(
    at(4, 5).map((entity) => world.get(entity, Label)),
    [
      { text: 'café', data: Uint8Array.of(0, 255), cache: 'rebuilt' },
      { text: '🚀\ud800', data: '', cache: 'rebuilt' },
    ],
  );
  assert.deepEqual(
    at(6, 7).map((entity) => world.get(entity, Aim).at),
    [entities[140], NO_ENTITY],
  );
  assert.deepEqual(related(world, entities[10], Children), at(130, 3, 20));
  assert.equal(world.query(ChildOf).count(), 3);
  assert.deepEqual(
    at(8, 9).map((entity) => related(world, entity, LikedBy)),
    [at(9), at(8)],
  );
  assert.deepEqual([...world.query(Disabled)], at(11));
  assert.equal(world.resource(Motto), 'onward');
  assert.deepEqual(warnings, []);
});

test.run();
