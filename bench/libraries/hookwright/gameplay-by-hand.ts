/** What a game on hookwright would write without `sorted` and `indexBy`. */
import type { Entity } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { indexing, sorting } from './gameplay.js';

export { warmUp } from './warm-up.js';

/** The array is kept from frame to frame, so that the sort finds it nearly in order. */
export function sort(size: number): Workload {
  return sorting(size, (query, y) => {
    const { slots, count } = query.matches();
    const order = Array.from({ length: count }, (_, k) => slots[k]);
    const compare = (a: number, b: number): number => (y[a] < y[b] ? -1 : y[a] > y[b] ? 1 : a - b);
    return () => order.sort(compare);
  });
}

/** An emptied set is kept, which is quicker than making it again. */
export function index(size: number, keys: number): Workload {
  const sets = new Map<number, Set<Entity>>();
  return indexing(
    size,
    keys,
    {
      onInsert(_, { entity, slot, columns }) {
        const set = sets.get(columns.at[slot]);
        if (set === undefined) sets.set(columns.at[slot], new Set([entity]));
        else set.add(entity);
      },
      onReplace: (_, { entity, slot, columns }) => void sets.get(columns.at[slot])?.delete(entity),
    },
    () => (key, visit) => {
      for (const entity of sets.get(key) ?? []) visit(entity);
    },
  );
}
