import assert from 'node:assert/strict';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { seededRandom } from '../../support/worlds.js';
import { Bullet, LISTED, Match, Position, RATE, Velocity } from './shooter.js';

const FIRST_SEED = Number(process.env.SEED ?? 1);
const MINUTE = 60 * RATE;
const randomOf = (seed) => seededRandom(Math.imul(seed, 0x9e3779b1));
const sum = (match, count) => match.players.reduce((total, player) => total + count(player), 0);

test('eight players move at once, are never corrected, and score the hits that they see', () => {
  const match = new Match({ players: 8, random: randomOf(FIRST_SEED) });
  match.play(MINUTE);
  match.settle();
  const { share, seen } = match.hits();
  assert.ok(share >= 0.98 && seen > 500, `${share} of ${seen}`);
  for (const player of match.players) {
    assert.equal(player.prediction.corrections, 0);
    assert.ok(player.movesAtOnce > MINUTE / 2 && player.departures > 1000 && player.eventsHeard >= seen * share);
    assert.ok(player.hooks.size > 200);
    for (const calls of player.hooks.values()) assert.deepEqual(calls, [1, 1]);
  }
});

test('with no rewinding, many of those hits miss', () => {
  const match = new Match({ players: 4, random: randomOf(FIRST_SEED), rewinds: false });
  match.play(MINUTE / 4);
  assert.ok(match.hits().share < 0.8);
});

test('a player that is pushed agrees with the server one round trip later', () => {
  const match = new Match({ players: 2, random: randomOf(FIRST_SEED), loss: false });
  const [pushed, other] = match.players;
  match.play(RATE);
  for (let pushes = 1; pushes <= 10; pushes++) {
    match.play(1, () => match.world.set(pushed.ship, Velocity, { x: 40, y: -40 }));
    match.play(1);
    const first = pushed.number;
    const guess = pushed.predicted.get(first);
    match.play(5);
    assert.deepEqual([guess, pushed.prediction.corrections], [pushed.actual.get(first), pushes]);
  }
  assert.equal(other.prediction.corrections, 0);
});

function assertSettled(match) {
  match.settle();
  for (const { world, remote, hooks } of match.players) {
    audit(world);
    assert.deepEqual([world.entityCount, world.query(Bullet).count()], [match.world.entityCount, 0]);
    for (const entity of match.world.query(Position)) {
      for (const type of LISTED.filter((one) => match.world.has(entity, one))) {
        const here = world.get(remote.localOf(entity), type);
        for (const [name, value] of Object.entries(match.world.get(entity, type)))
          assert.ok(Math.abs(here[name] - value) <= 1 / 32, `${type.name}.${name} is ${here[name]}, not ${value}`);
      }
    }
    for (const [added, removed] of hooks.values()) assert.equal(added, removed);
  }
}

test("each bullet's hooks fire once and none is left, through refused shots, reconnections and deaths in flight", () => {
  const random = randomOf(FIRST_SEED);
  const match = new Match({ players: 8, random, hull: 10, refuses: () => random(10) === 0 });
  match.play(MINUTE, (tick) => tick % 50 === 0 && match.players[random(8)].reconnect());
  assertSettled(match);
  const calls = match.players.flatMap(({ hooks }) => [...hooks.values()]);
  assert.ok(calls.length > 1500 && sum(match, ({ respawnAt }) => +(respawnAt > 0)) > 5);
  assert.deepEqual(new Set(calls.flat()), new Set([1]));
});

test('random games with skipped writes, resets, pushes and fog end with each client equal to the server', () => {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + (process.env.LONG ? 200 : 2); seed++) {
    const random = randomOf(seed);
    const options = {
      hull: 1 + random(4),
      debug: seed % 2 === 0,
      refuses: () => random(8) === 0,
      skips: () => random(3) === 0,
    };
    const match = new Match({ players: 3, random, ...options });
    const { world, players } = match;
    try {
      match.play(10 * RATE, () => {
        const player = players[random(3)];
        const entity = [...world.query(Position)][random(world.entityCount + 1)];
        if (random(30) === 0) player.reconnect();
        if (entity && random(8) === 0) world.set(entity, Position, { x: random(100) });
        if (entity && random(20) === 0) world.despawn(entity);
        else if (entity) random(3) === 0 ? player.peer.hide(entity) : player.peer.show(entity);
        audit(player.world);
      });
      for (const { peer } of players) for (const entity of world.query(Position)) peer.show(entity);
      assertSettled(match);
    } catch (error) {
      error.message = `With SEED=${seed}: ${error.message}`;
      throw error;
    }
  }
});

test.run();
