import { Button, type Pad, STICK } from './parts.js';

/** By `KeyboardEvent.code`, so that the keys are in the same place on every layout. */
const KEYS = [
  { left: 'KeyA', right: 'KeyD', up: 'KeyW', down: 'KeyS', fire: ['KeyF', 'Space'], dash: ['KeyG', 'ShiftLeft'] },
  { left: 'ArrowLeft', right: 'ArrowRight', up: 'ArrowUp', down: 'ArrowDown', fire: ['KeyK'], dash: ['KeyL'] },
];
const GAME_KEYS = new Set(KEYS.flatMap((keys) => Object.values(keys).flat()));
/** How far a finger must move, in pixels, to push the stick all the way. */
const REACH = 30;

/** The keyboard, and for each player a view on which to drag and a button with which to dash. */
export class Controls {
  /** Called when a player touches a control. */
  onUse = (_player: number): void => {};
  /** Called as a button goes down. It may be up again before `read`, or before the next tick. */
  onPress = (_player: number, _button: number): void => {};
  private readonly held = new Set<string>();
  /** Per player, the fingers on its view, by `pointerId`. The one that came first steers. */
  private readonly drags = KEYS.map(() => new Map<number, { fromX: number; fromY: number; x: number; y: number }>());

  constructor(views: readonly HTMLElement[], dashButtons: readonly HTMLElement[]) {
    addEventListener('keydown', (event) => {
      // A focused slider or checkbox keeps the keys that work it.
      const isForForm = event.target instanceof HTMLInputElement && /^(Arrow|Space)/.test(event.code);
      if (!GAME_KEYS.has(event.code) || isForForm || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.held.add(event.code);
      const player = Object.values(KEYS[0]).flat().includes(event.code) ? 0 : 1;
      this.onUse(player);
      if (KEYS[player].fire.includes(event.code)) this.onPress(player, Button.Fire);
      if (KEYS[player].dash.includes(event.code)) this.onPress(player, Button.Dash);
    });
    addEventListener('keyup', ({ code }) => this.held.delete(code));
    addEventListener('blur', () => this.held.clear());
    for (const [player, view] of views.entries()) {
      this.listenForDrags(view, player);
      dashButtons[player].addEventListener('pointerdown', () => {
        this.onUse(player);
        this.onPress(player, Button.Dash);
      });
    }
  }

  private listenForDrags(view: HTMLElement, player: number): void {
    const drags = this.drags[player];
    view.addEventListener('pointerdown', ({ pointerId: id, clientX: fromX, clientY: fromY }) => {
      view.setPointerCapture(id);
      drags.set(id, { fromX, fromY, x: 0, y: 0 });
      this.onUse(player);
      this.onPress(player, Button.Fire);
    });
    view.addEventListener('pointermove', ({ pointerId, clientX, clientY }) => {
      const drag = drags.get(pointerId);
      if (!drag) return;
      const length = Math.max(REACH, Math.hypot(clientX - drag.fromX, clientY - drag.fromY));
      drag.x = (clientX - drag.fromX) / length;
      drag.y = (clientY - drag.fromY) / length;
      // The stick's centre follows the finger, so that turning round is as quick as setting off.
      drag.fromX = clientX - drag.x * REACH;
      drag.fromY = clientY - drag.y * REACH;
    });
    view.addEventListener('lostpointercapture', ({ pointerId }) => drags.delete(pointerId));
  }

  /** A finger on the view fires as well as steers. */
  read(player: number, pad: Pad): void {
    const { left, right, up, down, fire, dash } = KEYS[player];
    const isDown = (code: string): boolean => this.held.has(code);
    const [drag] = this.drags[player].values();
    pad.x = Math.round(STICK * (drag?.x ?? +isDown(right) - +isDown(left)));
    pad.y = Math.round(STICK * (drag?.y ?? +isDown(down) - +isDown(up)));
    pad.buttons = (drag || fire.some(isDown) ? Button.Fire : 0) | (dash.some(isDown) ? Button.Dash : 0);
  }
}
