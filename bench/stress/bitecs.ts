import {
  addComponent,
  commitRemovals,
  createWorld,
  observe,
  onAdd,
  onRemove,
  query,
  registerQuery,
  removeEntity,
} from 'bitecs';
import type { Workload } from '../harness/timing.js';
import { bodiesFor, rowsFor, spawnerFor } from '../libraries/bitecs/worlds.js';
import type { Engine } from './engine.js';
import { framesOf } from './frames.js';
import { Ledger } from './ledger.js';
import type { Load } from './options.js';

export function bitecsEngine(
  load: Load,
  observed: Int32Array,
  bodies = bodiesFor(load.entities, createWorld()),
): Engine<number> {
  const { world, Position, Velocity } = bodies;
  const tracked = Array.from({ length: load.hooks }, () => {
    const type = { serial: new Int32Array(rowsFor(load.entities)) };
    const ledger = new Ledger(rowsFor(load.entities));
    observe(world, onAdd(type), (id) => ledger.add(id, type.serial[id]));
    observe(world, onRemove(type), (id) => ledger.remove(id, type.serial[id]));
    return { type, ledger };
  });
  const movers = registerQuery(world, [Position, Velocity]).dense;
  for (let k = 0; k < load.observers; k++) {
    observe(world, onAdd(Position, Velocity), () => void observed[k]++);
    observe(world, onRemove(Position, Velocity), () => void observed[k]--);
  }

  const spawner = spawnerFor(bodies);
  const body = { x: 0.5, y: 0, vx: 0.5, vy: 0.25 };
  return {
    spawn(serial) {
      body.x = serial * 0.5;
      const id = spawner.spawn(body, true);
      for (const { type } of tracked) {
        type.serial[id] = serial;
        addComponent(world, id, type);
      }
      return id;
    },
    despawn: (id) => removeEntity(world, id),
    endFrame() {
      commitRemovals(world);
      return movers.length;
    },
    ledgers: tracked.map(({ ledger }) => ledger),
    holders(k) {
      const slots = query(world, [tracked[k].type]);
      return { slots, count: slots.length, serials: tracked[k].type.serial };
    },
  };
}

/** In the benchmark's busy world. */
export function stress(load: Load): Workload {
  return framesOf((_, observed) => bitecsEngine(load, observed, bodiesFor(load.entities)), load);
}
