import { Decoder, Encoder, type SchemaType, schema, t } from '@colyseus/schema';
import { FULL_HEALTH, type Room, type Script, weigh } from '../../scenarios/replication.js';

/** One flat structure per entity, which is faster and smaller than one per component. */
const Body = schema({ x: t.float32(), y: t.float32(), vx: t.float32(), vy: t.float32(), health: t.uint16() }, 'Body');
const State = schema({ bodies: t.map(Body) }, 'State');

export function room(script: Script): Room {
  const { count } = script;
  Encoder.BUFFER_SIZE = 64 * count;
  const server = new State();
  const encoder = new Encoder(server);
  const client = new State();
  const decoder = new Decoder(client);
  const bodies: SchemaType<typeof Body>[] = [];
  const keys: string[] = [];
  let spawned = 0;
  const spawn = (n: number): void => {
    const body = new Body();
    body.x = script.x[n];
    body.y = script.y[n];
    body.vx = script.vx[n];
    body.vy = script.vy[n];
    body.health = FULL_HEALTH;
    bodies[n] = body;
    keys[n] = (spawned++).toString(36);
    server.bodies.set(keys[n], body);
  };
  for (let n = 0; n < count; n++) spawn(n);

  let packet = encoder.encodeAll();
  decoder.decode(packet);
  encoder.discardChanges();
  return {
    serve({ replaced, moved, dx, dy, hit }) {
      for (let k = 0; k < replaced.length; k++) server.bodies.delete(keys[replaced[k]]);
      for (let k = 0; k < replaced.length; k++) spawn(replaced[k]);
      for (let k = 0; k < moved.length; k++) {
        const body = bodies[moved[k]];
        body.x += dx[k];
        body.y += dy[k];
      }
      for (let k = 0; k < hit.length; k++) {
        const body = bodies[hit[k]];
        body.vx = -body.vx;
        body.vy = -body.vy;
        body.health--;
      }
      packet = encoder.encode();
      encoder.discardChanges();
      return packet.length;
    },
    receive: () => void decoder.decode(packet),
    checksum() {
      let sum = 0;
      for (const { x, y, vx, vy, health } of client.bodies.values()) sum += weigh(x, y, vx, vy, health);
      return sum;
    },
  };
}
