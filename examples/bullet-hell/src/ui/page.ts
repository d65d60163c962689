/** The element of index.html with this id. */
export function element<Kind extends HTMLElement>(id: string): Kind {
  const found = document.getElementById(id);
  if (found === null) throw new Error(`The page has no element with the id "${id}".`);
  return found as Kind;
}

/** Leaves the page alone if the text is already there, since most calls come once a frame. */
export function show(id: string, value: string | number): void {
  const text = typeof value === 'number' ? whole.format(value) : value;
  const target = element(id);
  if (target.textContent !== text) target.textContent = text;
}

/** Writes the status line, in the colour of its tone. */
export function tell(text: string, tone: 'success' | 'failure' | 'plain' = 'plain'): void {
  show('status', text);
  element('status').className = tone;
}

/** Runs `act` when the button is pressed. */
export function onPress(id: string, act: () => void): void {
  const button = element<HTMLButtonElement>(id);
  button.addEventListener('click', () => act());
  // A browser makes no click of a tap while another finger is down, as the one that flies the ship is.
  button.addEventListener('touchend', (event) => {
    const { clientX, clientY } = event.changedTouches[0];
    if (event.touches.length === 0 || !button.contains(document.elementFromPoint(clientX, clientY))) return;
    if (event.cancelable) event.preventDefault();
    button.click();
  });
}

const upright = matchMedia('(orientation: portrait)');

/** Has the menu lie under the field when there is no room beside it. One CSS rule cannot cover both cases. */
export function arrange(): void {
  const { classList } = document.body;
  classList.toggle('strip', upright.matches || classList.contains('inspecting'));
  upright.onchange = arrange;
}

export const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
