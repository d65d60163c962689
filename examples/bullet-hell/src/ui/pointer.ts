import { HALF_HEIGHT, HALF_WIDTH } from '../game/components.js';
import { element } from './page.js';

/** In pixels. A finger that lands this near the ship would hide it, so the ship moves to this far above the finger. */
const FINGER = 44;

export interface Point {
  x: number;
  y: number;
}

/** Where a pointer is in the field's units, and how many of those a pixel is. */
export function fieldPoint({ clientX, clientY }: MouseEvent): Point & { pixel: number } {
  const { left, top, width } = element('field').getBoundingClientRect();
  const pixel = (2 * HALF_WIDTH) / width;
  return { x: (clientX - left) * pixel - HALF_WIDTH, y: HALF_HEIGHT - (clientY - top) * pixel, pixel };
}

/**
 * The ship flies to a mouse. A finger moves it as on a touchpad, from anywhere on or around the field.
 * The result gives the place that the ship should make for, or null if nothing is pressed.
 */
export function listenToPointer(findShip: () => Point | undefined): () => Point | null {
  const stage = element('stage');
  /** Where each pressed pointer last was, oldest first. Only the oldest steers. */
  const pressed = new Map<number, Point>();
  const goal = { x: 0, y: 0 };

  const aim = (x: number, y: number): void => {
    goal.x = Math.max(-HALF_WIDTH, Math.min(HALF_WIDTH, x));
    goal.y = Math.max(-HALF_HEIGHT, Math.min(HALF_HEIGHT, y));
  };

  stage.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || element('banner').contains(event.target as Node)) return;
    const at = fieldPoint(event);
    stage.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, at);
    if (pressed.size > 1) return;
    const ship = findShip() ?? at;
    const reach = FINGER * at.pixel;
    if (event.pointerType === 'mouse') aim(at.x, at.y);
    else aim(ship.x, Math.hypot(at.x - ship.x, at.y - ship.y) < reach ? at.y + reach : ship.y);
  });

  stage.addEventListener('pointermove', (event) => {
    const last = pressed.get(event.pointerId);
    if (last === undefined) return;
    const at = fieldPoint(event);
    pressed.set(event.pointerId, at);
    if (event.pointerId !== pressed.keys().next().value) return;
    if (event.pointerType === 'mouse') aim(at.x, at.y);
    else aim(goal.x + at.x - last.x, goal.y + at.y - last.y);
  });

  for (const type of ['pointerup', 'pointercancel'] as const) {
    stage.addEventListener(type, (event) => pressed.delete(event.pointerId));
  }
  // A finger that rests would open the browser's menu.
  stage.addEventListener('contextmenu', (event) => pressed.size > 0 && event.preventDefault());

  return () => (pressed.size > 0 ? goal : null);
}
