import type { Resource } from '../api/resource.js';
import type { CodecDefinition, LoadContext } from '../internal/codec.js';
import { attempt, putResource } from '../internal/codec.js';
import type { Core } from '../internal/core.js';
import type { ResourceDefinition } from '../schema/resource.js';
import type { Catalog } from './options.js';
import type { Saved } from './parse.js';

/** A resource's value, on its way into the world. */
export interface LoadedResource {
  readonly binding: CodecDefinition;
  readonly value: unknown;
  /** If not, it comes from `create`, to reset the world's. */
  readonly wasSaved: boolean;
}

/** This runs codecs and `create`, and changes no resource. */
export function decodeResources(catalog: Catalog, saved: Saved, context: LoadContext): LoadedResource[] {
  const loaded: LoadedResource[] = [];
  for (const [name, data] of saved.resources) {
    const binding = catalog.resources.get(name);
    if (binding === undefined) continue;
    const value = attempt(`codec of ${name}`, () => binding.coder.decode(data, context));
    loaded.push({ binding, value, wasSaved: true });
  }
  // A resource is made on first use, so one that the saved game had not used yet was at its starting value.
  for (const [name, binding] of catalog.replace ? catalog.resources : []) {
    const { create } = binding.owner as ResourceDefinition;
    if (create === undefined || saved.resources.has(name)) continue;
    loaded.push({ binding, value: attempt(`\`create\` of ${name}`, create), wasSaved: false });
  }
  return loaded;
}

export function writeResources(core: Core, loaded: readonly LoadedResource[]): void {
  for (const { binding, value, wasSaved } of loaded) {
    if (wasSaved || core.world.hasResource(binding.owner as unknown as Resource<unknown>))
      putResource(core, binding, value);
  }
}
