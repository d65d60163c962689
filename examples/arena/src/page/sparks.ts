import { component, f32, onRemove, u16 } from 'hookwright';
import type { Connection } from '../client/connection.js';
import { Bolt, Gem, Hit, Position } from '../shared/protocol.js';
import { color, GEM_HUE, type Pen } from './shapes.js';

/** The client's own entities, in the same world as the replicas. The server never hears of them. */
const Spark = component('Spark', { x: f32, y: f32, speedX: f32, speedY: f32, life: f32, hue: u16 });
/** A hidden tab reads packets and draws no frames, so its sparks never burn out. */
const MOST_SPARKS = 400;

/** Makes sparks of what the server reports. Returns a function that moves and draws them. */
export function sparks({ world, receiver }: Connection): (pen: Pen, seconds: number) => void {
  const burning = world.query(Spark);
  const { x, y, speedX, speedY, life, hue } = world.columns(Spark);

  function burst(at: { x: number; y: number }, hue: number, count: number, speed: number): void {
    if (burning.count() > MOST_SPARKS) return;
    for (let k = 0; k < count; k++) {
      const [angle, pace] = [Math.random() * 2 * Math.PI, speed * (0.3 + Math.random())];
      const flight = { speedX: pace * Math.cos(angle), speedY: pace * Math.sin(angle) };
      world.commands.spawn(Spark({ x: at.x, y: at.y, ...flight, life: 0.3 + Math.random() * 0.4, hue }));
    }
  }

  world.observe(Hit, (_, { data }) => burst(data, data.hue, data.isFatal ? 60 : 10, data.isFatal ? 320 : 180));
  // A gem that was picked up sparkles, and one that slid into the fog does not.
  world.observe(onRemove(Gem), (_, { entity }) => {
    if (receiver.cause === 'despawned') burst(world.get(entity, Position), GEM_HUE, 8, 90);
  });
  world.observe(onRemove(Bolt), (_, { entity }) => {
    // One of ours ends here first, in no packet.
    if (receiver.cause !== 'hidden') burst(world.get(entity, Position), world.get(entity, Bolt).hue, 3, 70);
  });

  return (pen, seconds) => {
    burning.each((entity, slot) => {
      life[slot] -= seconds;
      if (life[slot] <= 0) return void world.despawn(entity);
      x[slot] += speedX[slot] * seconds;
      y[slot] += speedY[slot] * seconds;
      pen.fillStyle = color(hue[slot], 78, Math.min(1, 3 * life[slot]));
      pen.fillRect(x[slot] - 2, y[slot] - 2, 4, 4);
    });
  };
}
