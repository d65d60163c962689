export { type Copier, copier } from './copier.js';
export type { Mismatch } from './diff.js';
export { effect } from './effect.js';
export { type Netplay, netplay } from './netplay/netplay.js';
export type { TimelineOptions } from './options.js';
export { type Timeline, timeline } from './timeline.js';
