// The simulation. It uses only arithmetic and `Math.sqrt`, which every engine rounds alike, and keeps nothing in closures.
import { type App, bundle, draft, type Entity, FixedUpdate, system, type World } from 'hookwright';
import {
  Body,
  Button,
  DASH_LENGTH,
  DASH_RECHARGE,
  Fighter,
  FULL_HEALTH,
  Happened,
  HEIGHT,
  Kind,
  Match,
  Pads,
  Phase,
  PILLARS,
  Pickup,
  ROUNDS_TO_WIN,
  RoundEnded,
  Shot,
  Trail,
  WIDTH,
} from './parts.js';

const SHOT_SPEED = 1.9;
const PICKUP_SPOTS = [
  [80, 55],
  [80, 8],
  [80, 102],
];

export function lengthOf(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

/** Returns the function that announces something at a body's place. */
function announcer(world: World): (kind: number, player: number, slot: number) => void {
  const happened = draft(Happened);
  const { x, y } = world.columns(Body);
  return (kind, player, slot) => {
    happened.kind = kind;
    happened.player = player;
    happened.x = x[slot];
    happened.y = y[slot];
    world.trigger(happened);
  };
}

const setUp = system('setUp', (world) => () => {
  const match = world.resource(Match);
  world.despawnAll();
  if (Math.max(...match.wins) >= ROUNDS_TO_WIN) match.wins.fill(0);
  match.winner = -1;
  for (const [player, side] of [-1, 1].entries()) {
    const body = Body({ x: WIDTH / 2 + side * 64, y: HEIGHT / 2 + side * 30, radius: 3.6 });
    world.spawn(body, Fighter({ player, aimX: -side }), Trail);
  }
});

const resetClock = system('resetClock', (world) => () => {
  world.resource(Match).clock = 0;
});

const steer = system(
  'steer',
  (world) => {
    const [pads, fighters, announce] = [world.resource(Pads), world.query(Fighter), announcer(world)];
    const [body, fighter] = [world.columns(Body), world.columns(Fighter)];
    const [shotBody, shot] = [draft(Body), draft(Shot)];
    const fired = bundle(shotBody, shot, Trail);

    function fire(slot: number, veer: number): void {
      const [x, y] = [fighter.aimX[slot], fighter.aimY[slot]];
      shotBody.x = body.x[slot] + 4 * x;
      shotBody.y = body.y[slot] + 4 * y;
      shotBody.vx = SHOT_SPEED * (x - veer * y);
      shotBody.vy = SHOT_SPEED * (y + veer * x);
      shotBody.radius = 1.1;
      shot.owner = fighter.player[slot];
      world.commands.spawn(fired);
    }

    function steerOne(slot: number, foe: number): void {
      const player = fighter.player[slot];
      // The gun leads the other a little, so that the game is about moving.
      const aimX = body.x[foe] + 10 * body.vx[foe] - body.x[slot];
      const aimY = body.y[foe] + 10 * body.vy[foe] - body.y[slot];
      fighter.aimX[slot] = aimX / (lengthOf(aimX, aimY) || 1);
      fighter.aimY[slot] = aimY / (lengthOf(aimX, aimY) || 1);
      const push = lengthOf(pads.x[player], pads.y[player]);
      const x = pads.x[player] / (push || 1);
      const y = pads.y[player] / (push || 1);
      if (pads.buttons[player] & Button.Dash && fighter.recharge[slot] === 0) {
        fighter.dash[slot] = DASH_LENGTH;
        fighter.recharge[slot] = DASH_RECHARGE;
        body.vx[slot] = 3.2 * (push > 0 ? x : fighter.aimX[slot]);
        body.vy[slot] = 3.2 * (push > 0 ? y : fighter.aimY[slot]);
        announce(Kind.Dash, player, slot);
      }
      body.vx[slot] += 0.12 * x;
      body.vy[slot] += 0.12 * y;
      if (!(pads.buttons[player] & Button.Fire) || fighter.reload[slot] > 0 || fighter.dash[slot] > 0) return;
      fighter.reload[slot] = 19;
      for (const veer of fighter.spread[slot] > 0 ? [-0.22, 0, 0.22] : [0]) fire(slot, veer);
      announce(Kind.Fire, player, slot);
    }

    return () => {
      const { slots } = fighters.matches();
      steerOne(slots[0], slots[1]);
      steerOne(slots[1], slots[0]);
    };
  },
  { runIf: Phase.is('fight') },
);

const move = system('move', (world) => {
  const [bodies, announce] = [world.query(Body), announcer(world)];
  const [{ x, y, vx, vy, radius }, fighter, shot] = [world.columns(Body), world.columns(Fighter), world.columns(Shot)];
  const timers = [fighter.reload, fighter.recharge, fighter.dash, fighter.shield, fighter.spread];

  /** Pushes a body out of a surface with this normal, and says whether it was going in. */
  function rebound(slot: number, nx: number, ny: number, depth: number): boolean {
    if (depth <= 0) return false;
    const inward = Math.min(0, vx[slot] * nx + vy[slot] * ny);
    x[slot] += nx * depth;
    y[slot] += ny * depth;
    vx[slot] -= 2 * inward * nx;
    vy[slot] -= 2 * inward * ny;
    return inward < 0;
  }

  function moveOne(entity: Entity, slot: number): void {
    x[slot] += vx[slot];
    y[slot] += vy[slot];
    const size = radius[slot];
    let bounces = +rebound(slot, 1, 0, size - x[slot]) + +rebound(slot, -1, 0, x[slot] + size - WIDTH);
    bounces += +rebound(slot, 0, 1, size - y[slot]) + +rebound(slot, 0, -1, y[slot] + size - HEIGHT);
    for (const pillar of PILLARS) {
      const distance = lengthOf(x[slot] - pillar.x, y[slot] - pillar.y) || 1;
      const depth = pillar.radius + size - distance;
      bounces += +rebound(slot, (x[slot] - pillar.x) / distance, (y[slot] - pillar.y) / distance, depth);
    }
    if (world.has(entity, Fighter)) {
      vx[slot] *= 0.9;
      vy[slot] *= 0.9;
      for (const timer of timers) if (timer[slot] > 0) timer[slot]--;
    } else if (bounces > 0 && world.has(entity, Shot)) {
      announce(Kind.Bounce, shot.owner[slot], slot);
      if (--shot.bounces[slot] === 0) world.despawn(entity);
    }
  }

  return () => bodies.each(moveOne);
});

const collide = system(
  'collide',
  (world) => {
    const [fighters, bodies, announce] = [world.query(Fighter), world.query(Body), announcer(world)];
    const [body, fighter, shot] = [world.columns(Body), world.columns(Fighter), world.columns(Shot)];

    function meetShot(slot: number, entity: Entity, other: number): void {
      const player = fighter.player[slot];
      if (fighter.dash[slot] > 0) {
        // A dash sends a shot back, faster, and is ready again sooner.
        shot.owner[other] = player;
        shot.bounces[other] = 3;
        body.vx[other] = 1.6 * SHOT_SPEED * fighter.aimX[slot];
        body.vy[other] = 1.6 * SHOT_SPEED * fighter.aimY[slot];
        fighter.recharge[slot] = Math.min(20, fighter.recharge[slot]);
        announce(Kind.Parry, player, other);
      } else if (fighter.shield[slot] === 0 && fighter.health[slot] > 0) {
        fighter.shield[slot] = 30;
        body.vx[slot] += 0.6 * body.vx[other];
        body.vy[slot] += 0.6 * body.vy[other];
        announce(--fighter.health[slot] > 0 ? Kind.Hit : Kind.Knockout, player, slot);
        world.despawn(entity);
      }
    }

    function meet(slot: number, entity: Entity, other: number): void {
      const reach = body.radius[slot] + body.radius[other] + (fighter.dash[slot] > 0 ? 3 : 0);
      if (lengthOf(body.x[slot] - body.x[other], body.y[slot] - body.y[other]) > reach) return;
      if (world.has(entity, Shot) && shot.owner[other] !== fighter.player[slot]) {
        meetShot(slot, entity, other);
      } else if (world.has(entity, Pickup) && fighter.health[slot] > 0) {
        if (world.get(entity, Pickup).heals) fighter.health[slot] = Math.min(FULL_HEALTH, fighter.health[slot] + 2);
        else fighter.spread[slot] = 360;
        announce(Kind.Pickup, fighter.player[slot], other);
        world.despawn(entity);
      }
    }

    return () => fighters.each((_, slot) => bodies.each((entity, other) => meet(slot, entity, other)));
  },
  { runIf: Phase.is('fight') },
);

const referee = system('referee', (world) => {
  const [match, phase] = [world.resource(Match), world.resource(Phase)];
  const [fighters, pickups] = [world.query(Fighter), world.query(Pickup)];
  const { health, player } = world.columns(Fighter);

  function dropPickup(): void {
    match.seed = (match.seed * 75 + 74) % 65_537;
    const [x, y] = PICKUP_SPOTS[match.seed % PICKUP_SPOTS.length];
    world.spawn(Body({ x, y, radius: 3 }), Pickup({ heals: match.seed % 5 < 2 }));
  }

  function judge(): void {
    const standing = [...fighters].map((entity) => world.slotOf(entity)).filter((slot) => health[slot] > 0);
    if (standing.length === 2) return;
    match.winner = standing.length === 1 ? player[standing[0]] : 2;
    const winsMatch = match.winner < 2 && ++match.wins[match.winner] === ROUNDS_TO_WIN;
    world.trigger(RoundEnded({ winner: match.winner, winsMatch }));
    phase.next = 'result';
  }

  return () => {
    match.clock++;
    if (phase.current === 'ready' && match.clock >= 90) phase.next = 'fight';
    if (phase.current === 'result' && match.clock >= 140) phase.next = 'ready';
    if (phase.current !== 'fight') return;
    if (match.clock % 300 === 150 && pickups.count() === 0) dropPickup();
    judge();
  };
});

export function rules(app: App): void {
  app.addSystems(Phase.enter('ready'), setUp, resetClock);
  app.addSystems(Phase.enter('fight'), resetClock).addSystems(Phase.enter('result'), resetClock);
  app.addSystems(FixedUpdate, steer, move, collide, referee);
}
