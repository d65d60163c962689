// A shooter for several players, with prediction, a playhead and rewinding, on simulated links.
import assert from 'node:assert/strict';
import { bool, component, event, f32, f64, NO_ENTITY, onAdd, onRemove, u8, u32, World } from 'hookwright';
import { history, Owned, playhead, predict, protocol, receiver, sender } from 'hookwright/replication';

export const RATE = 20;
const FRAMES_PER_TICK = 3;
const FRAME_MS = 1000 / RATE / FRAMES_PER_TICK;
const FIELD = 400;
const HIT_RADIUS = 18;

export const Position = component('Position', { x: f32, y: f32 });
export const Velocity = component('Velocity', { x: f32, y: f32 });
export const Gun = component('Gun', { reload: u8 });
export const Fuse = component('Fuse', { left: u8 });
export const Ship = component('Ship', { player: u8, hull: u8 });
export const Bullet = component('Bullet', { player: u8, input: u32 });
const Hit = event('Hit', { tick: u32 });
const INPUT = { moveX: f32, moveY: f32, aim: f32, fire: bool, tick: f64 };
const SMOOTH = [{ component: Position, teleport: 100 }];
export const LISTED = [Position, Velocity, Gun, Fuse, Ship, Bullet];
const game = protocol({
  version: 1,
  components: LISTED,
  predicted: [Position, Velocity, Gun, Fuse],
  quantize: [{ component: Position, fields: ['x', 'y'], step: 1 / 16 }],
  events: [Hit],
});

const queriesOf = (world, ...more) => ({ Ship: world.query(Ship, ...more), Bullet: world.query(Bullet, ...more) });

function listed(world, query) {
  const { slots, count } = query.matches();
  const entities = [];
  for (let k = 0; k < count; k++) entities.push(world.entityAt(slots[k]));
  return entities;
}

/** One input, at either end. `end` gives this player's ships and bullets, and does what the ends do differently. */
function step(world, input, end) {
  const [at, speed, { reload }, { left }] = [Position, Velocity, Gun, Fuse].map((type) => world.columns(type));
  for (const bullet of end.mine(Bullet)) {
    const slot = world.slotOf(bullet);
    at.x[slot] += speed.x[slot];
    at.y[slot] += speed.y[slot];
    if (end.strikes(bullet, input.tick) || --left[slot] === 0) world.despawn(bullet);
  }
  for (const ship of end.mine(Ship)) {
    const slot = world.slotOf(ship);
    speed.x[slot] += (input.moveX * 13 - speed.x[slot]) * 0.3;
    speed.y[slot] += (input.moveY * 13 - speed.y[slot]) * 0.3;
    at.x[slot] = Math.max(-FIELD, Math.min(FIELD, at.x[slot] + speed.x[slot]));
    at.y[slot] = Math.max(-FIELD, Math.min(FIELD, at.y[slot] + speed.y[slot]));
    if (reload[slot] > 0) reload[slot]--;
    if (!input.fire || reload[slot] > 0) continue;
    reload[slot] = 5;
    const velocity = Velocity({ x: 32 * Math.cos(input.aim), y: 32 * Math.sin(input.aim) });
    end.shoot(Position(world.get(ship, Position)), velocity, Fuse({ left: 14 }));
  }
}

/** Another player's ship that a bullet touches, where the ships are at `x` and `y`. */
function struck({ world, all }, bullet, { x, y }) {
  const at = world.columns(Position);
  const slot = world.slotOf(bullet);
  const player = world.columns(Bullet).player[slot];
  const { slots, count } = all.Ship.matches();
  for (let k = 0; k < count; k++) {
    const isNear = (x[slots[k]] - at.x[slot]) ** 2 + (y[slots[k]] - at.y[slot]) ** 2 < HIT_RADIUS ** 2;
    if (isNear && world.columns(Ship).player[slots[k]] !== player) return world.entityAt(slots[k]);
  }
  return NO_ENTITY;
}

/** One way of a reliable, ordered link: 50 ms, give or take 20. One message in 50 is lost, and holds up the rest for 100 ms more. */
class Wire {
  waiting = [];

  constructor(private readonly match) {}

  send(message) {
    const { now, random, loss } = this.match;
    this.waiting.push({ message, due: now + 30 + random(41) + (loss && random(50) === 0 ? 100 : 0) });
  }

  *receive() {
    while (this.waiting[0]?.due <= this.match.now) yield this.waiting.shift().message;
  }
}

export class Player {
  world;
  all;
  owned;
  remote;
  clock;
  prediction;
  /** What the server keeps for it. */
  peer;
  ship = NO_ENTITY;
  respawnAt = 0;
  backlog = [];
  up;
  down;
  isIdle = false;
  number = 0;
  /** By input: where its ship was afterwards, as last predicted, and on the server. */
  predicted = new Map();
  actual = new Map();
  /** By the input that fired the bullet. */
  hitsSeen = new Set();
  hitsCounted = new Set();
  hooks = new Map();
  movesAtOnce = 0;
  departures = 0;
  eventsHeard = 0;
  private keys = { moveX: 0, moveY: 0 };

  constructor(
    readonly match,
    readonly id,
  ) {
    const world = new World({ capacity: 128, memory: 'plain', debug: match.debug });
    this.world = world;
    [this.all, this.owned] = [queriesOf(world), queriesOf(world, Owned)];
    this.peer = match.source.addPeer();
    [this.up, this.down] = [new Wire(match), new Wire(match)];
    this.remote = receiver(world, game, { interpolate: SMOOTH });
    this.clock = playhead(this.remote, { rate: RATE });
    this.prediction = predict(this.remote, { input: { ...INPUT, number: u32 }, step: (input) => this.step(input) });
    for (const [index, on] of [onAdd, onRemove].entries()) {
      world.observe(on(Bullet), (_, { entity }) => {
        const { player, input } = world.get(entity, Bullet);
        if (player !== id) return;
        if (!this.hooks.has(input)) this.hooks.set(input, [0, 0]);
        this.hooks.get(input)[index]++;
      });
    }
    world.observe(onRemove(Position), (_, { entity }) => {
      if (this.remote.cause !== 'despawned') return;
      assert.ok(match.deaths.get(this.remote.remoteOf(entity)) <= this.clock.tick, 'a replica goes ahead of its time');
      this.departures++;
    });
    world.observe(Hit, (_, { data }) => {
      assert.ok(data.tick <= this.clock.tick, 'an event is heard ahead of its time');
      this.eventsHeard++;
    });
  }

  private step(input) {
    const { world, prediction } = this;
    step(world, input, {
      mine: (kind) => listed(world, this.owned[kind.name]),
      shoot: (...parts) => prediction.spawn(Bullet({ player: this.id, input: input.number }), ...parts),
      strikes: (bullet, tick) => {
        const isHit = !prediction.replaying && struck(this, bullet, this.remote.sample(Position, tick)) !== NO_ENTITY;
        if (isHit) this.hitsSeen.add(world.get(bullet, Bullet).input);
        return isHit;
      },
    });
    for (const ship of listed(world, this.owned.Ship)) this.predicted.set(input.number, world.get(ship, Position));
  }

  frame(isInputDue) {
    for (const packet of this.down.receive()) this.remote.read(packet);
    this.clock.advance(FRAME_MS / 1000);
    if (isInputDue && this.clock.tick >= 0) this.press();
  }

  /** Wanders, and shoots at the nearest ship that it sees. */
  private press() {
    const { world, match, isIdle } = this;
    const { random } = match;
    if (random(10) === 0) this.keys = { moveX: random(201) / 100 - 1, moveY: random(201) / 100 - 1 };
    const [ship] = listed(world, this.owned.Ship);
    const from = ship ? world.get(ship, Position) : { x: 0, y: 0 };
    const { x, y } = this.remote.sample(Position, this.clock.tick);
    const [[dx, dy] = [1, 0]] = listed(world, this.all.Ship)
      .filter((other) => other !== ship)
      .map((other) => [x[world.slotOf(other)] - from.x, y[world.slotOf(other)] - from.y])
      .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
    const keys = isIdle ? { moveX: 0, moveY: 0 } : this.keys;
    const input = { ...keys, aim: Math.atan2(dy, dx), fire: !isIdle, tick: this.clock.tick, number: ++this.number };
    assert.ok(this.prediction.advance(input.number, input));
    if (ship && world.get(ship, Position).x !== from.x) this.movesAtOnce++;
    this.up.send({
      ...input,
      moveX: Math.fround(input.moveX),
      moveY: Math.fround(input.moveY),
      aim: Math.fround(input.aim),
    });
  }

  /** All that is in flight is lost. */
  reconnect() {
    this.up.waiting.length = this.down.waiting.length = 0;
    this.peer.reset();
  }
}

export class Match {
  now = 0;
  tick = 0;
  world = new World({ capacity: 256, memory: 'plain' });
  all = queriesOf(this.world);
  source = sender(this.world.query(Position), game);
  past = history(this.world, SMOOTH, { ticks: 10 });
  /** By entity: its last tick + 1. */
  deaths = new Map();
  players;
  random;
  debug = false;
  loss = true;
  rewinds = true;
  /** How many hits a ship takes. With 0 it takes any number. */
  hull = 0;
  /** Say whether the server refuses a shot, or skips a write. */
  refuses = () => false;
  skips = () => false;

  constructor({ players, ...options }) {
    Object.assign(this, options);
    this.players = Array.from({ length: players }, (_, id) => new Player(this, id));
    this.world.observe(onRemove(Position), (_, { entity }) => void this.deaths.set(entity, this.tick));
  }

  /** `before` runs on the server at the start of each tick. */
  play(ticks, before = () => {}) {
    for (let frame = 0; frame < ticks * FRAMES_PER_TICK; frame++) {
      this.now += FRAME_MS;
      if (frame % FRAMES_PER_TICK === 0) this.serve(before);
      for (const player of this.players) player.frame((frame + player.id) % FRAMES_PER_TICK === 0);
    }
  }

  private serve(before) {
    const { world, random, players } = this;
    this.tick++;
    before(this.tick);
    for (const player of players) {
      if (!world.isAlive(player.ship) && this.tick >= player.respawnAt) {
        const at = Position({ x: random(2 * FIELD) - FIELD, y: random(2 * FIELD) - FIELD });
        player.ship = world.spawn(at, Velocity, Gun, Ship({ player: player.id, hull: this.hull }));
        player.peer.own(player.ship);
      }
      player.backlog.push(...player.up.receive());
      for (const input of player.backlog.splice(0, 2)) this.run(player, input);
    }
    this.source.scan(this.tick);
    this.past.record(this.tick);
    for (const { peer, down } of players) if (!this.skips()) down.send(peer.write());
  }

  private run(player, input) {
    const { world } = this;
    step(world, input, {
      mine: (kind) =>
        listed(world, this.all[kind.name]).filter((one) => world.columns(kind).player[world.slotOf(one)] === player.id),
      shoot: (...parts) => {
        if (!this.refuses())
          player.peer.claim(world.spawn(Bullet({ player: player.id, input: input.number }), ...parts), input.number);
      },
      strikes: (bullet, tick) => {
        const ship = struck(this, bullet, this.rewinds ? this.past.sample(Position, tick) : world.columns(Position));
        if (ship === NO_ENTITY) return false;
        player.hitsCounted.add(world.get(bullet, Bullet).input);
        world.trigger(Hit({ tick: this.tick }), ship);
        if (this.hull > 0 && --world.columns(Ship).hull[world.slotOf(ship)] === 0) {
          this.players[world.get(ship, Ship).player].respawnAt = this.tick + RATE;
          world.despawn(ship);
        }
        return true;
      },
    });
    if (world.isAlive(player.ship)) player.actual.set(input.number, world.get(player.ship, Position));
    player.peer.acknowledge(input.number);
  }

  /** Lets every bullet end and every ship come to rest. */
  settle() {
    this.skips = () => false;
    for (const player of this.players) player.isIdle = true;
    this.play(3 * RATE);
  }

  /** The share of the hits that players saw which the server counted, and how many they saw. */
  hits() {
    const seen = this.players.flatMap(({ hitsSeen, hitsCounted }) => [...hitsSeen].map((one) => hitsCounted.has(one)));
    return { share: seen.filter(Boolean).length / seen.length, seen: seen.length };
  }
}
