import type { Resource } from '../../core/api/resource.js';
import type { ResourceDefinition } from '../../core/schema/resource.js';
import type { Core } from '../../internal/core.js';
import type { CodecDefinition, LoadContext } from '../shared/codec.js';
import { attempt } from '../shared/codec.js';
import { putResource } from '../shared/resources.js';
import type { Arrivals } from './arrivals.js';
import type { Catalog } from './options.js';
import type { Saved } from './parse.js';

/** A resource's value, on its way into the world. */
export interface LoadedResource {
  readonly codec: CodecDefinition;
  readonly value: unknown;
  /** If not, it comes from `create`, to reset the world's. */
  readonly wasSaved: boolean;
}

/** This runs codecs and `create`, and changes no resource. */
export function decodeResources(core: Core, catalog: Catalog, saved: Saved, context: LoadContext): LoadedResource[] {
  const loaded: LoadedResource[] = [];
  for (const [name, data] of saved.resources) {
    const codec = catalog.resources.get(name);
    if (codec === undefined) continue;
    const value = attempt(`codec of ${name}`, () => codec.decode(data, context, core.debug));
    loaded.push({ codec, value, wasSaved: true });
  }
  // A resource is made on first use, so one that the saved game had not used yet was at its starting value.
  for (const [name, codec] of catalog.replace ? catalog.resources : []) {
    const { create } = codec.owner as ResourceDefinition;
    if (create === undefined || saved.resources.has(name)) continue;
    loaded.push({ codec, value: attempt(`\`create\` of ${name}`, create), wasSaved: false });
  }
  return loaded;
}

export function writeResources(core: Core, loaded: readonly LoadedResource[], arrivals: Arrivals): void {
  for (const { codec, value, wasSaved } of loaded) {
    if (wasSaved || core.world.hasResource(codec.owner as unknown as Resource<unknown>))
      putResource(core, codec, value, (entity) => arrivals.indexOf(entity) >= 0);
  }
}
