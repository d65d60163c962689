import { addComponent, addEntity, createWorld, query, removeEntity } from 'bitecs';
import {
  createObserverDeserializer,
  createObserverSerializer,
  createSoADeserializer,
  createSoASerializer,
} from 'bitecs/serialization';
import { FULL_HEALTH, type Room, type Script, weigh } from '../../scenarios/replication.js';

function endFor(count: number) {
  const floats = (): Float32Array => new Float32Array(2 * count);
  const Position = { x: floats(), y: floats() };
  const Velocity = { x: floats(), y: floats() };
  const Health = { points: new Uint16Array(2 * count) };
  return { world: createWorld(), Position, Velocity, Health, Networked: {}, components: [Position, Velocity, Health] };
}

export function room(script: Script): Room {
  const { count } = script;
  const { world, Position, Velocity, Health, Networked, components } = endFor(count);
  const client = endFor(count);
  const writeEntities = createObserverSerializer(world, Networked, components, { buffer: new ArrayBuffer(64 * count) });
  const writeValues = createSoASerializer(components, { diff: true, buffer: new ArrayBuffer(64 * count) });
  const readEntities = createObserverDeserializer(client.world, client.Networked, client.components);
  const readValues = createSoADeserializer(client.components, { diff: true });
  const ids = new Map<number, number>();
  const entities = new Int32Array(count);
  const spawn = (n: number): void => {
    const entity = addEntity(world);
    entities[n] = entity;
    addComponent(world, entity, Networked);
    for (let i = 0; i < components.length; i++) addComponent(world, entity, components[i]);
    Position.x[entity] = script.x[n];
    Position.y[entity] = script.y[n];
    Velocity.x[entity] = script.vx[n];
    Velocity.y[entity] = script.vy[n];
    Health.points[entity] = FULL_HEALTH;
  };
  for (let n = 0; n < count; n++) spawn(n);

  let structure: ArrayBuffer;
  let values: ArrayBuffer;
  const send = (): number => {
    structure = writeEntities();
    values = writeValues(query(world, [Networked]) as number[]);
    return structure.byteLength + values.byteLength;
  };
  const receive = (): void => {
    readEntities(structure, ids);
    readValues(values, ids);
  };
  send();
  receive();
  return {
    serve({ replaced, moved, dx, dy, hit }) {
      // One at a time: the diff goes by id, so a new entity must get the id of the one that it replaces at both ends.
      for (let k = 0; k < replaced.length; k++) {
        removeEntity(world, entities[replaced[k]]);
        spawn(replaced[k]);
      }
      for (let k = 0; k < moved.length; k++) {
        const entity = entities[moved[k]];
        Position.x[entity] += dx[k];
        Position.y[entity] += dy[k];
      }
      for (let k = 0; k < hit.length; k++) {
        const entity = entities[hit[k]];
        Velocity.x[entity] = -Velocity.x[entity];
        Velocity.y[entity] = -Velocity.y[entity];
        Health.points[entity]--;
      }
      return send();
    },
    receive,
    checksum() {
      const { Position: place, Velocity: speed, Health: health } = client;
      let sum = 0;
      for (const entity of query(client.world, [client.Networked])) {
        sum += weigh(place.x[entity], place.y[entity], speed.x[entity], speed.y[entity], health.points[entity]);
      }
      return sum;
    },
  };
}
