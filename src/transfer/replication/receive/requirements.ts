import type { Value } from '../../../core/schema/value.js';
import { Change, type Store } from '../../../internal/data.js';
import { IntList } from '../arrays.js';
import { ObjectColumn } from './columns.js';
import type { Stage } from './stage.js';
import type { StagedTable } from './table.js';

/** A component that the protocol does not list, and that one which it lists requires. The client adds it, as an insert would. */
export class Requirement {
  private readonly slots = new IntList();
  private readonly objects: ObjectColumn[];

  constructor(
    private readonly stage: Stage,
    private readonly of: StagedTable,
    private readonly store: Store,
    private readonly defaults: Value,
  ) {
    this.objects = store.columns.objects.map((_, at) => new ObjectColumn(stage, store, at, null));
  }

  plan(): void {
    const { store, slots, objects, defaults } = this;
    const { changes } = this.stage;
    const { items, count } = this.of.added;
    for (let k = 0; k < count; k++) {
      if (store.has(items[k]) || changes.has(items[k], store)) continue;
      changes.add(items[k], store, Change.Added);
      slots.push(items[k]);
    }
    for (let at = 0; at < objects.length; at++) objects[at].fill(slots, defaults.objects[defaults.objectAt + at]);
  }

  write(): void {
    const { store, objects, defaults } = this;
    const { items, count } = this.slots;
    for (let k = 0; k < count; k++) {
      store.attach(items[k]);
      store.columns.writeNumbers(items[k], defaults.numbers, defaults.at);
    }
    for (let at = 0; at < objects.length; at++) objects[at].write();
    for (let k = 0; k < count; k++) store.written(items[k], true);
  }

  clear(): void {
    this.slots.count = 0;
    for (let at = 0; at < this.objects.length; at++) this.objects[at].clear();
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
