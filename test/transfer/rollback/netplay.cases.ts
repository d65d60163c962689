import assert from 'node:assert/strict';
import { component, FixedUpdate, i32, onChange, PreUpdate, resource, system, Timing } from 'hookwright';
import { netplay, timeline } from 'hookwright/rollback';
import { test } from 'uvu';
import { LONG } from '../../support/programs.js';
import { refused, throwing } from '../../support/worlds.js';
import { assertAgreement } from './agreement.js';
import { join, network, newGame, Pads, Score, Ship, Shot } from './network.js';

for (const [players, ticks] of [
  [2, LONG ? 10_000 : 1000],
  [4, LONG ? 10_000 : 400],
  [8, LONG ? 10_000 : 60],
]) {
  test(`${players} players agree on each of ${ticks} ticks, with 150 ms of delay, 10% loss, repeats and reordering`, () => {
    const { machines } = network(players).run(ticks * 1.02 + 30);
    assertAgreement(machines, ticks);
    for (const { match, left } of machines) assert.ok(match.stats.rollbacks > ticks / 20 && left.length === 0);
  });
}

test('with no delay on the link, the input delay spares every rollback', () => {
  const { machines } = network(2, { latency: 0, loss: 0 }).run(200);
  assertAgreement(machines, 199);
  assert.deepEqual(machines[0].match.stats, { rollbacks: 0, replayed: 0, stalls: 0 });
});

test('it stalls past `frames`, and goes on when the link is back', () => {
  const net = network(2, { options: { frames: 5 }, latency: 0.03 }).run(60);
  net.isCut = () => true;
  const [{ match }] = net.run(100).machines;
  assert.equal(match.tick - match.confirmed, 5);
  assert.ok(match.stats.stalls > 85);
  net.isCut = () => false;
  assertAgreement(net.run(100).machines, 150);
});

test('a machine whose clock runs fast slows down, and does not live at the edge of a stall', () => {
  const net = network(2, { latency: 0.05, options: { frames: 30 } });
  const [fast, slow] = net.machines;
  fast.speed = 1.03;
  net.run(1500);
  assert.ok(fast.match.tick - slow.match.tick <= 4, `${fast.match.tick} and ${slow.match.tick}`);
  assert.equal(fast.match.stats.stalls, 0);
  assertAgreement(net.machines, 1480);
});

test('those who remain agree on the last input of players who fall silent, whatever each had heard', () => {
  for (let seed = 1; seed <= (LONG ? 200 : 3); seed++) {
    const net = network(4, { seed, options: { timeout: 0.6 } }).run(40);
    // Player 3 is last heard by player 2 alone, who soon goes too.
    net.isCut = (from, to) => from === 3 && to !== 2;
    net.run(6).machines[3].isRunning = false;
    net.run(26 + (seed % 25)).machines[2].isRunning = seed % 2 === 0;
    const rest = net.run(150).machines.filter(({ isRunning }) => isRunning);
    assert.equal(rest[0].left.length, 4 - rest.length);
    for (const { left } of rest) assert.deepEqual(left.sort(), rest[0].left.sort());
    assertAgreement(rest, 110, net.machines);
  }
});

test('`close` and `drop` spare the others the timeout', () => {
  const net = network(3, { loss: 0 }).run(30);
  const [first, second, third] = net.machines;
  third.isRunning = false;
  third.match.close();
  third.match.close();
  net.run(30);
  assert.deepEqual([first.left, second.left], new Array(2).fill([[2, third.match.tick + 2]]));
  assertAgreement([first, second], 40, net.machines);
  first.match.drop(1);
  net.run(1);
  assert.equal(first.left.at(-1)[0], 1);
  assert.equal(first.match.confirmed, first.match.tick);
  refused(() => third.match.update(0), 'TIMELINE_CLOSED');
});

test('a machine that can send but not hear is dropped, and does not part the others', () => {
  const net = network(3, { loss: 0, latency: 0.03, options: { timeout: 0.6 } }).run(20);
  net.isCut = (from, to) => from === 0 && to === 2;
  net.run(8).isCut = (_, to) => to === 2;
  const [first, second] = net.run(130).machines;
  assert.deepEqual(
    [first, second].map(({ left }) => left.map(([player]) => player)),
    [[2], [2]],
  );
  assertAgreement([first, second], 60, net.machines);
});

test('`close` in a callback takes effect at the end of `update`', () => {
  const options = { onConfirm: (tick) => tick === 10 && close() };
  const net = network(2, { loss: 0, options });
  const [first, second] = net.machines;
  const close = () => {
    if (first.match.confirmed !== 10 || !first.isRunning) return;
    first.isRunning = false;
    first.match.close();
  };
  net.run(50);
  assert.deepEqual(second.left, [[0, first.match.tick + 2]]);
  refused(() => first.match.update(0), 'TIMELINE_CLOSED');
});

test('a newcomer joins a new match, which starts from an exported tick', () => {
  const [{ match }] = network(2).run(40).machines;
  const bytes = match.timeline.export(match.confirmed);
  const prepare = ({ world }) => {
    const line = timeline(world, { frames: 1, components: [Ship, Shot], resources: [Score] });
    line.import(bytes);
    line.close();
  };
  const [first, , third] = network(3, { prepare }).run(40).machines;
  const tick = match.confirmed + 20;
  assert.ok(first.checksums[tick] > 0 && first.checksums[tick] === third.checksums[tick]);
});

test('a machine that comes to differ is reported once, with the tick', () => {
  const drift = system('drift', (world) => () => {
    if (world.resource(Timing).tick === 20) world.columns(Ship).hits[0]++;
  });
  const net = network(2, { prepare: (app, player) => player === 1 && app.addSystems(FixedUpdate, drift) });
  const errors = [0, 1].map(() => refused(() => net.run(60), 'DESYNC', /Player \d has another state at tick/));
  assert.deepEqual(errors.map(({ player }) => player).sort(), [0, 1]);
  assert.ok(errors.every(({ tick }) => tick >= 20 && tick < 40));
  net.run(60);
});

test('the tick of a desync can be exported, sent over and compared, however slow the link', () => {
  const drift = system('drift', (world) => () => {
    if (world.resource(Timing).tick === 20) world.columns(Ship).hits[0]++;
  });
  for (const [frames, delay, trip] of [
    [8, 2, 6],
    [8, 2, 20],
    [1, 0, 3],
    [2, 9, 9],
  ]) {
    const wire = [];
    let frame = 0;
    let compared = 0;
    const later = (arrive) => wire.push({ due: frame + trip, arrive });
    const matches = [0, 1].map((player) => {
      const app = player === 1 ? newGame(2).addSystems(FixedUpdate, drift) : newGame(2);
      const send = (to, packet) => later(() => matches[to].receive(player, packet));
      return join(app, 2, player, { frames, delay, send });
    });
    for (; frame < 200; frame++) {
      while (wire[0]?.due === frame) wire.shift().arrive();
      for (const match of matches) {
        try {
          match.update(1 / 60);
        } catch ({ tick, player }) {
          const bytes = match.timeline.export(tick);
          later(() => (compared += +(matches[player].timeline.diff(tick, bytes)[0].field === 'hits')));
        }
      }
    }
    assert.equal(compared, 2);
  }
});

test('the tick that the sync test names is kept, even in a long frame', () => {
  const luck = system('luck', (world) => () => (world.resource(Score).shots = Math.random()));
  const match = join(newGame(1).addSystems(FixedUpdate, luck), 1, 0, { frames: 1, syncTest: 1 });
  const { tick } = refused(() => match.update(0.25), 'DESYNC');
  assert.ok(match.timeline.export(tick).length > 0);
});

test('each tap reaches exactly one tick, beside what is held, at any frame rate', () => {
  for (const hz of [30, 60, 144, 240]) {
    const seen = [];
    const watch = system('watch', (world) => () => seen.push(world.resource(Pads).fire[0]));
    const match = join(newGame(0).addSystems(FixedUpdate, watch), 1, 0);
    match.input.fire = 1;
    for (let frame = 0; frame < 1020; frame++) {
      if (frame % 5 === 0 && frame < 1000) match.tap('fire', 4);
      match.update(1 / hz);
    }
    assert.equal(seen.filter((fire) => fire === 5).length, 200);
    assert.deepEqual(new Set(seen.slice(2)), new Set([1, 5]));
  }
});

test('a tap waits through a stall, and a bad one is refused', () => {
  const inputs = resource('Mixed', () => ({ jump: new Uint8Array(2), aim: new Float32Array(2) }));
  const app = newGame(0);
  const match = join(app, 2, 0, { inputs, frames: 2, delay: 0 });
  match.update(0.1);
  match.tap('jump');
  match.update(0.1);
  match.drop(1);
  match.update(1 / 60);
  assert.deepEqual([match.tick, app.world.resource(inputs).jump[0]], [3, 1]);
  for (const tap of [['aim'], ['duck'], ['jump', 256], ['jump', 0.5]]) refused(() => match.tap(...tap), 'BAD_ARGUMENT');
});

test('the sync test names a field that depends on a closure', () => {
  let calls = 0;
  const hidden = system('hidden', (world) => () => {
    if (world.resource(Timing).tick >= 7) world.columns(Ship).hits[1] = ++calls;
  });
  const app = newGame(2).addSystems(FixedUpdate, hidden);
  const match = join(app, 1, 0, { syncTest: 3 });
  match.update(6 / 60);
  const error = refused(
    () => match.update(1 / 60),
    'DESYNC',
    /tick 7: Ship\.hits of entity \d+ was 1 at first, and 2 in/,
  );
  const { tick, entity, component, field, ours, theirs } = error;
  assert.deepEqual([tick, entity, component, field, ours, theirs], [7, app.world.entityAt(1), 'Ship', 'hits', 1, 2]);
});

test('the sync test names a path in a resource', () => {
  const app = newGame(1).addSystems(
    FixedUpdate,
    system('luck', (world) => () => (world.resource(Score).shots = Math.random())),
  );
  refused(() => join(app, 1, 0, { syncTest: 1 }).update(1 / 60), 'DESYNC', /tick 1: Score\.shots was/);
});

test('trap 1: the sync test exposes a game that depends on the order of a Set that hooks keep', () => {
  const members = new Set();
  const Member = component(
    'Member',
    {},
    { onAdd: (_, { entity }) => members.add(entity), onRemove: (_, { entity }) => members.delete(entity) },
  );
  const app = newGame(0).addSystems(
    FixedUpdate,
    system('oldest', (world) => () => world.despawn([...members][0])),
  );
  app.world.spawnBatch(5, Member);
  const match = join(app, 1, 0, { syncTest: 2, components: [Member] });
  refused(() => match.update(1 / 60), 'DESYNC', /Member of entity \d+ was there only/);
});

test('a deterministic game passes the sync test, over a network too', () => {
  assertAgreement(network(2, { options: { syncTest: 5 } }).run(200).machines, 170);
});

test('what a system or a callback throws is reported, and the match goes on', () => {
  const net = network(2, {
    prepare: (app) =>
      app.addSystems(
        FixedUpdate,
        system('bad', () => throwing()),
      ),
  });
  let faults = 0;
  for (let frame = 0; frame < 100; frame++) {
    for (const [player, machine] of net.machines.entries()) machine.isRunning = player === frame % 2;
    try {
      net.frame();
    } catch (error) {
      faults += +(error.code === 'CALLBACK_FAILED');
    }
  }
  const [first, second] = net.machines;
  assert.ok(faults > 90 && first.match.confirmed > 35);
  assert.deepEqual(first.checksums.slice(0, 35), second.checksums.slice(0, 35));
  const match = join(newGame(2), 2, 0, { send: throwing() });
  refused(() => match.update(1 / 60), 'CALLBACK_FAILED', /`send` of netplay/);
  assert.equal(match.tick, 1);
});

test('it can be a system of an app whose own fixed steps are paused, and refuses one whose are not', () => {
  const app = newGame(1);
  const match = join(app, 1, 0);
  app.timeScale = 0;
  app.addSystems(
    PreUpdate,
    system('match', (world) => () => match.update(world.resource(Timing).realDelta)),
  );
  for (let frame = 0; frame < 10; frame++) app.update(1 / 30);
  assert.deepEqual([match.tick, match.confirmed], [20, 20]);
  app.step();
  refused(() => match.update(0), 'STRAY_STEP', /timeScale = 0/);
});

test('changes that `onChange` observers make are heard before the checkpoint', () => {
  const Count = component('Count', { n: i32 });
  const app = newGame(1);
  const { world } = app;
  const counter = world.spawn(Count);
  world.observe(
    onChange(Count),
    () => world.get(counter, Count).n % 5 && world.set(counter, Count, { n: world.get(counter, Count).n + 1 }),
  );
  app.addSystems(
    FixedUpdate,
    system('count', () => () => world.set(counter, Count, { n: world.get(counter, Count).n + 1 })),
  );
  join(app, 1, 0, { components: [Ship, Count], syncTest: 2 }).update(3 / 60);
  assert.equal(world.get(counter, Count).n, 15);
});

test('an `onChange` observer that never rests runs only in ticks, whatever frames lie between', () => {
  const Count = component('Count', { n: i32 });
  const counts = [0, 3].map((frames) => {
    const app = newGame(1);
    const { world } = app;
    const counter = world.spawn(Count);
    const add = () => world.set(counter, Count, { n: world.get(counter, Count).n + 1 });
    world.observe(onChange(Count), add);
    add();
    const match = join(app, 1, 0, { components: [Ship, Count], syncTest: 2 });
    for (let tick = 0; tick < 5; tick++) {
      match.update(1 / 60);
      for (let frame = 0; frame < frames; frame++) app.update(0);
    }
    const { n } = world.get(counter, Count);
    match.close();
    world.flush();
    assert.equal(world.get(counter, Count).n, n + 1);
    return n;
  });
  assert.equal(counts[0], counts[1]);
});

test('a tick that cannot be checkpointed ends the match', () => {
  const app = newGame(1);
  const match = join(app, 1, 0, { components: [Ship] });
  match.input.fire = 1;
  const error = refused(() => match.update(0.1), 'UNLISTED_COMPONENT', /Shot/);
  assert.equal(
    refused(() => match.update(0), 'UNLISTED_COMPONENT'),
    error,
  );
});

test('bad options are refused, and leave the world free for another match', () => {
  const app = newGame(2);
  const bad = [
    { players: 9 },
    { player: 2 },
    { frames: 0 },
    { delay: -1 },
    { timeout: 0 },
    { syncTest: 1.5 },
    { send: undefined },
    { onLeave: 1 },
    { colour: 1 },
    { resources: [Pads] },
    ...[{}, null, { x: [0, 0] }, { x: new Uint8Array(1) }].map((value) => ({ inputs: resource('Bad', () => value) })),
  ];
  for (const options of bad) refused(() => join(app, 2, 0, options), 'BAD_ARGUMENT');
  refused(() => netplay(app.world, {}), 'BAD_ARGUMENT', /an App/);
  refused(() => join(app, 2, 0, { components: [] }), 'UNLISTED_COMPONENT');
  const match = join(app, 2, 0);
  for (const call of [
    () => match.update(-1),
    () => match.update(),
    () => match.drop(0),
    () => match.receive(2, new Uint8Array(9)),
  ]) {
    refused(call, 'BAD_ARGUMENT');
  }
  assert.throws(() => Object.assign(match.input, { jump: 1 }), TypeError);
});

test('a packet from another build, capacity, list of components or match is refused, with the difference', () => {
  const match = join(newGame(2), 2, 0);
  const packetOf = (options, world = {}, from = 1) => {
    const packets = [];
    join(newGame(2, world), 2, from, { ...options, send: (_, packet) => packets.push(packet) }).update(1 / 60);
    return packets[0];
  };
  refused(() => match.receive(1, packetOf({ build: 'next' })), 'BAD_PACKET', /another `build`/);
  refused(() => match.receive(1, packetOf({}, { capacity: 512 })), 'BAD_PACKET', /another `capacity`/);
  refused(() => match.receive(1, packetOf({ components: [Shot, Ship] })), 'BAD_PACKET', /another list of components/);
  refused(() => match.receive(1, packetOf({ delay: 3 })), 'BAD_PACKET', /`delay`/);
  refused(() => match.receive(1, packetOf({}, {}, 0)), 'BAD_PACKET', /from player 0 to 1/);
  refused(() => match.receive(1, 'text'), 'BAD_PACKET');
  match.receive(1, packetOf({}).buffer);
});
