// Makes the host refuse memory. The library must take its typed arrays from the global constructors at each use.
import { Arena } from '../../src/core/storage/arena.js';

const NAMES = ['Float32Array', 'Float64Array', 'Int8Array', 'Uint8Array', 'Int16Array', 'Int32Array', 'Uint32Array'];

/** Runs `run`, and refuses each allocation whose number, from 0, `isRefused` picks. Returns how many there were. */
export function withRefusals(isRefused, run) {
  let count = 0;
  const ask = () => {
    if (isRefused(count++)) throw new RangeError('Array buffer allocation failed');
  };
  const real = NAMES.map((name) => globalThis[name]);
  const { allocate } = Arena.prototype;
  Arena.prototype.allocate = function (Type, length) {
    const refusing = new Proxy(Type, { construct: (_, args) => ask() ?? new Type(...args) });
    return allocate.call(this, refusing, length);
  };
  NAMES.forEach((name, k) => {
    // A view of a buffer takes no memory.
    const construct = (Type, args) => (typeof args[0] === 'number' && ask()) || new Type(...args);
    globalThis[name] = new Proxy(real[k], { construct });
  });
  try {
    run();
  } finally {
    Arena.prototype.allocate = allocate;
    NAMES.forEach((name, k) => {
      globalThis[name] = real[k];
    });
  }
  return count;
}
