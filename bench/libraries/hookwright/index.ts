export { forOf, get, has, set, setOne } from './everyday.js';
export { move } from './iteration.js';
export { saver } from './snapshot.js';
export { addRemove, entityCycle, hooksCycle, spawnDespawn } from './structure.js';
export { warmUp } from './warm-up.js';
export { manyTypes, oneChange, sparse } from './weak-spots.js';
