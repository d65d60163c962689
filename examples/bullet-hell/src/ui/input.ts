import { type App, type Entity, FixedUpdate, system } from 'hookwright';
import { Controls, Player, Position } from '../game/components.js';
import { steerPlayer } from '../game/player.js';
import { listenToKeys } from './keys.js';
import { listenToPointer } from './pointer.js';

/** Turns the keyboard and the pointer into `Controls`. */
export function input(app: App): void {
  const { world } = app;
  const controls = world.resource(Controls);
  const players = world.query(Player);
  const at = world.columns(Position);
  const held = listenToKeys();
  const pointerGoal = listenToPointer(() => (players.count() > 0 ? world.get(players.single(), Position) : undefined));

  const read = (_: Entity, slot: number): void => {
    const goal = pointerGoal();
    const x = goal ? goal.x - at.x[slot] : Number(held('right')) - Number(held('left'));
    const y = goal ? goal.y - at.y[slot] : Number(held('up')) - Number(held('down'));
    const scale = (held('slow') ? 0.4 : 1) / Math.max(1, Math.hypot(x, y));
    controls.x = x * scale;
    controls.y = y * scale;
    controls.fire = goal !== null || held('fire');
  };
  app.addSystems(
    FixedUpdate,
    system('readInput', () => () => players.each(read), { before: [steerPlayer] }),
  );
}
