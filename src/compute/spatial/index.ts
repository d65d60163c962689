export type { Grid } from '../common/live-grid.js';
export type { Search } from '../common/search.js';
export { grid } from './grid.js';
