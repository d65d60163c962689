import type { Entity } from '../core/api/entity.js';
import type { ObserveOptions, Trigger } from '../core/api/observers.js';
import type { DeferredWorld } from '../core/api/world.js';
import { NO_ENTITY } from '../core/schema/entity.js';
import type { Core } from '../internal/core.js';
import { rewindsObservers } from '../internal/react.js';

/** The observer of one `useObserver`. Starting and stopping are harmless twice. */
export class Observing {
  private detach: (() => void) | null = null;

  constructor(
    private readonly core: Core,
    private readonly on: unknown,
    private readonly run: { readonly current: (world: DeferredWorld, context: never) => void },
    private readonly options: ObserveOptions,
  ) {}

  /** Returns what stops it. */
  readonly start = (): (() => void) => {
    this.detach ??= this.attach();
    return (): void => {
      this.detach?.();
      this.detach = null;
    };
  };

  private attach(): (() => void) | null {
    const { core, run } = this;
    const { entity, restores } = this.options;
    // A restore ends the scoped observers that came after its checkpoint, and may bring a dead entity back. A panel is
    // no part of that past, so there it hears every entity, and picks out its own.
    const scope = rewindsObservers(core) ? undefined : entity;
    if (entity === NO_ENTITY) return null;
    if (scope !== undefined && !core.entities.isAlive(scope) && !core.entities.isReserved(scope)) return null;
    const relay = (deferred: DeferredWorld, context: { entity?: Entity }): void =>
      scope === entity || context.entity === entity ? run.current(deferred, context as never) : undefined;
    return core.world.observe(this.on as Trigger<never>, relay, { entity: scope, restores }).detach;
  }
}
