import type { Resource } from '../../core/api/resource.js';
import { adopt, Copy } from '../../core/plain/copy.js';
import { isObject } from '../../core/plain/objects.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import type { ResourceDefinition } from '../../core/schema/resource.js';
import type { Core } from '../../internal/core.js';
import { isMadeBy, resourceFor, resourceOf } from '../shared/resources.js';
import { CopierDefinition } from './copier.js';

/** What a checkpoint has for a resource that the world lacked. */
export const ABSENT: unique symbol = /* @__PURE__ */ Symbol('absent');

/** One listed resource of the world. */
export class KeptResource {
  readonly name: string;
  private readonly key: Resource<unknown>;
  private readonly copier: CopierDefinition;
  /** Whether the game has put one object in place of another. No system can then hold it, and it may be a constant. */
  isSwapped = false;
  private last: unknown = ABSENT;

  constructor(
    private readonly core: Core,
    readonly definition: ResourceDefinition,
    copier: CopierDefinition | null,
  ) {
    this.name = definition.name;
    this.key = definition as unknown as Resource<unknown>;
    this.copier = copier ?? new CopierDefinition(definition, null, null);
  }

  /** A copy of it, in the memory of `old`. One with a `create` is made now, whether or not anything has asked for it. */
  save(old: unknown): unknown {
    const { world } = this.core;
    if (this.definition.create === undefined && !world.hasResource(this.key)) return ABSENT;
    return this.copier.save(this.noted(world.resource(this.key)), old);
  }

  private noted(value: unknown): unknown {
    if (!isObject(value)) return value;
    this.isSwapped ||= this.last !== ABSENT && this.last !== value;
    this.last = value;
    return value;
  }

  /** What is thrown is kept as a fault. */
  restore(saved: unknown): void {
    const { copier, key } = this;
    const { world } = this.core;
    try {
      if (saved === ABSENT) world.removeResource(key);
      else world.insertResource(key, copier.restore(saved, resourceOf(this.core, key), false));
    } catch (error) {
      this.core.addFault(error, `restore of ${this.name}`, NO_ENTITY);
    }
  }

  /** Readies a copy that came from elsewhere, and says whether the world can take it. */
  admit(saved: unknown, isSwappedThere: boolean): boolean {
    const { definition } = this;
    if (this.copier.copying === null && saved instanceof Copy) {
      const current = this.noted(resourceFor(this.core, definition, saved.form));
      const isHeld = !isSwappedThere && !this.isSwapped;
      adopt(saved, current, (one) => (definition.create ? isMadeBy(definition, one) : isHeld && one === current));
    }
    return saved !== ABSENT || definition.create === undefined;
  }
}
