import type { Component } from '../../core/api/component.js';
import type { Resource } from '../../core/api/resource.js';
import { requireInteger, requireOptions, throwBadArgument } from '../../core/errors.js';
import type { Definition } from '../../core/schema/component.js';
import { ResourceDefinition, resourceDefinitionOf } from '../../core/schema/resource.js';
import { definitionOf } from '../../core/schema/value.js';
import { ChildOf, Disabled, relationOf } from '../../internal/data.js';
import { isClock, isMachine, partsOf } from '../../internal/rollback-app.js';
import { type Copier, CopierDefinition } from './copier.js';
import { throwMissingCopier } from './errors.js';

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
  readonly copiers: readonly CopierDefinition[];
  readonly build: string;
}

function listOf(name: string, given: unknown): unknown[] {
  if (!Array.isArray(given)) throwBadArgument(`\`${name}\``, 'an array', given);
  return [...given];
}

export function settingsOf(options: TimelineOptions): Settings {
  requireOptions(options, TIMELINE_OPTIONS);
  const { frames, build = '' } = options;
  requireInteger('`frames`', frames, 1, 1_000_000);
  if (typeof build !== 'string') throwBadArgument('`build`', 'a string', build);
  const listed = [...listOf('components', options.components), ChildOf, Disabled].map(definitionOf);
  const simulated = [...new Set(listed.flatMap(partsOf))];
  const local = [...new Set(listOf('local', options.local ?? []).map(definitionOf))];
  for (const definition of local) {
    const { component } = definition;
    if (simulated.includes(definition)) throwBadArgument('A local component', 'one that is not simulated', component);
    if (relationOf(definition) || partsOf(definition).length > 1) {
      throwBadArgument('A local component', 'neither a link nor a pair', component);
    }
  }

  const copiers = listOf('copiers', options.copiers ?? []) as CopierDefinition[];
  for (const one of copiers) {
    if (!(one instanceof CopierDefinition)) throwBadArgument('Each of `copiers`', 'from `copier()`', one);
    const { owner, field } = one;
    if (one !== copiers.find((other) => other.owner === owner && other.field === field)) {
      throwBadArgument('A copier', 'the only one of its field or resource', owner.name);
    }
    if (field !== null && !simulated.includes(owner as Definition)) {
      throwBadArgument('The component of a copier', 'in `components`', (owner as Definition).component);
    }
  }
  for (const definition of simulated) requireCopiers(definition, copiers);

  const owners = copiers.map(({ owner }) => owner).filter((owner) => owner instanceof ResourceDefinition);
  const given = [...listOf('resources', options.resources ?? []).map(resourceDefinitionOf), ...owners];
  const resources = [...new Set(given)].filter((one) => !isMachine(one));
  const clock = resources.find(isClock);
  if (clock)
    throwBadArgument('A listed resource', 'one of your own (the count of fixed steps is always kept)', clock.name);
  return { frames, simulated, local, resources, copiers, build };
}

function requireCopiers(definition: Definition, copiers: readonly CopierDefinition[]): void {
  for (const { name, type } of definition.mutable ? definition.fields : []) {
    if (!type.isRef || copiers.some(({ owner, field }) => owner === definition && field === name)) continue;
    throwMissingCopier(`${definition.name}.${name}`, 'is a ref of a component that is neither immutable nor `local`');
  }
}
