import {
  accessors,
  bundle,
  ChildOf,
  type DeferredWorld,
  draft,
  type Entity,
  f32,
  system,
  Time,
  type World,
} from 'hookwright';
import { kernel } from 'hookwright/simd';
import {
  Bullet,
  Controls,
  Damage,
  Glow,
  HALF_HEIGHT,
  HALF_WIDTH,
  Health,
  Model,
  Mount,
  Player,
  Position,
  Settings,
  Shape,
  Shield,
  Shot,
  Velocity,
} from './components.js';
import { cellAt, Grid, Hitbox } from './grid.js';

export const SHIELD_RADIUS = 5;
const SPEED = 42;
const HUE = 0.47;
const LIVES = 3;
const RELOAD_SECONDS = 0.08;
/** Only the bright dot at the middle of the fighter can be hit. */
const CORE_RADIUS = 0.3;

export function spawnPlayer(world: World): void {
  const player = world.spawn(
    Player,
    Position({ y: -30 }),
    Model({ shape: Shape.Fighter, hue: HUE }),
    Health({ points: LIVES, full: LIVES }),
  );
  raiseShield(world, player);
  world.flush();
}

/** The result gives the player's lives, or 0 once the game is over. */
export function livesReader(world: World): () => number {
  const players = world.query(Player);
  const { points } = accessors(world, Health);
  return () => (players.count() === 0 ? 0 : points.get(players.single()));
}

function raiseShield({ commands }: DeferredWorld, player: Entity): void {
  commands.spawn(
    Shield({ seconds: 2.5 }),
    Model({ shape: Shape.Shield, hue: HUE }),
    Mount,
    ChildOf({ target: player }),
  );
}

export const steerPlayer = system('steerPlayer', (world) => {
  const time = world.resource(Time);
  const controls = world.resource(Controls);
  const players = world.query(Player);
  const { x, y } = world.columns(Position);
  const velocity = world.columns(Velocity);

  /** The speed along one axis, cut short at the edge of the field. */
  const within = (edge: number, at: number, wanted: number): number =>
    Math.max((-edge - at) / time.delta, Math.min((edge - at) / time.delta, wanted));
  const steer = (_: Entity, slot: number): void => {
    velocity.x[slot] = within(HALF_WIDTH - 3, x[slot], controls.x * SPEED);
    velocity.y[slot] = within(HALF_HEIGHT - 3, y[slot], controls.y * SPEED);
  };
  return () => players.each(steer);
});

export const fireShots = system('fireShots', (world) => {
  const time = world.resource(Time);
  const controls = world.resource(Controls);
  const players = world.query(Player);
  const { reload } = world.columns(Player);
  const { x, y } = world.columns(Position);
  const muzzle = draft(Position);
  const shot = bundle(Shot, muzzle, Velocity({ y: 110 }), Glow({ radius: 0.45, hue: HUE }));

  const fire = (_: Entity, slot: number): void => {
    reload[slot] -= time.delta;
    if (reload[slot] > 0 || !controls.fire) return;
    reload[slot] = RELOAD_SECONDS;
    muzzle.y = y[slot] + 1;
    for (let side = -1; side <= 1; side += 2) {
      muzzle.x = x[slot] + 1.3 * side;
      world.commands.spawn(shot);
    }
  };
  return () => players.each(fire);
});

/** A shot is tested against the few hitboxes in its own cell. */
export const landShots = system('landShots', (world) => {
  const grid = world.resource(Grid);
  const shots = world.query(Shot);
  const { x, y } = world.columns(Position);
  const { radius } = world.columns(Hitbox);

  const land = (shot: Entity, slot: number): void => {
    for (const target of grid[cellAt(x[slot], y[slot])]) {
      const other = world.slotOf(target);
      if (Math.hypot(x[other] - x[slot], y[other] - y[slot]) > radius[other]) continue;
      world.despawn(shot);
      world.trigger(Damage, target);
      return;
    }
  };
  return () => shots.each(land);
});

/** One kernel tests every bullet against the player. A hit costs a life and raises a shield, which eats bullets. */
export const landBullets = system('landBullets', (world) => {
  const settings = world.resource(Settings);
  const players = world.query(Player);
  const shields = world.query(Shield);
  const { x, y } = world.columns(Position);
  const touch = kernel(world.query(Bullet, Position, Glow), { x: f32, y: f32, radius: f32 }, (row, player) => {
    const dx = row(Position).x.sub(player.x);
    const dy = row(Position).y.sub(player.y);
    const reach = row(Glow).radius.add(player.radius);
    row.flag(dx.mul(dx).add(dy.mul(dy)).lessThan(reach.mul(reach)));
  });

  const land = (player: Entity, slot: number): void => {
    const shielded = shields.count() > 0;
    touch.params.x = x[slot];
    touch.params.y = y[slot];
    touch.params.radius = shielded ? SHIELD_RADIUS : CORE_RADIUS;
    touch.run();
    const hit = touch.flagged.count > 0;
    world.despawnAll(touch.flagged);
    if (shielded || !hit) return;
    raiseShield(world, player);
    if (!settings.invincible) world.commands.trigger(Damage, player);
  };
  return () => players.each(land);
});

export const drainShields = system('drainShields', (world) => {
  const time = world.resource(Time);
  const settings = world.resource(Settings);
  const shields = world.query(Shield);
  const { seconds } = world.columns(Shield);

  const drain = (shield: Entity, slot: number): void => {
    if (!settings.invincible) seconds[slot] -= time.delta;
    if (seconds[slot] <= 0) world.despawn(shield);
  };
  return () => shields.each(drain);
});
