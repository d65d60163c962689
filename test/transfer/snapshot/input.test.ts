import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { ChildOf, component, f64, ref, resource, u16, World } from 'hookwright';
import { codec, load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { checksum } from '../../../src/transfer/snapshot/checksum.js';
import { refused, spawnMany } from '../../support/worlds.js';
import { entities, file, name, PAD, u32s, varint } from './files.js';
import { refusedLoad } from './untouched.js';

const Mass = component('Mass', { kg: f64 });
const options = { components: [Mass] };
const text = { encode: String, decode: String };
const source = new World({ capacity: 128 });
source.spawn(Mass({ kg: 0.1 }), ChildOf({ target: source.spawn() }));
const bytes = save(source, options);

test('the input may be any view or buffer', () => {
  const copyAt = (offset, Type = ArrayBuffer) => {
    const view = new Uint8Array(new Type(bytes.length + 16), offset, bytes.length);
    view.set(bytes);
    return view;
  };
  const foreign = runInNewContext('Uint8Array.from(bytes)', { bytes });
  const offsets = [0, 1, 2, 3, 4, 8].map((offset) => copyAt(offset));
  const pooled = Buffer.concat([Buffer.of(1), bytes]).subarray(1);
  for (const input of [...offsets, pooled, bytes.buffer, copyAt(8, SharedArrayBuffer), foreign, foreign.buffer]) {
    const world = new World({ capacity: 2 });
    load(world, input, options);
    assert.equal(world.get(world.query(Mass, ChildOf).single(), Mass).kg, 0.1);
  }
  for (const input of [undefined, null, 'HKW', [...bytes], new Blob([bytes]), Promise.resolve(bytes)]) {
    refusedLoad(input, options, 'BAD_ARGUMENT', /Uint8Array/);
  }
});

test('an empty or foreign file is not a snapshot', () => {
  const detached = bytes.slice();
  structuredClone(detached, { transfer: [detached.buffer] });
  for (const input of [new Uint8Array(), new ArrayBuffer(0), detached])
    refusedLoad(input, options, 'NOT_A_SNAPSHOT', /empty/);
  const buffer = Buffer.from(bytes);
  for (const input of [
    '{}',
    '<!doctype html><title>404</title>',
    buffer.toString('base64'),
    gzipSync(bytes),
    new Uint8Array(99),
  ]) {
    refusedLoad(Buffer.from(input), options, 'NOT_A_SNAPSHOT', /is not a snapshot/);
  }
  const withUnixLines = Buffer.from(buffer.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  for (const input of [Buffer.from(buffer.toString()), withUnixLines])
    refusedLoad(input, options, 'NOT_A_SNAPSHOT', /as text/);
});

test('a file cut anywhere, or with more after it, is damaged', () => {
  for (let end = 1; end < bytes.length; end++)
    refusedLoad(bytes.subarray(0, end), options, 'SNAPSHOT_DAMAGED', /cut short/);
  refusedLoad(Uint8Array.of(...bytes, 10), options, 'SNAPSHOT_DAMAGED', /too long/);
});

test('every flipped bit is noticed', () => {
  const world = new World({ capacity: 8 });
  for (let bit = 0; bit < bytes.length * 8; bit++) {
    const code = bit < 64 ? 'NOT_A_SNAPSHOT' : bit > 64 && bit < 96 ? 'SNAPSHOT_TOO_NEW' : 'SNAPSHOT_DAMAGED';
    refused(() => load(world, bytes.with(bit >> 3, bytes[bit >> 3] ^ (1 << (bit & 7))), options), code);
  }
  refusedLoad(bytes.with(8, 2), options, 'SNAPSHOT_TOO_NEW', /format version 2/, /Update hookwright/);
});

test('a file with more entities than the world has free slots is refused', () => {
  const world = new World({ capacity: 128 });
  spawnMany(world, 62, Mass);
  refusedLoad(save(world, options), options, 'WORLD_FULL', /62/, /capacity/);
});

test('a file that breaks the format is damaged, whatever its checksum', () => {
  const huge = varint(2 ** 32 - 1);
  const tag = (...members) => [entities(9), 1, name('A'), 0, members, 0, 0];
  const field = (...rest) => [entities(1), 1, name('A'), 0, 1, 0, 1, name('f'), rest, 0];
  const cases = [
    [/middle of a number/, []],
    [/more than 32 bits/, [varint(2 ** 32)]],
    [/count is larger/, [huge, 24]],
    [/count is larger/, [entities(0), huge]],
    [/count is larger/, [entities(0), 1, varint(2 ** 32 - 3)]],
    [/count is larger/, field(1, varint(65_536), PAD)],
    [/too wide/, [0, 25, 0, 0]],
    [/handle is out of range/, [3, 1, 0, 0, 0, 0, 0]],
    [/handle is out of range/, [1, 24, 1, 0, 0, 0]],
    [/handle is out of range/, [1, 24, 1, 64, 0, 0]],
    [/number of rows/, tag(0, 2)],
    [/number of rows/, tag(huge, 1)],
    [/unknown form/, tag(9, 3)],
    [/unknown form/, tag(8, 0)],
    [/bitmap/, tag(1, 1, 3, 0)],
    [/bitmap/, tag(2, 1, 1, 0)],
    [/bitmap/, tag(1, 1, 0, 2)],
    [/repeated or out of range/, tag(2, 2, 2, 0)],
    [/repeated or out of range/, tag(1, 2, 1)],
    [/repeated or out of range/, tag(1, 2, 18)],
    [/unknown type/, field(12, 0)],
    [/impossible length/, field(9, 1)],
    [/impossible length/, field(3, varint(65_537))],
    [/padding/, field(3, 0, 1, PAD, 0)],
    [/entityRef is out of range/, field(9, 0, PAD, u32s(2))],
    [/entityRef is out of range/, field(9, 0, PAD, u32s(2 ** 31))],
    [/in place of a string/, field(10, 0, 2)],
    [/unknown encoding/, field(11, 0, 3)],
    [/"R" is repeated/, [entities(0), 0, 2, name('R'), 0, name('R'), 0]],
    [/after the last section/, [entities(0), 0, 0, 0]],
  ];
  for (const [message, body] of cases) refusedLoad(file(body), options, 'SNAPSHOT_DAMAGED', message);
});

test('counts in a small file cause no large allocation', () => {
  // 20,000 entities with 2,000 tags each would be 160 MB of members.
  const tags = Array.from({ length: 2000 }, (_, k) => [name(`T${k}`), 0, varint(20_000), 0, 0]);
  const crowded = file(entities(20_000), varint(tags.length), tags, 0);
  const before = process.memoryUsage().arrayBuffers;
  refusedLoad(crowded, options, 'SNAPSHOT_MISMATCH', /"T9".*\(and 1990 more\)$/);
  assert.ok(process.memoryUsage().arrayBuffers - before < 20 * crowded.length);
});

test("a file's names are quoted in messages", () => {
  const hostile = file(entities(1), 1, name(`\x1b[2J\n${'x'.repeat(5000)}`), 0, 1, 0, 0, 0);
  const { message } = refusedLoad(hostile, options, 'SNAPSHOT_MISMATCH', /"\\u001b\[2J\\nx/);
  assert.ok(message.length < 300);
});

test('two definitions of one name are refused', () => {
  const Reloaded = component('Mass', { kg: f64 });
  const world = new World({ capacity: 8 });
  world.spawn(Reloaded);
  const both = (on, given) => {
    refused(() => save(on, given), 'DUPLICATE_NAME', /"Mass"/);
    refused(() => load(on, bytes, given), 'DUPLICATE_NAME', /"Mass"/);
  };
  both(world, options);
  world.spawn(Mass);
  both(world, { components: [] });
  const empty = new World({ capacity: 8 });
  both(empty, { components: [Mass, Reloaded] });
  both(empty, { components: [Mass, component('Ship', {}, { requires: [Reloaded] })] });
  both(empty, { ...options, codecs: [1, 2].map(() => codec(resource('Mass'), text)) });
  assert.equal(load(empty, bytes, { components: [Mass, Mass, ChildOf] }).size, 2);
});

test('bad arguments are named', () => {
  const Hold = component('Hold', { r: ref(), n: f64 });
  const migration = { component: 'A', before: 1, migrate: () => Mass };
  const cases = [
    [undefined, /Options/],
    [{}, /`components`/],
    [{ components: ['Mass'] }, /A component/],
    [{ ...options, migration: [] }, /"migration"/],
    [{ ...options, drop: 'Mass' }, /`drop`/],
    [{ ...options, version: 1.5 }, /`version`/],
    [{ ...options, codecs: [text] }, /`codec\(\)`/],
    [{ ...options, codecs: [codec(Hold, 'r', text), codec(Hold, 'r', text)] }, /Hold\.r/],
    [{ ...options, version: 1, migrations: [migration, { ...migration }] }, /different/],
    [{ ...options, version: 1, migrations: [{ ...migration, before: undefined }] }, /`before`/],
    [{ ...options, version: 1, migrations: [{ ...migration, migrate: 1 }] }, /`migrate`/],
  ];
  for (const [given, message] of cases) {
    refused(() => save(source, given), 'BAD_ARGUMENT', message);
    refusedLoad(bytes, given, 'BAD_ARGUMENT', message);
  }
  refused(() => save({}, options), 'BAD_ARGUMENT', /World/);
  refused(() => save(source, { ...options, roots: new World().query(Mass) }), 'BAD_ARGUMENT', /this world/);
  refused(() => save(source, { ...options, roots: source.entityAt(0) }), 'BAD_ARGUMENT', /`roots`/);
  refused(() => save(source, { ...options, roots: [source.entityAt(9)] }), 'DEAD_ENTITY');
  refused(() => codec(Hold, 'n', text), 'BAD_ARGUMENT', /ref of Hold/);
  refused(() => codec(Hold, 'r', {}), 'BAD_ARGUMENT', /`encode`/);
  refused(() => codec(resource('R'), { encode: String }), 'BAD_ARGUMENT', /`decode`/);
});

test('the checksum is XXH32', () => {
  const sums = ['', 'abc', 'Nobody inspects the spammish repetition'].map((one) => checksum(Buffer.from(one)));
  assert.deepEqual(sums, [0x02cc5d05, 0x32d153ff, 0xe2293b2f]);
});

test("the specification's example is what `save` writes", () => {
  const page = readFileSync(new URL('../../../docs/snapshot-format.md', import.meta.url), 'utf8');
  const hex = page
    .match(/^(?:[0-9a-f]{2} )+(?= )/gm)
    .join('')
    .replaceAll(' ', '');
  const Hp = component('Hp', { n: u16 });
  const world = new World({ capacity: 16 });
  world.spawn(Hp({ n: 300 }));
  assert.equal(Buffer.from(save(world, { components: [Hp] })).toString('hex'), hex);
});

test.run();
