import type { Backlink, Link } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { DeferredWorld } from '../../core/api/world.js';
import { requireOptions } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { component } from '../../core/schema/component.js';
import { entityRef } from '../../core/schema/fields.js';
import { definitionOf } from '../../core/schema/value.js';
import { stateOf } from '../../core/world/world.js';
import { throwBacklinkInsert } from './errors.js';
import type { Links } from './links.js';
import { Relation } from './relation.js';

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
  const upkeep = (world: DeferredWorld): Links | null => {
    const state = stateOf(world);
    return isRestoring(state, relation) ? null : relation.links.find(state);
  };
  const link: Link = component(
    linkName,
    { target: entityRef },
    {
      immutable: true,
      onInsert: (world, { entity, slot }) => linkInserted(stateOf(world), relation, entity, slot),
      onReplace: (world, { slot }) => upkeep(world)?.linkLeaving(slot),
    },
  );
  const backlink = component(
    backlinkName,
    {},
    {
      immutable: true,
      onReplace: (world, { slot }) => upkeep(world)?.backlinkLeaving(slot),
      onDespawn: linkedDespawn ? (world, { slot }) => upkeep(world)?.targetDespawning(slot) : undefined,
    },
  );
  const relation: Relation = new Relation(definitionOf(link), definitionOf(backlink), linkedDespawn);
  relation.link.role = relation;
  relation.backlink.role = relation;
  relation.backlink.refuseInsert = () => throwBacklinkInsert(backlinkName, `Insert ${linkName} on the other entity`);
  return [link, Object.assign(backlink, { link })];
}

/** A restore copies the lists, so its hooks have nothing to keep up. What was worked out from the old lists must go. */
function isRestoring(state: WorldState, relation: Relation): boolean {
  const { restoring } = state.operation;
  if (restoring) relation.links.find(state)?.lists.ancestry?.forget();
  return restoring;
}

/** The first link that a world sees makes its lists. If the host refuses them, the link is taken off again. */
function linkInserted(state: WorldState, relation: Relation, source: Entity, slot: number): void {
  if (isRestoring(state, relation)) return;
  let links: Links;
  try {
    links = relation.links.of(state);
  } catch (error) {
    state.world.commands.remove(source, relation.link.component);
    throw error;
  }
  links.linkInserted(source, slot);
}

const family = /* @__PURE__ */ relationship('ChildOf', 'Children', { linkedDespawn: true });
const childOf = (): Link => family[0];
const children = (): Backlink => family[1];

/** The built-in link. Despawning a parent despawns its children. */
export const ChildOf: Link = /* @__PURE__ */ childOf();
/** The backlink of `ChildOf`. */
export const Children: Backlink = /* @__PURE__ */ children();

export { eachRelated, related } from './related.js';
