// Each line below a marker is a mistake that must not compile.
import {
  ChildOf,
  Children,
  component,
  draft,
  event,
  f32,
  onAdd,
  onDespawn,
  ref,
  related,
  resource,
  str,
  system,
  Time,
  vec,
  Without,
  World,
} from 'hookwright';

const Position = component('Position', { x: f32 });
const Cell = component('Cell', { at: f32, name: str }, { immutable: true });
const Tag = component('Tag');
const Hit = event('Hit', { amount: f32 });
const Score = resource<number>('Score');
const world = new World();
const e = world.spawn();

// @ts-expect-error columns take slots, not entities
world.columns(Position).x[e] = 1;
// @ts-expect-error a slot is not an entity
world.despawn(world.slotOf(e));
// @ts-expect-error an entity is not a slot
world.entityAt(e);
// @ts-expect-error only the first `count` slots mean anything
world.query(Position).matches().slots.length;
// @ts-expect-error the query owns its slots
world.query(Position).matches().slots[0] = 1;

// @ts-expect-error unknown field
Position({ y: 1 });
// @ts-expect-error wrong type
Position({ x: '1' });
// @ts-expect-error unknown column
world.columns(Position).y;
// @ts-expect-error a column cannot be replaced
world.columns(Position).x = new Float32Array();
// @ts-expect-error unknown field
draft(Position).y = 1;
// @ts-expect-error unknown field
world.set(e, Position, { y: 1 });
// @ts-expect-error get returns a copy
world.get(e, Position).x = 1;
// @ts-expect-error a link takes an entity
ChildOf({ target: 1 });

// @ts-expect-error a schema holds fields
component('Bad', { x: 0 });
// @ts-expect-error a default has its field's type
f32.default('1');
// @ts-expect-error a default would share one object
ref<object>().default({});
// @ts-expect-error a vec holds numbers
vec(str, 2);
// @ts-expect-error no such phase
component('Bad', {}, { onAdded() {} });

// @ts-expect-error an immutable component changes only by insert
world.set(e, Cell, { at: 1 });
// @ts-expect-error its columns are read-only
world.columns(Cell).at[0] = 1;
// @ts-expect-error so are its object columns
world.columns(Cell).name[0] = '';
// @ts-expect-error a link is immutable
world.set(e, ChildOf, { target: e });
// @ts-expect-error a link's column is read-only
world.columns(ChildOf).target[0] = e;
// @ts-expect-error related takes the backlink
related(world, e, ChildOf);
// @ts-expect-error an event bubbles along the link
event('Bad', {}, { bubbles: Children });

// @ts-expect-error a plain object is not a part
world.spawn({ x: 1 });
// @ts-expect-error an event is not a part
world.spawn(Hit);
// @ts-expect-error nor is an event's draft
world.spawn(draft(Hit));
// @ts-expect-error a filter is not a part
world.spawn(Without(Tag));
// @ts-expect-error a component is not an event
world.trigger(Position);
// @ts-expect-error remove takes components, not values
world.remove(e, Position({ x: 1 }));
// @ts-expect-error so does a query
world.query(Position({ x: 1 }));
// @ts-expect-error only onDespawn works with no component
onAdd();
// @ts-expect-error a component is not a trigger
world.observe(Position, () => {});
// @ts-expect-error with no component there are no columns
world.observe(onDespawn(), (_, context) => context.columns);
// @ts-expect-error nor with several
world.observe(onAdd(Position, Cell), (_, context) => context.columns);
// @ts-expect-error unknown event field
world.observe(Hit, (_, { data }) => data.x);

component(
  'Hooked',
  { x: f32 },
  {
    onAdd(deferred, context) {
      // @ts-expect-error a hook queues structural changes
      deferred.spawn(Tag);
      // @ts-expect-error likewise
      deferred.despawn(context.entity);
      // @ts-expect-error likewise
      deferred.flush();
      // @ts-expect-error a hook's columns are its own component's
      context.columns.y;
      // @ts-expect-error a context is read-only
      context.slot = 0;
    },
  },
);

// @ts-expect-error a resource keeps its type
world.insertResource(Score, 'high');
// @ts-expect-error the app writes Time
world.resource(Time).delta = 0;
// @ts-expect-error setup returns the step
system('bad', () => {});
// @ts-expect-error no such memory
new World({ memory: 'gpu' });
// @ts-expect-error a lookup that may miss does not mean every entity
world.despawnAll(new Map([['orcs', world.query()]]).get('goblins'));
