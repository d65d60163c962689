import type { Lag } from '../client/lag.js';

const CHOICES: Lag[] = [
  { delay: 0, jitter: 0 },
  { delay: 100, jitter: 30 },
  { delay: 250, jitter: 80 },
];

/** Returns the lag to add. It starts as `?delay=100&jitter=30` in the address says, and the button changes it. */
export function lagButton(button: HTMLElement): Lag {
  const query = new URLSearchParams(location.search);
  const asked = (name: string, most: number): number => Math.min(most, Math.max(0, Number(query.get(name)) || 0));
  const delay = asked('delay', 1000);
  const lag = { delay, jitter: asked('jitter', delay) };
  const show = (): void => {
    button.textContent = `Added lag: ${lag.delay > 0 ? `${lag.delay} ± ${lag.jitter} ms` : 'none'}`;
  };
  button.addEventListener('click', ({ detail }) => {
    Object.assign(lag, CHOICES.find((choice) => choice.delay > lag.delay) ?? CHOICES[0]);
    show();
    // After a click with a pointer, Space must fire and not press it again.
    if (detail > 0) button.blur();
  });
  show();
  return lag;
}
