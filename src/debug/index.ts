export { audit } from '../internal/audit.js';
export { describe } from './describe.js';
export { type Inspector, inspect } from './inspector.js';
export { type Trace, trace } from './trace.js';
