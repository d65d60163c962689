// Serves one job, `probe`, declared in the way that the test names.
import { parentPort, workerData } from 'node:worker_threads';
import { component, f32, f64 } from 'hookwright';
import { job, serve } from 'hookwright/parallel';

const idle = () => () => {};
const Other = component('Other', { x: f32 });
const point = (schema) => ({ point: component('Point', schema) });

const VARIANTS = {
  same: () => job('probe', { writes: point({ x: f32, y: f32 }) }, idle),
  type: () => job('probe', { writes: point({ x: f32, y: f64 }) }, idle),
  order: () => job('probe', { writes: point({ y: f32, x: f32 }) }, idle),
  default: () => job('probe', { writes: point({ x: f32.default(2), y: f32 }) }, idle),
  access: () => job('probe', { reads: point({ x: f32, y: f32 }) }, idle),
  params: () => job('probe', { writes: point({ x: f32, y: f32 }), params: { dt: f32 } }, idle),
  extra: () => job('probe', { writes: point({ x: f32, y: f32 }), uses: [Other] }, idle),
  missing: () => job('other', {}, idle),
  setup: () =>
    job('probe', { writes: point({ x: f32, y: f32 }) }, () => {
      throw new TypeError('no table');
    }),
};

parentPort.postMessage('a message of the user');
serve([VARIANTS[workerData.variant]()]);
