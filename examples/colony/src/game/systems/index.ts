export { sail } from './sail.ts';
export { graze, walk } from './walk.ts';
export { work } from './work.ts';
