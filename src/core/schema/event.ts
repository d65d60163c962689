import { Shape } from './shape.js';
import type { Value } from './value.js';

/** What an `EventType` is at run time. */
export abstract class EventDefinition extends Shape {
  readonly layout = null;

  override value(given?: object): Value {
    const value = super.value(given);
    value.event = this;
    return value;
  }
}
