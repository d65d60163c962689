// A worker's entry: Node cannot load TypeScript in a worker until tsx is registered there.
import { workerData } from 'node:worker_threads';
import { register } from 'tsx/esm/api';

register({ tsconfig: process.env.TSX_TSCONFIG_PATH });
await import(workerData.module);
