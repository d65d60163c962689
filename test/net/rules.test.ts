// The arena's rules need neither Colyseus nor a socket, so `npm test` runs these.
import assert from 'node:assert/strict';
import { related } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { Game, REWIND_TICKS } from '../../examples/arena/src/game/index.js';
import { addPlayer } from '../../examples/arena/src/game/players.js';
import { BOLT_INPUTS, IDLE, TOP_SPEED } from '../../examples/arena/src/shared/flight.js';
import {
  Bolt,
  Downed,
  Flies,
  Gem,
  Gun,
  Hold,
  Player,
  Position,
  Ship,
} from '../../examples/arena/src/shared/protocol.js';
import { ARENA_RADIUS, TICKS_PER_SECOND } from '../../examples/arena/src/shared/rules.js';

function duel() {
  const game = new Game({ entities: 0, bots: 0 });
  const { world } = game;
  const [ann, bob] = ['Ann', 'Bob'].map((name) => addPlayer(world, name, false));
  const shipOf = (player) => related(world, player, Flies)[0];
  world.set(shipOf(ann), Position, { x: -100, y: 0 });
  world.set(shipOf(bob), Position, { x: 100, y: 0 });
  function run(ticks, input = IDLE) {
    for (let k = 0; k < ticks; k++) {
      game.play(ann, input);
      game.step();
    }
  }
  return { game, world, ann, bob, shipOf, run };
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
  const firing = { ...IDLE, aimX: 1, fire: true };
  run(3 * TICKS_PER_SECOND, firing);
  assert.deepEqual(downed, []);
  for (let k = 0; k < 200 && downed.length === 0; k++) run(1, firing);
  assert.deepEqual(downed, [[ann, bob, 5]]);
  assert.deepEqual([shipOf(bob), world.query(Gem).count()], [undefined, 5]);
  run(2 * TICKS_PER_SECOND);
  assert.ok(world.isAlive(shipOf(bob)));
});

test('a full room stays within its capacity and its wall, and the bots score', () => {
  const game = new Game({ entities: 50, bots: 6 });
  const { world } = game;
  const people = Array.from({ length: 8 }, () => addPlayer(world, 'Pilot', false));
  for (let tick = 0; tick < 3000; tick++) {
    for (const [k, one] of people.entries()) {
      game.play(one, { ...IDLE, moveX: Math.cos(k + tick / 90), moveY: Math.sin(k + tick / 90), fire: true });
      world.set(one, Hold, { gems: 12 });
      for (const ship of related(world, one, Flies)) world.set(ship, Gun, { energy: 100 });
    }
    game.step();
  }
  audit(world);
  for (const one of world.query(Position)) {
    assert.ok(Math.hypot(world.get(one, Position).x, world.get(one, Position).y) < ARENA_RADIUS + 70);
  }
  assert.ok([...world.query(Player)].some((one) => world.get(one, Player).isBot && world.get(one, Player).score > 0));
});

test('a shot is tested against the tick that its player saw, and none further back than the limit', () => {
  /** Bob leaves the line of fire, and Ann's bolt gets there some ticks later. */
  function isHit(ticksLater, seenOf) {
    const { game, world, ann, bob, shipOf, run } = duel();
    world.set(shipOf(bob), Position, { x: -60 });
    run(4 * TICKS_PER_SECOND);
    const lastInLine = game.tick;
    world.set(shipOf(bob), Position, { y: 100 });
    run(ticksLater - 1);
    run(1, { ...IDLE, fire: true });
    game.play(ann, IDLE, seenOf(lastInLine, game.tick));
    return world.get(shipOf(bob), Ship).hull < 4;
  }
  assert.ok(isHit(REWIND_TICKS - 1, (then) => then));
  assert.ok(!isHit(REWIND_TICKS - 1, (_, now) => now));
  for (const lie of [(then) => then, () => 0, () => -1e300, () => 1e300, () => Number.NaN]) {
    assert.ok(!isHit(REWIND_TICKS + 1, lie), `${lie}`);
  }
});

test('no input flies a ship faster than its top speed', () => {
  for (const moveX of [1, 1.5, 3e38]) {
    const { world, ann, shipOf, run } = duel();
    run(20, { ...IDLE, moveX, moveY: moveX });
    const from = world.get(shipOf(ann), Position);
    run(1, { ...IDLE, moveX, moveY: moveX });
    const to = world.get(shipOf(ann), Position);
    assert.ok(Math.abs(Math.hypot(to.x - from.x, to.y - from.y) - TOP_SPEED) < 0.1);
  }
});

test('a bolt goes even if its shooter sends no more inputs', () => {
  const { game, world, run } = duel();
  run(1, { ...IDLE, fire: true });
  assert.equal(world.query(Bolt).count(), 1);
  for (let k = 0; k < 2 * BOLT_INPUTS; k++) game.step();
  assert.equal(world.query(Bolt).count(), 0);
});

test.run();
