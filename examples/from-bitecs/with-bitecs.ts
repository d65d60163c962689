import {
  addComponent,
  addEntity,
  createWorld,
  observe,
  onAdd,
  onRemove,
  query,
  removeComponent,
  removeEntity,
} from 'bitecs';
import { addDrop, DROPS_PER_FRAME, GRAVITY, type Outcome, randomFrom, STEP } from './rules.js';

const MAX_ENTITIES = 20_000;

const Position = { x: new Float32Array(MAX_ENTITIES), y: new Float32Array(MAX_ENTITIES) };
const Velocity = { x: new Float32Array(MAX_ENTITIES), y: new Float32Array(MAX_ENTITIES) };
const Life = { frames: new Uint16Array(MAX_ENTITIES) };
const Landed = {};

interface Fountain {
  random: () => number;
  landed: number;
}

function launch(world: Fountain): void {
  for (let i = 0; i < DROPS_PER_FRAME; i++) {
    const drop = addEntity(world, Position, Velocity, Life);
    Position.x[drop] = 0;
    Position.y[drop] = 0;
    Velocity.x[drop] = world.random() * 4 - 2;
    Velocity.y[drop] = world.random() * 6 + 2;
    Life.frames[drop] = world.random() * 90 + 30;
  }
}

function fly(world: Fountain): void {
  for (const drop of query(world, [Position, Velocity])) {
    Velocity.y[drop] -= GRAVITY * STEP;
    Position.x[drop] += Velocity.x[drop] * STEP;
    Position.y[drop] += Velocity.y[drop] * STEP;
    if (Position.y[drop] >= 0) continue;
    removeComponent(world, drop, Velocity);
    addComponent(world, drop, Landed);
  }
}

function dry(world: Fountain): void {
  for (const drop of query(world, [Life])) {
    if (--Life.frames[drop] === 0) removeEntity(world, drop);
  }
}

export function runWithBitecs(seed: number, frames: number): Outcome {
  const world = createWorld<Fountain>({ random: randomFrom(seed), landed: 0 });
  observe(world, onAdd(Landed), () => world.landed++);
  observe(world, onRemove(Landed), () => world.landed--);
  for (let frame = 0; frame < frames; frame++) {
    launch(world);
    fly(world);
    dry(world);
  }

  const drops = query(world, [Position, Life]);
  let checksum = 0;
  for (const drop of drops) checksum = addDrop(checksum, Position.x[drop], Position.y[drop], Life.frames[drop]);
  return { drops: drops.length, landed: world.landed, checksum };
}
