// A frame of the battle as kernels. loops.ts is the same frame as plain loops.
import { ChildOf, type Component, NO_ENTITY, type System, system, type World } from 'hookwright';
import { argMin, count, type Expr, type Kernel, kernel, type Operand, sum } from 'hookwright/simd';
import { grid } from 'hookwright/spatial';
import {
  Blue,
  Field,
  Hull,
  MemberOf,
  Members,
  Picture,
  Position,
  Push,
  Red,
  Shot,
  Squad,
  Tank,
  Target,
  Threads,
  Turret,
} from './components.js';
import {
  AIMED,
  BROKEN,
  DIMMEST,
  DT,
  ELBOW_ROOM,
  HALT,
  MARCH_SPEED,
  MOUNT_AHEAD,
  MOUNT_HEIGHT,
  RANGE,
  RELOAD,
  REPAIR,
  RESTORED,
  SHOT_SPEED,
  SHOVE,
  SQUAD_SIZE,
  SWAY,
  SWAY_RATE,
  TANK_SPEED,
  TANK_TURN,
  TURRET_TURN,
} from './rules.js';
import { gunnery, reinforce } from './spawning.js';

type Float = Expr<'f32'>;

function run(world: World, work: Kernel): void {
  const { pool } = world.resource(Threads);
  if (pool) pool.run(work);
  else work.run();
}

function wrap(angle: Float): Float {
  return angle.sub(
    angle
      .mul(0.5 / Math.PI)
      .round()
      .mul(2 * Math.PI),
  );
}

/** A turn about z and a move, in three.js's order. */
function matrix(cos: Float, sin: Float, x: Float, y: Float, z: number): Operand<'f32'>[] {
  return [cos, sin, 0, 0, sin.neg(), cos, 0, 0, 0, 0, 1, 0, x, y, z, 1];
}

const muster = system('muster', (world) => {
  const { depth } = world.resource(Field);
  const orders = kernel(world.query(Squad), {}, (row) => {
    const squad = row(Squad);
    const { size, health, engaged } = row.related(Members, (tank) => ({
      size: count(),
      health: sum(tank(Tank).health),
      engaged: count(tank(Target).enemy.notEqual(NO_ENTITY)),
    }));
    const isHome = squad.y.mul(squad.side).lessThanEqual(-depth);
    const isRestored = isHome.and(health.greaterThan(RESTORED * SQUAD_SIZE));
    squad.retreating.assign(health.lessThan(BROKEN * SQUAD_SIZE).or(squad.retreating.and(isRestored.not())));
    const isHalted = engaged.toF32().greaterThan(size.toF32().mul(HALT));
    const pace = squad.retreating.select(-1, isHalted.not().toF32());
    squad.y.assign(squad.y.add(squad.side.mul(pace).mul(MARCH_SPEED * DT)).clamp(-depth, depth));
    squad.x.assign(squad.y.mul(SWAY_RATE).add(squad.lane).sin().mul(SWAY).add(squad.lane));
    squad.size.assign(size);
  });
  return () => run(world, orders);
});

const separate = system('separate', (world) => {
  const tanks = world.query(Tank, Position, Push);
  const crowd = grid(tanks, Position, ['x', 'y'], { cell: ELBOW_ROOM });
  const push = kernel(tanks, {}, (row) => {
    const { x, y } = row.near(crowd, ELBOW_ROOM, ({ offset, distanceSquared }) => {
      const weight = distanceSquared.mul(1 / ELBOW_ROOM ** 2).sub(1);
      return { x: sum(offset[0].mul(weight)), y: sum(offset[1].mul(weight)) };
    });
    row(Push).x.assign(x);
    row(Push).y.assign(y);
  });
  return () => run(world, push);
});

const target = system('target', (world) => {
  function seek(Own: Component, Other: Component): Kernel {
    const enemies = grid(world.query(Other, Position), Position, ['x', 'y'], { cell: RANGE });
    return kernel(world.query(Own, Position, Target), {}, (row) => {
      const { nearest } = row.near(enemies, RANGE, ({ distanceSquared }) => ({ nearest: argMin(distanceSquared) }));
      row(Target).enemy.assign(nearest);
    });
  }
  const red = seek(Red, Blue);
  const blue = seek(Blue, Red);
  return () => {
    run(world, red);
    run(world, blue);
  };
});

const steer = system('steer', (world) => {
  const drive = kernel(world.query(Tank, Position, Hull, Push, MemberOf), {}, (row) => {
    const [at, hull, tank, push] = [row(Position), row(Hull), row(Tank), row(Push)];
    const squad = row.via(MemberOf)(Squad);
    const dx = squad.x.add(tank.stationX).sub(at.x);
    const dy = squad.y.add(tank.stationY).sub(at.y);
    const eagerness = dx.mul(dx).add(dy.mul(dy)).mul(0.05).min(1);
    const off = wrap(dy.atan2(dx).sub(hull.heading));
    hull.heading.assign(wrap(hull.heading.add(off.clamp(-TANK_TURN * DT, TANK_TURN * DT).mul(eagerness))));
    hull.cos.assign(hull.heading.cos());
    hull.sin.assign(hull.heading.sin());
    const speed = off.abs().mul(-0.5).add(1).max(0).mul(eagerness).mul(TANK_SPEED);
    at.x.addAssign(hull.cos.mul(speed).add(push.x.mul(SHOVE)).mul(DT));
    at.y.addAssign(hull.sin.mul(speed).add(push.y.mul(SHOVE)).mul(DT));
    row.when(squad.retreating, () => tank.health.assign(tank.health.add(REPAIR * DT).min(1)));
  });
  return () => run(world, drive);
});

const aim = system('aim', (world) => {
  const fire = gunnery(world);
  const turn = kernel(world.query(Turret, ChildOf), {}, (row) => {
    const { angle, reload } = row(Turret);
    const tank = row.via(ChildOf);
    const enemy = row.via(tank(Target).enemy);
    const hasTarget = enemy.has(Position);
    const bearing = enemy(Position)
      .y.sub(tank(Position).y)
      .atan2(enemy(Position).x.sub(tank(Position).x));
    const off = wrap(hasTarget.select(bearing.sub(tank(Hull).heading), 0).sub(angle));
    angle.assign(wrap(angle.add(off.clamp(-TURRET_TURN * DT, TURRET_TURN * DT))));
    reload.assign(reload.sub(DT).max(0));
    const fires = hasTarget.and(reload.equal(0)).and(off.abs().lessThan(AIMED));
    row.when(fires, () => reload.assign(RELOAD));
    row.flag(fires);
  });
  return () => {
    run(world, turn);
    fire(turn.flagged);
  };
});

const fly = system('fly', (world) => {
  const move = kernel(world.query(Shot, Position), {}, (row) => {
    const { vx, vy, fuse } = row(Shot);
    row(Position).x.addAssign(vx.mul(DT));
    row(Position).y.addAssign(vy.mul(DT));
    fuse.subAssign(DT);
    row.flag(fuse.lessThanEqual(0));
  });
  return () => {
    move.run();
    world.despawnAll(move.flagged);
  };
});

const pose = system('pose', (world) => {
  const { hulls, turrets, shots } = world.resource(Picture);
  const poseHulls = kernel(world.query(Tank, Position, Hull), {}, (row) => {
    row.pack(hulls.matrices, matrix(row(Hull).cos, row(Hull).sin, row(Position).x, row(Position).y, 0));
    row.pack(hulls.tints, [row(Tank).health.add(DIMMEST).mul(row(Tank).side)]);
  });
  const poseTurrets = kernel(world.query(Turret, ChildOf), {}, (row) => {
    const tank = row.via(ChildOf);
    const angle = tank(Hull).heading.add(row(Turret).angle);
    const x = tank(Position).x.add(tank(Hull).cos.mul(MOUNT_AHEAD));
    const y = tank(Position).y.add(tank(Hull).sin.mul(MOUNT_AHEAD));
    row.pack(turrets.matrices, matrix(angle.cos(), angle.sin(), x, y, MOUNT_HEIGHT));
    row.pack(turrets.tints, [tank(Tank).health.add(DIMMEST).mul(tank(Tank).side)]);
  });
  const poseShots = kernel(world.query(Shot, Position), {}, (row) => {
    const [{ vx, vy, fuse }, { x, y }] = [row(Shot), row(Position)];
    row.pack(shots.matrices, matrix(vx.mul(1 / SHOT_SPEED), vy.mul(1 / SHOT_SPEED), x, y, 1));
    row.pack(shots.tints, [fuse]);
  });
  return () => {
    run(world, poseHulls);
    run(world, poseTurrets);
    poseShots.run();
    hulls.count = poseHulls.packed;
    turrets.count = poseTurrets.packed;
    shots.count = poseShots.packed;
  };
});

export const kernels: readonly System[] = [muster, separate, target, steer, aim, fly, reinforce, pose];
