// Prefabs, narrowed fields, JSON and codecs; and mistakes that must not compile, beside their legal neighbours.
import {
  type Accessors,
  type Backlink,
  bundle,
  ChildOf,
  Children,
  type Columns,
  type Component,
  clone,
  component,
  componentsOf,
  type DraftValues,
  draft,
  type Entity,
  type EventType,
  event,
  f32,
  type Link,
  type NoFields,
  onAdd,
  oneOf,
  type Part,
  patch,
  ref,
  related,
  resource,
  type Schema,
  str,
  type Term,
  u8,
  type Values,
  Without,
  World,
  withChildren,
} from 'hookwright';
import { kernel } from 'hookwright/simd';
import { codec, entityToJSON, type JSONOptions, partFromJSON, Transient } from 'hookwright/snapshot';

type Same<A, B> = [A] extends [B] ? ([B] extends [A] ? true : false) : false;
function same<A, B>(_: Same<A, B>): void {}

enum Job {
  Idle,
  Mine,
  Haul,
}
enum Side {
  Red = 'red',
  Blue = 'blue',
}
export const Worker = component('Worker', {
  mood: oneOf(str, ['calm', 'angry']).default('angry'),
  size: oneOf(u8, [1, 2, 4]),
  speed: f32,
});
const Member = component('Member', { job: oneOf(u8, Job), side: oneOf(str, Side) });
const Health = component('Health', { points: f32 });
const Tag = component('Tag');
const Ping = event('Ping');
const world = new World();
const e = world.spawn(Worker({ mood: 'calm', size: 4 }), Member({ job: Job.Mine, side: Side.Blue }));

same<Values<typeof Worker.schema>, { mood: 'calm' | 'angry'; size: 1 | 2 | 4; speed: number }>(true);
same<Values<typeof Member.schema>, { job: Job; side: Side }>(true);
same<Columns<typeof Worker.schema>['mood'], ('calm' | 'angry')[]>(true);
same<Columns<typeof Worker.schema>['size'], Uint8Array>(true);
// @ts-expect-error not one of the choices
Worker({ mood: 'sad' });
// @ts-expect-error not one of the choices
world.set(e, Worker, { size: 3 });
// @ts-expect-error not one of the choices
draft(Member).job = 7;
// @ts-expect-error not one of the choices
oneOf(str, ['a']).default('b');
// @ts-expect-error strings need `str`
oneOf(u8, ['a']);
kernel(world.query(Worker), {}, (row) => row(Worker).speed.addAssign(1));
const Gear = component('Gear', { ratio: oneOf(f32, [0.5, 1]) });
kernel(world.query(Worker, Gear), {}, (row) => row(Worker).speed.addAssign(row(Gear).ratio));
same<ReturnType<Accessors<typeof Member.schema, true>['job']['get']>, Job>(true);

export const Elite = patch(bundle(Health, withChildren(Tag, Health({ points: 1 }))), Health, { points: 9 });
// @ts-expect-error no such field
patch(Elite, Health, { hp: 9 });
// @ts-expect-error a tag has no fields
patch(Elite, Tag, { x: 1 });
export const copy: Entity = clone(world, e);
// @ts-expect-error a callback cannot change structure
world.observe(onAdd(Tag), (deferred, { entity }) => clone(deferred, entity));
world.commands.run((whole) => clone(whole, e));
world.remove(e, ...componentsOf(world, e));
const options: JSONOptions = { components: [Health, Transient, Children], names: new Map([['hero', e]]) };
world.spawn(partFromJSON(entityToJSON(world, e, options), options));

const Score = resource('Score', () => ({ points: 0 }));
const Cargo = component('Cargo', { items: ref<string[]>() });
codec(Score, { encode: JSON.stringify, decode: JSON.parse, assign: Object.assign });
codec(Score, { encode: (score) => `${score.points}`, decode: JSON.parse });
codec(Cargo, 'items', { encode: (items) => items.join(), decode: JSON.parse });
codec(Cargo, 'items', { encode: JSON.stringify, decode: (text, { version }) => [text, `${version}`] });
codec(Score);
// @ts-expect-error `decode` gives the value, not a promise of it
codec(Cargo, 'items', { encode: JSON.stringify, decode: async (text: string) => [text] });

// @ts-expect-error a backlink cannot be spawned
world.spawn(Children);
// @ts-expect-error or inserted
world.commands.insert(e, Children);
// @ts-expect-error or required
component('Parent', {}, { requires: [Children] });
world.remove(e, Children);
world.query(Children, Without(Children));
world.observe(onAdd(Children), () => {});
export const terms: Term[] = [Children, ChildOf];
export const anyComponent: Component = Children;
export const anyPart: Part = anyComponent;
export const spelledOut = (backlink: Component<NoFields, false> & { link: Link }): Backlink => backlink;
export const sourcesBy = <B extends Backlink>(backlink: B): Entity[] => related(world, e, backlink);
world.spawn(draft(component('Chain', { link: f32 })));

// @ts-expect-error a tag has no fields
Tag({ x: 1 });
// @ts-expect-error nor has this event
Ping({ x: 1 });
Tag();
Tag({});
Tag(world.get(e, Tag));
Tag(draft(Tag));
Tag({} as Record<string, unknown>);
Tag({} as object);
anyComponent({ x: 1 });
anyComponent({} as Record<string, number>);
anyComponent(world.get(e, Health));
const wider = { points: 1, more: 2 };
Health(wider);

export function generic<S extends Schema, K extends keyof S>(
  type: Component<S, true>,
  on: EventType<S>,
  all: Values<S>,
  some: Partial<Values<S>>,
  key: K,
): [Values<S>[K], DraftValues<S>, Columns<S>] {
  world.spawn(type, type(), type(all), type(some), type({ ...some }), type({}), type(world.get(e, type)));
  world.spawn(patch(type, type, some), patch(type, type, all));
  world.trigger(on(some));
  world.set(e, type, some);
  world.observe(on, (_, { data }) => data[key]);
  const call: (values?: Partial<Values<S>>) => Part = type;
  call(some);
  return [all[key], draft(type), world.columns(type)];
}

export function byComponent<C extends Component>(type: C, values: Parameters<C>[0]): Part {
  world.spawn(type);
  return type(values);
}
