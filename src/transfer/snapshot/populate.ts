import { allocate } from '../../core/errors.js';
import type { Core } from '../../internal/core.js';
import { type Keeper, type NumberArray, relationOf, type Store } from '../../internal/data.js';
import { DefaultRows } from '../shared/rows.js';
import type { Arrivals } from './arrivals.js';
import { rebuildBacklinks } from './links.js';
import { RowCopier } from './row-copier.js';
import type { RowSet } from './row-set.js';
import { isAscending } from './slot-index.js';

/** The part of a load that gives entities one component. The constructor does all that can be refused. */
export class RowWriter {
  /** The component's, and then any backlink's. */
  readonly stores: readonly Store[];
  private readonly copier: RowCopier;
  /** Null if every field is given. */
  private readonly rest: DefaultRows | null = null;

  constructor(
    private readonly core: Core,
    private readonly rowSet: RowSet,
    private readonly arrivals: Arrivals,
  ) {
    const store = core.storeOf(rowSet.definition);
    const relation = relationOf(rowSet.definition);
    this.stores = relation === null ? [store] : [store, core.linksOf(relation).backlinks];
    this.copier = new RowCopier(slotsOf(rowSet.members, arrivals.slotIndex.slots));
    const { definition, columns, defaults } = rowSet;
    if (!columns.includes(null)) return;
    this.rest = new DefaultRows(
      store,
      defaults,
      definition.fields.filter((_, i) => columns[i] === null),
    );
    for (const slot of this.copier.slots) this.rest.add(slot);
  }

  /** `bits` has room for a bit per slot. */
  keep(keeper: Keeper, bits: Int32Array): void {
    const { definition, carried } = this.rowSet;
    if (!definition.mutable || carried.length === 0) return;
    const { slots } = this.copier;
    bits.fill(0);
    for (let row = 0; row < slots.length; row++) bits[slots[row] >> 5] |= 1 << slots[row];
    keeper.rows(this.stores[0], bits, carried);
  }

  /** With no callback. */
  write(): void {
    const { definition, columns } = this.rowSet;
    const { slots } = this.copier;
    const [store] = this.stores;
    attachAll(store, slots);
    this.rest?.write();
    definition.fields.forEach(({ type, at }, i) => {
      const values = columns[i];
      if (values === null) return;
      if (type.isObject) {
        for (let row = 0; row < slots.length; row++) store.columns.writeObject(at, slots[row], values[row]);
      } else {
        this.copier.scatter(values as NumberArray, store.columns.arrays[i] as NumberArray, type.stride);
      }
    });
    if (store.watchers.length > 0) for (let row = 0; row < slots.length; row++) store.written(slots[row], true);
    const relation = relationOf(definition);
    if (relation !== null) rebuildBacklinks(this.core, relation, slots, this.arrivals);
  }
}

function slotsOf(members: Int32Array, byIndex: Int32Array): Int32Array {
  if (members.length === byIndex.length && isAscending(members)) return byIndex;
  const slots = allocate(Int32Array, members.length);
  for (let row = 0; row < members.length; row++) slots[row] = byIndex[members[row]];
  return slots;
}

function attachAll(store: Store, slots: Int32Array): void {
  for (let row = 0; row < slots.length; row++) store.attach(slots[row]);
}
