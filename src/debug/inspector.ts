import type { Entity } from '../core/api/entity.js';
import type { DeferredWorld } from '../core/api/world.js';
import { requireOptions, throwBadArgument } from '../core/errors.js';
import { entityFromNumber, NO_ENTITY, requireEntity } from '../core/schema/entity.js';
import { type Core, coreOf } from '../internal/core.js';
import { nextBit, type Store } from '../internal/data.js';
import { listen } from './cause-tracer.js';
import { storesUsed } from './census.js';
import { entityRows, entityTitle, occupancy } from './describe.js';
import { History } from './history.js';
import { addPanel, type SortKey } from './panel.js';
import { type SystemTime, SystemTimes } from './system-times.js';
import { grouped, printable } from './text.js';
import { drawTree } from './tree.js';

export interface Inspector {
  /** Shows this entity's values and causes, or with NO_ENTITY none. */
  select(entity: Entity): void;
  /** Takes the panel out of the page and stops recording. Harmless twice. */
  close(): void;
}

/** `Element`, in words that compile without the DOM lib too. */
type PageElement = typeof globalThis extends { Element: { prototype: infer Type } } ? Type : never;

const REFRESH_MS = 250;

/** The next entity after `entity` that has the component, going round. NO_ENTITY if none has. */
function nextMember({ entities, capacity }: Core, { words }: Store, entity: Entity): Entity {
  const after = nextBit(words, entity === NO_ENTITY ? 0 : entities.slot(entity) + 1, capacity);
  return entities.at(after >= 0 ? after : nextBit(words, 0, capacity));
}

/** The components whose names have this text in them, whatever its case. The closest come first, and the empty last. */
function named(stores: readonly Store[], text: string): Store[] {
  const wanted = text.toLowerCase();
  const rank = ({ definition, size }: Store): number => {
    const name = definition.name.toLowerCase();
    return name === wanted ? 0 : (name.startsWith(wanted) ? 1 : 2) + (size === 0 ? 2 : 0);
  };
  const found = stores.filter(({ definition }) => definition.name.toLowerCase().includes(wanted));
  return found.sort((a, b) => rank(a) - rank(b));
}

/** By the figures as they are shown, so that rows which look equal do not change places. */
function sortedBy(times: SystemTime[], key: SortKey): SystemTime[] {
  return key === 'order' ? times : [...times].sort((a, b) => Math.round(100 * b[key]) - Math.round(100 * a[key]));
}

/**
 * Adds a panel to the page with one entity's values and recent causes, counts per component, and time per system.
 * It floats at the top right, or with `parent` fills that element's width.
 */
export function inspect(world: DeferredWorld, options: { parent?: PageElement } = {}): Inspector {
  const core = coreOf(world);
  requireOptions(options, ['parent']);
  const { parent = globalThis.document?.body } = options;
  if (!parent?.ownerDocument?.defaultView) {
    throwBadArgument('`parent`', 'an element of a page (with no page, use `describe` and `trace`)', parent);
  }
  const times = new SystemTimes(world);
  const history = new History(core);
  let selected = NO_ENTITY;
  let used: Store[] = [];
  /** What has been typed, if that is no handle, and the components that it names. */
  let search: { text: string; found: Store[] } | null = null;
  let systems: SystemTime[] = [];
  let sortKey: SortKey = 'mean';
  let closed = false;

  const shown = (): Store[] => search?.found ?? used;
  const nothing = (): string => {
    if (search === null) return 'Nothing is selected';
    const [closest] = search.found;
    return printable(
      closest ? `No entity has ${closest.definition.name}` : `No component has "${search.text}" in its name`,
    );
  };
  const draw = (): void => {
    const records = history.read();
    const silence = selected === NO_ENTITY ? 'none' : 'Nothing recorded since the inspector opened';
    panel.draw({
      title: occupancy(core),
      components: shown().map(({ definition, size }) => ({ cells: [printable(definition.name), grouped(size)], size })),
      systems: sortedBy(systems, sortKey).map(({ name, mean, peak, isIdle }) => ({
        cells: [printable(name), mean.toFixed(2), peak.toFixed(2)],
        size: sortKey === 'peak' ? peak : mean,
        isIdle,
      })),
      sortKey,
      entity: selected === NO_ENTITY ? nothing() : entityTitle(core, selected),
      values: entityRows(core, selected).map((cells) => ({ cells })),
      causes: drawTree([...records.keys()], records).join('\n') || silence,
    });
  };
  const refresh = (): void => {
    // A new component goes last, so that no row moves from under the pointer.
    used = [...new Set([...used, ...storesUsed(core)])];
    systems = times.read();
    if (search !== null) search.found = [...new Set([...search.found, ...named(used, search.text)])];
    draw();
  };
  const follow = (entity: Entity): void => {
    history.select(entity);
    selected = entity;
    draw();
  };
  const select = (entity: Entity): void => {
    requireEntity(entity);
    if (closed) return;
    panel.input.value = entity === NO_ENTITY ? '' : `#${entity}`;
    search = null;
    follow(entity);
  };
  const panel = addPanel(parent, {
    // A search stays while its rows are clicked.
    pick: (index) => (search === null ? select : follow)(nextMember(core, shown()[index], selected)),
    typed(typed): void {
      const text = typed.trim();
      const handle = /^#?(\d{0,10})$/.exec(text);
      search = handle ? null : { text, found: named(storesUsed(core), text) };
      const closest = search?.found[0];
      follow(closest ? nextMember(core, closest, NO_ENTITY) : entityFromNumber(Number(handle?.[1] ?? 0)));
    },
    sort(key): void {
      sortKey = key;
      draw();
    },
  });

  const stops = [listen(core, history), listen(core, times)];
  const timer = setInterval(refresh, REFRESH_MS);
  refresh();
  const close = (): void => {
    closed = true;
    clearInterval(timer);
    for (const stop of stops) stop();
    panel.host.remove();
  };
  return { select, close };
}
