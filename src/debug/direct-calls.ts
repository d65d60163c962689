import type { WorldMethods } from '../core/api/world.js';

type Method = (this: WorldMethods, ...args: unknown[]) => unknown;
type Methods = Record<string, Method>;

const STRUCTURAL = ['spawn', 'spawnBatch', 'insert', 'insertIfNew', 'remove', 'despawn', 'despawnAll', 'trigger'];

const layers = new WeakMap<WorldMethods, Methods>();

/**
 * A prototype of this world alone, to hold wrappers. Deleting them from the world itself would turn it into a slow
 * dictionary, and changing its prototype each time would give it a new hidden class each time.
 */
function layerOf(world: WorldMethods): Methods {
  let layer = layers.get(world);
  if (layer === undefined) {
    layer = Object.create(Object.getPrototypeOf(world)) as Methods;
    Object.setPrototypeOf(world, layer);
    layers.set(world, layer);
  }
  return layer;
}

/** Sends one world's structural calls through `around`, until the result is called. */
export function wrapDirectCalls(
  world: WorldMethods,
  around: (name: string, args: unknown[], proceed: () => unknown) => unknown,
): () => void {
  const undos = STRUCTURAL.map((name) => {
    // `debug: true` has put wrappers of its own on the world.
    const isOwn = Object.hasOwn(world, name);
    const holder = isOwn ? (world as unknown as Methods) : layerOf(world);
    const method = holder[name];
    const value: Method = (...args) => around(name, args, () => method.apply(world, args));
    Object.defineProperty(holder, name, { value, configurable: true, writable: true });
    return (): void => {
      if (isOwn) holder[name] = method;
      else delete holder[name];
    };
  });
  return () => {
    for (const undo of undos) undo();
  };
}
