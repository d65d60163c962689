import { bundle, draft, type Entity, system, Time } from 'hookwright';
import { Bullet, Glow, Mount, Position, Settings, Turret, Velocity } from './components.js';
import { PATTERNS } from './patterns.js';

const RELOAD_SECONDS = 2.8;
/** About how many of one turret's volleys are on the field at once. */
const VOLLEYS_IN_FLIGHT = 1.4;

/** The turrets share the bullet limit between them. Each volley is one batch. */
export const fireTurrets = system('fireTurrets', (world) => {
  const time = world.resource(Time);
  const settings = world.resource(Settings);
  const turrets = world.query(Turret);
  const bullets = world.query(Bullet);
  const { pattern, reload, volleys } = world.columns(Turret);
  const { x, y } = world.columns(Position);
  const { hue } = world.columns(Glow);
  const velocity = world.columns(Velocity);
  const mount = world.columns(Mount);
  const muzzle = draft(Position);
  const glow = draft(Glow);
  const bullet = bundle(Bullet, muzzle, glow);

  const fire = (turret: number): void => {
    const limit = settings.bulletLimit;
    const share = Math.ceil(limit / (Math.max(4, turrets.count()) * VOLLEYS_IN_FLIGHT));
    const count = Math.max(0, Math.min(share, limit - bullets.count()));
    const curve = PATTERNS[pattern[turret]];
    const turned = curve.twist * volleys[turret]++;
    const mirror = Math.sign(mount.x[turret]);
    // A large volley is many copies of its curve, each a little slower and of another hue.
    const layers = Math.ceil(count / 560);
    const perLayer = Math.ceil(count / layers);

    muzzle.x = x[turret];
    muzzle.y = y[turret];
    glow.radius = Math.min(0.65, 5 / limit ** 0.31);
    world.spawnBatch(count, bullet, {
      fill(slots) {
        for (let k = 0; k < count; k++) {
          const slot = slots[k];
          const layer = Math.floor(k / perLayer);
          const along = (k % perLayer) / perLayer;
          const angle = curve.angle(along) + turned + 0.006 * layer;
          const speed = curve.speed(along) * (1 - 0.008 * layer);
          velocity.x[slot] = speed * Math.sin(angle) * mirror;
          velocity.y[slot] = speed * -Math.cos(angle);
          hue[slot] = curve.hue - 0.006 * layer;
        }
      },
    });
  };
  const tick = (_: Entity, slot: number): void => {
    reload[slot] -= time.delta;
    if (reload[slot] > 0) return;
    reload[slot] += RELOAD_SECONDS;
    fire(slot);
  };
  return () => turrets.each(tick);
});
