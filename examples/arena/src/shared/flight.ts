// What one input does to a player's ship and bolts. The server runs it, and the player's client runs it first.
import {
  bundle,
  type Columns,
  draft,
  type Entity,
  NO_ENTITY,
  type Part,
  related,
  type Term,
  Without,
  type World,
} from 'hookwright';
import { type Body, lengthOf, mover } from './bodies.js';
import { Bolt, Flies, FlownBy, Fuse, Gun, Heading, Player, Position, Shielded, Ship, Velocity } from './protocol.js';
import { BOLT_SPEED, FULL_ENERGY, SHIP_RADIUS } from './rules.js';

export const TOP_SPEED = 13;
export const BOLT_INPUTS = 14;
/** The share of the way to the wanted velocity that a ship goes in one input. */
const GRIP = 0.3;
const RELOAD_INPUTS = 5;
const SHOT_ENERGY = 14;
/** Twice this is more than a bolt and a ship can close in a tick, so no shot passes through. */
const HIT_RADIUS = SHIP_RADIUS + 6;

/** What a player wants for one tick. It names no entity and no position, so it cannot claim a result. */
export interface Input {
  /** A vector longer than 1 counts as 1. */
  moveX: number;
  moveY: number;
  /** Where to point. With (0, 0) the ship points where it is going. */
  aimX: number;
  aimY: number;
  fire: boolean;
}

export const IDLE: Readonly<Input> = { moveX: 0, moveY: 0, aimX: 0, aimY: 0, fire: false };

/** What the server and a client do differently. */
export interface End {
  /** Narrows a query to the ships and bolts that this end may move. */
  readonly own: Term[];
  spawn(bolt: Part): void;
  /** Where the shooter sees the ships, or null to hit none. */
  targets(): Columns<typeof Position.schema, false> | null;
  hit(ship: Entity, shooter: Entity): void;
}

export function shipOf(world: World, player: Entity): Entity {
  return world.has(player, Flies) ? related(world, player, Flies)[0] : NO_ENTITY;
}

/** Returns a function that says where an input takes a ship. It changes nothing, and reuses its result. */
export function steering(world: World): (ship: number, input: Input) => Body & { noseX: number; noseY: number } {
  const [at, velocity, heading] = [world.columns(Position), world.columns(Velocity), world.columns(Heading)];
  const move = mover(world);
  const next = { x: 0, y: 0, speedX: 0, speedY: 0, noseX: 0, noseY: 0 };
  return (ship, { moveX, moveY, aimX, aimY }) => {
    const speed = TOP_SPEED / Math.max(1, lengthOf(moveX, moveY));
    next.x = at.x[ship];
    next.y = at.y[ship];
    next.speedX = velocity.x[ship] + (moveX * speed - velocity.x[ship]) * GRIP;
    next.speedY = velocity.y[ship] + (moveY * speed - velocity.y[ship]) * GRIP;
    move(next, SHIP_RADIUS);
    const isAiming = aimX !== 0 || aimY !== 0;
    const length = isAiming ? lengthOf(aimX, aimY) : lengthOf(moveX, moveY);
    next.noseX = length < 0.1 ? heading.x[ship] : (isAiming ? aimX : moveX) / length;
    next.noseY = length < 0.1 ? heading.y[ship] : (isAiming ? aimY : moveY) / length;
    return next;
  };
}

/** Returns the function that plays one input of a player. */
export function flight(world: World, end: End): (player: Entity, input: Input) => void {
  const [ships, bolts] = [world.query(Ship, ...end.own), world.query(Bolt, ...end.own)];
  const unshielded = world.query(Ship, Without(Shielded));
  const [at, velocity, heading] = [world.columns(Position), world.columns(Velocity), world.columns(Heading)];
  const { target: pilots } = world.columns(FlownBy);
  const { shooter } = world.columns(Bolt);
  const { inputs: fuse } = world.columns(Fuse);
  const { reload, energy } = world.columns(Gun);
  const [steer, move] = [steering(world), mover(world)];
  const body = { x: 0, y: 0, speedX: 0, speedY: 0 };
  const [look, from, along] = [draft(Bolt), draft(Position), draft(Heading)];
  const newBolt = bundle(look, from, along, Fuse({ inputs: BOLT_INPUTS }));
  let current = NO_ENTITY;
  /** Asked for once an input, and only if there is a bolt. */
  let seen: ReturnType<End['targets']> = null;

  function strikes(bolt: number): boolean {
    seen ??= end.targets();
    const { slots, count } = unshielded.matches();
    for (let k = 0; seen && k < count; k++) {
      const ship = slots[k];
      if (pilots[ship] === current) continue;
      if (!(lengthOf(seen.x[ship] - at.x[bolt], seen.y[ship] - at.y[bolt]) <= HIT_RADIUS)) continue;
      end.hit(world.entityAt(ship), current);
      return true;
    }
    return false;
  }

  function flyBolt(entity: Entity, bolt: number): void {
    if (shooter[bolt] !== current) return;
    body.x = at.x[bolt];
    body.y = at.y[bolt];
    body.speedX = heading.x[bolt] * BOLT_SPEED;
    body.speedY = heading.y[bolt] * BOLT_SPEED;
    const isStopped = move(body, 0);
    at.x[bolt] = body.x;
    at.y[bolt] = body.y;
    if (isStopped || strikes(bolt) || --fuse[bolt] === 0) world.despawn(entity);
  }

  function flyShip(ship: number, input: Input): void {
    const next = steer(ship, input);
    from.x = at.x[ship] = next.x;
    from.y = at.y[ship] = next.y;
    along.x = heading.x[ship] = next.noseX;
    along.y = heading.y[ship] = next.noseY;
    velocity.x[ship] = next.speedX;
    velocity.y[ship] = next.speedY;
    if (energy[ship] < FULL_ENERGY) energy[ship]++;
    if (reload[ship] > 0) reload[ship]--;
    if (!input.fire || reload[ship] > 0 || energy[ship] < SHOT_ENERGY) return;
    reload[ship] = RELOAD_INPUTS;
    energy[ship] -= SHOT_ENERGY;
    look.hue = world.columns(Player).hue[world.slotOf(current)];
    look.shooter = current;
    end.spawn(newBolt);
  }

  return (player, input) => {
    current = player;
    seen = null;
    bolts.each(flyBolt);
    const { slots, count } = ships.matches();
    for (let k = 0; k < count; k++) if (pilots[slots[k]] === player) flyShip(slots[k], input);
  };
}
