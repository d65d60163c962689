// One fountain in two libraries. Both rows of the table are the same.
import { runWithBitecs } from './with-bitecs.js';
import { runWithHookwright } from './with-hookwright.js';

const SEED = 1;
const FRAMES = 600;

console.table({ bitECS: runWithBitecs(SEED, FRAMES), hookwright: runWithHookwright(SEED, FRAMES) });
