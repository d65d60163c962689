import assert from 'node:assert/strict';
import { ChildOf, component, draft, entityRef, f32, NO_ENTITY, onAdd, onRemove, str, u8, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { history, Owned, playhead, predict, protocol, receiver } from 'hookwright/replication';
import { test } from 'uvu';
import { refused, throwing } from '../../support/worlds.js';
import { createRoom, Health, Net, Position } from './support.js';

const Shot = component('Shot', { by: entityRef });
const Team = component('Team', { id: u8 }, { immutable: true });
const Input = component('Input', { push: f32, shots: u8 });
const game = {
  components: [Position, Health, Shot, Team, ChildOf],
  predicted: [Position, Shot],
  quantize: [{ component: Position, fields: ['x'], step: 1 }],
};

/** An input moves all that is owned, and then the ship fires. `serve` runs the next one that was pressed. */
function duelTest(name, run, { interpolate = [Position], ...options } = {}) {
  test(name, () => {
    for (const debug of [false, true]) {
      const room = createRoom(game, { world: { debug }, interpolate });
      const { server, client, peer, remote, sync, local } = room;
      const ship = server.spawn(Net, Position, Health);
      peer.own(ship);
      sync();
      const move = (world, query, { push }) => {
        for (const entity of query) world.columns(Position).x[world.slotOf(entity)] += push;
      };
      const duel = { ...room, ship, steps: [], hooks: [], spawned: [], also() {} };
      const me = predict(remote, {
        input: Input.schema,
        ...options,
        step(input) {
          duel.steps.push([input.push, me.replaying]);
          move(client, client.query(Owned, Position), input);
          const by = local(ship);
          for (let k = 0; k < input.shots; k++)
            duel.spawned.push(me.spawn(Position({ x: client.get(by, Position).x, y: k }), Shot({ by })));
          duel.also();
        },
      });
      client.observe(onAdd(Shot), () => void duel.hooks.push('add'));
      client.observe(onRemove(Shot), () => void duel.hooks.push('remove'));
      const pressed = [];
      let served = 0;
      run(
        Object.assign(duel, {
          me,
          x: (entity = local(ship)) => client.get(entity, Position).x,
          press: (input) => me.advance(pressed.push({ push: 0, ...input }), input),
          serve() {
            const input = pressed[served++];
            move(server, server.query(Net), input);
            const shots = Array.from({ length: input.shots ?? 0 }, (_, y) =>
              server.spawn(Net, Position({ x: server.get(ship, Position).x, y }), Shot({ by: ship })),
            );
            for (const shot of shots) peer.claim(shot, served);
            peer.acknowledge(served);
            return shots;
          },
        }),
      );
      audit(client);
    }
  });
}

test('an owner has `Owned` and exact values, and steps again once it is no owner', () => {
  const { server, client, peer, sync, local } = createRoom(game);
  const ship = server.spawn(Net, Position({ x: 1.25, y: 7 }));
  const seen = [true, true, false, false].map((owns, k) => {
    peer.own(ship, owns);
    server.set(ship, Position, { x: 1.25 + k });
    if (k === 2) client.set(local(ship), Position, { y: 0 });
    sync();
    return [client.has(local(ship), Owned), ...Object.values(client.get(local(ship), Position))];
  });
  assert.deepEqual(seen, [
    [true, 1.25, 7],
    [true, 2.25, 7],
    [false, 3, 7],
    [false, 4, 7],
  ]);
});

duelTest('a packet replays only what it does not acknowledge, on the server’s values', (duel) => {
  const { server, ship, me, press, serve, sync, x, steps } = duel;
  for (const push of [0.25, 2, 4]) press({ push });
  assert.deepEqual([x(), me.pending], [6.25, 3]);
  serve();
  steps.length = 0;
  sync();
  assert.deepEqual(
    [x(), me.pending, me.corrections, steps],
    [
      6.25,
      2,
      0,
      [
        [2, true],
        [4, true],
      ],
    ],
  );
  server.set(ship, Position, { x: 100 });
  sync();
  assert.deepEqual([x(), me.corrections], [106, 1]);
});

duelTest('an acknowledgement counts from the next scan', ({ peer, remote, me, press, serve, x }) => {
  press({ push: 1 });
  serve();
  remote.read(peer.write());
  assert.deepEqual([x(), me.pending], [1, 1]);
});

duelTest('an input is copied and converted as its fields say, from an object or a draft', ({ me, sync, steps }) => {
  const reused = Object.assign(draft(Input), { push: 0.1 });
  me.advance(1, reused);
  reused.push = 9;
  me.advance(2, { push: 0.2 });
  me.advance(5, {});
  sync();
  assert.deepEqual(
    steps.slice(3).map(([push]) => push),
    [Math.fround(0.1), Math.fround(0.2), 0],
  );
});

duelTest('a replica adopts the entity that was predicted for it, by input and order', (duel) => {
  const { server, client, ship, me, press, serve, sync, local, x, hooks, spawned } = duel;
  press({ push: 1 });
  press({ push: 2, shots: 2 });
  press({ push: 4 });
  const guesses = [...spawned];
  serve();
  server.set(ship, Position, { x: 11 });
  sync();
  assert.deepEqual([guesses.map(x), spawned.slice(2)], [[17, 17], guesses]);
  const shots = serve();
  server.insert(shots[1], Team({ id: 3 }), ChildOf({ target: ship }));
  client.observe(onAdd(Team), () => void hooks.push('team'));
  client.observe(onRemove(Team), () => void hooks.push('no team'));
  for (let k = 0; k < 20; k++) sync();
  assert.deepEqual(
    [shots.map(local), guesses.map(x), hooks, me.corrections],
    [guesses, [17, 17], ['add', 'add', 'team'], 1],
  );
  assert.deepEqual(
    [client.get(guesses[1], Shot).by, client.get(guesses[1], ChildOf).target],
    [local(ship), local(ship)],
  );
});

duelTest('a spawn that is acknowledged and not claimed goes', ({ client, peer, press, sync, hooks }) => {
  press({ shots: 1 });
  sync();
  assert.deepEqual(hooks, ['add']);
  peer.acknowledge(1);
  sync();
  assert.deepEqual([hooks, client.entityCount], [['add', 'remove'], 1]);
});

duelTest(
  'a claim outlasts a lost packet, and a refused one',
  ({ peer, remote, press, serve, skip, sync, local, hooks, spawned }) => {
    press({ shots: 1 });
    const [shot] = serve();
    skip();
    const lost = peer.write();
    refused(() => remote.read(lost.subarray(0, -1)), 'BAD_PACKET');
    assert.equal(local(shot), NO_ENTITY);
    peer.reset();
    sync();
    assert.deepEqual([local(shot), hooks], [spawned[0], ['add']]);
  },
);

duelTest('what has died here stays dead, unless the server still has it much later', (duel) => {
  const { client, peer, press, serve, sync, local, hooks, spawned } = duel;
  press({ shots: 1 });
  client.despawn(spawned[0]);
  sync();
  assert.equal(spawned[1], NO_ENTITY);
  const [shot] = serve();
  const play = (inputs) => {
    for (let k = 0; k < inputs; k++) {
      press({});
      serve();
      if (k === 20) peer.reset();
      sync();
    }
  };
  play(60);
  assert.deepEqual(hooks, ['add', 'remove']);
  play(16);
  assert.deepEqual([hooks, client.has(local(shot), Owned)], [['add', 'remove', 'add'], true]);
});

duelTest('what the server hides and shows again is back at once', (duel) => {
  const { client, peer, press, serve, sync, local, hooks } = duel;
  press({ shots: 1 });
  const [shot] = serve();
  sync();
  peer.hide(shot);
  sync();
  peer.show(shot);
  sync();
  assert.deepEqual([hooks, client.has(local(shot), Owned)], [['add', 'remove', 'add'], true]);
});

duelTest(
  '`error` hides a correction and dies away, blends between steps, and lets a teleport jump',
  ({ server, client, ship, me, press, sync, local, x }) => {
    const drawn = (alpha?) => x() + me.error(Position, alpha).x[client.slotOf(local(ship))];
    assert.equal(drawn(), 0);
    press({ push: 4 });
    assert.deepEqual([drawn(0), drawn(0.25), drawn(), drawn(7)], [0, 1, 4, 4]);
    server.set(ship, Position, { x: 8 });
    sync();
    assert.deepEqual([x(), drawn(0), drawn()], [12, 0, 4]);
    press({});
    assert.deepEqual([drawn(0), drawn()], [4, 8]);
    server.set(ship, Position, { x: 500 });
    sync();
    assert.deepEqual([drawn(0), drawn()], [504, 504]);
  },
  { smoothing: 0.5, interpolate: [{ component: Position, teleport: 100 }] },
);

duelTest("a slot's next entity has no error, and `sample` gives what is owned as it is now", (duel) => {
  const { server, client, remote, ship, me, press, sync, local } = duel;
  const slot = client.slotOf(local(ship));
  me.error(Position);
  press({ push: 3 });
  server.set(ship, Position, { x: 10 });
  sync();
  assert.deepEqual([me.error(Position).x[slot], remote.sample(Position, 0).x[slot]], [-10, 13]);
  server.despawn(ship);
  sync();
  assert.equal(client.slotOf(client.spawn(Owned, Position)), slot);
  assert.equal(me.error(Position).x[slot], 0);
});

duelTest(
  'at its limit `advance` says so, and goes on once the server answers',
  ({ press, serve, sync, x }) => {
    assert.deepEqual([[1, 2, 4].map((push) => press({ push })), x()], [[true, true, false], 3]);
    serve();
    sync();
    assert.equal(press({ push: 8 }), true);
  },
  { limit: 2 },
);

duelTest('after `reset` the numbers start again, and an old acknowledgement drops nothing', (duel) => {
  const { client, peer, me, sync, x } = duel;
  me.advance(500, { push: 1, shots: 1 });
  peer.acknowledge(499);
  me.reset();
  me.advance(1, { push: 2 });
  sync();
  assert.deepEqual([x(), me.pending, client.entityCount], [2, 1, 1]);
});

duelTest('with a playhead, a correction does not wait, and neither does a guess that is claimed', (duel) => {
  const { server, remote, ship, press, serve, sync, local, x, hooks, spawned } = duel;
  const clock = playhead(remote, { rate: 20 });
  press({ shots: 1 });
  press({ push: 1 });
  const [shot] = serve();
  server.set(ship, Position, { x: 10 });
  server.set(shot, Position, { x: 20 });
  sync();
  assert.deepEqual([x(), x(spawned[0]), local(shot), remote.tick], [11, 21, NO_ENTITY, 1]);
  server.despawn(shot);
  sync();
  while (clock.tick < 2) clock.advance(0.01);
  assert.deepEqual([x(), x(spawned[0]), local(shot), hooks], [11, 21, spawned[0], ['add']]);
  clock.close();
  assert.deepEqual(hooks, ['add', 'remove']);
});

duelTest('a `step` that throws is reported once every input has run', (duel) => {
  const { me, remote, peer, press, sync, x } = duel;
  press({ push: 1 });
  duel.also = throwing();
  refused(() => press({ push: 2 }), 'CALLBACK_FAILED', /`step`.*boom/);
  refused(sync, 'CALLBACK_FAILED', /and 1 more/);
  assert.deepEqual([x(), me.replaying], [3, false]);
  duel.also = () => remote.read(peer.write());
  assert.equal(refused(() => press({}), 'CALLBACK_FAILED').cause.code, 'WORLD_UNSETTLED');
});

duelTest('closing the receiver closes its prediction, and leaves no guess', ({ client, remote, me, press }) => {
  press({ shots: 2 });
  remote.close();
  assert.equal(client.entityCount, 1);
  refused(() => me.advance(9, {}), 'REPLICATION_CLOSED', /prediction/);
  me.close();
});

duelTest("no number of a client's makes the server throw, or keep more than a claim per living entity", (duel) => {
  const { server, peer, ship, sync, me, press } = duel;
  press({});
  const sizes = [1, 2000].map((rounds) => {
    for (let k = 0; k < rounds; k++) {
      for (const number of [-1, 0.5, Number.NaN, Infinity, 2 ** 30, '1', null, 2 ** 30 - 2 - k]) {
        peer.acknowledge(number);
        peer.claim(ship, number);
      }
      const brief = server.spawn(Net);
      peer.claim(brief, k);
      server.despawn(brief);
    }
    return Math.min(sync().length, sync().length);
  });
  assert.deepEqual([sizes[1], me.pending], [sizes[0], 1]);
});

duelTest('wrong arguments are refused', ({ client, shared, remote, me, press }) => {
  const options = { input: Input.schema, step() {} };
  const another = () => receiver(client, shared);
  press({});
  for (const call of [
    () => me.advance(2.5, {}),
    () => me.advance(2),
    () => me.error(Health),
    () => me.error(Position, Number.NaN),
    () => predict({}, options),
    () => predict(another(), { ...options, input: { name: str } }),
    () => predict(another(), { ...options, limit: 0 }),
    () => predict(another(), { ...options, smoothing: 1 }),
    () => playhead(remote, { rate: 0 }),
    () => playhead(another(), { rate: 20 }).advance(Number.NaN),
    () => history(new World({ capacity: 4 }), [Position], { ticks: -1 }),
    () => history(client, [ChildOf], { ticks: 1 }),
    () => history(client, [{ component: Health, angles: ['points'] }], { ticks: 1 }),
    () => history(client, [{ component: Position, teleport: 0 }], { ticks: 1 }),
    ...[[Net], [Team], [ChildOf]].map((predicted) => () => protocol({ version: 1, ...game, predicted })),
    () => protocol({ version: 1, components: [Owned] }),
  ]) {
    refused(call, 'BAD_ARGUMENT');
  }
  refused(() => me.advance(1, {}), 'BAD_ARGUMENT', /input 1 after 1.*call `reset`/);
  refused(() => predict(remote, options), 'BAD_ARGUMENT', /has one.*close it/);
  refused(() => predict(createRoom({}).remote, options), 'BAD_ARGUMENT', /no `predicted`. List/);
  refused(() => me.spawn(Shot), 'OUTSIDE_STEP');
  assert.equal(me.pending, 1);
});

test.run();
