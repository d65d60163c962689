import assert from 'node:assert/strict';
import { test } from 'uvu';
import { LONG } from '../../support/programs.js';
import { seededRandom } from '../../support/worlds.js';
import { assertAgreement } from './agreement.js';
import { network } from './network.js';

const leavers = ({ left }) => left.map(([player]) => player).sort();

/** The others have dropped nobody else, agree on whether `faulty` has gone, and play on. Returns whether it has. */
function assertOthersPlayOn(net, faulty, message = '') {
  const others = net.machines.filter((_, player) => player !== faulty);
  const before = others[0].match.confirmed;
  net.run(40);
  for (const { left } of others) assert.deepEqual(left, others[0].left, message);
  assert.ok(
    leavers(others[0]).every((player) => player === faulty),
    message,
  );
  assertAgreement(others, before + 15, net.machines);
  return others[0].left.length > 0;
}

for (const players of LONG ? [3, 4, 6] : [3, 4]) {
  test(`of ${players} players, one whose link fails for about the timeout never costs the match anyone else`, () => {
    const outcomes = new Set();
    for (let seed = 1; seed <= (LONG ? 400 : 8); seed++) {
      const roll = seededRandom(seed);
      const timeout = LONG && seed % 10 === 0 ? 300 : 60;
      const faulty = roll(players);
      const net = network(players, { seed, latency: 0.01 * roll(12), options: { timeout: timeout / 60 } }).run(10);
      // Each way to each peer fails and returns at a moment of its own. Some never fail, and some never return.
      const spared = ['in', 'out', 'neither', 'some'][seed % 4];
      const outages = net.machines.map((_, from) =>
        net.machines.map((_, to) => {
          const way = to === faulty ? 'in' : from === faulty ? 'out' : spared;
          if (way === spared || (spared === 'some' && roll(3) === 0)) return [0, 0];
          return [roll(8), roll(5) === 0 ? Number.POSITIVE_INFINITY : timeout - 12 + roll(36)];
        }),
      );
      let frame = 0;
      net.isCut = (from, to) => frame >= outages[from][to][0] && frame < outages[from][to][1];
      for (; frame < 2 * timeout + 50; frame++) net.frame();
      outcomes.add(assertOthersPlayOn(net, faulty, `seed ${seed}`));
    }
    assert.equal(outcomes.size, 2);
  });
}

for (const [name, players, isCut] of [
  ['hears one peer', 4, (from, to) => to === 3 && from !== 1],
  ['is heard by one peer', 4, (from, to) => from === 3 && to !== 1],
  ['hears one peer and is heard by another', 4, (from, to) => (to === 3 && from !== 1) || (from === 3 && to !== 2)],
  ['has no link to one peer', 3, (from, to) => from + to === 2],
]) {
  test(`a player who ${name} stays in the match, which runs at full speed`, () => {
    const net = network(players, { latency: 0.03, options: { timeout: 0.8 } }).run(10);
    net.isCut = isCut;
    const before = net.run(80).machines[0].match.confirmed;
    assertAgreement(net.run(100).machines, before + 90);
    assert.deepEqual(net.machines.flatMap(leavers), []);
  });
}

test('a player is dropped with the same last input everywhere, while another is reached only through a third', () => {
  const net = network(4, { latency: 0.03, options: { timeout: 0.8 } }).run(10);
  net.isCut = (from, to) => from * to === 0 && from + to === 3;
  net.run(50).machines[1].isRunning = false;
  assert.ok(assertOthersPlayOn(net.run(80), 1));
});

test('machines that are too far apart for one detour leave, and do not stall the rest for ever', () => {
  const net = network(4, { latency: 0.03, options: { timeout: 0.5 } }).run(10);
  net.isCut = (from, to) => Math.abs(from - to) > 1;
  const [, second, third] = net.run(190).machines;
  assert.deepEqual(leavers(second), leavers(third));
  assert.ok(leavers(second).length > 0 && leavers(second).every((player) => player === 0 || player === 3));
  assertAgreement([second, third], 60, net.machines);
});

test('once a link is back, each machine sends one packet a tick to each other again', () => {
  const net = network(3, { latency: 0.03, loss: 0, repeats: 0 }).run(10);
  net.isCut = (from, to) => from + to === 2;
  net.run(90).isCut = () => false;
  let packets = 0;
  net.run(30).tap = () => packets++;
  net.run(50);
  assert.ok(packets > 280 && packets < 310, `${packets}`);
});

for (const players of [2, 3]) {
  test(`of ${players} players, a tab that is throttled to once a second is dropped, and one at 5 fps is not`, () => {
    for (const every of [60, 12]) {
      const net = network(players, { latency: 0.02, options: { timeout: 1.5 } }).run(10);
      net.machines[1].every = every;
      assert.equal(assertOthersPlayOn(net.run(200), 1), every === 60);
    }
  });
}

test('a link that lets a packet through now and then is as good as broken', () => {
  const net = network(3, { latency: 0.02, loss: 0, options: { timeout: 1.5 } }).run(10);
  let frame = 0;
  net.isCut = (from) => from === 0 && frame % 45 !== 0;
  for (; frame < 220; frame++) net.frame();
  assert.ok(assertOthersPlayOn(net, 0));
});

test('machines that all pause together go on together', () => {
  const net = network(3, { latency: 0.02, loss: 0, options: { timeout: 1 } }).run(10);
  for (const machine of net.machines) machine.every = 60;
  assert.deepEqual(net.run(900).machines.flatMap(leavers), []);
});
