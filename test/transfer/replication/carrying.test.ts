import assert from 'node:assert/strict';
import {
  App,
  component,
  connect,
  event,
  onAdd,
  onInsert,
  pair,
  ref,
  resource,
  stateMachine,
  system,
  u16,
} from 'hookwright';
import { protocol, receiver, sender } from 'hookwright/replication';
import { codec } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused } from '../../support/worlds.js';
import { createRoom, Health, Net, Position, roomTest } from './support.js';

const Load = component('Load', { weight: u16 });
const Totals = resource('Totals', () => ({ weights: [0] }));
const total =
  (sign) =>
  (world, { entity, columns, slot }) => {
    const mule = world.get(entity, Carries.source).target;
    if (world.isAlive(mule)) world.columns(Load).weight[world.slotOf(mule)] += sign * columns.weight[slot];
    world.resource(Totals).weights[0] += sign * columns.weight[slot];
  };
const Carries = pair('Carries', { weight: u16 }, { immutable: true, onInsert: total(1), onReplace: total(-1) });
const Hurt = event('Hurt');
const game = { components: [Load, Carries, Health], events: [Hurt], codecs: [codec(Totals)] };

roomTest("totals that hooks keep are the server's, even when the packet does not mention them", game, (room) => {
  const { server, client, peer, sync, local } = room;
  const { weights } = client.resource(Totals);
  const [mule, sack] = [server.spawn(Net, Load), server.spawn(Net)];
  const check = (weight) => {
    sync();
    assert.deepEqual([client.get(local(mule), Load).weight, weights], [weight, [weight]]);
  };
  connect(server, mule, Carries({ weight: 40 }), sack);
  check(40);
  peer.hide(sack);
  check(40);
  peer.show(sack);
  check(40);
  connect(server, mule, Carries({ weight: 25 }), sack);
  peer.reset();
  check(25);
  server.despawn(sack);
  check(0);
});

roomTest(
  'an observer of an event that both ends have does not count twice',
  game,
  ({ server, client, sync, local }) => {
    for (const world of [server, client])
      world.observe(Hurt, (_, { entity }) => void world.columns(Health).points[world.slotOf(entity)]--);
    const ship = server.spawn(Net, Health({ points: 9 }));
    sync();
    server.trigger(Hurt, ship);
    sync();
    assert.equal(client.get(local(ship), Health).points, 8);
  },
);

roomTest(
  "a callback's writes stand in its own row, in what is not sent, and on the client's own entities",
  game,
  (room) => {
    const { server, client, sync, local } = room;
    const own = client.spawn(Load);
    const first = server.spawn(Net, Load);
    sync();
    client.insert(local(first), Position);
    client.observe(onAdd(Health), (world, { entity }) => {
      world.set(entity, Health, { points: 1 });
      world.set(local(first), Position, { x: 2 });
      for (const one of [own, local(first)]) world.set(one, Load, { weight: 3 });
    });
    const second = server.spawn(Net, Health);
    sync();
    assert.deepEqual(
      [
        client.get(local(second), Health).points,
        client.get(local(first), Position).x,
        client.get(own, Load).weight,
        client.get(local(first), Load).weight,
      ],
      [1, 2, 3, 0],
    );
  },
);

const Bag = component('Bag', { items: ref(() => []) });

test('plain data in a ref is sent by a codec, made anew if it is dropped, and otherwise refused', () => {
  for (const debug of [false, true]) {
    for (const [options, wanted] of [
      [{ codecs: [codec(Bag, 'items')] }, ['axe']],
      [{ drop: ['Bag.items'] }, []],
      [{}, null],
    ]) {
      const { server, client, sync, local } = createRoom({ components: [Bag], ...options }, { world: { debug } });
      const hero = server.spawn(Net, Bag({ items: ['axe'] }));
      if (wanted === null) refused(sync, 'MISSING_CODEC', /Bag.items.*`drop`/);
      else assert.deepEqual(sync() && client.get(local(hero), Bag).items, wanted);
    }
  }
});

test('a reset leaves an immutable row with equal data as it is, and replaces one that differs', () => {
  const Recipe = component('Recipe', { parts: ref() }, { immutable: true });
  const { server, client, peer, sync, local } = createRoom({ components: [Recipe], codecs: [codec(Recipe, 'parts')] });
  const inserted = [];
  client.observe(onInsert(Recipe), (_, { columns, slot }) => void inserted.push(columns.parts[slot]));
  const entity = server.spawn(Net);
  for (const part of ['wood', 'wood', 'iron']) {
    server.insert(entity, Recipe({ parts: [part] }));
    peer.reset();
    sync();
    assert.equal(client.get(local(entity), Recipe).parts, inserted.at(-1));
  }
  assert.deepEqual(inserted, [['wood'], ['iron']]);
});

test('an instance in a ref is made anew, until data takes its place', () => {
  class Mesh {}
  const Look = component('Look', { mesh: ref(() => new Mesh()), label: ref(() => null) });
  const { server, client, sync, local } = createRoom({ components: [Look] });
  const hero = server.spawn(Net, Look);
  sync();
  assert.ok(client.get(local(hero), Look).mesh instanceof Mesh);
  server.set(hero, Look, { label: 'Ann' });
  refused(sync, 'MISSING_CODEC', /Look.label/);
});

test("an event's plain data is refused unless it is dropped", () => {
  const Loot = event('Loot', { items: ref(() => []) });
  const trigger = (options) => createRoom({ events: [Loot], ...options }).server.trigger(Loot({ items: ['axe'] }));
  assert.equal(refused(() => trigger({}), 'CALLBACK_FAILED').cause.code, 'MISSING_CODEC');
  trigger({ drop: ['Loot.items'] });
});

test("a client never hears of `next`, and its own scoped entities go with the server's value", () => {
  const Game = stateMachine('Game', ['lobby', 'playing']);
  for (const debug of [false, true]) {
    const shared = protocol({ version: 1, components: [Net], codecs: [codec(Game)] });
    const build = system('build', (world) => () => void world.spawn(Net));
    const [host, guest] = [0, 1].map(() => new App({ capacity: 8, debug }).addSystems(Game.enter('playing'), build));
    const source = sender(host.world.query(Net), shared);
    const [peer, remote] = [source.addPeer(), receiver(guest.world, shared)];
    guest.world.observe(onAdd(Net), () => {});
    const menu = guest.world.spawn(Game.scoped('lobby'));
    const states = [0, 1].map((tick) => {
      host.update(0);
      host.world.resource(Game).next = 'playing';
      source.scan(tick);
      remote.read(peer.write());
      guest.update(0);
      return [guest.world.resource(Game).current, guest.world.isAlive(menu), guest.world.query(Net).count()];
    });
    assert.deepEqual(states, [
      ['lobby', true, 0],
      ['playing', false, 1],
    ]);
  }
});

test.run();
