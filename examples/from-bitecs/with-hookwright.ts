import { App, component, draft, f32, resource, system, Update, u16 } from 'hookwright';
import { addDrop, DROPS_PER_FRAME, GRAVITY, type Outcome, randomFrom, STEP } from './rules.js';

const Random = resource<() => number>('Random');
const Tally = resource('Tally', () => ({ landed: 0 }));

const Position = component('Position', { x: f32, y: f32 });
const Velocity = component('Velocity', { x: f32, y: f32 });
const Life = component('Life', { frames: u16 });
const Landed = component(
  'Landed',
  {},
  {
    onAdd: (world) => world.resource(Tally).landed++,
    onRemove: (world) => world.resource(Tally).landed--,
  },
);

const launch = system('launch', (world) => {
  const random = world.resource(Random);
  const velocity = draft(Velocity);
  const life = draft(Life);
  return () => {
    for (let i = 0; i < DROPS_PER_FRAME; i++) {
      velocity.x = random() * 4 - 2;
      velocity.y = random() * 6 + 2;
      life.frames = random() * 90 + 30;
      world.spawn(Position, velocity, life);
    }
  };
});

const fly = system('fly', (world) => {
  const flying = world.query(Position, Velocity);
  const position = world.columns(Position);
  const velocity = world.columns(Velocity);
  return () => {
    const { slots, count } = flying.matches();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      velocity.y[slot] -= GRAVITY * STEP;
      position.x[slot] += velocity.x[slot] * STEP;
      position.y[slot] += velocity.y[slot] * STEP;
      if (position.y[slot] >= 0) continue;
      // A loop over matches() queues its changes. They are applied when the system ends.
      world.commands.remove(world.entityAt(slot), Velocity);
      world.commands.insert(world.entityAt(slot), Landed);
    }
  };
});

const dry = system('dry', (world) => {
  const living = world.query(Life);
  const { frames } = world.columns(Life);
  // `each` is safe under any change, so this one can despawn at once.
  return () =>
    living.each((drop, slot) => {
      if (--frames[slot] === 0) world.despawn(drop);
    });
});

export function runWithHookwright(seed: number, frames: number): Outcome {
  const app = new App({ capacity: 20_000 }).addSystems(Update, launch, fly, dry);
  const { world } = app;
  world.insertResource(Random, randomFrom(seed));
  for (let frame = 0; frame < frames; frame++) app.update(STEP);

  const { x, y } = world.columns(Position);
  const life = world.columns(Life);
  let checksum = 0;
  world.query(Position, Life).each((_, slot) => {
    checksum = addDrop(checksum, x[slot], y[slot], life.frames[slot]);
  });
  return { drops: world.entityCount, landed: world.resource(Tally).landed, checksum };
}
