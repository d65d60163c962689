import { relationOf } from '../../internal/data.js';
import { Hasher } from './hash.js';
import type { Subject } from './subject.js';

/** Changes whenever exported checkpoints, packets or checksums do. No release reads those of another layout. */
const LAYOUT = 3;

/** What each number of a fingerprint stands for, to follow "a game with". */
export const DIFFERENCES = [
  'another release of hookwright',
  'another `build`',
  'another `capacity`',
  'another list of components',
  'another list of resources',
];

export function hashOfText(text: string): number {
  const hasher = new Hasher().reset();
  hasher.addText(text);
  return hasher.digest();
}

/** What two machines must agree on before they can share a checkpoint. */
export function fingerprintOf({ core, settings, listed, resources }: Subject): number[] {
  const components = listed.map(({ name, role, objects, store: { definition } }) => [
    [name, role, definition.mutable, relationOf(definition)?.linkedDespawn],
    definition.fields.map(({ name, type }) => [name, type.kind, type.length, type.choices]),
    objects.map(({ copier }) => copier !== null),
  ]);
  const named = [components, resources.map(({ name }) => name)].map((list) => hashOfText(JSON.stringify(list)));
  return [LAYOUT, hashOfText(settings.build), core.capacity, ...named];
}
