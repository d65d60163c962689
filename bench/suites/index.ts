/** Every other file in this folder exports a suite. None may import our package: see `loadBundled`. */
import { readdirSync } from 'node:fs';
import { BENCH } from '../harness/packages.js';
import type { Suite } from '../harness/suite.js';

const FIRST = ['army', 'core', 'everyday', 'batches', 'stress', 'weak-spots', 'footprint', 'parallel', 'snapshot'];

const names = readdirSync(new URL('suites/', BENCH))
  .filter((file) => file.endsWith('.ts') && file !== 'index.ts')
  .map((file) => file.slice(0, -'.ts'.length))
  .sort();
const ordered = new Set([...FIRST.filter((name) => names.includes(name)), ...names]);
const modules = await Promise.all([...ordered].map((name) => import(`./${name}.js`)));

export const SUITES: readonly Suite[] = modules.flatMap((module) => Object.values<Suite>(module));
