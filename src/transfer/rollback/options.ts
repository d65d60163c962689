import type { Component } from '../../core/api/component.js';
import type { Resource } from '../../core/api/resource.js';
import { requireInteger, requireOptions, throwBadArgument } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { type ResourceDefinition, resourceDefinitionOf } from '../../core/schema/resource.js';
import { definitionOf } from '../../core/schema/value.js';
import { ChildOf, Disabled, Time, Timing } from '../../internal/data.js';
import { isMachine } from '../../internal/states.js';
import { ByOwner, listOf, partsOf } from '../shared/options.js';
import { type Copier, CopierDefinition } from './copier.js';

export interface TimelineOptions {
  /** How many checkpoints to keep. */
  frames: number;
  /** What is simulated. `ChildOf`, `Disabled`, backlinks and the links of pairs need not be listed. */
  components: readonly Component[];
  /** Components whose rows belong to this machine, such as meshes. */
  local?: readonly Component[];
  /** Resources of plain data. An App's states are kept whether they are listed or not. */
  resources?: readonly Resource<unknown>[];
  copiers?: readonly Copier[];
  /** Names this build of the game. Exported checkpoints and packets from a build with another name are refused. */
  build?: string;
}

export const TIMELINE_OPTIONS = ['frames', 'components', 'local', 'resources', 'copiers', 'build'];

/** The options, checked, with all that they imply and with no repeats. */
export interface Settings {
  readonly frames: number;
  readonly simulated: readonly Definition[];
  readonly local: readonly Definition[];
  readonly resources: readonly ResourceDefinition[];
  readonly copiers: ByOwner<CopierDefinition>;
  readonly build: string;
}

export function settingsOf(options: TimelineOptions): Settings {
  requireOptions(options, TIMELINE_OPTIONS);
  const { frames, build = '' } = options;
  requireInteger('`frames`', frames, 1, 1_000_000);
  if (typeof build !== 'string') throwBadArgument('`build`', 'a string', build);
  const listed = [...listOf('components', options.components), ChildOf, Disabled].map(definitionOf);
  const simulated = [...new Set(listed.flatMap(partsOf))];
  const local = listOf('local', options.local ?? []).map(definitionOf);
  for (const definition of local) {
    const { component } = definition;
    if (simulated.includes(definition)) throwBadArgument('A local component', 'one that is not simulated', component);
    if (partsOf(definition).length > 1) throwBadArgument('A local component', 'neither a link nor a pair', component);
  }
  const copiers = new ByOwner('copier', options.copiers ?? [], CopierDefinition);
  for (const { owner, field } of copiers.all) {
    if (field === null || simulated.includes(owner as Definition)) continue;
    throwBadArgument('The component of a copier', 'in `components`', (owner as Definition).component);
  }
  const given = [...listOf('resources', options.resources ?? []), ...copiers.resources.map(({ owner }) => owner)];
  const resources = [...new Set(given.map(resourceDefinitionOf))].filter((one) => !isMachine(one));
  const clock = [Time, Timing].find((one) => given.includes(one));
  if (clock)
    throwBadArgument('A listed resource', 'one of your own (the count of fixed steps is always kept)', clock.name);
  return { frames, simulated, local, resources, copiers, build };
}
