import assert from 'node:assert/strict';
import {
  App,
  ChildOf,
  connect,
  entityRef,
  event,
  i16,
  NO_ENTITY,
  onRemove,
  pair,
  str,
  system,
  Update,
  u8,
  vec,
} from 'hookwright';
import { protocol, sender } from 'hookwright/replication';
import { test } from 'uvu';
import { createRoom, Net, roomTest } from './support.js';

const Likes = pair('Likes');
const Hit = event('Hit', { damage: u8, by: entityRef, push: vec(i16, 2), word: str }, { bubbles: ChildOf });
const all = { components: [Net, ChildOf, Likes], events: [Hit] };

function listen({ client, remote }) {
  const heard = [];
  client.observe(Hit, (world, { entity, data }) => {
    heard.push([data.damage, remote.remoteOf(entity), remote.remoteOf(data.by), world.isAlive(entity)]);
  });
  return () => heard.splice(0);
}

roomTest('an event arrives once with its fields, and bubbles on the client', all, (room) => {
  const { server, client, sync } = room;
  const take = listen(room);
  const fields = [];
  client.observe(Hit, (_, { data, loading }) => void fields.push([[...data.push], data.word, loading]));
  const parent = server.spawn(Net);
  const child = server.spawn(Net, ChildOf({ target: parent }));
  server.trigger(Hit({ damage: 200 }));
  server.trigger(Hit({ damage: 2, by: parent, push: [-3, 4], word: 'ouch' }), child);
  sync();
  sync();
  assert.deepEqual(take(), [
    [200, NO_ENTITY, NO_ENTITY, false],
    [2, child, parent, true],
    [2, parent, parent, true],
  ]);
  assert.deepEqual(fields[1], [[-3, 4], 'ouch', true]);
});

roomTest('an event on an entity that dies comes before the despawn, and only to those who saw it', all, (room) => {
  const { server, peer, sync, skip } = room;
  const take = listen(room);
  for (const skips of [0, 2]) {
    const [seen, hidden] = [server.spawn(Net), server.spawn(Net)];
    peer.hide(hidden);
    sync();
    const brief = server.spawn(Net);
    for (const target of [seen, hidden, brief]) {
      server.trigger(Hit({ damage: 1, by: hidden, word: target === seen ? 'open' : 'secret' }), target);
    }
    server.despawnAll();
    for (let k = 0; k < skips; k++) {
      server.spawn(Net);
      skip();
    }
    const packet = Buffer.from(sync());
    assert.deepEqual(take(), [[1, seen, NO_ENTITY, true]]);
    assert.deepEqual(
      [packet.includes('open'), packet.includes('secret'), packet.includes(Buffer.from(Int32Array.of(hidden).buffer))],
      [true, false, false],
    );
  }
});

roomTest('an event fires while all that it names is alive, whether that comes or goes', all, (room) => {
  const { server, client, remote, sync } = room;
  const heard = [];
  client.observe(Hit, (_, { entity, data }) => void heard.push([entity, data.by].map(remote.remoteOf, remote)));
  client.observe(onRemove(Net), () => void heard.push(remote.cause));
  for (const [target, by] of [
    [0, 1],
    [1, 0],
    [2, 0],
    [3, 0],
    [0, 2],
  ]) {
    const [leaver, stayer] = [server.spawn(Net), server.spawn(Net)];
    sync();
    const cast = [leaver, server.spawn(Net), stayer, NO_ENTITY];
    server.trigger(Hit({ by: cast[by] }), cast[target]);
    server.despawn(leaver);
    sync();
    assert.deepEqual(heard.splice(0), [[cast[target], cast[by]], 'despawned']);
  }
});

roomTest(
  'a pair that gives way to one with the same ends is named as no entity by what names that one',
  all,
  (room) => {
    const { server, sync } = room;
    const take = listen(room);
    const [a, b] = [server.spawn(Net), server.spawn(Net)];
    const old = connect(server, a, Likes, b);
    sync();
    server.despawn(old);
    const fresh = connect(server, a, Likes, b);
    server.trigger(Hit({ by: old }), fresh);
    sync();
    assert.deepEqual(take(), [[0, fresh, NO_ENTITY, true]]);
  },
);

roomTest("each hop is heard as the server's observers left it, along the links of that moment", all, (room) => {
  const { server, sync } = room;
  const take = listen(room);
  const ship = server.spawn(Net);
  const shield = server.spawn(Net, ChildOf({ target: ship }));
  const armour = server.spawn(Net, ChildOf({ target: shield }));
  sync();
  server.observe(Hit, (_, { data }) => (data.damage /= 2), { entity: armour });
  server.observe(Hit, (_, context) => context.data.damage < 5 && context.stopPropagation(), { entity: shield });
  for (const damage of [8, 20]) server.trigger(Hit({ damage }), armour);
  server.remove(armour, ChildOf);
  sync();
  assert.deepEqual(
    take().map(([damage, entity]) => [damage, entity]),
    [
      [8, armour],
      [4, shield],
      [20, armour],
      [10, shield],
      [10, ship],
    ],
  );
});

roomTest(
  "the client can stop an event too, and one that it does not goes on to the client's own parent",
  all,
  (room) => {
    const { server, client, sync, local } = room;
    const ship = server.spawn(Net);
    const turret = server.spawn(Net, ChildOf({ target: ship }));
    sync();
    const scene = client.spawn();
    client.insert(local(ship), ChildOf({ target: scene }));
    const heard = [];
    client.observe(Hit, (_, { entity, origin, data, stopPropagation }) => {
      heard.push([entity, origin]);
      if (data.damage === 0) stopPropagation();
    });
    for (const damage of [0, 1]) server.trigger(Hit({ damage }), turret);
    sync();
    assert.deepEqual(
      heard,
      [local(turret), local(turret), local(ship), scene].map((one) => [one, local(turret)]),
    );
  },
);

test('a peer that keeps up loses no event however many a tick has, and one that lags keeps the last 1,024', () => {
  const room = createRoom(all);
  const { server, skip, sync, warnings } = room;
  const take = listen(room);
  const child = server.spawn(Net, ChildOf({ target: server.spawn(Net) }));
  const trigger = (count) => {
    for (let k = 0; k < count; k++) server.trigger(Hit({ damage: k % 100 }), child);
  };
  trigger(3000);
  sync();
  assert.deepEqual([take().length, warnings], [6000, []]);
  trigger(1000);
  skip();
  trigger(100);
  sync();
  const heard = take();
  sync();
  assert.deepEqual([heard.length, heard[0].slice(0, 2), warnings], [2048, [76, child], ['EVENTS_DROPPED']]);
});

test('events wait up to `eventLimit`, and then the oldest go, with one warning', () => {
  const room = createRoom(all, { peer: { eventLimit: 3 } });
  const { server, skip, sync, warnings } = room;
  const take = listen(room);
  for (let damage = 0; damage < 40; damage++) {
    server.trigger(Hit({ damage, word: `${damage}` }));
    skip();
  }
  assert.ok(Buffer.from(sync()).includes('37'));
  assert.deepEqual([take().map(([damage]) => damage), warnings], [[37, 38, 39], ['EVENTS_DROPPED']]);
});

test('a sender that a system made still hears events once that system is removed', () => {
  const shared = protocol({ version: 1, ...all });
  let source = null;
  const opener = system('open', (world) => {
    source = sender(world.query(Net), shared);
    return () => {};
  });
  const app = new App({ capacity: 8 }).addSystems(Update, opener);
  app.update(0);
  app.removeSystems(opener).update(0);
  const peer = source.addPeer();
  app.world.trigger(Hit({ word: 'still' }));
  source.scan(0);
  assert.ok(Buffer.from(peer.write()).includes('still'));
});

test.run();
