/**
 * The game of scenarios/game.ts. Links are a column of parents and a table of turrets, and the event is a function
 * call: bitECS has no events, and its relations register a component for every target, which costs far more.
 */
import {
  addComponent,
  addEntity,
  commitRemovals,
  getAllEntities,
  hasComponent,
  observe,
  onAdd,
  onRemove,
  query,
  registerQuery,
  removeEntity,
} from 'bitecs';
import type { Workload } from '../../harness/timing.js';
import { inTurn, sumAt } from '../../scenarios/core.js';
import {
  BULLET_FRAMES,
  gameWorkload,
  healthOf,
  type Ledger,
  MOST_ENTITIES,
  RELOAD_FRAMES,
  SHIPS,
  TURRETS,
  TURRETS_PER_SHIP,
  targetOf,
} from '../../scenarios/game.js';
import { moveSystem } from './iteration.js';
import { bodiesFor } from './worlds.js';

export function gameFrame(): Workload {
  const bodies = bodiesFor(MOST_ENTITIES);
  const { world, Position, Velocity } = bodies;
  const residents = getAllEntities(world).length;
  const [shipNumber, health, turretNumber, parent, target, frames] = Array.from(
    { length: 6 },
    () => new Int32Array(MOST_ENTITIES + 1),
  );
  const [Ship, Turret, Bullet] = [
    { shipNumber, health },
    { turretNumber, parent },
    { target, frames },
  ];
  const [ships, turrets, bullets] = [Ship, Turret, Bullet].map((type) => registerQuery(world, [type]).dense);
  const move = moveSystem(bodies);

  const ledger: Ledger = { bullets: 0, turrets: 0, wear: 0, shipsLost: 0 };
  const turretIds = new Int32Array(TURRETS);
  observe(world, onAdd(Turret), (id) => {
    ledger.turrets++;
    turretIds[turretNumber[id]] = id;
  });
  observe(world, onRemove(Turret), () => void ledger.turrets--);
  observe(world, onAdd(Bullet), () => void ledger.bullets++);
  observe(world, onRemove(Bullet), () => void ledger.bullets--);

  const spawnAt = (x: number, y: number): number => {
    const id = addEntity(world);
    Position.x[id] = x;
    Position.y[id] = y;
    parent[id] = 0;
    addComponent(world, id, Position);
    return id;
  };
  const propel = (id: number, x: number, y: number): void => {
    Velocity.x[id] = x;
    Velocity.y[id] = y;
    addComponent(world, id, Velocity);
  };
  const launch = (number: number): void => {
    const ship = spawnAt(number, 0);
    shipNumber[ship] = number;
    health[ship] = healthOf(number);
    propel(ship, 0.5, 0.25);
    addComponent(world, ship, Ship);
    for (let k = 0; k < TURRETS_PER_SHIP; k++) {
      const turret = spawnAt(number, 0);
      turretNumber[turret] = number * TURRETS_PER_SHIP + k;
      parent[turret] = ship;
      addComponent(world, turret, Turret);
    }
  };
  const damage = (origin: number, amount: number): void => {
    for (let id = origin; id !== 0; id = parent[id]) {
      if (hasComponent(world, id, Ship)) health[id] -= amount;
      else ledger.wear += amount;
    }
  };

  let frame = 0;
  const fire = (): void => {
    frame++;
    for (let k = 0; k < turrets.length; k++) {
      const turret = turrets[k];
      if ((turretNumber[turret] + frame) % RELOAD_FRAMES !== 0) continue;
      const bullet = spawnAt(Position.x[turret], Position.y[turret]);
      target[bullet] = targetOf(turretNumber[turret], frame);
      frames[bullet] = BULLET_FRAMES;
      propel(bullet, 2, 1);
      addComponent(world, bullet, Bullet);
    }
  };
  const land = (): void => {
    for (let k = 0; k < bullets.length; k++) {
      const bullet = bullets[k];
      if (--frames[bullet] > 0) continue;
      damage(turretIds[target[bullet]], 1);
      removeEntity(world, bullet);
    }
    commitRemovals(world);
  };
  const sink = (): void => {
    for (let k = 0, count = ships.length; k < count; k++) {
      const ship = ships[k];
      if (health[ship] > 0) continue;
      ledger.shipsLost++;
      const number = shipNumber[ship];
      for (let t = 0; t < TURRETS_PER_SHIP; t++) removeEntity(world, turretIds[number * TURRETS_PER_SHIP + t]);
      removeEntity(world, ship);
      launch(number);
    }
    commitRemovals(world);
  };

  for (let number = 0; number < SHIPS; number++) launch(number);
  return gameWorkload(inTurn([fire, move, land, sink]), ledger, () => {
    const movers = query(world, [Position, Velocity]);
    return [
      sumAt(health, ships, ships.length),
      sumAt(Position.x, movers, movers.length),
      getAllEntities(world).length - residents,
    ];
  });
}
