import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const exampleFolder = (name) => fileURLToPath(new URL(`../../examples/${name}/`, import.meta.url));

export const GAME_FOLDER = exampleFolder('bullet-hell');

/** The game's copy, so that the library itself need not depend on it. */
export const vite = await import(pathToFileURL(createRequire(GAME_FOLDER).resolve('vite')).href);
