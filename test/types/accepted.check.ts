// What users write must compile with no annotation, and infer exactly these types.
import {
  Added,
  AllowDisabled,
  AnyOf,
  App,
  bool,
  bundle,
  Changed,
  ChildOf,
  Children,
  type Columns,
  type Commands,
  type Component,
  component,
  type DeferredWorld,
  Disabled,
  draft,
  EcsError,
  type Entity,
  entityRef,
  event,
  f32,
  type Hook,
  type HookContext,
  type Observer,
  onAdd,
  onDespawn,
  onEnter,
  type Part,
  type Query,
  ref,
  related,
  relationship,
  resource,
  type Schema,
  str,
  system,
  Time,
  Update,
  u8,
  type Values,
  vec,
  Without,
  World,
} from 'hookwright';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
/** `exactly<T>()(value)` compiles only if `value` has the type T, not merely one that fits it. */
declare function exactly<Expected>(): <Actual>(
  value: Actual,
  ...mismatch: Same<Actual, Expected> extends true ? [] : [never]
) => void;

// Each definition is exported, so that a user's own declarations must be able to name its type.
export const Tag = component('Tag');
export const Unit = component('Unit', {
  speed: f32.default(1),
  on: bool,
  foe: entityRef,
  name: str,
  bag: ref(() => new Set<number>()),
  rgb: vec(u8, 3),
});
export const Hit = event('Hit', { amount: f32 }, { bubbles: ChildOf });
export const Score = resource('Score', () => ({ points: 0 }));
export const [Likes, LikedBy] = relationship('Likes', 'LikedBy');
export const unit = draft(Unit);
export const prefab = bundle(Tag, unit, Unit({ name: 'orc', rgb: [1, 2, 3] }));

export const Fuse = component(
  'Fuse',
  { left: u8 },
  {
    requires: [Tag, Unit({ speed: 2 })],
    onAdd(world, { entity, slot, columns }) {
      exactly<Uint8Array>()(columns.left);
      world.commands.insert(entity, Fuse({ left: columns.left[slot] - 1 }));
      world.set(entity, Fuse, { left: world.get(entity, Fuse).left });
    },
    onRemove: (world, { entity }) => world.commands.remove(entity, Fuse),
    onDespawn: (world) => world.commands.spawn(Fuse),
  },
);
export const Cell = component(
  'Cell',
  { at: u8 },
  {
    immutable: true,
    onInsert(world, { entity }) {
      exactly<number>()(world.get(entity, Cell).at);
    },
  },
);

const world = new World({ capacity: 10, memory: 'plain', onError: (error) => exactly<EcsError>()(error) });
const e = world.spawn(Tag, Unit, Unit(), unit, prefab, Fuse, Cell({ at: 1 }), Disabled);
exactly<Entity>()(e);
world.insert(e, ChildOf({ target: e }), Likes({ target: e }));
world.remove(e, Tag, Unit, Cell, Children);
exactly<Entity[]>()(related(world, e, LikedBy));

const values = world.get(e, Unit);
exactly<number>()(values.speed);
exactly<boolean>()(values.on);
exactly<Entity>()(values.foe);
exactly<string>()(values.name);
exactly<Set<number>>()(values.bag);
exactly<number>()(values.rgb[0]);

const columns = world.columns(Unit);
exactly<Float32Array>()(columns.speed);
exactly<Uint8Array>()(columns.rgb);
exactly<string[]>()(columns.name);
exactly<Entity>()(columns.foe[0]);
exactly<number>()(world.columns(Cell).at[0]);
columns.foe[world.slotOf(e)] = e;

unit.speed = 0.5;
unit.rgb[0] = 255;
const hit = draft(Hit);
hit.amount = 2;
for (const value of [Hit, Hit({ amount: 1 }), hit]) world.trigger(value, e);

exactly<Observer>()(world.observe(onAdd(Unit), (_, context) => exactly<Float32Array>()(context.columns.speed)));
world.observe(onAdd(Unit, Tag), (_, context) => exactly<string>()(context.component.name), { entity: e });
world.observe(onDespawn(), (_, { slot }) => exactly<number>()(slot));
world.observe(onEnter(Unit, Without(Tag)), (deferred) => exactly<DeferredWorld>()(deferred));
world.observe(Hit, (_, { data }) => {
  data.amount /= 2;
});

const query: Query = world.query(
  Unit,
  Cell,
  Without(Tag),
  AnyOf(Fuse, Children),
  Added(Unit),
  Changed(Cell),
  AllowDisabled,
);
for (const match of query) exactly<Entity>()(match);
exactly<{ points: number }>()(world.resource(Score));
exactly<Commands>()(world.commands);

const hook: Hook<typeof Unit.schema> = (_, context: HookContext<typeof Unit.schema>) => {
  const all: Columns<typeof Unit.schema> = context.columns;
  all.speed[context.slot] = 0;
};
world.registerHooks(Unit, { onAdd: hook });
export function respawn<S extends Schema>(type: Component<S>, given: Partial<Values<S>>): Readonly<Values<S>> {
  return world.get(world.spawn(type(given)), type);
}
export const patch: Partial<Values<typeof Unit.schema>> = { on: true };
export const mixed: Component[] = [Tag, Unit, Cell, ChildOf, Children];
export const parts: Part[] = [Tag, unit, prefab];
export const deferred: DeferredWorld = world;
export const isOurs = (error: unknown) => error instanceof EcsError && error.code === 'WORLD_FULL';

export const tick = system('tick', (given) => () => exactly<number>()(given.resource(Time).delta));
export const stop: () => void = new App({ fixedHz: 30, capacity: 10 }).addSystems(Update, tick).run();
