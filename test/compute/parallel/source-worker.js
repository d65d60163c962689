// As worker.js, but on the source: Node cannot load TypeScript in a worker until tsx is registered there.
import { register } from 'tsx/esm/api';

register({ tsconfig: process.env.TSX_TSCONFIG_PATH });
await import('./worker.js');
