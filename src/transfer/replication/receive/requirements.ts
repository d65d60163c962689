import type { Value } from '../../../core/schema/value.js';
import { Change, type Store } from '../../../internal/data.js';
import { DefaultRows } from '../../shared/rows.js';
import type { Stage } from './stage.js';
import type { StagedTable } from './table.js';

/** A component that the protocol does not list, and that one which it lists requires. The client adds it, as an insert would. */
export class Requirement extends DefaultRows {
  constructor(
    private readonly stage: Stage,
    private readonly of: StagedTable,
    store: Store,
    defaults: Value,
  ) {
    super(store, defaults);
  }

  plan(): void {
    const { store } = this;
    const { changes } = this.stage;
    const { items, count } = this.of.added;
    for (let k = 0; k < count; k++) {
      if (store.has(items[k]) || changes.has(items[k], store)) continue;
      changes.add(items[k], store, Change.Added);
      this.add(items[k]);
    }
  }

  override write(): void {
    super.write();
    for (let row = 0; row < this.count; row++) this.store.written(this.slots[row], true);
  }
}

export function requirementsOf(stage: Stage, tables: readonly StagedTable[]): Requirement[] {
  const listed = new Set(tables.map(({ store }) => store.definition));
  return tables.flatMap((table) =>
    [...table.store.definition.required]
      .filter(([definition]) => !listed.has(definition))
      .map(([definition, defaults]) => new Requirement(stage, table, stage.core.storeOf(definition), defaults)),
  );
}
