const TIMER_PERIOD_MS = 16.667;

/**
 * Calls `frame` by requestAnimationFrame, with the display's time in milliseconds, or by timer where there is none,
 * until the result is called.
 */
export function startFrames(frame: (began?: number) => void): () => void {
  const animated = typeof requestAnimationFrame === 'function';
  let due = performance.now();
  let request = 0;
  const schedule = (): void => {
    if (animated) {
      request = requestAnimationFrame(tick);
    } else {
      const now = performance.now();
      due = Math.max(now, due + TIMER_PERIOD_MS);
      request = setTimeout(tick, due - now) as unknown as number;
    }
  };
  // The next frame is asked for first, so that `frame` can cancel it.
  const tick = (began?: number): void => {
    schedule();
    frame(began);
  };
  schedule();
  return () => (animated ? cancelAnimationFrame(request) : clearTimeout(request));
}
