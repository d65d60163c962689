import { useEffect, useRef } from 'react';
import { KEPT_FRAMES, type Show, SYSTEMS } from './show.ts';

const COLOURS = ['#b9a0ff', '#4fc3f7', '#ff8a65', '#81c784', '#ffd54f', '#f48fb1', '#bcaaa4', '#4db6ac'];
const HEIGHT = 160;

/** Stacks the systems' times, a column to a frame, and returns the milliseconds at the top. */
function draw(pen: CanvasRenderingContext2D, { times, frame }: Show): number {
  const totals = times[0].map((_, at) => times.reduce((sum, ring) => sum + ring[at], 0)).sort();
  // The slowest tenth may leave the plot, so that the rest can be read.
  const slow = totals[KEPT_FRAMES - Math.ceil(Math.min(frame, KEPT_FRAMES) / 10)];
  const top = 2 ** Math.ceil(Math.log2(Math.max(0.25, 1.1 * slow)));
  pen.clearRect(0, 0, KEPT_FRAMES, HEIGHT);
  const floors = new Float32Array(KEPT_FRAMES).fill(HEIGHT);
  for (const [k, ring] of times.entries()) {
    pen.fillStyle = COLOURS[k];
    for (let column = 0; column < KEPT_FRAMES; column++) {
      const height = (ring[(frame + column) % KEPT_FRAMES] / top) * HEIGHT;
      floors[column] -= height;
      pen.fillRect(column, floors[column], 1, height);
    }
  }
  return top;
}

export function Plot({ show, medians }: { show: Show; medians?: number[] }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const scale = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    const timer = setInterval(() => {
      const pen = canvas.current?.getContext('2d');
      if (pen && scale.current) scale.current.textContent = `${draw(pen, show)} ms`;
    }, 100);
    return () => clearInterval(timer);
  }, [show]);
  return (
    <figure>
      <figcaption>Simulation time per frame, without drawing</figcaption>
      <div className="plot">
        <canvas ref={canvas} width={KEPT_FRAMES} height={HEIGHT} />
        <span ref={scale} />
      </div>
      <ul>
        {SYSTEMS.map((name, k) => (
          <li key={name} style={{ borderColor: COLOURS[k] }}>
            {name} <output>{medians?.[k].toFixed(2) ?? '–'}</output>
          </li>
        ))}
      </ul>
    </figure>
  );
}
