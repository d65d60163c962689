import { requireFunction, requireOptions, throwBadArgument } from '../errors.js';
import type { WorldState } from '../lifecycle/state.js';
import { type Component, component, type Definition } from '../schema/component.js';
import type { Entity } from '../schema/entity.js';
import type { Link } from '../schema/event.js';
import { entityRef, type NoFields } from '../schema/fields.js';
import { nextResourceId } from '../schema/resource.js';
import { definitionOf } from '../schema/value.js';
import type { DeferredWorld } from '../world/deferred-world.js';
import { stateOf } from '../world/world.js';
import { End } from './lists.js';
import { Upkeep } from './upkeep.js';

/** Kept by the library. Users query it, observe it and remove it; inserting it throws. */
export type Backlink = Component<NoFields, false> & { readonly link: Link };

/** What a link and its backlink share. Both definitions point to it. */
export class Relation {
  /** A world keeps its `Upkeep` among its resources. */
  private readonly id = nextResourceId();

  constructor(
    readonly link: Definition,
    readonly backlink: Definition,
    readonly linkedDespawn: boolean,
  ) {}

  upkeepIn(state: WorldState): Upkeep {
    const upkeep = state.resourceAt(this.id) as Upkeep | undefined;
    return upkeep ?? state.keep(this.id, new Upkeep(state, this.link, this.backlink, this.linkedDespawn));
  }
}

/**
 * Defines a link, which sources hold, and the backlink that the library keeps on their targets. With `linkedDespawn`,
 * despawning a target despawns its sources.
 */
export function relationship(
  linkName: string,
  backlinkName: string,
  options: { linkedDespawn?: boolean } = {},
): readonly [link: Link, backlink: Backlink] {
  requireOptions(options, ['linkedDespawn']);
  const linkedDespawn = !!options.linkedDespawn;
  const upkeep = (world: DeferredWorld): Upkeep => relation.upkeepIn(stateOf(world));
  const link: Link = component(
    linkName,
    { target: entityRef },
    {
      immutable: true,
      onInsert: (world, { entity, slot }) => upkeep(world).linkInserted(entity, slot),
      onReplace: (world, { slot }) => upkeep(world).linkLeaving(slot),
    },
  );
  const backlink = component(
    backlinkName,
    {},
    {
      immutable: true,
      onReplace: (world, { slot }) => upkeep(world).backlinkLeaving(slot),
      onDespawn: linkedDespawn ? (world, { slot }) => upkeep(world).targetDespawning(slot) : undefined,
    },
  );
  const relation: Relation = new Relation(definitionOf(link), definitionOf(backlink), linkedDespawn);
  relation.link.relation = relation;
  relation.backlink.relation = relation;
  return [link, Object.assign(backlink, { link })];
}

const family = /* @__PURE__ */ relationship('ChildOf', 'Children', { linkedDespawn: true });
const childOf = (): Link => family[0];
const children = (): Backlink => family[1];

/** The built-in link. Despawning a parent despawns its children. */
export const ChildOf: Link = /* @__PURE__ */ childOf();
/** The backlink of `ChildOf`. */
export const Children: Backlink = /* @__PURE__ */ children();

/** Visits the entities that link to `entity` now and still do when their turn comes, in link order. */
export function eachRelated(
  world: DeferredWorld,
  entity: Entity,
  backlink: Backlink,
  visit: (entity: Entity, slot: number) => void,
): void {
  const state = stateOf(world);
  const definition = definitionOf(backlink);
  const { relation } = definition;
  if (relation?.backlink !== definition)
    throwBadArgument('The third argument', 'a backlink such as Children', backlink);
  requireFunction('The visitor', visit);
  const { entities } = state;
  const slot = entities.slot(entity);
  if (!entities.isAlive(entity) || !state.findStore(definition)?.has(slot)) return;

  const { lists, links, targets } = relation.upkeepIn(state);
  const { scratch } = state.queries;
  let count = 0;
  for (let source = lists.first[slot]; source !== End.Slot; source = lists.next[source]) count++;
  const visits = scratch.withRoom(count) as unknown as Entity[];
  const start = scratch.top;
  for (let source = lists.first[slot]; source !== End.Slot; source = lists.next[source]) {
    visits[scratch.top++] = entities.at(source);
  }
  try {
    for (let k = start; k < start + count; k++) {
      const source = entities.slot(visits[k]);
      if (entities.isAlive(visits[k]) && links.has(source) && targets[source] === entity) visit(visits[k], source);
    }
  } finally {
    scratch.top = start;
  }
}

/** The entities that link to `entity`, in link order. None link to a dead one. */
export function related(world: DeferredWorld, entity: Entity, backlink: Backlink): Entity[] {
  const sources: Entity[] = [];
  eachRelated(world, entity, backlink, (source) => sources.push(source));
  return sources;
}
