import type { Resource } from '../core/api/resource.js';
import type { Core } from '../internal/core.js';
import { throwUnsteadySelector } from './errors.js';
import { PolledReading } from './reading.js';

/** No selector can return this. */
const UNREAD = {};

/** What a selector picks from a resource. */
export class ResourceReading<T, R> extends PolledReading<R> {
  constructor(
    core: Core,
    private readonly resource: Resource<T>,
    private readonly select: (value: T) => R,
  ) {
    super(core, UNREAD as R);
  }

  protected isCurrent(): boolean {
    return Object.is(this.pick(), this.value);
  }

  protected copy(): R {
    const picked = this.pick();
    // React would render for ever, and then say only that it had.
    if (!Object.is(picked, this.pick())) throwUnsteadySelector(this.resource.name);
    return picked;
  }

  private pick(): R {
    const { select } = this;
    return select(this.core.world.resource(this.resource));
  }
}
