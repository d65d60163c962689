import assert from 'node:assert/strict';
import {
  Added,
  App,
  Changed,
  ChildOf,
  Children,
  component,
  connect,
  NO_ENTITY,
  onAdd,
  onInsert,
  onRemove,
  onReplace,
  pair,
  pairOf,
  ref,
  related,
  resource,
  stateMachine,
  system,
  u8,
} from 'hookwright';
import { protocol, receiver, sender } from 'hookwright/replication';
import { codec } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, throwing } from '../../support/worlds.js';
import { createRoom, Health, Net, Position, roomTest } from './support.js';

const Team = component('Team', { id: u8 }, { immutable: true });
const Likes = pair('Likes');
const all = { components: [Position, Health, Team, ChildOf, Likes] };

/** Returns the function that takes the client's callbacks for these components so far. */
function watch({ client, remote }, ...types) {
  const trace = [];
  for (const type of types) {
    for (const [phase, on] of Object.entries({ add: onAdd, insert: onInsert, replace: onReplace, remove: onRemove })) {
      client.observe(on(type), (_, { loading }) => void trace.push(`${phase} ${type.name} ${loading && remote.cause}`));
    }
  }
  return () => trace.splice(0);
}

roomTest('`cause` tells a spawn from coming into view, and a death from leaving it', all, (room) => {
  const { server, peer, remote, sync } = room;
  const take = watch(room, Health);
  const causes = () => {
    sync();
    return take().filter((step) => /^(add|remove)/.test(step));
  };
  const old = server.spawn(Net, Health);
  assert.deepEqual(causes(), ['add Health shown']);
  const young = server.spawn(Net, Health);
  assert.deepEqual(causes(), ['add Health spawned']);
  peer.hide(young);
  assert.deepEqual(causes(), ['remove Health hidden']);
  peer.show(young);
  assert.deepEqual(causes(), ['add Health shown']);
  server.remove(young, Net);
  assert.deepEqual(causes(), ['remove Health hidden']);
  server.remove(old, Health);
  assert.deepEqual(causes(), ['remove Health changed']);
  server.insert(old, Health);
  assert.deepEqual(causes(), ['add Health changed']);
  server.despawn(old);
  peer.hide(old);
  assert.deepEqual(causes(), ['remove Health despawned']);
  assert.equal(remote.cause, null);
});

roomTest('a peer that skipped ticks is not told of a death that it could not see', all, (room) => {
  const { server, peer, skip, sync } = room;
  const [hidden, seen] = [server.spawn(Net, Health), server.spawn(Net, Team)];
  sync();
  const take = watch(room, Health, Team);
  peer.hide(hidden);
  skip();
  server.despawn(hidden);
  server.despawn(seen);
  skip();
  sync();
  assert.deepEqual(take().sort(), [
    'remove Health hidden',
    'remove Team despawned',
    'replace Health hidden',
    'replace Team despawned',
  ]);
});

roomTest('an immutable component goes by Replace and Insert, and a mutable one by a change mark', all, (room) => {
  const { server, client, sync, local } = room;
  const [moved, still] = [server.spawn(Net, Health, Team), server.spawn(Net, Health, Team)];
  const [changed, added] = [client.query(Changed(Health)), client.query(Added(Health))];
  sync();
  assert.deepEqual([[...changed].length, [...added].length], [2, 2]);
  const take = watch(room, Health, Team);
  server.insert(moved, Health({ points: 3 }), Team({ id: 2 }));
  server.insert(still, Position, Team);
  server.remove(still, Position);
  sync();
  assert.deepEqual(take(), ['replace Team changed', 'insert Team changed']);
  assert.deepEqual([[...changed], [...added]], [[local(moved)], []]);
});

roomTest('a reconnection keeps the replicas, and fires only for what differs', all, (room) => {
  const { server, peer, sync, skip, local } = room;
  const kept = server.spawn(Net, Health, Team);
  const gone = server.spawn(Net, Team, ChildOf({ target: kept }));
  server.spawn(Net, ChildOf({ target: kept }));
  sync();
  const replica = local(kept);
  const take = watch(room, Health, Team, ChildOf, Children);
  server.despawn(gone);
  server.remove(kept, Health);
  skip();
  peer.write();
  peer.reset();
  sync();
  assert.equal(local(kept), replica);
  assert.deepEqual(
    take()
      .filter((step) => !step.startsWith('replace'))
      .sort(),
    ['remove ChildOf hidden', 'remove Health changed', 'remove Team hidden'],
  );
});

roomTest('every row and link is written before the first hook', all, ({ server, client, sync }) => {
  const seen = [];
  client.observe(
    onAdd(Team),
    (world, { entity }) =>
      void seen.push(related(world, entity, Children).map((child) => world.get(child, Health).points)),
  );
  const parent = server.spawn(Net, Team);
  for (const points of [1, 2]) server.spawn(Net, Health({ points }), ChildOf({ target: parent }));
  sync();
  assert.deepEqual(seen, [[1, 2]]);
});

roomTest("a child that moves in the tick of its parent's death lives on", all, (room) => {
  const { server, client, sync, local } = room;
  const [first, second] = [server.spawn(Net), server.spawn(Net)];
  const child = server.spawn(Net, ChildOf({ target: first }));
  sync();
  const replica = local(child);
  const decal = client.spawn(ChildOf({ target: local(first) }));
  server.insert(child, ChildOf({ target: second }));
  server.despawn(first);
  sync();
  assert.deepEqual([related(client, local(second), Children), client.isAlive(decal)], [[replica], false]);
  const take = watch(room, Children);
  server.remove(child, ChildOf);
  sync();
  assert.deepEqual(take(), ['replace Children changed', 'remove Children changed']);
});

roomTest(
  'a replica that the client despawned is ignored until it is shown again',
  all,
  ({ server, client, peer, sync, local }) => {
    const [lost, other] = [server.spawn(Net, Health), server.spawn(Net)];
    sync();
    client.despawn(local(lost));
    const own = client.spawn(Health({ points: 9 }));
    server.set(lost, Health, { points: 1 });
    const child = server.spawn(Net, ChildOf({ target: lost }));
    const liking = connect(server, other, Likes, lost);
    connect(server, liking, Likes, other);
    sync();
    assert.deepEqual([local(lost), local(liking), client.get(own, Health).points], [NO_ENTITY, NO_ENTITY, 9]);
    assert.deepEqual([client.has(local(child), ChildOf), client.entityCount], [false, 3]);
    peer.hide(lost);
    sync();
    peer.show(lost);
    sync();
    assert.deepEqual(related(client, local(lost), Children), [local(child)]);
    assert.equal(pairOf(client, local(other), Likes, local(lost)), local(liking));
  },
);

roomTest("a pair that the client made gives way to the server's", all, ({ server, client, sync, local }) => {
  const [a, b] = [server.spawn(Net), server.spawn(Net)];
  sync();
  const guess = connect(client, local(a), Likes, local(b));
  const liking = connect(server, a, Likes, b);
  sync();
  assert.deepEqual([client.isAlive(guess), pairOf(client, local(a), Likes, local(b))], [false, local(liking)]);
});

roomTest('a hook that throws is reported once the whole packet is applied', all, ({ server, client, sync, local }) => {
  client.observe(onAdd(Team), throwing());
  const entity = server.spawn(Net, Team, Health);
  refused(sync, 'CALLBACK_FAILED', /boom/);
  server.set(entity, Health, { points: 4 });
  sync();
  assert.equal(client.get(local(entity), Health).points, 4);
});

roomTest('what a callback queues is applied after the packet, as the client’s own doing', all, (room) => {
  const { server, client, remote, sync, local } = room;
  const take = watch(room, Position);
  client.observe(onAdd(Health), (world, { entity }) => {
    world.commands.insert(entity, Position);
    refused(() => remote.read(new Uint8Array(1)), 'STRUCTURAL_IN_CALLBACK');
  });
  const entity = server.spawn(Net, Health);
  sync();
  assert.deepEqual(
    [take(), client.has(local(entity), Position)],
    [['add Position false', 'insert Position false'], true],
  );
});

test('what is required and not listed is added by the client, with refs of its own', () => {
  const Mesh = component('Mesh', { size: u8, parts: ref(() => []) });
  const Ship = component('Ship', { cache: ref(() => new Map()) }, { requires: [Mesh({ size: 7 }), Health] });
  const { server, client, sync, local } = createRoom({ components: [Ship, Health], drop: ['Ship.cache'] });
  const [a, b] = [server.spawn(Net, Ship, Mesh({ size: 1 })), server.spawn(Net)];
  sync();
  server.insert(b, Ship);
  server.remove(b, Health);
  sync();
  assert.deepEqual(
    [a, b].map((one) => client.get(local(one), Mesh)),
    [
      { size: 7, parts: [] },
      { size: 7, parts: [] },
    ],
  );
  assert.notEqual(client.get(local(a), Ship).cache, client.get(local(b), Ship).cache);
  assert.deepEqual(
    [a, b].map((one) => client.has(local(one), Health)),
    [true, false],
  );
});

test('an immutable row with a ref is replaced whole, so no Insert sees an object that a Replace has freed', () => {
  const Body = component(
    'Body',
    { mass: u8, handle: ref(() => ({ isFreed: false })) },
    {
      immutable: true,
      onInsert: (_, { columns, slot }) => assert.equal(columns.handle[slot].isFreed, false),
      onReplace: (_, { columns, slot }) => void Object.assign(columns.handle[slot], { isFreed: true }),
    },
  );
  const { server, client, sync, local } = createRoom({ components: [Body], drop: ['Body.handle'] });
  const entity = server.spawn(Net, Body);
  sync();
  server.insert(entity, Body({ mass: 2 }));
  sync();
  assert.deepEqual(client.get(local(entity), Body), { mass: 2, handle: { isFreed: false } });
});

test('a resource is written in place, with its entities remapped, and only when it changes', () => {
  const Match = resource('Match', () => ({ leader: NO_ENTITY }));
  const buffer = new Int32Array(1);
  let decoded = 0;
  const coder = {
    encode: ({ leader }) => new Uint8Array(buffer.fill(leader).buffer),
    decode: (data, { remap }) => ({ leader: remap(new Int32Array(data.buffer)[0]), decoded: ++decoded }),
    assign: Object.assign,
  };
  const { server, client, sync, skip, local } = createRoom({ codecs: [codec(Match, coder)] });
  client.spawn();
  const held = client.resource(Match);
  sync();
  const leader = server.spawn(Net);
  server.resource(Match).leader = leader;
  skip();
  sync();
  sync();
  assert.deepEqual(held, { leader: local(leader), decoded: 2 });
  assert.notEqual(local(leader), leader);
});

test('a state machine and its scoped entities are replicated, and run no stage on the client', () => {
  const Game = stateMachine('Game', ['lobby', 'playing']);
  const shared = protocol({ version: 1, components: [Game.scope], codecs: [codec(Game)] });
  const entered = [];
  const start = system('start', (world) => () => void entered.push(world));
  const [host, guest] = [0, 1].map(() => new App({ capacity: 8 }).addSystems(Game.enter('playing'), start));
  const source = sender(host.world.query(Net), shared);
  host.world.spawn(Net, Game.scoped('playing'));
  host.world.resource(Game).next = 'playing';
  host.update(0);
  source.scan(0);
  receiver(guest.world, shared).read(source.addPeer().write());
  guest.update(0);
  assert.deepEqual([guest.world.resource(Game).current, guest.world.query(Game.scope).count()], ['playing', 1]);
  assert.deepEqual(entered, [host.world]);
});

test.run();
