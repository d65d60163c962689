const MOVES = { w: 'up', a: 'left', s: 'down', d: 'right' } as const;
const ARROWS = { arrowup: 'up', arrowleft: 'left', arrowdown: 'down', arrowright: 'right' } as const;
/** Each of these presses the button with that id. */
const SHORTCUTS = { p: 'pause', r: 'restart', k: 'save', l: 'load', i: 'inspect', y: 'replace', n: 'keep' } as const;
const KEYS = { ...MOVES, ...ARROWS, ...SHORTCUTS, ' ': 'fire', shift: 'slow' } as const;

export type Action = (typeof KEYS)[keyof typeof KEYS];

const lookUp = (table: Partial<Record<string, Action>>, key: string): Action | undefined => table[key];

/** A key does what the page says of the letter that it types, wherever the keyboard's layout puts it. */
function actionOf({ key, code }: KeyboardEvent): Action | undefined {
  const place = code.replace(/^Key/, '').toLowerCase();
  // A layout with no Latin letters goes by their usual places. So does flying, on keys that mean nothing else.
  const foreign = /^[^\p{ASCII}\p{Script=Latin}]$/u.test(key);
  return lookUp(KEYS, key.toLowerCase()) ?? lookUp(foreign ? KEYS : MOVES, place);
}

/** What has the focus, even in the inspector's shadow root. */
function focused(): HTMLElement | null {
  const outer = document.activeElement;
  const inner = outer?.shadowRoot?.activeElement ?? outer;
  return inner instanceof HTMLElement && inner !== document.body ? inner : null;
}

function takesText(control: HTMLElement | null): boolean {
  return control instanceof HTMLInputElement && control.type === 'text';
}

/** Whether a control that was reached with Tab has its own use for this key. */
function keeps(control: HTMLElement, key: string): boolean {
  if (takesText(control) || key === ' ') return true;
  return key.startsWith('Arrow') && !control.matches('button, summary, [type=checkbox]');
}

/** Shares the keyboard between the game and the page's controls. The result says whether a key for `action` is down. */
export function listenToKeys(): (action: Action) => boolean {
  // By `code`, since Shift can change a key's letter between its press and its release.
  const held = new Map<string, Action>();

  const press = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') focused()?.blur();
    // A held Enter would press the focused button again and again.
    if (event.key === 'Enter' && event.repeat) event.preventDefault();
    const action = event.key === 'Escape' ? 'keep' : actionOf(event);
    const control = focused();
    if (action === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    if (control !== null && keeps(control, event.key)) return;
    event.preventDefault();

    const button = document.getElementById(action);
    if (button === null) {
      held.set(event.code, action);
      // Whoever flies wants Space to fire. Shift alone may be the start of Shift+Tab.
      if (action !== 'slow') control?.blur();
    } else if (!event.repeat && !button.closest('[hidden], [inert]')) {
      button.click();
    }
  };
  // Before any control, so that none can keep Escape to itself.
  addEventListener('keydown', press, { capture: true });
  addEventListener('keyup', (event) => held.delete(event.code));
  addEventListener('blur', () => held.clear());

  // A control that was used with the pointer gives the keyboard back. A slider that is dragged gets no click.
  for (const type of ['pointerup', 'click'] as const) {
    addEventListener(type, (event) => {
      const byKeyboard = type === 'click' && event.detail === 0;
      if (!byKeyboard && !takesText(focused())) focused()?.blur();
    });
  }

  return (action) => {
    for (const other of held.values()) if (other === action) return true;
    return false;
  };
}
