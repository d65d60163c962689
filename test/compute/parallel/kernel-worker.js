// Serves kernels, and counts in `tally` the chunks that it runs, or the modules that it refuses or dies on.
import { workerData } from 'node:worker_threads';
import { serve } from 'hookwright/parallel';

const { tally, variant } = workerData;

WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    if (variant !== 'works') Atomics.add(tally, 0, 1);
    if (variant === 'refuses') throw new WebAssembly.CompileError('not allowed here');
    if (variant === 'dies') process.exit(3);
    const counted = (routine) => (from, to) => {
      Atomics.add(tally, 0, 1);
      routine(from, to);
    };
    return { exports: Object.values(new Instance(...args).exports).map(counted) };
  },
});

serve([]);
