import type { Entity } from '../api/entity.js';
import { callbackFailed, EcsError } from '../errors.js';
import { NO_ENTITY } from '../schema/entity.js';

const enum Most {
  Kept = 100,
}

/** What has gone wrong since the outermost call began. */
export class Faults {
  pending = false;
  /** How many callbacks have run out of memory. A cascade in which that keeps happening is stopped. */
  starved = 0;
  /** How many calls that report faults are in progress. Only the outermost does report. */
  private depth = 0;
  private thrown: unknown[] = [];
  private count = 0;
  private where = '';
  private entity: Entity = NO_ENTITY;
  private breach: EcsError | null = null;

  constructor(private readonly onError: ((error: EcsError) => void) | undefined) {}

  /** Until `resume`, `report` keeps the faults. */
  defer(): void {
    this.depth++;
  }

  resume(): void {
    this.depth--;
  }

  /** Hands any faults to `onError` or throws them. `spawned` is the handle that the call would have returned. */
  report(spawned: Entity): void {
    if (this.pending === false || this.depth > 0) return;
    const { onError } = this;
    const error = this.take(spawned);
    if (onError === undefined) throw error;
    onError(error);
  }

  add(error: unknown, role: string, entity: Entity): void {
    if (isOutOfMemory(error)) this.starved++;
    this.pending = true;
    if (this.count++ === 0) {
      this.where = entity === NO_ENTITY ? role : `${role} on entity ${entity}`;
      this.entity = entity;
    }
    if (this.thrown.length < Most.Kept) this.thrown.push(error);
  }

  /** A fault that the library found, such as a runaway cascade. It is reported ahead of anything thrown. */
  addBreach(error: EcsError): void {
    this.pending = true;
    this.breach ??= error;
  }

  /** One error for all of it, and a clean slate. */
  private take(spawned: Entity): EcsError {
    const { breach, thrown } = this;
    const error = breach ?? callbackFailed(this.where, this.count, thrown, this.entity);
    this.pending = false;
    this.thrown = [];
    this.count = 0;
    this.starved = 0;
    this.breach = null;
    return Object.assign(error, { errors: thrown, entity: spawned || error.entity });
  }
}

function isOutOfMemory(thrown: unknown): boolean {
  try {
    return thrown instanceof EcsError && thrown.code === 'OUT_OF_MEMORY';
  } catch {
    // Even `instanceof` throws on a revoked proxy.
    return false;
  }
}
