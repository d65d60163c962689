// A frame of the battle as plain loops. kernels.ts is the same frame as kernels.
import { ChildOf, type Component, NO_ENTITY, type System, system } from 'hookwright';
import { grid } from 'hookwright/spatial';
import {
  Blue,
  Field,
  Hull,
  MemberOf,
  Picture,
  Position,
  Push,
  Red,
  Shot,
  Squad,
  Tank,
  Target,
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
  place,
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
  wrap,
} from './rules.js';
import { gunnery, reinforce } from './spawning.js';

const muster = system('muster', (world) => {
  const { depth } = world.resource(Field);
  const [squads, tanks] = [world.query(Squad), world.query(Tank, MemberOf)];
  const { side, lane, x, y, retreating, size } = world.columns(Squad);
  const { target: squadOf } = world.columns(MemberOf);
  const { health } = world.columns(Tank);
  const { enemy } = world.columns(Target);
  const strength = new Float32Array(world.capacity);
  const engaged = new Int32Array(world.capacity);
  return () => {
    const { slots, count } = squads.matches();
    for (let k = 0; k < count; k++) size[slots[k]] = strength[slots[k]] = engaged[slots[k]] = 0;
    const members = tanks.matches();
    for (let k = 0; k < members.count; k++) {
      const tank = members.slots[k];
      const squad = world.slotOf(squadOf[tank]);
      size[squad]++;
      strength[squad] += health[tank];
      if (enemy[tank] !== NO_ENTITY) engaged[squad]++;
    }
    for (let k = 0; k < count; k++) {
      const squad = slots[k];
      if (strength[squad] < BROKEN * SQUAD_SIZE) retreating[squad] = 1;
      else if (y[squad] * side[squad] <= -depth && strength[squad] > RESTORED * SQUAD_SIZE) retreating[squad] = 0;
      const pace = retreating[squad] ? -1 : Number(engaged[squad] <= size[squad] * HALT);
      y[squad] = Math.max(-depth, Math.min(depth, y[squad] + side[squad] * pace * MARCH_SPEED * DT));
      x[squad] = lane[squad] + SWAY * Math.sin(y[squad] * SWAY_RATE + lane[squad]);
    }
  };
});

const separate = system('separate', (world) => {
  const tanks = world.query(Tank, Position, Push);
  const crowd = grid(tanks, Position, ['x', 'y'], { cell: ELBOW_ROOM });
  const { x, y } = world.columns(Position);
  const push = world.columns(Push);
  const here = new Float32Array(2);
  return () => {
    const search = crowd.update();
    const { slots, count } = tanks.matches();
    for (let k = 0; k < count; k++) {
      const tank = slots[k];
      here[0] = x[tank];
      here[1] = y[tank];
      const near = search.within(here, ELBOW_ROOM);
      let pushX = 0;
      let pushY = 0;
      for (let n = 0; n < near.count; n++) {
        const dx = x[near.slots[n]] - here[0];
        const dy = y[near.slots[n]] - here[1];
        const weight = (dx * dx + dy * dy) * (1 / ELBOW_ROOM ** 2) - 1;
        pushX += dx * weight;
        pushY += dy * weight;
      }
      push.x[tank] = pushX;
      push.y[tank] = pushY;
    }
  };
});

const target = system('target', (world) => {
  const { x, y } = world.columns(Position);
  const { enemy } = world.columns(Target);
  const here = new Float32Array(2);
  function seek(Own: Component, Other: Component): () => void {
    const tanks = world.query(Own, Position, Target);
    const enemies = grid(world.query(Other, Position), Position, ['x', 'y'], { cell: RANGE });
    return () => {
      const search = enemies.update();
      const { slots, count } = tanks.matches();
      for (let k = 0; k < count; k++) {
        here[0] = x[slots[k]];
        here[1] = y[slots[k]];
        enemy[slots[k]] = search.nearest(here, RANGE);
      }
    };
  }
  const red = seek(Red, Blue);
  const blue = seek(Blue, Red);
  return () => {
    red();
    blue();
  };
});

const steer = system('steer', (world) => {
  const tanks = world.query(Tank, Position, Hull, Push, MemberOf);
  const { x, y } = world.columns(Position);
  const { heading, cos, sin } = world.columns(Hull);
  const { health, stationX, stationY } = world.columns(Tank);
  const { target: squadOf } = world.columns(MemberOf);
  const [push, squads] = [world.columns(Push), world.columns(Squad)];
  return () => {
    const { slots, count } = tanks.matches();
    for (let k = 0; k < count; k++) {
      const tank = slots[k];
      const squad = world.slotOf(squadOf[tank]);
      const dx = squads.x[squad] + stationX[tank] - x[tank];
      const dy = squads.y[squad] + stationY[tank] - y[tank];
      const eagerness = Math.min(1, (dx * dx + dy * dy) * 0.05);
      const off = wrap(Math.atan2(dy, dx) - heading[tank]);
      heading[tank] = wrap(heading[tank] + Math.max(-TANK_TURN * DT, Math.min(TANK_TURN * DT, off)) * eagerness);
      cos[tank] = Math.cos(heading[tank]);
      sin[tank] = Math.sin(heading[tank]);
      const speed = Math.max(0, 1 - Math.abs(off) / 2) * eagerness * TANK_SPEED;
      x[tank] += (cos[tank] * speed + push.x[tank] * SHOVE) * DT;
      y[tank] += (sin[tank] * speed + push.y[tank] * SHOVE) * DT;
      if (squads.retreating[squad]) health[tank] = Math.min(1, health[tank] + REPAIR * DT);
    }
  };
});

const aim = system('aim', (world) => {
  const fire = gunnery(world);
  const turrets = world.query(Turret, ChildOf);
  const { angle, reload } = world.columns(Turret);
  const { target: tankOf } = world.columns(ChildOf);
  const { x, y } = world.columns(Position);
  const { heading } = world.columns(Hull);
  const { enemy } = world.columns(Target);
  const ready = { slots: new Int32Array(world.capacity), count: 0 };
  return () => {
    const { slots, count } = turrets.matches();
    ready.count = 0;
    for (let k = 0; k < count; k++) {
      const turret = slots[k];
      const tank = world.slotOf(tankOf[turret]);
      const hasTarget = enemy[tank] !== NO_ENTITY;
      let wanted = 0;
      if (hasTarget) {
        const other = world.slotOf(enemy[tank]);
        wanted = Math.atan2(y[other] - y[tank], x[other] - x[tank]) - heading[tank];
      }
      const off = wrap(wanted - angle[turret]);
      angle[turret] = wrap(angle[turret] + Math.max(-TURRET_TURN * DT, Math.min(TURRET_TURN * DT, off)));
      reload[turret] = Math.max(0, reload[turret] - DT);
      if (!hasTarget || reload[turret] > 0 || Math.abs(off) >= AIMED) continue;
      reload[turret] = RELOAD;
      ready.slots[ready.count++] = turret;
    }
    fire(ready);
  };
});

const fly = system('fly', (world) => {
  const shots = world.query(Shot, Position);
  const { vx, vy, fuse } = world.columns(Shot);
  const { x, y } = world.columns(Position);
  return () => {
    const { slots, count } = shots.matches();
    for (let k = 0; k < count; k++) {
      const shot = slots[k];
      x[shot] += vx[shot] * DT;
      y[shot] += vy[shot] * DT;
      fuse[shot] -= DT;
      if (fuse[shot] <= 0) world.commands.despawn(world.entityAt(shot));
    }
  };
});

const pose = system('pose', (world) => {
  const { hulls, turrets, shots } = world.resource(Picture);
  const allTanks = world.query(Tank, Position, Hull);
  const allTurrets = world.query(Turret, ChildOf);
  const allShots = world.query(Shot, Position);
  const { x, y } = world.columns(Position);
  const { heading, cos, sin } = world.columns(Hull);
  const { side, health } = world.columns(Tank);
  const { angle } = world.columns(Turret);
  const { target: tankOf } = world.columns(ChildOf);
  const { vx, vy, fuse } = world.columns(Shot);
  function poseHulls(): number {
    const { slots, count } = allTanks.matches();
    for (let k = 0; k < count; k++) {
      const tank = slots[k];
      place(hulls.matrices, k, cos[tank], sin[tank], x[tank], y[tank], 0);
      hulls.tints[k] = side[tank] * (DIMMEST + health[tank]);
    }
    return count;
  }
  function poseTurrets(): number {
    const { slots, count } = allTurrets.matches();
    for (let k = 0; k < count; k++) {
      const tank = world.slotOf(tankOf[slots[k]]);
      const facing = heading[tank] + angle[slots[k]];
      const mountX = x[tank] + cos[tank] * MOUNT_AHEAD;
      const mountY = y[tank] + sin[tank] * MOUNT_AHEAD;
      place(turrets.matrices, k, Math.cos(facing), Math.sin(facing), mountX, mountY, MOUNT_HEIGHT);
      turrets.tints[k] = side[tank] * (DIMMEST + health[tank]);
    }
    return count;
  }
  function poseShots(): number {
    const { slots, count } = allShots.matches();
    for (let k = 0; k < count; k++) {
      const shot = slots[k];
      place(shots.matrices, k, vx[shot] / SHOT_SPEED, vy[shot] / SHOT_SPEED, x[shot], y[shot], 1);
      shots.tints[k] = fuse[shot];
    }
    return count;
  }
  return () => {
    hulls.count = poseHulls();
    turrets.count = poseTurrets();
    shots.count = poseShots();
  };
});

export const loops: readonly System[] = [muster, separate, target, steer, aim, fly, reinforce, pose];
