export { atan2, cos, exp, log, sin } from './functions.js';
