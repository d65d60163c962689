// What brings entities into the battle. Plain loops and kernels both use it.
import { bundle, ChildOf, draft, type Matches, system, type World } from 'hookwright';
import {
  Blue,
  Field,
  Hull,
  instances,
  MemberOf,
  Picture,
  Position,
  Red,
  Shot,
  Squad,
  Tank,
  Target,
  Turret,
} from './components.js';
import type { Opening } from './opening.js';
import {
  DT,
  REINFORCE_BEHIND,
  REINFORCE_SECONDS,
  RELOAD,
  SHOT_SPEED,
  SQUAD_SIZE,
  STATION_X,
  STATION_Y,
} from './rules.js';

/** Room for the squads, and for each tank with its turret and a shot in the air. */
export function capacityFor({ squads }: Opening): number {
  return squads.length * (1 + 3 * SQUAD_SIZE) + 1024;
}

export function deploy(world: World, start: Opening): void {
  const most = start.squads.length * SQUAD_SIZE;
  world.insertResource(Field, { depth: start.depth });
  world.insertResource(Picture, {
    hulls: instances(world, most),
    turrets: instances(world, most),
    shots: instances(world, most),
  });
  const squads = start.squads.map((squad) => world.spawn(Squad(squad)));
  const tanks = start.tanks.map(({ squad, rank, x, y, heading, health, reload }) => {
    const { side } = start.squads[squad];
    const tank = world.spawn(
      Position({ x, y }),
      Hull({ heading, cos: Math.cos(heading), sin: Math.sin(heading) }),
      Tank({ side, health, stationX: STATION_X[rank], stationY: STATION_Y[rank] }),
      side > 0 ? Red : Blue,
      MemberOf({ target: squads[squad] }),
    );
    world.spawn(Turret({ reload }), ChildOf({ target: tank }));
    return tank;
  });
  for (const { x, y, victim, ...shot } of start.shots) {
    world.spawn(Position({ x, y }), Shot({ ...shot, victim: tanks[victim] }));
  }
}

/** Returns a function that makes each of a list of turrets fire at its tank's target. */
export function gunnery(world: World): (turrets: Matches) => void {
  const { x, y } = world.columns(Position);
  const { target: tankOf } = world.columns(ChildOf);
  const { enemy } = world.columns(Target);
  const at = draft(Position);
  const shot = draft(Shot);
  const parts = bundle(at, shot);
  return ({ slots, count }) => {
    for (let k = 0; k < count; k++) {
      const tank = world.slotOf(tankOf[slots[k]]);
      const victim = world.slotOf(enemy[tank]);
      const dx = x[victim] - x[tank];
      const dy = y[victim] - y[tank];
      const fuse = Math.sqrt(dx * dx + dy * dy) / SHOT_SPEED + 1e-4;
      at.x = x[tank];
      at.y = y[tank];
      shot.vx = dx / fuse;
      shot.vy = dy / fuse;
      shot.fuse = fuse;
      shot.victim = enemy[tank];
      world.spawn(parts);
    }
  };
}

/** A squad that is falling back is sent new tanks, one at a time. */
export const reinforce = system('reinforce', (world) => {
  const squads = world.query(Squad);
  const { side, x, y, retreating, size, joined, wait } = world.columns(Squad);
  const at = draft(Position);
  const tank = draft(Tank);
  const member = draft(MemberOf);
  const child = draft(ChildOf);
  const red = bundle(at, Hull({ heading: Math.PI / 2, sin: 1 }), tank, Red, member);
  const blue = bundle(at, Hull({ heading: -Math.PI / 2, sin: -1 }), tank, Blue, member);
  const turret = bundle(Turret({ reload: RELOAD }), child);
  tank.health = 1;
  return () => {
    const { slots, count } = squads.matches();
    for (let k = 0; k < count; k++) {
      const squad = slots[k];
      wait[squad] -= DT;
      if (!retreating[squad] || size[squad] >= SQUAD_SIZE || wait[squad] > 0) continue;
      wait[squad] = REINFORCE_SECONDS;
      tank.side = side[squad];
      tank.stationX = STATION_X[joined[squad] % SQUAD_SIZE];
      tank.stationY = STATION_Y[joined[squad]++ % SQUAD_SIZE];
      at.x = x[squad] + tank.stationX;
      at.y = y[squad] - side[squad] * REINFORCE_BEHIND;
      member.target = world.entityAt(squad);
      child.target = world.commands.spawn(side[squad] > 0 ? red : blue);
      world.commands.spawn(turret);
    }
  };
});
