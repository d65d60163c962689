import type { Component } from '../../../core/api/component.js';
import { requireOptions, throwBadArgument } from '../../../core/errors.js';
import type { Definition } from '../../../core/schema/component.js';
import { definitionOf } from '../../../core/schema/value.js';
import { relationOf } from '../../../internal/data.js';
import { listOf } from '../../shared/options.js';

/** A component to sample between ticks, bare or with the rules for its floats. */
export type Interpolated =
  | Component
  | {
      readonly component: Component;
      /** Fields in radians, which go the short way round. */
      readonly angles?: readonly string[];
      /** If any other float moves by more than this in a tick, the row jumps. */
      readonly teleport?: number;
    };

/** An `Interpolated`, checked. */
export interface Blend {
  readonly definition: Definition;
  readonly angles: readonly string[];
  readonly teleport: number;
}

export const TURN = 2 * Math.PI;

export function blendOf(given: Interpolated): Blend {
  const entry = typeof given === 'object' && given !== null && 'component' in given ? given : { component: given };
  requireOptions(entry, ['component', 'angles', 'teleport']);
  const { component, teleport = Number.POSITIVE_INFINITY } = entry;
  const definition = definitionOf(component);
  const angles = listOf('angles', entry.angles ?? []);
  if (relationOf(definition)) throwBadArgument('A component to interpolate', 'no link', component);
  if (typeof teleport !== 'number' || !(teleport > 0)) throwBadArgument('`teleport`', 'a positive number', teleport);
  for (const name of angles) {
    if (!definition.fields.some((field) => field.name === name && field.type.isFloat))
      throwBadArgument('An angle', `the name of an f32 or f64 of ${definition.name}`, name);
  }
  return { definition, angles, teleport };
}
