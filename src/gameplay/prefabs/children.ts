import type { Part } from '../../core/api/component.js';
import type { Entity } from '../../core/api/entity.js';
import type { EcsError } from '../../core/errors.js';
import type { FollowUp, PlannedFollowUps } from '../../core/lifecycle/plan.js';
import { ref } from '../../core/lifecycle/refs.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { type Action, Op } from '../../core/queue/buffer.js';
import { bundle } from '../../core/schema/bundle.js';
import { Definition } from '../../core/schema/component.js';
import { draft } from '../../core/schema/draft.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import type { Layout } from '../../core/schema/layout.js';
import { definitionOf, leavesOf, partValue, type Value } from '../../core/schema/value.js';
import { Extension } from '../../core/storage/keyed.js';
import type { Storage } from '../../core/storage/storage.js';
import { checkParts } from '../../core/world/strict.js';
import { type Relation, relationOf } from '../relations/relation.js';
import { ChildOf } from '../relations/relationship.js';
import { copyOf } from './patch.js';

interface Child {
  readonly part: Part;
  /** Those of the `withChildren` parts within `part`. */
  readonly subtrees: readonly Tree[];
  /** It and its descendants. */
  readonly size: number;
}

/** What one `withChildren` holds. It never changes, so the slots held for it are the slots given back. */
interface Tree {
  readonly children: readonly Child[];
  readonly size: number;
  /** Stands for the last world that it was admitted to. */
  admitted: symbol | null;
}

/** A tree that uses one subtree many times can double at each level, and must not reach Infinity. */
function totalSize(items: readonly { readonly size: number }[]): number {
  return items.reduce((total, { size }) => Math.min(total + size, Number.MAX_SAFE_INTEGER), 0);
}

/**
 * The command that spawns one child, unless its parent has died since. It holds the slots of that child's subtree,
 * so it is upkeep: even in a runaway cascade it runs and gives them back, and only the spawn that it queues is dropped.
 */
class SpawnChild implements Action {
  readonly name = 'withChildren';
  readonly upkeep = { link: definitionOf(ChildOf), despawns: false };
  private readonly index: number;
  private readonly link = draft(ChildOf);
  private readonly stamp = Symbol();

  constructor(private readonly state: WorldState) {
    this.index = state.buffer.actions.push(this) - 1;
  }

  /** Makes the stores and plans of the whole tree, so that what would refuse a child refuses the call. */
  admit(root: Tree): void {
    if (root.admitted === this.stamp) return;
    const { state } = this;
    const { link } = this.upkeep;
    const trees = new Set([root]);
    for (const { children } of trees) {
      for (const { part, subtrees } of children) {
        if (state.settings.debug) checkParts([part]);
        state.plans.of(state.plans.root.join(partValue(part).layout as Layout).join(link.layout)).template();
        for (const tree of subtrees) if (tree.admitted !== this.stamp) trees.add(tree);
      }
    }
    (relationOf(link) as Relation).links.of(state);
    for (const tree of trees) tree.admitted = this.stamp;
  }

  queue(parent: Entity, { children }: Tree): void {
    const { buffer, entities, faults } = this.state;
    try {
      for (let i = 0; i < children.length; i++) {
        buffer.open().pushObject(children[i]);
        buffer.close(Op.Action, this.index, parent);
        entities.hold(children[i].size);
      }
    } catch (error) {
      faults.addBreach(error as EcsError);
    }
  }

  apply(parent: Entity, { objects, objectAt }: Value): void {
    const { entities, faults, world } = this.state;
    const { part, size } = objects[objectAt] as Child;
    entities.unhold(size);
    if (!entities.isAlive(parent)) return;
    this.link.target = parent;
    try {
      world.commands.spawn(part, this.link);
    } catch (error) {
      faults.addBreach(error as EcsError);
    }
  }
}

const spawners = /* @__PURE__ */ new Extension<SpawnChild, WorldState>((state) => new SpawnChild(state));

/** The `withChildren` of a plan whose tree is at `at`, and those before it. */
class SpawnChildren implements PlannedFollowUps {
  constructor(
    private readonly at: number,
    private readonly earlier: PlannedFollowUps | null,
  ) {}

  admit(storage: Storage, objects: unknown[], objectAt: number, targets: number, spawns: number): void {
    const tree = objects[objectAt + this.at] as Tree;
    this.earlier?.admit(storage, objects, objectAt, 0, 0);
    if (tree.size > 0) spawners.of(storage as WorldState).admit(tree);
    storage.entities.hold(spawns + targets * this.slots(objects, objectAt));
    storage.entities.unhold(spawns);
  }

  slots(objects: unknown[], objectAt: number): number {
    return (objects[objectAt + this.at] as Tree).size + (this.earlier?.slots(objects, objectAt) ?? 0);
  }

  run(state: WorldState, entity: Entity, values: Value): void {
    const tree = values.objects[values.objectAt + this.at] as Tree;
    this.earlier?.run(state, entity, values);
    state.entities.unhold(tree.size);
    if (tree.size > 0 && entity !== NO_ENTITY) spawners.of(state).queue(entity, tree);
  }
}

function defineFollowUp(): Definition {
  const definition = new Definition('withChildren', { tree: ref() }, {});
  definition.isFollowUp = true;
  definition.role = { planned: (at, earlier) => new SpawnChildren(at, earlier) } satisfies FollowUp;
  return definition;
}

const WithChildren = /* @__PURE__ */ defineFollowUp();

function childFrom(given: Part): Child {
  const leaves = leavesOf(partValue(given)).map((leaf) => (leaf.isDraft ? copyOf(leaf) : leaf));
  for (const [definition, leaf] of new Map(leaves.map((leaf) => [leaf.shape as Definition, leaf]))) {
    definition.requireInsertable(leaf.objects, 0);
  }
  const subtrees = leaves.flatMap(({ shape, objects }) => (shape === WithChildren ? [objects[0] as Tree] : []));
  return { part: bundle(...(leaves as unknown as Part[])), subtrees, size: 1 + totalSize(subtrees) };
}

/** A part that gives its entity one child for each of these, in order. A draft among them is read now. */
export function withChildren(...children: Part[]): Part {
  const list = children.map(childFrom);
  const tree: Tree = { children: list, size: totalSize(list), admitted: null };
  return WithChildren.value({ tree }) as unknown as Part;
}
