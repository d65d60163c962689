import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const GAME_FOLDER = fileURLToPath(new URL('../../examples/bullet-hell/', import.meta.url));

/** The game's copy, so that the library itself need not depend on it. */
export const vite = await import(pathToFileURL(createRequire(GAME_FOLDER).resolve('vite')).href);
