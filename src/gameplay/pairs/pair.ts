import type { Backlink, Component, Link, Part } from '../../core/api/component.js';
import type { AnySchema, NoFields, Schema } from '../../core/api/fields.js';
import type { Hook, Hooks } from '../../core/api/hooks.js';
import type { DeferredWorld } from '../../core/api/world.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { Definition } from '../../core/schema/component.js';
import { entityRef } from '../../core/schema/fields.js';
import { Extension } from '../../core/storage/keyed.js';
import { stateOf } from '../../core/world/world.js';
import { throwBacklinkInsert } from '../relations/errors.js';
import { Upkeep } from '../relations/links.js';
import { throwPairInsert } from './errors.js';
import type { PairLinks } from './pair-links.js';
import { PairEnd, type PairType } from './pair-type.js';
import { Pairs } from './pairs.js';

/** The component of pair entities, each of which joins a source to a target. */
export interface Pair<S extends Schema = AnySchema, Mutable extends boolean = boolean> extends Component<S, Mutable> {
  /** The links on the pair entity. */
  readonly source: Link;
  readonly target: Link;
  /** Their backlinks: `outgoing` is on each source, and `incoming` on each target. */
  readonly outgoing: Backlink;
  readonly incoming: Backlink;
}

interface Options<S extends Schema, Mutable extends boolean> extends Hooks<S, Mutable> {
  /** Parts that every pair entity of this type gets too. */
  requires?: readonly Part[];
}

class PairRole implements PairType {
  readonly pairType: PairType = this;
  readonly pairs: Extension<Pairs, WorldState> = new Extension((state) => new Pairs(state, this));
  readonly source: PairEnd;
  readonly target: PairEnd;
  readonly definitions: readonly Definition[];

  constructor(readonly definition: Definition) {
    this.source = this.defineEnd('source', 'outgoing');
    this.target = this.defineEnd('target', 'incoming');
    this.definitions = [definition, this.source.link, this.target.link, this.source.backlink, this.target.backlink];
    definition.role = this;
    definition.refuseInsert = () => throwPairInsert(definition.name, definition.name);
  }

  private defineEnd(linkKey: 'source' | 'target', backlinkKey: string): PairEnd {
    const { name } = this.definition;
    const isSource = linkKey === 'source';
    // A restore copies the lists, so its hooks have nothing to keep up.
    const upkeep = (world: DeferredWorld): PairLinks | null => {
      const state = stateOf(world);
      if (state.operation.restoring) return null;
      const pairs = this.pairs.of(state);
      return isSource ? pairs.sources : pairs.targets;
    };
    const noteDeath: Hook = (world, { entity }) => this.pairs.find(stateOf(world))?.noteDeath(entity);
    const link = new Definition(
      `${name}.${linkKey}`,
      { target: entityRef },
      {
        immutable: true,
        onInsert: (world, { entity, slot }) => upkeep(world)?.linkInserted(entity, slot),
        onReplace: (world, { slot }) => upkeep(world)?.linkLeaving(slot),
        onDespawn: noteDeath,
      },
    );
    const backlink = new Definition(
      `${name}.${backlinkKey}`,
      {},
      { immutable: true, onReplace: (world, { slot }) => upkeep(world)?.backlinkLeaving(slot, Upkeep.Follow) },
    );
    const end = new PairEnd(link, backlink, this);
    link.role = end;
    backlink.role = end;
    link.refuseInsert = () => throwPairInsert(link.name, name);
    backlink.refuseInsert = () => throwBacklinkInsert(backlink.name, `Connect a pair of ${name}`);
    Object.assign(backlink.component, { link: link.component });
    return end;
  }
}

/** Defines a pair type whose values change only by `connect`, so that `onInsert` and `onReplace` see each of them. */
export function pair<S extends Schema>(
  name: string,
  schema: S,
  options: Options<S, false> & { immutable: true },
): Pair<S, false>;
/** Defines a many-to-many link with data. Each pair is an entity, which `connect` makes. */
export function pair<S extends Schema = NoFields>(
  name: string,
  schema?: S,
  options?: Options<S, true> & { immutable?: false },
): Pair<S, true>;
export function pair(name: string, schema: Schema = {}, options: object = {}): Pair {
  const type = new PairRole(new Definition(name, schema, options));
  const { definition, source, target } = type;
  Object.defineProperty(definition.component, '~pair', { value: type });
  return Object.assign(definition.component, {
    source: source.link.component as Link,
    target: target.link.component as Link,
    outgoing: source.backlink.component as Backlink,
    incoming: target.backlink.component as Backlink,
  });
}
