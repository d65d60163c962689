import type { Entity } from '../core/api/entity.js';
import type { Definition } from '../core/schema/component.js';
import type { Core } from '../internal/core.js';
import { Reading } from './reading.js';
import { revisionsOf } from './revisions.js';
import type { RowTable } from './row-table.js';
import { subscriptions } from './subscriptions.js';

type Row = Readonly<Record<string, unknown>>;

/** One entity's values of one component. Its table does the comparing that each refresh needs. */
export class RowReading extends Reading<Row | undefined> {
  index = -1;
  private table: RowTable | null = null;
  private value: Row | undefined = undefined;
  private revision = 0;

  constructor(
    core: Core,
    private readonly entity: Entity,
    private readonly definition: Definition,
  ) {
    super(core);
  }

  readonly read = (): Row | undefined => {
    const { entities } = this.core;
    const store = this.core.findStore(this.definition);
    const slot = entities.slot(this.entity);
    const isPresent = store !== null && entities.isAlive(this.entity) && store.has(slot);
    const value = isPresent ? store.columns.read(slot) : undefined;
    const revision = isPresent ? (revisionsOf(this.core, store)?.[slot] ?? 0) : 0;
    const wasWritten = revision !== this.revision;
    this.revision = revision;
    if (!this.isShown(value, wasWritten)) {
      this.value = Object.freeze(value);
      // If the world went back to what the table last saw, this value would otherwise stay on the screen.
      this.table?.markDue(this);
    }
    return this.value;
  };

  /** It also gives `row` the shown copy of each `vec` that is unchanged. After a write, any `ref`'s object may differ inside. */
  private isShown(row: Record<string, unknown> | undefined, wasWritten: boolean): boolean {
    const shown = this.value;
    if (row === undefined || shown === undefined) return row === shown;
    let same = true;
    for (const { name, type } of this.definition.fields) {
      if (type.length > 0 && sameNumbers(row[name] as Float64Array, shown[name] as Float64Array))
        row[name] = shown[name];
      if (!Object.is(row[name], shown[name])) same = false;
      if (wasWritten && type.length === 0 && typeof row[name] === 'object' && row[name] !== null) same = false;
    }
    return same;
  }

  protected join(): void {
    const table = subscriptions.of(this.core).tableOf(this.definition);
    table.add(this, this.entity);
    this.table = table;
  }

  protected leave(): void {
    const table = this.table as RowTable;
    this.table = null;
    table.delete(this);
    subscriptions.of(this.core).dropIfEmpty(table);
  }
}

function sameNumbers(ours: Float64Array, theirs: Float64Array): boolean {
  return ours.every((number, i) => Object.is(number, theirs[i]));
}
