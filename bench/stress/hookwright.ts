import { bundle, component, draft, type Entity, f32, i32, onAdd, onRemove, World } from 'hookwright';
import type { Engine } from './engine.js';
import { Ledger } from './ledger.js';
import { type Load, MOST_ENTITIES } from './options.js';

const Position = component('Position', { x: f32, y: f32 });
const Velocity = component('Velocity', { x: f32, y: f32 });

/** Room to spare lets a slot rest when its generations run out, and holds the spawns that are queued. */
function worldFor({ entities }: Load): World {
  return new World({ capacity: Math.min(2 * entities, MOST_ENTITIES) });
}

export function hookwrightEngine(load: Load, observed: Int32Array, world = worldFor(load)): Engine<Entity> {
  const tracked = Array.from({ length: load.hooks }, (_, k) => {
    const type = component(`Tracked${k}`, { serial: i32 });
    const ledger = new Ledger(world.capacity + 1);
    world.registerHooks(type, {
      onAdd: (_, { slot, columns }) => ledger.add(slot, columns.serial[slot]),
      onRemove: (_, { slot, columns }) => ledger.remove(slot, columns.serial[slot]),
    });
    return { type, ledger };
  });
  for (let k = 0; k < load.observers; k++) {
    world.observe(onAdd(Position), () => void observed[k]++);
    world.observe(onRemove(Position), () => void observed[k]--);
  }

  const position = draft(Position);
  const serials = tracked.map(({ type }) => draft(type));
  const body = bundle(position, Velocity({ x: 0.5, y: 0.25 }), ...serials);
  const bodies = world.query(Position, Velocity);
  const via = load.deferred ? world.commands : world;
  const byDrafts = (serial: number): Entity => {
    position.x = serial * 0.5;
    for (let k = 0; k < serials.length; k++) serials[k].serial = serial;
    return via.spawn(body);
  };
  const Tracked = tracked[0]?.type;
  const byLiterals = (serial: number): Entity => {
    const at = Position({ x: serial * 0.5, y: 0 });
    const velocity = Velocity({ x: 0.5, y: 0.25 });
    if (tracked.length === 1) return via.spawn(at, velocity, Tracked({ serial }));
    return via.spawn(at, velocity, ...tracked.map(({ type }) => type({ serial })));
  };
  return {
    spawn: load.literals ? byLiterals : byDrafts,
    despawn: (entity) => void via.despawn(entity),
    endFrame() {
      world.flush();
      return bodies.matches().count;
    },
    ledgers: tracked.map(({ ledger }) => ledger),
    holders(k) {
      const { slots, count } = world.query(tracked[k].type).matches();
      return { slots, count, serials: world.columns(tracked[k].type).serial };
    },
  };
}
