import assert from 'node:assert/strict';
import { component, event, f32, NO_ENTITY, u8 } from 'hookwright';
import { audit } from 'hookwright/debug';
import { history, playhead } from 'hookwright/replication';
import { test } from 'uvu';
import { refused, seededRandom } from '../../support/worlds.js';
import { createRoom, Health, Net } from './support.js';

const Pose = component('Pose', { x: f32, y: f32, angle: f32, frame: u8 });
const Bang = event('Bang');
const SMOOTH = [{ component: Pose, angles: ['angle'], teleport: 50 }];
const RATE = 20;

function movingRoom(options = {}, more = {}) {
  const quantize = [{ component: Pose, fields: ['x'], step: 0.25 }];
  const room = createRoom(
    { components: [Pose, Health], events: [Bang], quantize, ...options },
    { interpolate: SMOOTH, ...more },
  );
  const at = (entity, tick) => room.remote.sample(Pose, tick).x[room.client.slotOf(room.local(entity))];
  return { ...room, at };
}

test('a packet waits for its tick, and `sample` already blends towards it', () => {
  for (const debug of [false, true]) {
    const { server, client, remote, sync, local, at } = movingRoom({}, { world: { debug } });
    const clock = playhead(remote, { rate: RATE });
    let bangs = 0;
    client.observe(Bang, () => void bangs++);
    const [mover, leaver] = [server.spawn(Net, Pose, Health), server.spawn(Net, Pose)];
    assert.equal(clock.tick, -1);
    sync();
    assert.deepEqual([clock.tick, client.entityCount], [1, 2]);
    server.set(mover, Pose, { x: 8 });
    server.set(mover, Health, { points: 5 });
    server.despawn(leaver);
    const comer = server.spawn(Net, Pose({ x: 3 }));
    server.trigger(Bang);
    sync();
    const state = () => [
      client.get(local(mover), Pose).x,
      client.get(local(mover), Health).points,
      local(leaver) !== NO_ENTITY,
      local(comer) !== NO_ENTITY,
      bangs,
    ];
    for (clock.advance(0); clock.tick < 2; clock.advance(0.01)) {
      assert.deepEqual([state(), at(mover, 1.5)], [[0, 0, true, false, 0], 4]);
      audit(client);
    }
    assert.deepEqual([state(), at(comer, 1.5), clock.delay], [[8, 5, false, true, 1], 3, 0]);
    server.set(mover, Pose, { x: 9 });
    sync();
    clock.close();
    assert.equal(client.get(local(mover), Pose).x, 9);
    refused(() => clock.advance(0), 'REPLICATION_CLOSED');
  }
});

test('an owner that does not predict is blended too, between exact values', () => {
  const { server, peer, remote, sync, at } = movingRoom({ predicted: [Pose] });
  const clock = playhead(remote, { rate: RATE });
  const ship = server.spawn(Net, Pose);
  peer.own(ship);
  sync();
  server.set(ship, Pose, { x: 0.125 });
  sync();
  clock.advance(0);
  assert.equal(at(ship, 1.5), 0.0625);
});

/** Plays at 60 frames a second. `lateness` gives each packet's time on the way, in ms, by its tick. Returns each frame's delay and move. */
function watch(seconds, lateness) {
  const { peer, remote, skip } = movingRoom();
  const clock = playhead(remote, { rate: RATE });
  const waiting = [];
  return Array.from({ length: 60 * seconds }, (_, frame) => {
    const now = (frame * 1000) / 60;
    if (frame % 3 === 0) {
      skip();
      waiting.push({ packet: peer.write(), due: now + lateness(frame / 3) });
    }
    while (waiting[0]?.due <= now) remote.read(waiting.shift().packet);
    const before = clock.tick;
    clock.advance(1 / 60);
    return { delay: clock.delay, move: 3 * (clock.tick - before) };
  });
}

const meanDelay = (frames) => frames.reduce((sum, { delay }) => sum + delay, 0) / frames.length;

test('the delay grows with the jitter and falls again, and the picture keeps an even pace', () => {
  const random = seededRandom(7);
  const frames = watch(40, (tick) => 50 + (tick >= 200 && tick < 400 ? random(120) : 0));
  const [calm, rough, after] = [5, 15, 35].map((second) => frames.slice(60 * second, 60 * (second + 5)));
  assert.ok(
    meanDelay(calm) < 1.2 && meanDelay(rough) > 1.5 && meanDelay(after) < 1.2,
    `${[calm, rough, after].map(meanDelay)}`,
  );
  for (const { move } of [...calm, ...rough, ...after]) assert.ok(move > 0.8 && move < 1.2, `${move}`);
});

test('an outage is not taken for jitter, and a link that slows for good is followed', () => {
  const outage = watch(8, (tick) => (tick === 60 ? 2000 : 50));
  assert.ok(outage.every(({ move, delay }) => move >= 0 && delay >= 0));
  assert.ok(meanDelay(outage.slice(60 * 5 + 15, 60 * 6)) < 2.5);
  for (const { move } of watch(8, (tick) => (tick < 60 ? 50 : 900)).slice(60 * 6)) assert.ok(move > 0.8, `${move}`);
});

test('with no frames, only a second of packets waits', () => {
  const { remote, sync } = movingRoom();
  const clock = playhead(remote, { rate: RATE });
  for (let k = 0; k < 100; k++) sync();
  assert.deepEqual([remote.tick, clock.tick, clock.delay], [80, 80, RATE]);
  clock.advance(1 / 60);
  assert.ok(clock.delay <= RATE / 2);
});

test('a packet out of order is refused at once, a damaged one when it is due, and a reset recovers', () => {
  const { server, client, peer, remote, skip, sync } = movingRoom();
  const clock = playhead(remote, { rate: RATE });
  const first = sync();
  refused(() => remote.read(first), 'OUT_OF_SEQUENCE');
  server.spawn(Net, Pose);
  skip();
  remote.read(peer.write().subarray(0, -6));
  clock.advance(0);
  refused(() => clock.advance(1), 'BAD_PACKET');
  peer.reset();
  sync();
  clock.advance(1);
  assert.equal(client.entityCount, 1);
});

test('an angle takes the short way round, and a teleport is not blended', () => {
  const { server, client, remote, sync, local } = movingRoom();
  const [turner, jumper] = [0, 1].map(() => server.spawn(Net, Pose({ angle: 3 })));
  sync();
  server.set(turner, Pose, { x: 50, angle: -3 });
  server.set(jumper, Pose, { x: 4, y: 51 });
  sync();
  const { x, y, angle } = remote.sample(Pose, 1.5);
  const [turned, jumped] = [turner, jumper].map((one) => client.slotOf(local(one)));
  assert.deepEqual([x[turned], angle[turned], x[jumped], y[jumped]], [25, Math.fround(Math.PI), 0, 0]);
});

test("`history` answers as a client's `sample` does, while entities come, go and take each other's slots", () => {
  const random = seededRandom(3);
  const { server, client, remote, sync, local } = movingRoom();
  const past = history(server, SMOOTH, { ticks: 6 });
  const pose = () => Pose({ x: random(70), y: random(9), angle: random(7) - 3, frame: random(9) });
  let compared = 0;
  for (let tick = 1; tick <= 60; tick++) {
    for (const entity of [...server.query(Net)]) {
      if (random(8) === 0) server.despawn(entity);
      else if (random(7) === 0) server.remove(entity, Pose);
      else server.insert(entity, pose());
    }
    server.spawn(Net, pose());
    sync();
    past.record(tick);
    const when = tick - random(25) / 4;
    const [here, there] = [past.sample(Pose, when), remote.sample(Pose, when)];
    for (const entity of server.query(Pose)) {
      for (const name in here)
        assert.equal(here[name][server.slotOf(entity)], there[name][client.slotOf(local(entity))]);
      compared++;
    }
  }
  assert.ok(compared > 200);
});

test("`history` rewinds no further than its `ticks`, and never gives a slot's earlier occupant", () => {
  const { server } = movingRoom();
  const past = history(server, [Pose], { ticks: 4 });
  const first = server.spawn(Pose({ x: -1 }));
  const at = (tick) => past.sample(Pose, tick).x[0];
  assert.equal(at(3), -1);
  for (let tick = 0; tick <= 20; tick += 2) {
    server.set(first, Pose, { x: tick });
    past.record(tick);
  }
  assert.deepEqual([17.5, 15, -Infinity, 1e99, Number.NaN, undefined, '17'].map(at), [17.5, 16, 16, 20, 20, 20, 20]);
  server.despawn(first);
  server.spawn(Pose({ x: 99 }));
  assert.equal(at(18), 99);
  past.record(21);
  assert.equal(at(18), 99);
  refused(() => past.record(21), 'BAD_ARGUMENT');
});

test.run();
