// Shapes, in the units of the arena.
import { HEIGHT, PILLARS, WIDTH } from './parts.js';

export type Pen = CanvasRenderingContext2D;

export const COLOURS = ['#3ee0ff', '#ff5c9d'];
export const NAMES = ['Cyan', 'Rose'];
const TURN = 2 * Math.PI;

export function disc(pen: Pen, x: number, y: number, radius: number, fill: string | CanvasGradient): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fillStyle = fill;
  pen.fill();
}

/** `part` of a circle, clockwise from the top. */
export function ring(pen: Pen, x: number, y: number, radius: number, colour: string, width: number, part = 1): void {
  pen.beginPath();
  pen.arc(x, y, radius, -TURN / 4, (part - 0.25) * TURN);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

export function line(pen: Pen, x: number, y: number, toX: number, toY: number, colour: string, width: number): void {
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(toX, toY);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

export function glow(pen: Pen, x: number, y: number, radius: number, colour: string): void {
  const light = pen.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, `${colour}88`);
  light.addColorStop(0.4, `${colour}26`);
  light.addColorStop(1, `${colour}00`);
  disc(pen, x, y, radius, light);
}

export function label(pen: Pen, text: string, x: number, y: number, size: number, colour: string): void {
  pen.font = `800 ${size}px system-ui, sans-serif`;
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  pen.lineJoin = 'round';
  pen.lineWidth = size / 4;
  pen.strokeStyle = '#080a18';
  pen.strokeText(text, x, y);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

export function arena(pen: Pen): void {
  const floor = pen.createLinearGradient(0, 0, WIDTH, 0);
  floor.addColorStop(0, '#0a1c33');
  floor.addColorStop(0.5, '#0d1028');
  floor.addColorStop(1, '#25102f');
  pen.fillStyle = floor;
  pen.fillRect(-5, -5, WIDTH + 10, HEIGHT + 10);
  for (let x = 10; x < WIDTH; x += 10) line(pen, x, 0, x, HEIGHT, '#8fa3ff14', 0.2);
  for (let y = 5; y < HEIGHT; y += 10) line(pen, 0, y, WIDTH, y, '#8fa3ff14', 0.2);
  ring(pen, WIDTH / 2, HEIGHT / 2, 14, '#8fa3ff2e', 0.4);
  for (const { x, y, radius } of PILLARS) {
    glow(pen, x, y, 2 * radius, '#7c6cff');
    disc(pen, x, y, radius, '#151838');
    ring(pen, x, y, radius - 0.3, '#9d92ff', 0.6);
    ring(pen, x, y, radius / 2, '#9d92ff44', 0.4);
  }
}
