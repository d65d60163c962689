// Preloaded into the stress test: the hook that FAULT names misses its tenth call.
import { World } from 'hookwright';

const phase = process.env.FAULT;
const { registerHooks } = World.prototype;

World.prototype.registerHooks = function (component, hooks) {
  let calls = 0;
  const faulty = (world, context) => {
    if (++calls !== 10) hooks[phase](world, context);
  };
  registerHooks.call(this, component, { ...hooks, [phase]: faulty });
};
