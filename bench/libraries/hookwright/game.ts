/** The game of scenarios/game.ts, as an App whose systems queue their changes. */
import {
  App,
  bundle,
  ChildOf,
  component,
  draft,
  type Entity,
  event,
  i32,
  system,
  Update,
  type World,
} from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { DT } from '../../scenarios/core.js';
import {
  BULLET_FRAMES,
  gameWorkload,
  healthOf,
  type Ledger,
  MOST_ENTITIES,
  RELOAD_FRAMES,
  SHIPS,
  TURRETS_PER_SHIP,
  targetOf,
} from '../../scenarios/game.js';
import { makeBusy } from './busy.js';
import { moveSystem } from './iteration.js';
import { Position, sumOver, Velocity } from './worlds.js';

const ledger: Ledger = { bullets: 0, turrets: 0, wear: 0, shipsLost: 0 };
/** By turret number. */
const turretEntities: Entity[] = [];

const Ship = component('Ship', { number: i32, health: i32 });
const Turret = component(
  'Turret',
  { number: i32 },
  {
    onAdd(_, { entity, slot, columns }) {
      ledger.turrets++;
      turretEntities[columns.number[slot]] = entity;
    },
    onRemove: () => void ledger.turrets--,
  },
);
const Bullet = component(
  'Bullet',
  { target: i32, frames: i32.default(BULLET_FRAMES) },
  { onAdd: () => void ledger.bullets++, onRemove: () => void ledger.bullets-- },
);
const Damage = event('Damage', { amount: i32.default(1) }, { bubbles: ChildOf });

function shipyard({ commands }: World): (number: number) => void {
  const [ship, turret, position, link] = [draft(Ship), draft(Turret), draft(Position), draft(ChildOf)];
  const hull = bundle(ship, position, Velocity({ x: 0.5, y: 0.25 }));
  const mount = bundle(turret, position, link);
  return (number) => {
    ship.number = number;
    ship.health = healthOf(number);
    position.x = number;
    link.target = commands.spawn(hull);
    for (let k = 0; k < TURRETS_PER_SHIP; k++) {
      turret.number = number * TURRETS_PER_SHIP + k;
      commands.spawn(mount);
    }
  };
}

const fire = system('fire', (world) => {
  const turrets = world.query(Turret, Position);
  const { number } = world.columns(Turret);
  const { x, y } = world.columns(Position);
  const [bullet, position] = [draft(Bullet), draft(Position)];
  const shot = bundle(bullet, position, Velocity({ x: 2, y: 1 }));
  let frame = 0;
  return () => {
    frame++;
    const { slots, count } = turrets.matches();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      if ((number[slot] + frame) % RELOAD_FRAMES !== 0) continue;
      bullet.target = targetOf(number[slot], frame);
      position.x = x[slot];
      position.y = y[slot];
      world.commands.spawn(shot);
    }
  };
});

const land = system('land', (world) => {
  const bullets = world.query(Bullet);
  const { target, frames } = world.columns(Bullet);
  return () => {
    const { slots, count } = bullets.matches();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      if (--frames[slot] > 0) continue;
      world.commands.trigger(Damage, turretEntities[target[slot]]);
      world.commands.despawn(world.entityAt(slot));
    }
  };
});

function sinkSystem(world: World, launch: (number: number) => void): () => void {
  const ships = world.query(Ship);
  const { number, health } = world.columns(Ship);
  return () => {
    const { slots, count } = ships.matches();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      if (health[slot] > 0) continue;
      ledger.shipsLost++;
      world.commands.despawn(world.entityAt(slot));
      launch(number[slot]);
    }
  };
}

export function gameFrame(): Workload {
  const app = new App({ capacity: MOST_ENTITIES });
  const world = makeBusy(app.world);
  const residents = world.entityCount;
  const { health } = world.columns(Ship);
  world.observe(Damage, (_, { entity, data }) => {
    if (world.has(entity, Ship)) health[world.slotOf(entity)] -= data.amount;
    else ledger.wear += data.amount;
  });
  const launch = shipyard(world);
  for (let number = 0; number < SHIPS; number++) launch(number);
  world.flush();
  const sink = system('sink', () => sinkSystem(world, launch));
  app.addSystems(
    Update,
    fire,
    system('move', () => moveSystem(world)),
    land,
    sink,
  );

  const movers = world.query(Position, Velocity);
  const totals = (): number[] => [
    sumOver(world.query(Ship), health),
    sumOver(movers, world.columns(Position).x),
    world.entityCount - residents,
  ];
  return gameWorkload(() => app.update(DT), ledger, totals);
}
