import assert from 'node:assert/strict';
import { ChildOf, Children, component, f32, f64, NO_ENTITY, related, reorder, str, u16, vec, World } from 'hookwright';
import { receiver, sender } from 'hookwright/replication';
import { test } from 'uvu';
import { spawnMany } from '../../support/worlds.js';
import { createRoom, Health, Net, Position } from './support.js';

const Far = component('Far', { at: f64 });
const byQuarters = { components: [Far], quantize: [{ component: Far, fields: ['at'], step: 0.25 }] };

test('a quantized value arrives as the nearest step, or exactly if it has too many steps', () => {
  const { server, client, sync, local } = createRoom(byQuarters);
  const most = (2 ** 28 - 1) / 4;
  const entity = server.spawn(Net, Far);
  const cases = [
    [1.1, 1],
    [-1.2, -1.25],
    [1e300, 1e300],
    [1e299, 1e299],
    [most, most],
    [-most, -most],
    [most + 0.3, most + 0.3],
    [3, 3],
    [Number.NaN, Number.NaN],
    [-Infinity, -Infinity],
    [Infinity, Infinity],
    [-(2 ** 32), -(2 ** 32)],
    [Number.MAX_VALUE, Number.MAX_VALUE],
    [-0, 0],
  ];
  for (const [at, wanted] of cases) {
    server.set(entity, Far, { at });
    const fresh = server.spawn(Net, Far({ at }));
    sync();
    assert.deepEqual(
      [entity, fresh].map((one) => client.get(local(one), Far).at),
      [wanted, wanted],
    );
  }
});

test('a value with too many steps stays exact while its neighbours change, and through a reset', () => {
  const { server, client, peer, sync, local } = createRoom(byQuarters);
  const entities = spawnMany(server, 20, Net, Far({ at: 1 }));
  server.set(entities[3], Far, { at: 1e12 + 0.1 });
  for (let round = 0; round < 3; round++) {
    for (const entity of entities.slice(4)) server.set(entity, Far, { at: round });
    if (round === 2) peer.reset();
    sync();
    for (const entity of entities) assert.deepEqual(client.get(local(entity), Far), server.get(entity, Far));
  }
});

test('small steps add up with no drift, whatever the client writes, and a change within a step is not sent', () => {
  const { server, client, sync, local } = createRoom(byQuarters);
  const entity = server.spawn(Net, Far);
  sync();
  const idle = sync().length;
  const sizes = [];
  for (let k = 1; k <= 500; k++) {
    server.set(entity, Far, { at: k / 100 });
    if (k === 300) client.set(local(entity), Far, { at: -99 });
    sizes.push(sync().length);
  }
  assert.deepEqual([client.get(local(entity), Far).at, sizes.filter((size) => size > idle).length], [5, 20]);
});

test('one element of a long vec costs a few bytes', () => {
  const Grid = component('Grid', { cells: vec(u16, 500) });
  const { server, client, sync, local } = createRoom({ components: [Grid] });
  const [, entity] = spawnMany(server, 2, Net, Grid);
  sync();
  const idle = sync().length;
  server.columns(Grid).cells[server.slotOf(entity) * 500 + 321] = 7;
  assert.ok(sync().length - idle <= 10);
  assert.deepEqual(client.get(local(entity), Grid), server.get(entity, Grid));
});

test('one child more, or one moved to the end, costs a few bytes however many siblings it has', () => {
  const { server, client, sync, local } = createRoom({ components: [ChildOf] }, { world: { capacity: 600 } });
  const root = server.spawn(Net);
  const children = spawnMany(server, 500, Net, ChildOf({ target: root }));
  sync();
  const idle = sync().length;
  reorder(server, server.spawn(Net, ChildOf({ target: root })), ChildOf, children[250]);
  reorder(server, children[7], ChildOf, NO_ENTITY);
  assert.ok(sync().length - idle < 30);
  assert.deepEqual(related(client, local(root), Children), related(server, root, Children).map(local));
});

test('a link that is taken off and put back while a peer lags goes to the end there too', () => {
  const { server, client, sync, skip, local } = createRoom({ components: [ChildOf] });
  const root = server.spawn(Net);
  const [first, second] = spawnMany(server, 2, Net, ChildOf({ target: root }));
  sync();
  server.remove(first, ChildOf);
  skip();
  server.insert(first, ChildOf({ target: root }));
  sync();
  assert.deepEqual(related(client, local(root), Children), [second, first].map(local));
});

test('a reused slot inherits no visibility and no ownership, even between a scan and a write', () => {
  const { server, client, source, peer, remote, sync, local } = createRoom(
    { ownerOnly: [Health] },
    { peer: { sees: 'none' } },
  );
  const first = server.spawn(Net, Health);
  peer.show(first);
  peer.own(first);
  sync();
  assert.ok(client.has(local(first), Health));
  server.despawn(first);
  const second = server.spawn(Net, Health);
  source.scan(10);
  server.despawn(second);
  const third = server.commands.spawn(Net, Health);
  peer.show(third);
  remote.read(peer.write());
  assert.equal(client.entityCount, 0);
  source.scan(11);
  server.flush();
  source.scan(12);
  remote.read(peer.write());
  assert.deepEqual(
    [server.slotOf(third), client.isAlive(local(third)), client.has(local(third), Health)],
    [0, true, false],
  );
});

test('a packet is read at any offset or as an ArrayBuffer, and `into` is used only if the packet fits', () => {
  const { server, client, peer, remote, skip } = createRoom({});
  const into = new Uint8Array(400).subarray(3);
  spawnMany(server, 30, Net, Position({ x: 1.5 }));
  skip();
  const small = peer.write(into);
  assert.deepEqual([small.buffer === into.buffer, small.byteOffset], [true, 3]);
  remote.read(small);
  spawnMany(server, 30, Net, Position({ x: 1.5 }));
  skip();
  const large = peer.write(into.subarray(0, 20));
  assert.deepEqual([large.buffer === into.buffer, large.buffer.byteLength], [false, large.length]);
  remote.read(large.buffer);
  assert.deepEqual([...client.columns(Position).x.subarray(0, 60)], new Array(60).fill(1.5));
});

test('a client can pass its replicas on, after enough packets (with LONG) for the sequence to wrap', () => {
  const { server, client, shared, peer, remote, skip } = createRoom({ components: [Net, Health] });
  const relay = sender(client.query(Net), shared);
  const far = new World({ capacity: 4, memory: 'plain' });
  const entity = server.spawn(Net, Health);
  const into = new Uint8Array(64);
  for (let k = 0; k < (process.env.LONG ? 0x10002 : 300); k++) remote.read(peer.write(into));
  server.set(entity, Health, { points: 8 });
  skip();
  remote.read(peer.write());
  relay.scan(remote.tick);
  receiver(far, shared).read(relay.addPeer().write());
  assert.equal(far.get(far.query(Net).single(), Health).points, 8);
});

function movingRoom() {
  const Pose = component('Pose', { x: f32, frame: u16, path: vec(f64, 2), name: str });
  const room = createRoom({ components: [Pose] }, { interpolate: [Pose] });
  const at = (entity, tick) => room.remote.sample(Pose, tick).x[room.client.slotOf(room.local(entity))];
  return { ...room, Pose, at };
}

test('`sample` blends floats, holds the rest, stops at both ends, and leaves the world alone', () => {
  const { server, client, remote, sync, Pose, at } = movingRoom();
  const entity = server.spawn(Net, Pose({ x: 10, frame: 300, path: [1, Infinity], name: 'a' }));
  sync();
  server.set(entity, Pose, { x: 20, frame: 900, path: [3, 5], name: 'b' });
  sync();
  const own = client.slotOf(client.spawn(Pose({ x: -1 })));
  assert.deepEqual(
    [-Infinity, 1, 1.25, 2, 2.5, Infinity].map((tick) => at(entity, tick)),
    [10, 10, 12.5, 20, 20, 20],
  );
  const { x, frame, path, name } = remote.sample(Pose, 1.5);
  assert.deepEqual([frame[0], path[0], path[1], name[0], x[own]], [300, 2, Infinity, 'b', -1]);
  assert.equal(client.columns(Pose).x[0], 20);
});

test('over skipped ticks, a row that was still is held until the tick before it moved', () => {
  const { server, sync, skip, Pose, at } = movingRoom();
  const [steady, late] = spawnMany(server, 2, Net, Pose);
  sync();
  for (let tick = 2; tick <= 5; tick++) {
    server.set(steady, Pose, { x: tick - 1 });
    if (tick < 5) skip();
  }
  server.set(late, Pose, { x: 8 });
  sync();
  assert.deepEqual(
    [2, 4, 4.5].map((tick) => [at(steady, tick), at(late, tick)]),
    [
      [1, 0],
      [3, 0],
      [3.5, 4],
    ],
  );
});

test('a row is sampled from when the server sends it until it takes it off, whatever the client has inserted', () => {
  const { server, client, sync, local, Pose, at } = movingRoom();
  const first = server.spawn(Net);
  sync();
  const later = server.spawn(Net);
  sync();
  for (const entity of [first, later]) {
    client.insert(local(entity), Pose({ x: -1 }));
    assert.equal(at(entity, 1), -1);
  }
  for (const x of [10, 20]) {
    for (const entity of [first, later]) server.insert(entity, Pose({ x }));
    sync();
  }
  assert.deepEqual([at(first, 3.5), at(later, 3.5), at(later, 2.5)], [15, 15, 10]);
  server.remove(later, Pose);
  sync();
  client.insert(local(later), Pose({ x: -2 }));
  assert.equal(at(later, 3.5), -2);
});

test('a backlink stands for its link in `ownerOnly`, as in `components`', () => {
  const { server, client, peer, sync, local } = createRoom({ components: [Children], ownerOnly: [Children] });
  const target = server.spawn(Net);
  const [mine] = spawnMany(server, 2, Net, ChildOf({ target }));
  peer.own(mine);
  sync();
  assert.deepEqual(related(client, local(target), Children), [local(mine)]);
});

test("a new entity does not fly in from its slot's last owner, and a reconnection keeps the past", () => {
  const { server, client, peer, sync, local, Pose, at } = movingRoom();
  const first = server.spawn(Net, Pose({ x: 100 }));
  sync();
  server.despawn(first);
  sync();
  const second = server.spawn(Net, Pose({ x: 1 }));
  sync();
  server.set(second, Pose, { x: 2 });
  sync();
  assert.deepEqual([client.slotOf(local(second)), ...[1, 2.5, 3.5].map((tick) => at(second, tick))], [0, 1, 1, 1.5]);
  server.set(second, Pose, { x: 50 });
  peer.reset();
  sync();
  assert.deepEqual([at(second, 3.5), at(second, 4.5)], [1.5, 26]);
});

test('`sample` reaches back 32 packets', () => {
  const { server, sync, Pose, at } = movingRoom();
  const entity = server.spawn(Net, Pose);
  for (let tick = 1; tick <= 100; tick++) {
    server.set(entity, Pose, { x: tick });
    if (tick === 80) spawnMany(server, 50, Net, Pose);
    sync();
  }
  assert.deepEqual(
    [5, 69.5, 95.5].map((tick) => at(entity, tick)),
    [69, 69.5, 95.5],
  );
});

test.run();
