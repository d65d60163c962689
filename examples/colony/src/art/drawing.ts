/** A picture as SVG, for both Pixi and the page. It stands on its origin, and is drawn 40 units to a metre. */
export interface Drawing {
  readonly box: readonly [left: number, top: number, width: number, height: number];
  readonly url: string;
}

export const UNITS_PER_METRE = 40;

export function drawing(box: Drawing['box'], ...shapes: string[]): Drawing {
  const size = `width="${box[2]}" height="${box[3]}" viewBox="${box.join(' ')}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} stroke-linecap="round" stroke-linejoin="round">${shapes.join('')}</svg>`;
  return { box, url: `data:image/svg+xml,${encodeURIComponent(svg)}` };
}

export const fill = (color: string, path: string): string => `<path fill="${color}" d="${path}"/>`;

export const line = (color: string, width: number, path: string): string =>
  `<path fill="none" stroke="${color}" stroke-width="${width}" d="${path}"/>`;

export const oval = (color: string, x: number, y: number, rx: number, ry = rx): string =>
  `<ellipse fill="${color}" cx="${x}" cy="${y}" rx="${rx}" ry="${ry}"/>`;

export const shadow = (radius: number): string => oval('#17402e38', 2, 1, radius, radius * 0.4);
