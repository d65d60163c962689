export { forOf, get, has, set } from './everyday.js';
export { gameFrame } from './game.js';
export { fragIter, move, packed5, simpleIter } from './iteration.js';
export { saver } from './snapshot.js';
export { stress } from './stress.js';
export { addRemove, entityCycle, hooksCycle, spawnDespawn } from './structure.js';
export { warmUp } from './warm-up.js';
export { churn, countingObserver, manyTypes, oneChange, sparse, tenKinds, wide } from './weak-spots.js';
