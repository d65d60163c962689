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
import { addPanel } from './panel.js';
import { SystemTimes } from './system-times.js';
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
  let shown: Store[] = [];
  let closed = false;

  const refresh = (): void => {
    // A new component goes last, so that no row moves from under the pointer.
    shown = [...new Set([...shown, ...storesUsed(core)])];
    const records = history.read();
    const silence = selected === NO_ENTITY ? 'none' : 'Nothing recorded since the inspector opened';
    panel.draw({
      title: occupancy(core),
      components: shown.map(({ definition, size }) => [printable(definition.name), grouped(size), size]),
      systems: times.read().map(([name, time]) => [printable(name), `${time.toFixed(2)} ms`, time]),
      entity: selected === NO_ENTITY ? 'Nothing is selected' : entityTitle(core, selected),
      values: entityRows(core, selected),
      causes: drawTree([...records.keys()], records).join('\n') || silence,
    });
  };
  const follow = (entity: Entity): void => {
    selected = entity;
    history.select(entity);
    refresh();
  };
  const select = (entity: Entity): void => {
    requireEntity(entity);
    if (closed) return;
    panel.input.value = entity === NO_ENTITY ? '' : `#${entity}`;
    if (entity !== selected) follow(entity);
  };
  const panel = addPanel(parent, {
    pick: (index) => select(nextMember(core, shown[index], selected)),
    typed: (text) => follow(entityFromNumber(Number(/^\s*#?(\d{1,10})\s*$/.exec(text)?.[1] ?? 0))),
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
