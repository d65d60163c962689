import type { WorldState } from '../../core/lifecycle/state.js';
import type { Definition } from '../../core/schema/component.js';
import { Extension } from '../../core/storage/keyed.js';
import { markAsUpkeep } from '../../core/world/keeper.js';
import { Links } from './links.js';

/** What a link and its backlink share. It is the `role` of both definitions. */
export class Relation {
  /** Its lists in each world. */
  readonly links = new Extension<Links, WorldState>((state) => this.createLinks(state));

  constructor(
    readonly link: Definition,
    readonly backlink: Definition,
    readonly linkedDespawn: boolean,
  ) {
    link.partner = backlink;
    backlink.partner = link;
    for (const hook of [...link.hooks, ...backlink.hooks]) if (hook) markAsUpkeep(hook);
  }

  protected createLinks(state: WorldState): Links {
    return new Links(state, this);
  }
}

/** Null unless the component is a link or a backlink. */
export function relationOf({ role }: Definition): Relation | null {
  return role instanceof Relation ? role : null;
}

export function isLink(definition: Definition): boolean {
  return relationOf(definition)?.link === definition;
}

export function isBacklink(definition: Definition): boolean {
  return relationOf(definition)?.backlink === definition;
}
