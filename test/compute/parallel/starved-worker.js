// Serves the test jobs on a thread that is refused any large array.
import './worker.js';

globalThis.Float64Array = new Proxy(Float64Array, {
  construct(Type, args) {
    if (args[0] > 1000) throw new RangeError('Array buffer allocation failed');
    return new Type(...args);
  },
});
