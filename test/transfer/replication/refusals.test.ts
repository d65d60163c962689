import assert from 'node:assert/strict';
import {
  bundle,
  Changed,
  ChildOf,
  component,
  connect,
  event,
  NO_ENTITY,
  onAdd,
  oneOf,
  pair,
  pairOf,
  ref,
  resource,
  u8,
  World,
} from 'hookwright';
import { protocol, receiver, sender } from 'hookwright/replication';
import { timeline } from 'hookwright/rollback';
import { codec } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, spawnMany, throwing } from '../../support/worlds.js';
import { createRoom, Health, Net, Position } from './support.js';

const Bag = component('Bag', { items: ref() });
const base = { version: 1, components: [Position, Health] };
const step = (more) => ({ quantize: [{ component: Position, fields: ['x'], step: 1, ...more }] });

test('a protocol refuses what it could not send', () => {
  const json = () => codec(Bag, 'items', { encode: JSON.stringify, decode: JSON.parse });
  for (const [options, pattern] of [
    [{ version: undefined }, /`version`/],
    [{ components: undefined }, /`components` must be an array/],
    [{ components: [Position({})] }, /bare one/],
    [{ resources: [] }, /An option/],
    [{ ownerOnly: [Net] }, /`ownerOnly` must be one of `components`/],
    [step({ component: Net }), /`quantize` must be one of/],
    [step({ component: Health, fields: ['points'] }), /f32 or f64 of Health/],
    [step({ step: 0 }), /positive/],
    [step({ step: '1' }), /positive/],
    [{ quantize: [...step().quantize, ...step().quantize] }, /1 for Position.x/],
    [{ events: [Position] }, /An event/],
    [{ codecs: [{}] }, /from `codec\(\)`/],
    [{ codecs: [json(), json()] }, /1 for Bag.items/],
  ]) {
    refused(() => protocol({ ...base, ...options }), 'BAD_ARGUMENT', pattern);
  }
  refused(() => protocol({ ...base, components: [Bag] }), 'MISSING_CODEC', /Bag.items/);
  refused(() => protocol({ ...base, events: [event('Drop', { what: ref() })] }), 'MISSING_CODEC', /Drop.what/);
});

test('wrong arguments are refused', () => {
  const { server, client, shared, source, peer, remote, skip } = createRoom({});
  skip();
  for (const call of [
    () => sender(server, shared),
    () => sender(server.query(Net), base),
    () => sender(server.query(Changed(Health)), shared),
    () => source.addPeer({ sees: 'some' }),
    () => source.addPeer({ eventLimit: -1 }),
    () => source.scan(),
    () => source.scan(1),
    () => source.scan(2.5),
    () => peer.show('1'),
    () => peer.own(NO_ENTITY, 1),
    () => peer.write([]),
    () => receiver(client, shared, { interpolate: [Net] }),
    () => remote.read('text'),
    () => remote.localOf(undefined),
    () => remote.sample(Position, 1),
    () => receiver(client, shared, { interpolate: [Position] }).sample(Position, Number.NaN),
  ]) {
    refused(call, 'BAD_ARGUMENT');
  }
});

test('any difference between two protocols is a mismatch', () => {
  const { peer, client } = createRoom({});
  const packet = peer.write();
  const Other = component('Health', { points: Position.schema.x });
  const rules = codec(resource('Rules'), { encode: String, decode: String });
  for (const options of [
    { version: 2 },
    { components: [Health, Position] },
    { components: [Position, Other] },
    { components: [Position, component('Health', { points: oneOf(u8, [0, 1]) })] },
    { ownerOnly: [Health] },
    step(),
    { events: [event('Ping')] },
    { codecs: [rules] },
  ]) {
    refused(() => receiver(client, protocol({ ...base, ...options })).read(packet), 'PROTOCOL_MISMATCH');
  }
  receiver(client, protocol(base)).read(packet);
});

test('a packet that is early, repeated or cut short anywhere is refused, and the right one then follows', () => {
  const { server, client, shared, peer, remote, skip, sync } = createRoom({});
  sync();
  const [first, second] = [0, 1].map(() => {
    spawnMany(server, 3, Net, Position, Health);
    skip();
    return peer.write();
  });
  refused(() => remote.read(second), 'OUT_OF_SEQUENCE', /number 2: the next is number 1/);
  refused(() => receiver(client, shared).read(first), 'OUT_OF_SEQUENCE', /not had a first one/);
  for (let length = 0; length < first.length; length++)
    refused(() => remote.read(first.subarray(0, length)), 'BAD_PACKET');
  refused(() => remote.read(Uint8Array.of(...first, ...second)), 'BAD_PACKET', /after its end/);
  assert.deepEqual([client.entityCount, remote.tick], [0, 1]);
  remote.read(first);
  refused(() => remote.read(first), 'OUT_OF_SEQUENCE');
  remote.read(second);
  assert.deepEqual([...client.query(Health)], [...server.query(Health)]);
});

test('a first packet that comes again is refused, in its own tick or later, and a new peer may follow', () => {
  const { server, client, source, peer, remote, skip, sync, local } = createRoom({});
  const entity = server.spawn(Net, Health({ points: 1 }));
  const first = sync();
  refused(() => remote.read(first), 'OUT_OF_SEQUENCE', /past it/);
  peer.reset();
  const second = peer.write();
  remote.read(second);
  for (const packet of [first, second]) refused(() => remote.read(packet), 'OUT_OF_SEQUENCE');
  server.set(entity, Health, { points: 2 });
  sync();
  for (const packet of [first, second]) refused(() => remote.read(packet), 'OUT_OF_SEQUENCE');
  assert.equal(client.get(local(entity), Health).points, 2);
  remote.read(source.addPeer().write());
  skip();
  remote.read(source.addPeer().write());
  assert.equal(remote.tick, 3);
});

test('a reset recovers when a handle has come round to a pair with other ends, or to another kind of entity', () => {
  const Likes = pair('Likes');
  for (const wasPair of [true, false]) {
    const capacity = 2 ** 19 + 1;
    const { server, client, peer, sync, local } = createRoom(
      { components: [Likes] },
      { world: { capacity }, client: { capacity: 8 } },
    );
    const [a, b] = spawnMany(server, 2, Net);
    server.spawnBatch(capacity - 3, bundle());
    const first = wasPair ? connect(server, a, Likes, b) : server.spawn(Net);
    sync();
    let held = first;
    do {
      server.despawn(held);
      held = connect(server, b, Likes, a);
    } while (held !== first);
    peer.reset();
    sync();
    assert.deepEqual([...client.query(Likes)], [pairOf(client, local(b), Likes, local(a))]);
  }
});

test('a packet that does not fit is refused, and can be read once there is room', () => {
  const { server, client, peer, remote, skip } = createRoom({}, { client: { capacity: 4 } });
  const own = client.spawn();
  spawnMany(server, 4, Net);
  skip();
  const packet = peer.write();
  refused(() => remote.read(packet), 'WORLD_FULL', /3 free slots/);
  client.despawn(own);
  remote.read(packet);
  assert.equal(client.entityCount, 4);
});

test("links that would close a cycle with the client's own are refused, until a reset", () => {
  const { server, client, peer, sync, local } = createRoom({ components: [ChildOf] });
  const [a, b] = spawnMany(server, 2, Net);
  sync();
  client.insert(local(a), ChildOf({ target: client.spawn(ChildOf({ target: local(b) })) }));
  server.insert(b, ChildOf({ target: a }));
  refused(sync, 'BAD_PACKET', /ChildOf links would form a cycle/);
  assert.equal(client.has(local(b), ChildOf), false);
  peer.reset();
  sync();
  assert.equal(client.get(local(b), ChildOf).target, local(a));
});

test('two pairs with the same ends are refused', () => {
  const Likes = pair('Likes');
  for (const isKnown of [false, true]) {
    const { server, client, peer, remote, sync, skip } = createRoom({ components: [Likes] });
    const [a, b, c] = spawnMany(server, 3, Net);
    sync();
    connect(server, a, Likes, b);
    if (isKnown) sync();
    connect(server, a, Likes, c);
    skip();
    const packet = peer.write();
    // The last mention of the third slot is as the second pair's target.
    packet[packet.lastIndexOf(3)] = 2;
    refused(() => remote.read(packet), 'BAD_PACKET', /same ends/);
    assert.equal(client.query(Likes).count(), +isKnown);
  }
});

test('a codec that throws refuses the scan or the read, and nothing is lost', () => {
  const coder = { encode: JSON.stringify, decode: (data) => JSON.parse(data) };
  const { server, client, peer, remote, skip, sync, local } = createRoom({
    components: [Health, Bag],
    codecs: [codec(Bag, 'items', coder)],
  });
  const entity = server.spawn(Net, Health, Bag({ items: [1] }));
  sync();
  server.insert(entity, Health({ points: 5 }), Bag({ items: 1n }));
  refused(skip, 'CALLBACK_FAILED', /codec of Bag.items/);
  server.set(entity, Bag, { items: [2] });
  server.spawn(Net);
  skip();
  const packet = peer.write();
  coder.decode = throwing();
  refused(() => remote.read(packet), 'CALLBACK_FAILED', /codec of Bag.items/);
  assert.deepEqual([client.entityCount, client.get(local(entity), Health).points], [1, 0]);
  coder.decode = (data) => JSON.parse(data);
  remote.read(packet);
  assert.deepEqual([client.get(local(entity), Health).points, client.get(local(entity), Bag).items], [5, [2]]);
});

test('a `decode` that is async, or under `debug` returns nothing, refuses the read as it would a load', () => {
  const Rules = resource('Rules');
  for (const [decode, debug] of [
    [async () => 1, false],
    [() => {}, true],
  ]) {
    const coder = { encode: String, decode };
    for (const codecs of [
      [codec(Bag, 'items', coder)],
      [codec(Bag, 'items', { encode: String, decode: String }), codec(Rules, coder)],
    ]) {
      const { server, client, sync } = createRoom({ components: [Bag], codecs }, { client: { debug } });
      server.spawn(Net, Bag({ items: 1 }));
      server.insertResource(Rules, 1);
      refused(sync, 'CALLBACK_FAILED', /codec of/);
      assert.deepEqual([client.entityCount, client.hasResource(Rules)], [0, false]);
    }
  }
});

test('neither end works on a world that is part way through a change', () => {
  const { server, client, peer, remote, skip } = createRoom({});
  server.observe(onAdd(Net), () => void refused(skip, 'STRUCTURAL_IN_CALLBACK'));
  server.spawn(Net);
  server.commands.run(skip);
  client.commands.run(() => remote.read(peer.write()));
  for (const world of [server, client])
    assert.equal(refused(() => world.flush(), 'CALLBACK_FAILED').cause.code, 'WORLD_UNSETTLED');
});

test('what is closed refuses work, leaves the replicas, and makes way for a timeline', () => {
  const { server, client, shared, source, peer, remote, sync } = createRoom({}, { interpolate: [Health] });
  const entity = server.spawn(Net, Health);
  client.observe(onAdd(Health), () => remote.close());
  const record = (world) => timeline(world, { frames: 2, components: [Net, Health] });
  for (const world of [server, client]) refused(() => record(world), 'TIMELINE_CONFLICT');
  const packet = sync();
  for (const end of [source, source, peer, remote]) end.close();
  for (const call of [
    () => source.scan(9),
    () => source.addPeer(),
    () => peer.write(),
    () => peer.show(entity),
    () => peer.reset(),
    () => remote.read(packet),
    () => remote.sample(Health, 1),
  ]) {
    refused(call, 'REPLICATION_CLOSED');
  }
  assert.deepEqual([client.query(Health).count(), remote.tick, remote.localOf(entity)], [1, 1, NO_ENTITY]);
  for (const world of [server, client]) record(world);
  refused(() => sender(server.query(Net), shared), 'TIMELINE_CONFLICT');
  refused(() => receiver(client, shared), 'TIMELINE_CONFLICT');
});

test('a small client can follow the last slots of a large server', () => {
  const { shared } = createRoom({});
  const [server, client] = [100_000, 2].map((capacity) => new World({ capacity, memory: 'plain' }));
  server.spawnBatch(99_999, Position);
  const last = server.spawn(Net, Health({ points: 3 }));
  const source = sender(server.query(Net), shared);
  const remote = receiver(client, shared);
  source.scan(0);
  remote.read(source.addPeer().write());
  assert.equal(client.get(remote.localOf(last), Health).points, 3);
});

test.run();
