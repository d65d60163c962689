// How each thing looks. Every function draws in the arena's units, and leaves the transform as it found it.
import { FULL_HULL, SHIP_RADIUS, VAULT_RADIUS } from '../shared/rules.js';

export type Pen = CanvasRenderingContext2D;

export const GEM_HUE = 160;
export const VAULT_HUE = 42;

export function color(hue: number, lightness: number = 66, alpha: number = 1): string {
  return `hsl(${hue} 100% ${lightness}% / ${alpha})`;
}

export function circle(pen: Pen, x: number, y: number, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

const glows = new Map<number, HTMLCanvasElement>();

/** A picture made once per hue, which is far cheaper than `shadowBlur`. */
export function drawGlow(pen: Pen, x: number, y: number, radius: number, hue: number): void {
  let glow = glows.get(hue);
  if (!glow) {
    glow = Object.assign(document.createElement('canvas'), { width: 64, height: 64 });
    const inner = glow.getContext('2d') as Pen;
    const fade = inner.createRadialGradient(32, 32, 0, 32, 32, 32);
    for (const at of [0, 0.25, 0.5, 0.75, 1]) fade.addColorStop(at, color(hue, 60, 0.6 * (1 - at) ** 2));
    inner.fillStyle = fade;
    inner.fillRect(0, 0, 64, 64);
    glows.set(hue, glow);
  }
  pen.drawImage(glow, x - radius, y - radius, 2 * radius, 2 * radius);
}

function fillAt(pen: Pen, x: number, y: number, angle: number, ...layers: [Path2D, string][]): void {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  for (const [path, fill] of layers) {
    pen.fillStyle = fill;
    pen.fill(path);
  }
  pen.restore();
}

const GEM = new Path2D('M0-11 8 0 0 11-8 0z');
const FACET = new Path2D('M0-11 8 0 0 2z');
const WINGS = new Path2D('M24 0-16 18-9 0-16-18z');
const SHADE = new Path2D('M24 0-16 18-9 0z');
const CANOPY = new Path2D('M12 0 0 4-3 0 0-4z');
const FLAMES = ['M-10 5-32 0-10-5z', 'M-10 5-25 0-10-5z'].map((outline) => new Path2D(outline));
const STREAK = new Path2D('M12 0 6 4-30 0 6-4z');
const POINTER = new Path2D('M12 0-6 9-2 0-6-9z');

export function drawGem(pen: Pen, x: number, y: number, phase: number): void {
  drawGlow(pen, x, y, 30 + 5 * Math.sin(3 * phase), GEM_HUE);
  fillAt(pen, x, y, 0.4 * Math.sin(phase), [GEM, color(GEM_HUE, 52)], [FACET, color(GEM_HUE, 88)]);
}

export function drawBolt(pen: Pen, x: number, y: number, angle: number, hue: number): void {
  drawGlow(pen, x, y, 34, hue);
  fillAt(pen, x, y, angle, [STREAK, color(hue, 84)]);
}

export function drawShip(pen: Pen, x: number, y: number, angle: number, hue: number, seconds: number): void {
  drawGlow(pen, x, y, 62, hue);
  const flame = FLAMES[Math.floor(seconds * 16) % 2];
  fillAt(pen, x, y, angle, [flame, '#ffe2a8'], [WINGS, color(hue, 70)], [SHADE, color(hue, 46)], [CANOPY, '#fff']);
}

export function drawShield(pen: Pen, x: number, y: number, hue: number): void {
  circle(pen, x, y, SHIP_RADIUS + 12);
  pen.strokeStyle = color(hue, 85, 0.7);
  pen.lineWidth = 2;
  pen.stroke();
}

export function drawLabel(pen: Pen, x: number, y: number, name: string, hull: number, hue: number): void {
  pen.fillStyle = color(hue, 84);
  pen.fillText(name, x, y - 46);
  for (let k = 0; k < FULL_HULL; k++) {
    pen.fillStyle = k < hull ? color(hue) : '#ffffff28';
    pen.fillRect(x + 11 * (k - FULL_HULL / 2) + 1, y - 39, 9, 4);
  }
}

export function drawRock(pen: Pen, x: number, y: number, radius: number): void {
  const corners = 11;
  const corner = (k: number, size: number, shift: number): void => {
    const angle = radius + (2 * Math.PI * k) / corners;
    const reach = size * (1.02 + 0.06 * Math.sin(k * k + radius));
    pen.lineTo(x - shift + reach * Math.cos(angle), y - shift + reach * Math.sin(angle));
  };
  for (const [size, fill] of [[1, '#222c55'] as const, [0.78, '#2f3c6e'] as const, [0.42, '#3a4a84'] as const]) {
    pen.beginPath();
    for (let k = 0; k < corners; k++) corner(k, radius * size, (radius * (1 - size)) / 3);
    pen.closePath();
    pen.fillStyle = fill;
    pen.fill();
    if (size < 1) continue;
    pen.strokeStyle = '#6379c4';
    pen.lineWidth = 2;
    pen.stroke();
  }
}

export function drawVault(pen: Pen, x: number, y: number, seconds: number): void {
  drawGlow(pen, x, y, 1.7 * VAULT_RADIUS, VAULT_HUE);
  pen.strokeStyle = pen.fillStyle = color(VAULT_HUE, 72);
  pen.lineWidth = 4;
  for (let k = 0; k < 6; k++) {
    pen.beginPath();
    pen.arc(x, y, VAULT_RADIUS, seconds + (k * Math.PI) / 3, seconds + (k * Math.PI) / 3 + 0.7);
    pen.stroke();
  }
  pen.fillText('your vault', x, y + 5);
}

/** An arrow that circles our ship, and points to the vault. */
export function drawCompass(pen: Pen, x: number, y: number, angle: number): void {
  fillAt(pen, x + 84 * Math.cos(angle), y + 84 * Math.sin(angle), angle, [POINTER, color(VAULT_HUE, 68, 0.9)]);
}
