/**
 * The army for the rivals in JavaScript. The fastest idiom of each is a loop over a query's list and bare columns, so
 * they share these loops. Links are columns of ids, since their relations cost far more.
 */
import { opening } from '../../examples/army/src/battle/opening.js';
import * as rules from '../../examples/army/src/battle/rules.js';
import { packedGrid } from './grid.js';
import { type Army, digest, digestsOf, type Instances } from './scenario.js';

const { DT, SQUAD_SIZE, ELBOW_ROOM, RANGE, TANK_TURN, TURRET_TURN, SHOVE, SHOT_SPEED, DIMMEST, place, wrap } = rules;
const NONE = -1;

export type Column = { [id: number]: number; length: number };

export interface Library<Type> {
  /** Takes an entity in a query's list to its index in the columns, which is its id. */
  readonly mask: number;
  define<Name extends string>(floats: Name[], integers?: Name[]): [Type, Record<Name, Column>];
  query(type: Type): () => ArrayLike<number>;
  /** Returns a function that spawns an entity with these, and gives its id. */
  spawner(...types: Type[]): () => number;
  despawn(id: number): void;
  observe(type: Type, added: () => void, removed: (id: number) => void): void;
}

export function plainArmy<Type>(size: number, open: (capacity: number) => Library<Type>): Army {
  const { width, depth, ...start } = opening(size);
  const { mask, define, query, spawner, despawn, observe } = open(3 * size + 2048);
  const [Squad, squad] = define(
    ['side', 'lane', 'x', 'y', 'wait', 'strength'],
    ['retreating', 'size', 'joined', 'engaged'],
  );
  const [Position, { x, y }] = define(['x', 'y']);
  const [Hull, { heading, cos, sin }] = define(['heading', 'cos', 'sin']);
  const [Push, { pushX, pushY }] = define(['pushX', 'pushY']);
  const [Target, { enemy }] = define([], ['enemy']);
  // An id is soon used again, so a shot knows its victim by a serial number too.
  const [Tank, { side, health, stationX, stationY, squadOf, turretOf, serial }] = define(
    ['side', 'health', 'stationX', 'stationY'],
    ['squadOf', 'turretOf', 'serial'],
  );
  const [[Red], [Blue]] = [define([]), define([])];
  const [Turret, { angle, reload, tankOf }] = define(['angle', 'reload'], ['tankOf']);
  const [Shot, { vx, vy, fuse, victim, victimSerial }] = define(['vx', 'vy', 'fuse'], ['victim', 'victimSerial']);
  const [squads, tanks, reds, blues, turrets, shots] = [Squad, Tank, Red, Blue, Turret, Shot].map(query);
  const [newRed, newBlue] = [Red, Blue].map((Side) => spawner(Position, Hull, Push, Target, Tank, Side));
  const [newTurret, newShot] = [spawner(Turret), spawner(Position, Shot)];
  const [crowd, enemies] = [ELBOW_ROOM, RANGE].map((cell) => packedGrid(width, depth, cell, size));
  const picture = [0, 1, 2].map(
    (): Instances => ({ matrices: new Float32Array(16 * size), tints: new Float32Array(size), count: 0 }),
  );
  const [spent, wrecked] = [new Int32Array(size), new Int32Array(size)];
  const tally = { red: 0, blue: 0, fired: 0, landed: 0, serials: 0, wrecks: 0 };

  observe(
    Red,
    () => tally.red++,
    () => tally.red--,
  );
  observe(
    Blue,
    () => tally.blue++,
    () => tally.blue--,
  );
  observe(
    Shot,
    () => tally.fired++,
    (id) => {
      tally.landed++;
      const hit = victim[id];
      if (serial[hit] !== victimSerial[id]) return;
      if (health[hit] > 0 && health[hit] <= rules.DAMAGE) wrecked[tally.wrecks++] = hit;
      health[hit] -= rules.DAMAGE;
    },
  );

  function enlist(
    of: number,
    rank: number,
    atX: number,
    atY: number,
    facing: number,
    life: number,
    wait: number,
  ): number {
    const id = squad.side[of] > 0 ? newRed() : newBlue();
    const turret = newTurret();
    [x[id], y[id], heading[id], cos[id], sin[id]] = [atX, atY, facing, Math.cos(facing), Math.sin(facing)];
    [side[id], health[id], stationX[id], stationY[id]] = [
      squad.side[of],
      life,
      rules.STATION_X[rank],
      rules.STATION_Y[rank],
    ];
    [pushX[id], pushY[id], enemy[id], squadOf[id], turretOf[id], serial[id]] = [
      0,
      0,
      NONE,
      of,
      turret,
      ++tally.serials,
    ];
    [angle[turret], reload[turret], tankOf[turret]] = [0, wait, id];
    return id;
  }

  function shoot(atX: number, atY: number, speedX: number, speedY: number, seconds: number, at: number): void {
    const id = newShot();
    x[id] = atX;
    y[id] = atY;
    vx[id] = speedX;
    vy[id] = speedY;
    fuse[id] = seconds;
    victim[id] = at;
    victimSerial[id] = serial[at];
  }

  function muster(): void {
    const { strength, engaged, size, retreating, lane } = squad;
    const [list, members] = [squads(), tanks()];
    for (let k = 0; k < list.length; k++) size[list[k] & mask] = strength[list[k] & mask] = engaged[list[k] & mask] = 0;
    for (let k = 0; k < members.length; k++) {
      const id = members[k] & mask;
      const of = squadOf[id];
      size[of]++;
      strength[of] += health[id];
      engaged[of] += Number(enemy[id] !== NONE);
    }
    for (let k = 0; k < list.length; k++) {
      const id = list[k] & mask;
      if (strength[id] < rules.BROKEN * SQUAD_SIZE) retreating[id] = 1;
      else if (squad.y[id] * squad.side[id] <= -depth && strength[id] > rules.RESTORED * SQUAD_SIZE) retreating[id] = 0;
      const pace = retreating[id] ? -1 : Number(engaged[id] <= size[id] * rules.HALT);
      squad.y[id] = Math.max(-depth, Math.min(depth, squad.y[id] + squad.side[id] * pace * rules.MARCH_SPEED * DT));
      squad.x[id] = lane[id] + rules.SWAY * Math.sin(squad.y[id] * rules.SWAY_RATE + lane[id]);
    }
  }

  function separate(): void {
    const { columns, starts, ids, xs, ys, cellAt, fill } = crowd;
    const list = tanks();
    fill(list, mask, x, y);
    for (let k = 0; k < list.length; k++) {
      const atX = xs[k];
      const atY = ys[k];
      const middle = cellAt(atX, atY);
      let sumX = 0;
      let sumY = 0;
      for (let cell = middle - columns; cell <= middle + columns; cell += columns) {
        for (let n = starts[cell - 1], end = starts[cell + 2]; n < end; n++) {
          const dx = xs[n] - atX;
          const dy = ys[n] - atY;
          const over = (dx * dx + dy * dy) * (1 / (ELBOW_ROOM * ELBOW_ROOM)) - 1;
          // Twice `min(over, 0)`, with no branch.
          const weight = over - Math.abs(over);
          sumX += dx * weight;
          sumY += dy * weight;
        }
      }
      pushX[ids[k]] = sumX / 2;
      pushY[ids[k]] = sumY / 2;
    }
  }

  function seek(list: ArrayLike<number>, others: ArrayLike<number>): void {
    const { columns, starts, ids, xs, ys, cellAt, fill } = enemies;
    fill(others, mask, x, y);
    for (let k = 0; k < list.length; k++) {
      const id = list[k] & mask;
      const atX = x[id];
      const atY = y[id];
      const middle = cellAt(atX, atY);
      let least = RANGE * RANGE;
      let nearest = NONE;
      for (let cell = middle - columns; cell <= middle + columns; cell += columns) {
        for (let n = starts[cell - 1], end = starts[cell + 2]; n < end; n++) {
          const dx = xs[n] - atX;
          const dy = ys[n] - atY;
          if (dx * dx + dy * dy > least) continue;
          least = dx * dx + dy * dy;
          nearest = n;
        }
      }
      enemy[id] = nearest === NONE ? NONE : ids[nearest];
    }
  }

  function target(): void {
    seek(reds(), blues());
    seek(blues(), reds());
  }

  function steer(): void {
    const list = tanks();
    for (let k = 0; k < list.length; k++) {
      const id = list[k] & mask;
      const of = squadOf[id];
      const dx = squad.x[of] + stationX[id] - x[id];
      const dy = squad.y[of] + stationY[id] - y[id];
      const eagerness = Math.min(1, (dx * dx + dy * dy) * 0.05);
      const off = wrap(Math.atan2(dy, dx) - heading[id]);
      heading[id] = wrap(heading[id] + Math.max(-TANK_TURN * DT, Math.min(TANK_TURN * DT, off)) * eagerness);
      cos[id] = Math.cos(heading[id]);
      sin[id] = Math.sin(heading[id]);
      const speed = Math.max(0, 1 - Math.abs(off) / 2) * eagerness * rules.TANK_SPEED;
      x[id] += (cos[id] * speed + pushX[id] * SHOVE) * DT;
      y[id] += (sin[id] * speed + pushY[id] * SHOVE) * DT;
      if (squad.retreating[of]) health[id] = Math.min(1, health[id] + rules.REPAIR * DT);
    }
  }

  function aim(): void {
    const list = turrets();
    for (let k = 0; k < list.length; k++) {
      const id = list[k] & mask;
      const tank = tankOf[id];
      const other = enemy[tank];
      const dx = other === NONE ? 0 : x[other] - x[tank];
      const dy = other === NONE ? 0 : y[other] - y[tank];
      const off = wrap((other === NONE ? 0 : Math.atan2(dy, dx) - heading[tank]) - angle[id]);
      angle[id] = wrap(angle[id] + Math.max(-TURRET_TURN * DT, Math.min(TURRET_TURN * DT, off)));
      reload[id] = Math.max(0, Math.fround(reload[id] - DT));
      if (other === NONE || reload[id] > 0 || Math.abs(off) >= rules.AIMED) continue;
      reload[id] = rules.RELOAD;
      const seconds = Math.sqrt(dx * dx + dy * dy) / SHOT_SPEED + 1e-4;
      shoot(x[tank], y[tank], dx / seconds, dy / seconds, seconds, other);
    }
  }

  function fly(): void {
    const list = shots();
    let count = 0;
    for (let k = 0; k < list.length; k++) {
      const id = list[k] & mask;
      x[id] += vx[id] * DT;
      y[id] += vy[id] * DT;
      fuse[id] -= DT;
      if (fuse[id] <= 0) spent[count++] = id;
    }
    for (let k = 0; k < count; k++) despawn(spent[k]);
    while (tally.wrecks > 0) {
      const id = wrecked[--tally.wrecks];
      serial[id] = 0;
      despawn(turretOf[id]);
      despawn(id);
    }
  }

  function reinforce(): void {
    const list = squads();
    for (let k = 0; k < list.length; k++) {
      const id = list[k] & mask;
      squad.wait[id] -= DT;
      if (!squad.retreating[id] || squad.size[id] >= SQUAD_SIZE || squad.wait[id] > 0) continue;
      squad.wait[id] = rules.REINFORCE_SECONDS;
      const rank = squad.joined[id]++ % rules.SQUAD_SIZE;
      const behind = squad.y[id] - squad.side[id] * rules.REINFORCE_BEHIND;
      enlist(id, rank, squad.x[id] + rules.STATION_X[rank], behind, (squad.side[id] * Math.PI) / 2, 1, rules.RELOAD);
    }
  }

  function poseHulls(list: ArrayLike<number>, { matrices, tints }: Instances): number {
    for (let k = 0; k < list.length; k++) {
      const id = list[k] & mask;
      place(matrices, k, cos[id], sin[id], x[id], y[id], 0);
      tints[k] = side[id] * (DIMMEST + health[id]);
    }
    return list.length;
  }

  function poseTurrets(list: ArrayLike<number>, { matrices, tints }: Instances): number {
    for (let k = 0; k < list.length; k++) {
      const tank = tankOf[list[k] & mask];
      const facing = heading[tank] + angle[list[k] & mask];
      const mountX = x[tank] + cos[tank] * rules.MOUNT_AHEAD;
      const mountY = y[tank] + sin[tank] * rules.MOUNT_AHEAD;
      place(matrices, k, Math.cos(facing), Math.sin(facing), mountX, mountY, rules.MOUNT_HEIGHT);
      tints[k] = side[tank] * (DIMMEST + health[tank]);
    }
    return list.length;
  }

  function poseShots(list: ArrayLike<number>, { matrices, tints }: Instances): number {
    for (let k = 0; k < list.length; k++) {
      const id = list[k] & mask;
      place(matrices, k, vx[id] / SHOT_SPEED, vy[id] / SHOT_SPEED, x[id], y[id], 1);
      tints[k] = fuse[id];
    }
    return list.length;
  }

  function pose(): void {
    picture[0].count = poseHulls(tanks(), picture[0]);
    picture[1].count = poseTurrets(turrets(), picture[1]);
    picture[2].count = poseShots(shots(), picture[2]);
  }

  const squadIds = start.squads.map((each) => {
    const id = spawner(Squad)();
    for (const [name, column] of Object.entries(squad)) column[id] = Number({ joined: SQUAD_SIZE, ...each }[name] ?? 0);
    return id;
  });
  const tankIds = start.tanks.map((t) => enlist(squadIds[t.squad], t.rank, t.x, t.y, t.heading, t.health, t.reload));
  for (const shot of start.shots) shoot(shot.x, shot.y, shot.vx, shot.vy, shot.fuse, tankIds[shot.victim]);

  const systems = [muster, separate, target, steer, aim, fly, reinforce, pose];
  const digests = (list: ArrayLike<number>, of: (id: number) => number[]): number[] =>
    Array.from(list, (entity) => digest(of(entity & mask)));
  let traced = 0;
  return {
    step() {
      for (const system of systems) system();
    },
    checksum: () => tally.fired,
    trace() {
      systems[traced++ % systems.length]();
      return [
        digest([tally.red, tally.blue, tally.fired, tally.landed]),
        ...digests(squads(), (id) => [squad.x[id], squad.y[id], squad.retreating[id], squad.size[id], squad.wait[id]]),
        ...digests(turrets(), (id) => [angle[id], reload[id], x[tankOf[id]]]),
        ...digests(tanks(), (id) => [
          x[id],
          y[id],
          sin[id],
          10 * health[id],
          pushX[id],
          pushY[id],
          Number(enemy[id] !== NONE),
        ]),
        ...digests(shots(), (id) => [x[id], y[id], 10 * fuse[id]]),
        ...picture.flatMap(digestsOf),
      ];
    },
  };
}
