import { throwBadArgument } from '../errors.js';
import type { Definition } from '../schema/component.js';
import type { ShapeField } from '../schema/shape.js';

export function fieldOf({ name, fields }: Definition, key: unknown): ShapeField {
  for (let i = 0; i < fields.length; i++) if (fields[i].name === key) return fields[i];
  throwBadArgument('The field', `one of ${name}'s (${fields.map((one) => one.name).join(', ') || 'it has none'})`, key);
}
