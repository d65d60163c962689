// The game's rules, with no renderer. test/browser plays the whole game.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { App, ChildOf, Children, related } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import * as parts from '../../examples/bullet-hell/src/game/components.js';
import { cellAt, Grid, Hitbox } from '../../examples/bullet-hell/src/game/grid.js';
import { game, restart } from '../../examples/bullet-hell/src/game/index.js';
import { loadGame, saveGame, standingOf, standingOfSave } from '../../examples/bullet-hell/src/game/saves.js';

const { Bullet, Controls, Damage, Health, Player, Position, Progress, Settings, Turret } = parts;

function start(settings = {}) {
  const app = new App({ debug: true, onWarning: (code) => assert.fail(code) }).addPlugins(game);
  Object.assign(app.world.resource(Settings), settings);
  restart(app.world);
  const play = (seconds, eachStep = () => {}) => {
    for (let step = 0; step < seconds * 60; step++) {
      app.update(1 / 60);
      eachStep(step / 60);
    }
  };
  return { world: app.world, play };
}

/** Every hitbox is in the cells of its edges, and the grid holds nothing else. */
function checkGrid(world) {
  const grid = world.resource(Grid);
  for (const body of world.query(Hitbox)) {
    const { x, y } = world.get(body, Position);
    const { radius } = world.get(body, Hitbox);
    for (const side of [-radius, radius]) assert.ok(grid[cellAt(x + side, y + side)].has(body));
  }
  assert.deepEqual(new Set(grid.flatMap((cell) => [...cell])), new Set(world.query(Hitbox)));
}

test('damage to a turret reaches its ship, and the turrets die with the ship', () => {
  const { world, play } = start();
  play(0.1);
  const [turret] = world.query(Turret);
  const ship = world.get(turret, ChildOf).target;
  const turrets = related(world, ship, Children);
  const lost = (entity) => world.get(entity, Health).full - world.get(entity, Health).points;

  world.trigger(Damage({ points: 3 }), turret);
  assert.deepEqual([ship, ...turrets].map(lost), [3, 3, 0, 0, 0]);
  world.trigger(Damage({ points: 1000 }), ship);
  assert.ok([ship, ...turrets].every((entity) => !world.isAlive(entity)));
});

test('the grid stays exact through waves of play, a load and a restart', () => {
  const { world, play } = start({ invincible: true });
  const controls = world.resource(Controls);
  controls.fire = true;
  play(45, (seconds) => {
    controls.x = Math.cos(seconds);
    checkGrid(world);
  });
  const held = world.resource(Progress);
  const progress = { ...held };
  assert.ok(progress.wave >= 3, `wave ${progress.wave}`);

  const bytes = saveGame(world);
  restart(world);
  checkGrid(world);
  loadGame(world, bytes);
  checkGrid(world);
  assert.ok(world.query(Hitbox).count() > 0);
  assert.deepEqual(held, progress);
  audit(world);
});

test('a player who sits still loses one life at a time, and then the game', () => {
  const { world, play } = start({ bulletLimit: 5000 });
  const lives = new Set();
  play(30, () => lives.add([...world.query(Player)].map((player) => world.get(player, Health).points)[0] ?? 0));
  assert.deepEqual([...lives], [3, 2, 1, 0]);
});

test('a game that version 0.1.0 saved loads, and goes on', () => {
  const { world, play } = start({ invincible: true });
  loadGame(world, readFileSync(new URL('./fixtures/bullet-hell-0.1.0.bin', import.meta.url)));
  assert.deepEqual([standingOf(world), world.entityCount], [{ score: 960, wave: 1, lives: 2 }, 491]);
  play(0.5);
  checkGrid(world);
});

test('a save tells how far it got, and the game in play is left alone', () => {
  const { world, play } = start();
  play(0.1);
  world.resource(Progress).score = 70;
  world.trigger(Damage, world.query(Player).single());
  const bytes = saveGame(world);
  restart(world);
  assert.deepEqual(standingOfSave(bytes), { wave: 1, score: 70, lives: 2 });
  assert.deepEqual(standingOf(world), { wave: 0, score: 0, lives: 3 });
  assert.throws(() => standingOfSave(bytes.subarray(0, 100)), { name: 'EcsError' });
});

test('the bullets reach their limit and never pass it', () => {
  const { world, play } = start({ bulletLimit: 100_000 });
  let most = 0;
  play(8, () => {
    most = Math.max(most, world.query(Bullet).count());
  });
  assert.ok(most > 99_000 && most <= 100_000, `${most} bullets`);
});

test.run();
