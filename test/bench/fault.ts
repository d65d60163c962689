// Preloaded into the stress test. FAULT names a hook that misses its tenth call, or an allocation that is refused.
import { EcsError, World } from 'hookwright';

const fault = process.env.FAULT;
const { registerHooks } = World.prototype;

World.prototype.registerHooks = function (component, hooks) {
  if (fault === 'arena') throw new EcsError('OUT_OF_MEMORY', 'The host refused.');
  if (fault === 'array') new ArrayBuffer(2 ** 50);
  let calls = 0;
  const faulty = (world, context) => {
    if (++calls !== 10) hooks[fault](world, context);
  };
  registerHooks.call(this, component, { ...hooks, [fault]: faulty });
};
