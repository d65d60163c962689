import type { Suite } from '../harness/suite.js';
import { core } from './core.js';
import { footprint } from './footprint.js';
import { parallel } from './parallel.js';
import { snapshot } from './snapshot.js';
import { weakSpots } from './weak-spots.js';

export const SUITES: readonly Suite[] = [core, weakSpots, footprint, parallel, snapshot];
