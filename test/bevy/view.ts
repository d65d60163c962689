import type { Backlink, DeferredWorld, Entity, Link } from 'hookwright';
import { Children, related } from 'hookwright';
import type { Components, Numeric } from './definitions.js';
import { BACKLINKS } from './definitions.js';
import type { Kind } from './program.js';
import { KINDS } from './program.js';

/**
 * What a trace says of the world. `e3{A:7 ChildOf:e0[e3,e4] Children:[e5]}` is an entity whose parent `e0` lists
 * `e3` and `e4`. `oracle/src/view.rs` writes the same text.
 */
export class View {
  /** Every handle in the order first seen. A handle's position is its name. */
  readonly handles: Entity[] = [];

  constructor(
    private readonly world: DeferredWorld,
    private readonly components: Components,
  ) {}

  name(entity: Entity): string {
    if (!this.handles.includes(entity)) this.handles.push(entity);
    return `e${this.handles.indexOf(entity)}`;
  }

  living(): Entity[] {
    return this.handles.filter((entity) => this.world.isAlive(entity));
  }

  targetOf(source: Entity, link: Link): Entity | undefined {
    return this.world.has(source, link) ? this.world.get(source, link).target : undefined;
  }

  firstChild(parent: Entity): Entity | undefined {
    return this.world.has(parent, Children) ? related(this.world, parent, Children)[0] : undefined;
  }

  show(entity: Entity): string {
    const name = this.name(entity);
    if (!this.world.isAlive(entity)) return `${name}(absent)`;
    const held = KINDS.filter((kind) => this.world.has(entity, this.components[kind]));
    return `${name}{${held.map((kind) => this.showComponent(entity, kind)).join(' ')}}`;
  }

  showWorld(): string {
    return ['world', this.world.entityCount, ...this.living().map((entity) => this.show(entity))].join(' ');
  }

  private showComponent(entity: Entity, kind: Kind): string {
    const component = this.components[kind];
    switch (kind) {
      case 'Tag':
        return kind;
      case 'Children':
      case 'LikedBy':
        return `${kind}:${this.showList(entity, component as Backlink)}`;
      case 'ChildOf':
      case 'Likes': {
        const { target } = this.world.get(entity, component as Link);
        return `${kind}:${this.name(target)}${this.showList(target, BACKLINKS.get(component as Link) as Backlink)}`;
      }
      default:
        return `${kind}:${this.world.get(entity, component as Numeric).value}`;
    }
  }

  private showList(target: Entity, backlink: Backlink): string {
    if (!this.world.has(target, backlink)) return '';
    return `[${related(this.world, target, backlink).map((source) => this.name(source))}]`;
  }
}
