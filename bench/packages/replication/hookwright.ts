import { bundle, component, draft, type Entity, u16 } from 'hookwright';
import { protocol, receiver, sender } from 'hookwright/replication';
import { Position, Velocity, worldFor } from '../../libraries/hookwright/worlds.js';
import { FULL_HEALTH, type Room, type Script, STEP, weigh } from '../../scenarios/replication.js';

const Health = component('Health', { points: u16 });

export function room(script: Script, isQuantized: boolean): Room {
  const { count } = script;
  const quantize = isQuantized
    ? [Position, Velocity].map((one) => ({ component: one, fields: ['x', 'y'], step: STEP }))
    : [];
  const shared = protocol({ version: 1, components: [Position, Velocity, Health], quantize });
  const server = worldFor(count);
  const client = worldFor(2 * count);
  const { x, y } = server.columns(Position);
  const { x: vx, y: vy } = server.columns(Velocity);
  const { points } = server.columns(Health);
  const position = draft(Position);
  const velocity = draft(Velocity);
  const body = bundle(position, velocity, Health({ points: FULL_HEALTH }));
  const entities: Entity[] = [];
  const slots = new Int32Array(count);
  const spawn = (n: number): void => {
    position.x = script.x[n];
    position.y = script.y[n];
    velocity.x = script.vx[n];
    velocity.y = script.vy[n];
    entities[n] = server.spawn(body);
    slots[n] = server.slotOf(entities[n]);
  };
  for (let n = 0; n < count; n++) spawn(n);

  const source = sender(server.query(Health), shared);
  const peer = source.addPeer();
  const remote = receiver(client, shared);
  const into = new Uint8Array(32 * count);
  let ticks = 0;
  source.scan(ticks++);
  let packet = peer.write(into);
  remote.read(packet);
  return {
    serve({ replaced, moved, dx, dy, hit }) {
      for (let k = 0; k < replaced.length; k++) server.despawn(entities[replaced[k]]);
      for (let k = 0; k < replaced.length; k++) spawn(replaced[k]);
      for (let k = 0; k < moved.length; k++) {
        const slot = slots[moved[k]];
        x[slot] += dx[k];
        y[slot] += dy[k];
      }
      for (let k = 0; k < hit.length; k++) {
        const slot = slots[hit[k]];
        vx[slot] = -vx[slot];
        vy[slot] = -vy[slot];
        points[slot]--;
      }
      source.scan(ticks++);
      packet = peer.write(into);
      return packet.length;
    },
    receive: () => remote.read(packet),
    checksum() {
      let sum = 0;
      for (const entity of client.query(Health)) {
        const [place, speed] = [Position, Velocity].map((one) => client.get(entity, one));
        sum += weigh(place.x, place.y, speed.x, speed.y, client.get(entity, Health).points);
      }
      return sum;
    },
  };
}
