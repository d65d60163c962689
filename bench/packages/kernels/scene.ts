import { ChildOf, component, type Entity, entityRef, f32, type Query, World } from 'hookwright';
import { pickToFront, seededRandom } from '../../support/random.js';

export const Position = component('Position', { x: f32, y: f32 });
export const Unit = component('Unit', { heading: f32, target: entityRef });
export const Crowd = component('Crowd', { pushX: f32, pushY: f32 });
export const Global = component('Global', { x: f32, y: f32, cos: f32.default(1), sin: f32 });

/** The radius of a search and the width of a cell. A cell holds three units on average. */
export const RADIUS = 1;
export const STEP = 0.01;

export interface Scene {
  readonly world: World;
  readonly units: Query;
  readonly side: number;
  /** Moves one unit, so that a grid has to be built again. */
  nudge(): void;
  /** The sum of the sizes of these columns' values, to three digits or so: contenders round differently. */
  checksum(...columns: Float32Array[]): number;
}

/** Units spawned singly among three other kinds, and then a quarter of everything despawned and spawned again. */
export function sceneOf(count: number): Scene {
  const world = new World({ capacity: 4 * count });
  const random = seededRandom(1);
  const side = Math.ceil(Math.sqrt(count / 3));
  const others = ['Tree', 'Shell', 'Wreck'].map((name) => component(name));
  // On a lattice, so that f32 and f64 agree on who is within the radius.
  const place = () => Position({ x: random(64 * side) / 64, y: random(64 * side) / 64 });
  const spawn = (kind: number): Entity =>
    kind < 3
      ? world.spawn(place(), others[kind])
      : world.spawn(place(), Unit({ heading: random(600) / 100 }), Crowd, Global);
  const all = Array.from({ length: 4 * count }, (_, n) => ({ kind: n % 4, entity: spawn(n % 4) }));
  pickToFront(all, count, random);
  for (const { entity } of all.slice(0, count)) world.despawn(entity);
  for (const { kind } of all.slice(0, count)) spawn(kind);
  const units = world.query(Position, Unit, Crowd, Global);
  // A third are roots, a third their children and a third their grandchildren. Each unit's target is any tree.
  const [listed, trees] = [[...units], [...world.query(others[0])]];
  listed.forEach((entity, n) => {
    world.set(entity, Unit, { target: trees[random(trees.length)] });
    if (n % 3 > 0) world.insert(entity, ChildOf({ target: listed[n - 1] }));
  });
  const { x } = world.columns(Position);
  const [first, second] = listed.map((entity) => world.slotOf(entity));
  return {
    world,
    units,
    side,
    nudge() {
      const kept = x[first];
      x[first] = x[second];
      x[second] = kept;
    },
    checksum(...columns) {
      const sizes = listed.map((entity) => columns.reduce((sum, its) => sum + Math.abs(its[world.slotOf(entity)]), 0));
      return Number(sizes.reduce((a, b) => a + b).toPrecision(4));
    },
  };
}

export const checksumOf = (matrices: Float32Array): number =>
  Number(matrices.reduce((sum, value) => sum + Math.abs(value), 0).toPrecision(4));
