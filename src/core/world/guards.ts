import { refusePromise, throwStale } from '../errors.js';
import type { Run } from '../lifecycle/callback.js';
import type { WorldState } from '../lifecycle/state.js';
import type { SlotList } from '../query/slot-list.js';

// What `debug: true` hands out in the place of a context, a copy or a list. A proxy, or a new view for each call, would make
// a frame many times slower.

interface View {
  /** The object that it shows, or null once that is stale. */
  '~shown': Record<string, unknown> | null;
  readonly '~refuse': () => never;
}

/** By key, so that views of one kind share a hidden class. */
const accessors = /* @__PURE__ */ new Map<string, PropertyDescriptor & ThisType<View>>();

/** It refuses any write, and a stale read. Its accessors are its own, so it can be spread or go through `structuredClone`. */
export function viewOf(shown: object, refuse: () => never): View {
  const view = Object.defineProperties({} as View, {
    '~shown': { value: shown, writable: true },
    '~refuse': { value: refuse },
    [Symbol.for('nodejs.util.inspect.custom')]: { value: () => shown },
  });
  for (const key in shown) {
    const accessor = accessors.get(key) ?? {
      get(): unknown {
        return (this['~shown'] ?? this['~refuse']())[key];
      },
      set(): void {
        this['~refuse']();
      },
      enumerable: true,
    };
    accessors.set(key, accessor);
    Object.defineProperty(view, key, accessor);
  }
  return view;
}

/**
 * Refuses a context that is read after its callback, and a callback that returns a promise. Views take turns, so that one
 * which was kept is stale in the next calls too.
 */
export function strictCallback(run: Run): Run {
  const views: View[] = [];
  let turn = 0;
  return (world, context: View['~shown'] = {}) => {
    turn = (turn + 1) % 7;
    views[turn] ??= viewOf(context as object, () =>
      throwStale('This context', 'Copy what you need inside the callback'),
    );
    const view = views[turn];
    view['~shown'] = context;
    try {
      refusePromise(run(world, view as never));
    } finally {
      view['~shown'] = null;
    }
  };
}

function staleMatches(): never {
  throwStale('The result of matches()', 'Queue structural changes from such a loop, or use `each`');
}

/**
 * The guard gives out copies, and empties them when the clock moves. With `isSteady`, nothing else can change a list. A
 * long one costs more to copy than to loop over, so it is guarded at one call in 16.
 */
export function matchesGuard({ clock, stores }: WorldState): NonNullable<WorldState['guardMatches']> {
  const views = new Map<unknown, View>();
  // An array that has been emptied asks its prototype for any index.
  const stale = new Proxy([], { get: staleMatches });
  let { revision } = clock;
  Object.defineProperty(clock, 'revision', {
    get: () => revision,
    set(next: number): void {
      revision = next;
      for (const [query, view] of views) {
        Object.setPrototypeOf(view['~shown']?.slots, stale).length = 0;
        view['~shown'] = null;
        views.delete(query);
      }
    },
  });
  return (query, isSteady) => {
    const { matches } = query;
    let calls = 0;
    query.matches = (): unknown => {
      const list = matches.call(query) as SlotList;
      const { count } = list;
      if (!isSteady || !views.has(query)) {
        if (count > 4096 && calls++ % 16 > 0) return list;
        const slots = new Array(count);
        for (let k = 0; k < count; k++) slots[k] = list.slots[k];
        for (const store of stores) store.checkpoint();
        views.set(query, Object.defineProperty(viewOf({ slots, count }, staleMatches), '~list', { value: () => list }));
      }
      return views.get(query);
    };
  };
}
