/**
 * bitECS at its fastest: components are typed arrays, and each query is registered once and read through its `dense`
 * list after `commitRemovals`, which saves the hashing that `query()` does on every call.
 */
import { addComponent, addEntity, commitRemovals, createWorld, query, removeEntity, type World } from 'bitecs';
import { type Layout, type Spawner, startValue, sumAt, weighted } from '../../scenarios/core.js';
import { CAST, mapFields, RESIDENTS, TYPED_ARRAYS } from '../../scenarios/warm-up.js';

function busyWorld(): World {
  const world = createWorld();
  for (const schema of CAST)
    addEntity(
      world,
      mapFields(schema, (kind) => new TYPED_ARRAYS[kind](RESIDENTS)),
    );
  return world;
}

/** The length of a column for `count` entities in a busy world. Ids start at 1. */
export function rowsFor(count: number): number {
  return count + RESIDENTS + 1;
}

export interface Vector {
  readonly x: Float32Array;
  readonly y: Float32Array;
}

export function sumOver(world: World, component: object, column: ArrayLike<number>): number {
  const ids = query(world, [component]);
  return sumAt(column, ids, ids.length);
}

export interface LaidOut {
  readonly world: World;
  readonly types: { value: Int32Array }[];
  readonly columns: Int32Array[];
  readonly entities: number[];
}

export function layOut(layout: Layout): LaidOut {
  const world = busyWorld();
  const types = Array.from({ length: layout.types }, () => ({
    value: new Int32Array(rowsFor(2 * layout.entities.length)),
  }));
  const entities = layout.entities.map((held, n) => {
    const id = addEntity(world);
    for (const type of held) {
      addComponent(world, id, types[type]);
      types[type].value[id] = startValue(n, type);
    }
    return id;
  });
  return { world, types, columns: types.map((type) => type.value), entities };
}

export interface Bodies {
  readonly world: World;
  readonly Position: Vector;
  readonly Velocity: Vector;
}

export function bodiesFor(count: number, world = busyWorld()): Bodies {
  const vector = (): Vector => ({ x: new Float32Array(rowsFor(count)), y: new Float32Array(rowsFor(count)) });
  return { world, Position: vector(), Velocity: vector() };
}

export function spawnerFor({ world, Position, Velocity }: Bodies): Spawner<number> {
  return {
    spawn(body, moving) {
      const id = addEntity(world);
      Position.x[id] = body.x;
      Position.y[id] = body.y;
      addComponent(world, id, Position);
      if (moving) {
        Velocity.x[id] = body.vx;
        Velocity.y[id] = body.vy;
        addComponent(world, id, Velocity);
      }
      return id;
    },
    despawn: (id) => removeEntity(world, id),
    flush: () => commitRemovals(world),
  };
}

export function positionChecksum({ world, Position }: Bodies): number {
  const count = query(world, [Position]).length;
  return weighted([sumOver(world, Position, Position.x), sumOver(world, Position, Position.y), count]);
}
