// A library that is built with `declaration: true` must be able to export, unannotated, whatever it gets from us.
import * as ecs from 'hookwright';
import * as debug from 'hookwright/debug';
import * as parallel from 'hookwright/parallel';
import * as replication from 'hookwright/replication';
import * as rollback from 'hookwright/rollback';
import * as simd from 'hookwright/simd';
import * as snapshot from 'hookwright/snapshot';

/** What each function of a module or an object returns, by its last overload. */
declare function resultsOf<M>(module: M): { [K in keyof M]: M[K] extends (...args: never[]) => infer R ? R : M[K] };

export const app = new ecs.App();
export const { world } = app;
export const { commands } = world;
export const results = [
  { ...resultsOf(ecs) },
  { ...resultsOf(debug) },
  { ...resultsOf({ ...parallel, sharedArray: null }) },
  { ...resultsOf(replication) },
  { ...resultsOf({ ...rollback, netplay: null }) },
  { ...resultsOf(simd) },
  { ...resultsOf(snapshot) },
  { ...resultsOf(world) },
  { ...resultsOf(commands) },
  { ...resultsOf(app) },
] as const;

const { component, f32, ref, str, vec } = ecs;
export const schema = { x: f32.default(1), v: vec(f32, 2), mood: ecs.oneOf(str, ['a', 'b']), list: ref(() => [1]) };
export const Body = component('Body', schema);
export const Cell = component('Cell', { at: f32, v: vec(f32, 2), key: ecs.u8 }, { immutable: true });
export const Tag = component('Tag');
export const Hit = ecs.event('Hit', { amount: f32 });
export const Holds = ecs.pair('Holds', { count: ecs.u8 });
export const [Follows, Followers] = ecs.relationship('Follows', 'Followers');
export const Score = ecs.resource('Score', () => ({ points: 0 }));
export const Game = ecs.stateMachine('Game', ['menu', 'playing']);
export const entity = world.spawn();
export const values = [Body(), Hit(), ecs.draft(Body), ecs.draft(Hit), ecs.patch(Tag, Body, {})] as const;
export const rows = [
  world.get(entity, Body),
  world.columns(Body),
  world.columns(Cell),
  world.columns(Cell).at,
] as const;
export const triggers = [ecs.onAdd(Body), ecs.onAdd(Body, Tag), ecs.onDespawn(), ecs.onChange(Body)] as const;
export const tools = [ecs.accessors(world, Body).x, ecs.indexBy(world, Cell, 'key'), ecs.inbox(world, Hit)] as const;
export const { slots } = world.query(Body).matches();
export const members = [Game.is('menu'), Game.enter('menu'), Game.scope, Holds.source, Holds.outgoing] as const;
export const move = simd.kernel(world.query(Body), { dt: f32 }, () => {});
export const methods = [world.set.bind(world), Body.bind(null), Tag.bind(null)] as const;
export const { params } = move;
declare const netplayOptions: Parameters<typeof rollback.netplay<{ move: Int8Array }>>[1];
export const match = rollback.netplay(app, netplayOptions);
export const shared = parallel.sharedArray(Float32Array, 1);
export const coded = snapshot.codec(Score, { encode: JSON.stringify, decode: JSON.parse });

export function defineIn<S extends ecs.Schema>(fields: S) {
  const type = component('Generic', fields);
  return { type, draft: ecs.draft(type), columns: world.columns(type), row: world.get(entity, type) };
}

export function argumentOf<S extends ecs.Schema>(type: ecs.Component<S>, ...[given]: Parameters<ecs.Component<S>>) {
  return { type, given };
}
