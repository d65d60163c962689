import { addEntity, createWorld, observe, onAdd, onRemove, query, removeEntity } from 'bitecs';
import { createSnapshotDeserializer, createSnapshotSerializer } from 'bitecs/serialization';
import type { Workload } from '../../harness/workload.js';
import {
  ENTITIES,
  moveFighters,
  replacedIn,
  sumOfFighters,
  TICKS_BACK,
  writeFighter,
} from '../../scenarios/rollback.js';

export { warmUp } from './warm-up.js';

/** The serializer copies its whole buffer on each call, so it gets one that just fits. */
const BYTES_PER_ENTITY = 40;

/** A snapshot is loaded as new entities, so going back first removes the present ones. */
function arena(hooked: boolean) {
  const world = createWorld();
  const floats = (): Float32Array => new Float32Array(ENTITIES + 2);
  const columns = { x: floats(), y: floats(), vx: floats(), vy: floats(), health: new Int16Array(ENTITIES + 2) };
  const Health = { points: columns.health };
  const components = [{ x: columns.x, y: columns.y }, { x: columns.vx, y: columns.vy }, Health];
  const serialize = createSnapshotSerializer(world, components, new ArrayBuffer(ENTITIES * BYTES_PER_ENTITY));
  const deserialize = createSnapshotDeserializer(world, components);
  const snapshots: ArrayBuffer[] = [];
  let balance = 0;
  if (hooked) {
    observe(world, onAdd(Health), () => balance++);
    observe(world, onRemove(Health), () => balance--);
  }
  const spawn = (n: number): number => {
    const id = addEntity(world, ...components);
    writeFighter(columns, id, n);
    return id;
  };
  const ids = Array.from({ length: ENTITIES }, (_, n) => spawn(n));
  const checkpoint = (tick: number): void => {
    snapshots[tick % (TICKS_BACK + 1)] = serialize();
  };
  checkpoint(0);
  for (let tick = 1; tick <= TICKS_BACK; tick++) {
    moveFighters(columns, ids, ENTITIES);
    for (const n of replacedIn(tick)) {
      removeEntity(world, ids[n]);
      ids[n] = spawn(n + tick);
    }
    checkpoint(tick);
  }
  return {
    checkpoint,
    restore(tick: number): void {
      for (const id of Array.from(query(world, [Health]))) removeEntity(world, id);
      deserialize(snapshots[tick % (TICKS_BACK + 1)], new Map());
    },
    sum: (): number => sumOfFighters(columns, query(world, [Health]), query(world, [Health]).length) + balance,
  };
}

export function checkpoint(): Workload {
  const { checkpoint, restore, sum } = arena(false);
  let tick = TICKS_BACK;
  return {
    step: () => checkpoint(++tick),
    checksum() {
      restore(tick);
      return sum();
    },
  };
}

export function restore(_: unknown, hooked: boolean): Workload {
  const { restore, sum } = arena(hooked);
  let tick = TICKS_BACK;
  return {
    step() {
      tick = TICKS_BACK - tick;
      restore(tick);
    },
    checksum: sum,
  };
}
