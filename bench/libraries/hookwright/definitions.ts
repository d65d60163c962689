/** Games with many definitions and few entities. */
import {
  ChildOf,
  type Component,
  clone,
  component,
  f32,
  type Part,
  ref,
  relationship,
  World,
  withChildren,
} from 'hookwright';
import { codec, load, type Migration, type SnapshotOptions, save } from 'hookwright/snapshot';
import type { Workload } from '../../harness/timing.js';

const times = <T>(count: number, make: (k: number) => T): T[] => Array.from({ length: count }, (_, k) => make(k));
const schemaOf = <F>(count: number, type: F): Record<string, F> =>
  Object.fromEntries(times(count, (k) => [`f${k}`, type]));

function roundTrip(parts: readonly Part[], options: SnapshotOptions): Workload {
  const world = new World({ capacity: parts.length });
  for (const part of parts) world.spawn(part);
  const saving = { ...options, version: 0, migrations: [] };
  const loading = { ...options, replace: true };
  return {
    step: () => void load(world, save(world, saving), loading),
    checksum: () => world.entityCount / parts.length,
  };
}

export function components(count: number): Workload {
  const list = times(count, (k) => component(`C${k}`, { x: f32 }));
  return roundTrip(list, { components: list });
}

export function fields(count: number): Workload {
  const Wide = component('Wide', schemaOf(count, f32));
  return roundTrip([Wide], { components: [Wide] });
}

export function codecs(count: number): Workload {
  const Wide = component(
    'Wide',
    schemaOf(
      count,
      ref(() => 0),
    ),
  );
  const list = times(count, (k) => codec(Wide, `f${k}`, { encode: String, decode: Number }));
  return roundTrip([Wide], { components: [Wide], codecs: list });
}

export function migrations(count: number): Workload {
  const list: Component[] = times(count, (k) => component(`C${k}`, { x: f32 }));
  const steps: Migration[] = list.map((type) => ({ component: type.name, before: 1, migrate: (saved) => type(saved) }));
  return roundTrip(list, { components: list, version: 1, migrations: steps });
}

export function siblings(count: number): Workload {
  const [MemberOf] = relationship('MemberOf', 'Members');
  const world = new World({ capacity: count + 16 });
  const target = world.spawn();
  const member = MemberOf({ target });
  world.spawnBatch(count / 2, member);
  const ship = world.spawn(ChildOf({ target }), withChildren(member, member, member));
  world.spawnBatch(count / 2, member);
  return { step: () => void world.despawn(clone(world, ship)), checksum: () => world.entityCount - count };
}
