// The arena's rules need neither Colyseus nor a socket, so `npm test` runs these.
import assert from 'node:assert/strict';
import { related } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { Controls } from '../../examples/arena/src/game/components.js';
import { createGame } from '../../examples/arena/src/game/index.js';
import { addPlayer } from '../../examples/arena/src/game/players.js';
import { Playhead } from '../../examples/arena/src/page/playhead.js';
import { Metronome } from '../../examples/arena/src/server/metronome.js';
import { Downed, Flies, Gem, Hold, Player, Position } from '../../examples/arena/src/shared/protocol.js';
import { ARENA_RADIUS, TICKS_PER_SECOND } from '../../examples/arena/src/shared/rules.js';

function duel() {
  const game = createGame({ entities: 0, bots: 0 });
  const { world } = game;
  const [ann, bob] = ['Ann', 'Bob'].map((name) => addPlayer(world, name, false));
  const shipOf = (player) => related(world, player, Flies)[0];
  world.set(shipOf(ann), Position, { x: -100, y: 0 });
  world.set(shipOf(bob), Position, { x: 100, y: 0 });
  const run = (ticks) => Array.from({ length: ticks }, () => game.step());
  return { world, ann, bob, shipOf, run };
}

test('a gem is picked up by one ship, and scores at its vault', () => {
  const { world, ann, bob, shipOf, run } = duel();
  world.set(shipOf(bob), Position, { x: -100 });
  world.spawn(Gem, Position({ x: -100 }));
  run(1);
  assert.deepEqual([world.get(ann, Hold).gems, world.get(bob, Hold).gems, world.query(Gem).count()], [1, 0, 0]);
  const { vaultX: x, vaultY: y } = world.get(ann, Hold);
  world.set(shipOf(ann), Position, { x, y });
  run(1);
  assert.deepEqual([world.get(ann, Player).score, world.get(ann, Hold).gems], [1, 0]);
});

test('a ship that is shot down once its shield is gone spills its gems, and is replaced', () => {
  const { world, ann, bob, shipOf, run } = duel();
  const downed = [];
  world.observe(Downed, (_, { data }) => downed.push([data.shooter, data.victim, world.get(bob, Hold).gems]));
  world.set(bob, Hold, { gems: 5 });
  world.set(ann, Controls, { aimX: 1, fire: true });
  run(3 * TICKS_PER_SECOND);
  assert.deepEqual(downed, []);
  for (let k = 0; k < 200 && downed.length === 0; k++) run(1);
  assert.deepEqual(downed, [[ann, bob, 5]]);
  assert.deepEqual([shipOf(bob), world.query(Gem).count()], [undefined, 5]);
  run(2 * TICKS_PER_SECOND);
  assert.ok(world.isAlive(shipOf(bob)));
});

test('a full room stays within its capacity and its wall, and the bots score', () => {
  const game = createGame({ entities: 50, bots: 6 });
  const { world } = game;
  const people = Array.from({ length: 8 }, () => addPlayer(world, 'Pilot', false));
  for (let tick = 0; tick < 3000; tick++) {
    for (const [k, one] of people.entries()) {
      world.set(one, Controls, { moveX: Math.cos(k + tick / 90), moveY: Math.sin(k + tick / 90), fire: true });
      world.set(one, Hold, { gems: 12, energy: 100 });
    }
    game.step();
  }
  audit(world);
  for (const one of world.query(Position)) {
    assert.ok(Math.hypot(world.get(one, Position).x, world.get(one, Position).y) < ARENA_RADIUS + 70);
  }
  assert.ok([...world.query(Player)].some((one) => world.get(one, Player).isBot && world.get(one, Player).score > 0));
});

test('the playhead moves evenly between packets, never passes the newest, and jumps after a stall', () => {
  const playhead = new Playhead();
  for (let frame = 0; frame < 600; frame++) {
    const before = playhead.tick;
    playhead.advance(1 / 60, Math.floor(frame / 3));
    if (frame > 120) assert.ok(Math.abs(playhead.tick - before - 1 / 3) < 0.03);
  }
  for (let frame = 0; frame < 60; frame++) playhead.advance(1 / 60, 199);
  assert.ok(playhead.tick <= 199);
  playhead.advance(1 / 60, 500);
  assert.ok(playhead.tick > 497);
});

test('the metronome makes up for a late timer, but not for a stall', () => {
  const metronome = new Metronome(0);
  const due = [49, 101, 260, 270, 300, 5000, 5050].map((now) => metronome.ticksDue(now));
  assert.deepEqual(due, [1, 1, 3, 0, 1, 5, 1]);
});

test.run();
