import { ChildOf, type Entity, system, Time, type World } from 'hookwright';
import { Enemy, HALF_HEIGHT, Health, Model, Mount, Position, Progress, Shape, Turret, Velocity } from './components.js';
import { Hitbox } from './grid.js';
import { PATTERNS } from './patterns.js';

interface Design {
  readonly shape: number;
  readonly radius: number;
  /** Each is a pair of turrets, one on either wing. */
  readonly mounts: readonly { x: number; y: number }[];
}

const FRIGATE: Design = { shape: Shape.Frigate, radius: 3, mounts: [{ x: 5.5, y: 0 }] };
const CARRIER: Design = {
  shape: Shape.Carrier,
  radius: 5,
  mounts: [
    { x: 8, y: -1 },
    { x: 14, y: 1.5 },
  ],
};

export const sendWaves = system('sendWaves', (world) => {
  const enemies = world.query(Enemy);
  return () => {
    if (enemies.count() > 0) return;
    const wave = ++world.resource(Progress).wave;
    const [middle, flank] = wave % 3 === 0 ? [FRIGATE, CARRIER] : [CARRIER, FRIGATE];
    spawnEnemy(world, middle, 0, 28, wave, wave - 1);
    spawnEnemy(world, flank, -36, 17, wave, wave + 1);
    spawnEnemy(world, flank, 36, 17, wave, wave + 2);
  };
});

function spawnEnemy(world: World, design: Design, postX: number, postY: number, wave: number, style: number): void {
  const armour = Math.min(20 + 4 * wave, 200);
  // Damage bubbles, so a ship with the health of all its turrets goes down with the last of them, or sooner.
  const hull = armour * design.mounts.length * 2;
  const entry = Position({ x: postX, y: HALF_HEIGHT + postY });
  const ship = world.spawn(
    Enemy({ postX, postY }),
    entry,
    Model({ shape: design.shape, hue: PATTERNS[style % PATTERNS.length].hue }),
    Hitbox({ radius: design.radius }),
    Health({ points: hull, full: hull }),
  );
  design.mounts.forEach(({ x, y }, pair) => {
    const pattern = (style + pair) % PATTERNS.length;
    for (const side of [-1, 1]) {
      world.spawn(
        Turret({ pattern, reload: 0.8 + 0.7 * ((pattern + wave + 2) % 4) }),
        ChildOf({ target: ship }),
        Mount({ x: side * x, y }),
        entry,
        Model({ shape: Shape.Turret, hue: PATTERNS[pattern].hue }),
        Hitbox({ radius: 2.2 }),
        Health({ points: armour, full: armour }),
      );
    }
  });
}

export const steerEnemies = system('steerEnemies', (world) => {
  const time = world.resource(Time);
  const enemies = world.query(Enemy);
  const { postX, postY, age } = world.columns(Enemy);
  const { x, y } = world.columns(Position);
  const velocity = world.columns(Velocity);

  const steer = (_: Entity, slot: number): void => {
    age[slot] += time.delta;
    velocity.x[slot] = 2.5 * (postX[slot] + 5 * Math.sin(0.5 * age[slot]) - x[slot]);
    velocity.y[slot] = 2.5 * (postY[slot] + 2 * Math.sin(0.8 * age[slot] + postX[slot]) - y[slot]);
  };
  return () => enemies.each(steer);
});
