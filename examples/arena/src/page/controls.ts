import type { Input } from '../shared/flight.js';
import { byId } from './dom.js';

/** How far a finger goes for full speed, in CSS pixels. */
const STICK_REACH = 48;

/** A vector that a finger drags from wherever it lands, or that the mouse holds from the middle of the screen. */
class Stick {
  pointerId: number | null = null;
  x = 0;
  y = 0;
  /** Pressed since the last input was taken. A tap keeps its vector until then, however short it was. */
  isFresh = false;
  private fromX = 0;
  private fromY = 0;

  constructor(private readonly ring: HTMLElement) {}

  press(event: PointerEvent): void {
    const isMouse = event.pointerType === 'mouse';
    this.pointerId = event.pointerId;
    this.isFresh = true;
    this.fromX = isMouse ? innerWidth / 2 : event.clientX;
    this.fromY = isMouse ? innerHeight / 2 : event.clientY;
    this.ring.hidden = isMouse;
    this.ring.style.translate = `${this.fromX}px ${this.fromY}px`;
    this.drag(event);
  }

  drag({ clientX, clientY }: PointerEvent): void {
    const length = Math.max(STICK_REACH, Math.hypot(clientX - this.fromX, clientY - this.fromY));
    this.x = (clientX - this.fromX) / length;
    this.y = (clientY - this.fromY) / length;
    const knob = this.ring.firstElementChild as HTMLElement;
    knob.style.translate = `${this.x * STICK_REACH}px ${this.y * STICK_REACH}px`;
  }

  release(): void {
    this.pointerId = null;
    if (!this.isFresh) this.x = this.y = 0;
    this.ring.hidden = true;
  }

  taken(): void {
    this.isFresh = false;
    if (this.pointerId === null) this.x = this.y = 0;
  }
}

export interface Controls {
  /** What the next input will be, if nothing changes. */
  peek(): Input;
  take(): Input;
}

/** Reads the keys, the mouse and the fingers as one input. Keys go by their place. */
export function listenToControls(field: HTMLElement): Controls {
  const held = new Set<string>();
  /** So that a tap between two inputs still counts, once. */
  const tapped = new Set<string>();
  const move = new Stick(byId('move-stick'));
  const aim = new Stick(byId('aim-stick'));
  const stickOf = ({ pointerId }: PointerEvent): Stick | undefined =>
    [move, aim].find((stick) => stick.pointerId === pointerId);

  addEventListener('keydown', ({ code, ctrlKey, metaKey, altKey, target }) => {
    if (ctrlKey || metaKey || altKey || target instanceof HTMLInputElement) return;
    held.add(code);
    tapped.add(code);
  });
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => {
    held.clear();
    move.release();
    aim.release();
  });
  field.addEventListener('contextmenu', (event) => event.preventDefault());
  field.addEventListener('pointerdown', (event) => {
    const stick = event.pointerType !== 'mouse' && event.clientX < innerWidth / 2 ? move : aim;
    if (stick.pointerId !== null) return;
    field.setPointerCapture(event.pointerId);
    stick.press(event);
  });
  field.addEventListener('pointermove', (event) => stickOf(event)?.drag(event));
  field.addEventListener('pointerup', (event) => stickOf(event)?.release());
  field.addEventListener('pointercancel', (event) => stickOf(event)?.release());

  const key = (...codes: string[]): number => Number(codes.some((code) => held.has(code) || tapped.has(code)));
  function peek(): Input {
    const aimX = aim.x + key('KeyL') - key('KeyJ');
    const aimY = aim.y + key('KeyK') - key('KeyI');
    return {
      moveX: move.x + key('KeyD', 'ArrowRight') - key('KeyA', 'ArrowLeft'),
      moveY: move.y + key('KeyS', 'ArrowDown') - key('KeyW', 'ArrowUp'),
      aimX,
      aimY,
      fire: aim.pointerId !== null || aim.isFresh || aimX !== 0 || aimY !== 0 || key('Space') === 1,
    };
  }
  function take(): Input {
    const input = peek();
    tapped.clear();
    move.taken();
    aim.taken();
    return input;
  }
  return { peek, take };
}
