import { createWorld } from 'bitecs';
import { createSnapshotDeserializer, createSnapshotSerializer } from 'bitecs/serialization';
import { populate } from '../../scenarios/core.js';
import type { Saver } from '../../scenarios/snapshot.js';
import { type Bodies, bodiesFor, positionChecksum, spawnerFor, sumOver } from './worlds.js';

/** The serializer copies its whole buffer on each call, so it gets one that just fits, not its default of 100 MB. */
const BYTES_PER_ENTITY = 32;

const componentsOf = ({ Position, Velocity }: Bodies): object[] => [Position, Velocity];

export function saver(count: number): Saver {
  const source = bodiesFor(count, createWorld());
  populate(count, false, spawnerFor(source));
  const serialize = createSnapshotSerializer(
    source.world,
    componentsOf(source),
    new ArrayBuffer(count * BYTES_PER_ENTITY),
  );
  return {
    save: () => serialize(),
    load(bytes) {
      const bodies = bodiesFor(count, createWorld());
      const { world, Velocity } = bodies;
      const ids = createSnapshotDeserializer(world, componentsOf(bodies))(bytes);
      return () => positionChecksum(bodies) + sumOver(world, Velocity, Velocity.y) + ids.size;
    },
  };
}
