import { type App, type Entity, FixedUpdate, system } from 'hookwright';
import { Controls, HALF_HEIGHT, HALF_WIDTH, Player, Position } from '../game/components.js';
import { steerPlayer } from '../game/player.js';
import { element } from './page.js';

/** Turns the keyboard and the pointer into `Controls`. */
export function input(app: App): void {
  const held = new Set<string>();
  const pointer = { down: false, x: 0, y: 0 };
  const field = element('field');

  addEventListener('keydown', (event) => {
    // These keys belong to the control that has the focus. With none, they would scroll the page.
    if (/^(Space|Arrow)/.test(event.code)) {
      if (event.target !== document.body) return;
      event.preventDefault();
    }
    held.add(event.code);
  });
  addEventListener('keyup', (event) => held.delete(event.code));
  addEventListener('blur', () => held.clear());

  for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel'] as const) {
    field.addEventListener(type, (event) => {
      if (type === 'pointerdown') field.setPointerCapture(event.pointerId);
      pointer.down = event.buttons === 1;
      pointer.x = HALF_WIDTH * ((2 * event.offsetX) / field.clientWidth - 1);
      pointer.y = HALF_HEIGHT * (1 - (2 * event.offsetY) / field.clientHeight);
    });
  }

  const either = (one: string, other: string): number => (held.has(one) || held.has(other) ? 1 : 0);

  const readInput = system(
    'readInput',
    (world) => {
      const controls = world.resource(Controls);
      const players = world.query(Player);
      const at = world.columns(Position);

      const read = (_: Entity, slot: number): void => {
        const x = pointer.down ? pointer.x - at.x[slot] : either('ArrowRight', 'KeyD') - either('ArrowLeft', 'KeyA');
        const y = pointer.down ? pointer.y - at.y[slot] : either('ArrowUp', 'KeyW') - either('ArrowDown', 'KeyS');
        const scale = (either('ShiftLeft', 'ShiftRight') ? 0.4 : 1) / Math.max(1, Math.hypot(x, y));
        controls.x = x * scale;
        controls.y = y * scale;
        controls.fire = pointer.down || held.has('Space');
      };
      return () => players.each(read);
    },
    { before: [steerPlayer] },
  );
  app.addSystems(FixedUpdate, readInput);
}
