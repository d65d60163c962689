export { App, FixedUpdate, PostUpdate, PreUpdate, type Stage, Update } from './app/app.js';
export { type System, system } from './app/system.js';
export { Time } from './app/time.js';
export type { Commands } from './commands/commands.js';
export { EcsError } from './errors.js';
export { event } from './lifecycle/events.js';
export type { Observer } from './lifecycle/observers.js';
export { onEnter, onExit } from './lifecycle/transitions.js';
export {
  type LifecycleTrigger,
  onAdd,
  onDespawn,
  onInsert,
  onRemove,
  onReplace,
  type Trigger,
} from './lifecycle/triggers.js';
export { Added, Changed } from './query/changes.js';
export type { Query } from './query/query.js';
export type { Matches } from './query/selection.js';
export { AllowDisabled, AnyOf, Disabled, type Filter, type Term, Without } from './query/terms.js';
export { type Backlink, ChildOf, Children, eachRelated, related, relationship } from './relations/relationship.js';
export { bundle } from './schema/bundle.js';
export { type Component, component, type Part } from './schema/component.js';
export { draft } from './schema/draft.js';
export { type Entity, entityFromNumber, entityToNumber, NO_ENTITY } from './schema/entity.js';
export type { EventContext, EventType, EventValue, Link } from './schema/event.js';
export {
  bool,
  type Columns,
  type DraftValues,
  entityRef,
  type Field,
  f32,
  f64,
  i8,
  i16,
  i32,
  type NoFields,
  ref,
  type Schema,
  str,
  u8,
  u16,
  u32,
  type Values,
  vec,
} from './schema/fields.js';
export type { EntityContext, Hook, HookContext, Hooks } from './schema/hooks.js';
export { type Resource, resource } from './schema/resource.js';
export type { DeferredWorld } from './world/deferred-world.js';
export type { WorldOptions } from './world/options.js';
export { World } from './world/world.js';
