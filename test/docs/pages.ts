import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/programs.js';

export const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8');

/** The README and every page of the manual, as `{ path, text }`. */
export const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: read(path) }));

/** The folder of a file of `src`, inside its wing if it has one. */
export const layerOf = (file) => file.replace(/^(core|gameplay|compute|transfer)[\\/]/, '').split(/[\\/.]/)[0];
