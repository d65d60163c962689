import {
  bool,
  ChildOf,
  Children,
  type Component,
  component,
  type Entity,
  entityRef,
  f32,
  f64,
  i32,
  type Matches,
  str,
  u8,
  u32,
  vec,
  World,
} from 'hookwright';
import {
  argMin,
  count,
  type Expr,
  type FieldExpr,
  type Kernel,
  kernel,
  kernelArray,
  type Row,
  sum,
} from 'hookwright/simd';
import { grid } from 'hookwright/spatial';

const Cell = component('Cell', { f: f32, i: i32, u: u32, wide: f64, name: str, pair: vec(f32, 2) });
const Fixed = component('Fixed', { f: f32 }, { immutable: true });
const query = new World().query(Cell, Fixed);

// Helpers that name no type, or any component, take every expression.
const square = (value: Expr): Expr => value.mul(value);
const bump = (field: FieldExpr, by: Expr | number): void => field.addAssign(by);
const clear = (row: Row, type: Component): void => row(type).f.assign(0);
const pick = (condition: Expr, a: Expr | number, b: Expr | number): Expr => condition.select(a, b);
const length = (x: Expr<'f32'>, y: Expr<'f32'>): Expr<'f32'> => x.mul(x).add(y.mul(y)).sqrt();

export const accepted = kernel(query, { dt: f32, seed: u32 }, (row, { dt, seed }) => {
  const { f, i, u } = row(Cell);
  const near = length(f, row(Fixed).f).lessThan(dt).and(i.notEqual(0).not());
  f.assign(square(f).add(square(i).toF32()));
  f.assign(near.select(f, 0).add(near.select(0, dt)).add(near.select(1, -1)));
  i.addAssign(
    near
      .select(1, -1)
      .mul(i)
      .add(pick(near, i, 2)),
  );
  u.assign(u.bitXor(seed).shiftRight(3).add(near.toU32()));
  bump(i, 1);
  clear(row, Cell);
  row.flag(near.select(near, f.equal(0)));
  row.flag(square(f).lessThan(1));
});
export const named: Kernel<{ dt: typeof f32; seed: typeof u32 }> = accepted;
export const flagged: Matches = accepted.flagged;
accepted.params.dt = 1;
// @ts-expect-error there is no such parameter
accepted.params.delta = 1;

kernel(query, { dt: f32 }, (row, { dt }) => {
  const { f, i, u } = row(Cell);
  // @ts-expect-error mixed types
  f.add(i);
  // @ts-expect-error mixed signs
  i.lessThan(u);
  // @ts-expect-error an assignment does not convert
  i.assign(dt);
  // @ts-expect-error the arms differ
  f.equal(0).select(f, i);
  // @ts-expect-error a choice has the type of its arms
  i.assign(f.equal(0).select(0, f));
  // @ts-expect-error a number is not a condition
  f.select(1, 0);
  // @ts-expect-error a number is not a condition
  row.flag(i);
  // @ts-expect-error a condition is not a number
  f.equal(0).add(1);
  // @ts-expect-error bit operations take integers
  f.bitAnd(1);
  // @ts-expect-error a root takes an f32
  i.sqrt();
  // @ts-expect-error an immutable component
  row(Fixed).f.assign(1);
  // @ts-expect-error a parameter is not a field
  dt.assign(1);
  // @ts-expect-error a field is set by `assign`
  row(Cell).f = f;
  // @ts-expect-error an f64
  row(Cell).wide.add(1);
  // @ts-expect-error a str
  row(Cell).name.add(1);
  // @ts-expect-error a vec
  row(Cell).pair.add(1);
});

// A bare `Kernel` takes any kernel, as in a list of those to run.
export const all: Kernel[] = [accepted, kernel(query, {}, (row) => ({ total: sum(row(Cell).f) }))];
for (const each of all) each.run();

const Unit = component('Unit', { x: f32, y: f32, team: u8, awake: bool, target: entityRef });
const world = new World();
const units = world.query(Unit);
export const cells = grid(units, Unit, ['x', 'y'], { cell: 1 });
export const search = cells.update();
export const matrices = kernelArray(world, Float32Array, 16);
// @ts-expect-error there is no such field
grid(units, Unit, ['x', 'z'], { cell: 1 });
// @ts-expect-error a kernel has no f64
kernelArray(world, Float64Array, 16);

export const hunt = kernel(units, {}, (row) => {
  const { x, team, awake, target } = row(Unit);
  const prey = row.via(target)(Unit);
  target.assign(row.near(cells, x, (other) => argMin(other.distanceSquared, other(Unit).team.notEqual(team))));
  team.assign(row.related(Children, () => ({ size: count() })).size);
  row.when(awake.equal(prey.awake), () => row.pack(matrices, [x.sin(), 1]));
  // @ts-expect-error another entity is only read
  prey.x.assign(1);
  // @ts-expect-error an entity is no number
  target.add(1);
  // @ts-expect-error a small integer is an i32
  x.assign(team);
  // @ts-expect-error a visit gives totals
  row.near(cells, 1, (other) => other.distanceSquared);
  // @ts-expect-error a total is no expression
  x.assign(sum(x));
  // @ts-expect-error `related` takes the backlink
  row.related(ChildOf, () => count());
  // @ts-expect-error the array holds f32
  row.pack(matrices, [team]);
  // @ts-expect-error a kernel cannot reach any array
  row.pack(new Float32Array(16), [x]);
  return { width: sum(x), first: argMin(x) };
});
export const first: Entity = hunt.results.first;
export const width: number = hunt.results.width;
