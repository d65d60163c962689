// Prints, as JSON, what 10,000 frames of a warm App with links, events and churn allocate.
import {
  App,
  bundle,
  Changed,
  ChildOf,
  Children,
  component,
  draft,
  eachRelated,
  event,
  FixedUpdate,
  f32,
  onDespawn,
  PostUpdate,
  system,
  Time,
  Update,
} from 'hookwright';
import { bytesPerOperation, measure } from './measure.js';

const FRAMES = 10_000;
const totals = { built: 0, wrecked: 0, hops: 0, despawns: 0, changes: 0 };

const Position = component('Position', { x: f32, speed: f32 });
const Hull = component('Hull', { points: f32 }, { onAdd: () => totals.built++, onRemove: () => totals.wrecked++ });
const Turret = component('Turret', {}, { requires: [Position] });
const Damage = event('Damage', { amount: f32 }, { bubbles: ChildOf });

const build = system('build', ({ commands }) => {
  const [hull, position, link] = [draft(Hull), draft(Position), draft(ChildOf)];
  const turret = bundle(Turret, link);
  return () => {
    hull.points = 2.5 + (totals.built % 7) * 0.7;
    position.speed = totals.built * 0.01;
    link.target = commands.spawn(hull, position);
    commands.spawn(turret);
    commands.spawn(turret);
  };
});

const move = system('move', (world) => {
  const [query, { x, speed }, time] = [world.query(Position), world.columns(Position), world.resource(Time)];
  return () => {
    const { slots, count } = query.matches();
    for (let k = 0; k < count; k++) x[slots[k]] += speed[slots[k]] * time.delta;
  };
});

const shoot = system('shoot', (world) => {
  const [ships, damage] = [world.query(Hull), draft(Damage)];
  const hitTurret = (turret, slot) => {
    damage.amount = 0.3 + (slot % 3) * 0.1;
    world.commands.trigger(damage, turret);
  };
  const hitShip = (ship) => eachRelated(world, ship, Children, hitTurret);
  return () => ships.each(hitShip);
});

const tally = system(
  'tally',
  (world) => {
    const damaged = world.query(Changed(Hull));
    return () => {
      totals.changes += damaged.matches().count;
    };
  },
  { runIf: (world) => world.entityCount > 0 },
);

const app = new App({ capacity: 1024 });
app.timeScale = 1.01;
app.addSystems(FixedUpdate, move).addSystems(Update, build, shoot).addSystems(PostUpdate, tally);
const { points } = app.world.columns(Hull);
app.world.observe(onDespawn(), () => totals.despawns++);
app.world.observe(Damage, (world, { entity, data }) => {
  totals.hops++;
  if (!world.has(entity, Hull)) return;
  const slot = world.slotOf(entity);
  points[slot] -= data.amount;
  world.markChanged(entity, Hull);
  if (points[slot] <= 0) world.commands.despawn(entity);
});

function play() {
  for (let frame = 0; frame < FRAMES; frame++) app.update(0.0171);
}

// A frame counts as only two operations, which is enough to keep the cost of measuring under the limit.
const bytesPerHalfFrame = bytesPerOperation(play, 2 * FRAMES, { maxRounds: 60 });
// An empty young generation, so that a collection can only be the frames' own doing.
globalThis.gc();
for (const key of Object.keys(totals)) totals[key] = 0;
const { collections } = measure(play);
console.log(JSON.stringify({ collections, bytesPerHalfFrame, frames: FRAMES, ...totals }));
