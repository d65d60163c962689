// A small game that uses every feature, and keeps by hooks and observers all that a carry could make untrue.
import {
  AllowDisabled,
  App,
  byDepth,
  ChildOf,
  Children,
  component,
  Disabled,
  entityRef,
  event,
  FixedUpdate,
  f32,
  i32,
  inbox,
  indexBy,
  onChange,
  onInsert,
  pair,
  ref,
  resource,
  sorted,
  stateMachine,
  system,
  u8,
  Via,
} from 'hookwright';
import { count, kernel } from 'hookwright/simd';
import { codec } from 'hookwright/snapshot';
import { grid } from 'hookwright/spatial';

export const REACH = 3;

/** What hooks keep beside a world. It is never carried. */
const Kept = resource('Kept', () => ({ units: new Set(), thorns: new Map(), pricks: [], sprites: [], free: [] }));

export const Game = stateMachine('Game', ['day', 'night']);
export const Score = resource('Score', () => ({ steps: 0, hits: [] }));
export const Hit = event('Hit', { damage: i32 });
export const Poke = event('Poke');

export const Health = component('Health', { points: i32 });
export const Position = component('Position', { x: f32, y: f32 });
export const Senses = component('Senses', { children: i32, neighbours: i32, parentX: f32 });
export const Load = component('Load', { carried: i32, carriers: i32 });
export const Bag = component('Bag', { items: ref(() => []) });
export const Friend = component('Friend', { of: entityRef });
export const Burning = component('Burning');

export const Sprite = component(
  'Sprite',
  { index: i32 },
  {
    onAdd(world, { entity, columns, slot }) {
      const { sprites, free } = world.resource(Kept);
      columns.index[slot] = free.pop() ?? sprites.length;
      sprites[columns.index[slot]] = entity;
    },
    onRemove(world, { columns, slot }) {
      const { sprites, free } = world.resource(Kept);
      sprites[columns.index[slot]] = undefined;
      free.push(columns.index[slot]);
    },
  },
);

export const Unit = component(
  'Unit',
  { team: u8 },
  {
    immutable: true,
    requires: [Health, Position, Senses, Load, Sprite],
    onAdd: (world, { entity }) => void world.resource(Kept).units.add(entity),
    onRemove: (world, { entity }) => void world.resource(Kept).units.delete(entity),
  },
);

export const Thorns = component(
  'Thorns',
  {},
  {
    onAdd(world, { entity }) {
      const { thorns, pricks } = world.resource(Kept);
      thorns.set(
        entity,
        world.observe(Poke, () => void pricks.push(entity), { entity }),
      );
    },
    onRemove: (world, { entity }) => world.resource(Kept).thorns.get(entity).detach(),
  },
);

const total =
  (sign) =>
  (world, { entity, columns, slot }) => {
    const [source, target] = [Carries.source, Carries.target].map((link) => world.get(entity, link).target);
    const { carried, carriers } = world.columns(Load);
    if (world.isAlive(source)) carried[world.slotOf(source)] += sign * columns.weight[slot];
    if (world.isAlive(target)) carriers[world.slotOf(target)] += sign;
  };
export const Carries = pair('Carries', { weight: i32 }, { immutable: true, onInsert: total(1), onReplace: total(-1) });

export const SIMULATED = [Unit, Health, Position, Senses, Load, Bag, Friend, Burning, Thorns, Carries, Game.scope];
export const SENT = [...SIMULATED, ChildOf, Disabled];
export const CODECS = [codec(Game), codec(Score), codec(Bag, 'items')];

const sense = system('sense', (world) => {
  const units = world.query(Unit, Position, Senses);
  const places = grid(units, Position, ['x', 'y'], { cell: 2 });
  const look = kernel(units, {}, (row) => {
    row(Senses).children.assign(row.related(Children, () => ({ all: count() })).all);
    row(Senses).neighbours.assign(row.near(places, REACH, () => ({ all: count() })).all);
    row(Senses).parentX.assign(row.via(ChildOf)(Position).x);
    row(Position).x.assign(row(Position).y);
    row(Position).y.assign(row(Senses).neighbours.toF32());
  });
  return () => look.run();
});

const burn = system('burn', (world) => {
  const hurt = kernel(world.query(Health, Burning), {}, (row) => {
    row(Health).points.subAssign(1);
    row.flag(row(Health).points.lessThan(0));
  });
  return () => {
    hurt.run();
    world.despawnAll(hurt.flagged);
  };
});

/** One end: a server, a client, or the world that a checkpoint is imported to. */
export function createGame(options) {
  const app = new App({ capacity: 512, onWarning() {}, ...options });
  const { world } = app;
  const hits = inbox(world, Hit);
  const score = world.resource(Score);
  const all = world.query(Unit, Health, AllowDisabled);
  const game = {
    app,
    world,
    score,
    kept: world.resource(Kept),
    /** What the last `enter` stage spawned, the newest last. */
    heralds: [],
    /** What a UI shows, by a callback and by an inbox. */
    bars: new Map(),
    banners: new Map(),
    inserts: inbox(world, onInsert(Unit), { restores: true }),
    byTeam: indexBy(world, Unit, 'team'),
    byHealth: sorted(all, Health, 'points'),
    parentsFirst: byDepth(all, ChildOf),
    underFire: world.query(Unit, AllowDisabled, Via(ChildOf, Burning, AllowDisabled)),
    holdingFire: world.query(Unit, AllowDisabled, Via(Carries, Burning, AllowDisabled)),
    places: grid(world.query(Unit, Position, AllowDisabled), Position, ['x', 'y'], { cell: REACH }),
  };
  const showBar = (_, { entity, columns, slot }) => void game.bars.set(entity, columns.points[slot]);
  world.observe(onChange(Health), showBar, { restores: true });

  const count = system('count', () => () => {
    score.steps++;
    hits.each((_, { damage }) => void score.hits.push(damage));
  });
  app.addSystems(FixedUpdate, sense, burn, count);
  for (const value of ['day', 'night']) {
    const herald = system('herald', () => () => void game.heralds.push(world.spawn(Unit, Game.scoped(value))));
    app.addSystems(Game.enter(value), herald);
  }
  return game;
}
