// A game that does anything at all, as a function of its state and of one number of input per tick.
import assert from 'node:assert/strict';
import * as ecs from 'hookwright';
import { audit } from 'hookwright/debug';
import { copier, effect, timeline } from 'hookwright/rollback';
import { kernel } from 'hookwright/simd';
import { Body, Fuse } from './jobs.js';

const { AllowDisabled, ChildOf, Children, component, Disabled, FixedUpdate, resource, system } = ecs;

class Bag {
  constructor(public items = []) {}
}

class Mesh {
  owner = 0;
}

/** What hooks keep: it is never listed, and must always agree with the world. */
const Model = resource('Model', () => ({ kinds: new Map(), holds: new Map(), lent: new Set(), meshes: new Set() }));
const Rules = resource('Rules', () => ({ seed: 1, heard: 0, log: [], scores: new Float32Array(3), by: {} }));
const Ledger = resource('Ledger', () => new Map());
const Phase = ecs.stateMachine('Phase', ['day', 'night']);
const Ping = ecs.event('Ping', { power: ecs.u8 }, { bubbles: ChildOf });

const Stats = component('Stats', {
  hp: ecs.u8,
  luck: ecs.f64,
  at: ecs.vec(ecs.i16, 3),
  on: ecs.bool,
  foe: ecs.entityRef,
});
const Name = component('Name', { text: ecs.str, bag: ecs.ref(() => new Bag()) });
const Marked = component('Marked');
const Kind = component(
  'Kind',
  { id: ecs.i32, weight: ecs.f32 },
  {
    immutable: true,
    onInsert(world, { entity, slot, columns }) {
      assert.ok(!world.resource(Model).kinds.has(entity));
      world.resource(Model).kinds.set(entity, columns.id[slot]);
      if (columns.id[slot] === 3) world.commands.spawn(Marked, ChildOf({ target: entity }));
    },
    onReplace(world, { entity, slot, columns }) {
      assert.equal(world.resource(Model).kinds.get(entity), columns.id[slot]);
      world.resource(Model).kinds.delete(entity);
    },
  },
);
const BOOM = new Error('boom');
const fail = () => {
  throw BOOM;
};
const Cursed = component('Cursed', {}, { onAdd: fail, onRemove: fail });
/** Its hook attaches an observer to its entity, and another takes it off. */
const Ears = resource('Ears', () => new Map());
const Listening = component(
  'Listening',
  {},
  {
    onAdd(world, { entity }) {
      const hear = () => stir(world, 7);
      world.resource(Ears).set(entity, world.observe(Ping, hear, { entity }));
    },
    onRemove: (world, { entity }) => world.resource(Ears).get(entity).detach(),
  },
);
const [Follows, Followers] = ecs.relationship('Follows', 'Followers');
const endsOf = (world, entity) => `${world.get(entity, Holds.source).target}>${world.get(entity, Holds.target).target}`;
const Holds = ecs.pair(
  'Holds',
  { count: ecs.u16 },
  {
    onAdd: (world, { entity }) => void world.resource(Model).holds.set(entity, endsOf(world, entity)),
    onRemove(world, { entity }) {
      assert.equal(world.resource(Model).holds.get(entity), endsOf(world, entity));
      world.resource(Model).holds.delete(entity);
    },
  },
);
const Sprite = component(
  'Sprite',
  { index: ecs.u16, mesh: ecs.ref(() => new Mesh()) },
  {
    onAdd(world, { entity, slot, columns }) {
      const { lent, meshes } = world.resource(Model);
      let index = 1;
      while (lent.has(index)) index++;
      lent.add(index);
      columns.index[slot] = index;
      assert.equal(columns.mesh[slot].owner, 0);
      columns.mesh[slot].owner = entity;
      meshes.add(columns.mesh[slot]);
    },
    onRemove(world, { entity, slot, columns }) {
      const { lent, meshes } = world.resource(Model);
      assert.ok(world.has(entity, Sprite) && lent.delete(columns.index[slot]) && meshes.delete(columns.mesh[slot]));
      assert.equal(columns.mesh[slot].owner, entity);
    },
  },
);

const SIMULATED = [Body, Fuse, Stats, Name, Marked, Kind, Cursed, Listening, Follows, Holds, Phase.scope];
const VISIBLE = [...SIMULATED, ChildOf, Children, Followers, Disabled, Holds.source, Holds.target, Holds.incoming];

/** An order-dependent record of what has run. */
function stir(world, number) {
  const rules = world.resource(Rules);
  rules.heard = (rules.heard * 31 + number) % 1_000_003;
}

function act(world, roll) {
  const all = [...world.query(AllowDisabled, ecs.Without(Holds))];
  const rules = world.resource(Rules);
  const [one, other] = [all[roll(all.length)], all[roll(all.length)]];
  const parts = [
    () => Body({ speed: roll(9) }),
    () => Fuse({ left: 1 + roll(6) }),
    () =>
      Stats({ hp: roll(256), luck: [0 / 0, -0, 0.1][roll(3)], at: [roll(9), 2, -3], on: roll(2) === 0, foe: other }),
    () => Name({ text: `n${roll(5)}` }),
    () => Kind({ id: roll(5), weight: roll(2) ? Number.NaN : 1 }),
    ...[Marked, Cursed, Listening, Disabled].map((tag) => () => tag),
    () => Phase.scoped('night'),
  ];
  const part = () => parts[roll(parts.length)]();
  const room = world.capacity - world.entityCount;
  const spawn = () => room > 30 && world.spawn(part(), part(), ...(roll(2) ? [Sprite] : []));
  if (all.length < 2) return spawn();
  const actions = [
    spawn,
    spawn,
    () => room > 330 && world.spawnBatch(roll(300), ecs.bundle(Body({ speed: 1 + roll(9) }), Stats)),
    () => world.despawn(one),
    () => world.commands.despawn(one),
    () => roll(8) === 0 && world.despawnAll(world.query(Stats)),
    () => room > 30 && world.insert(one, part()),
    () => room > 30 && world.commands.insert(one, part(), part()),
    () =>
      world.remove(one, [Body, Stats, Name, Kind, Listening, Disabled, ChildOf, Follows, Children, Sprite][roll(10)]),
    () => world.insertIfNew(one, Sprite),
    () => world.insert(one, ChildOf({ target: other })),
    () => world.insert(one, Follows({ target: all[roll(2)] })),
    () => room > 30 && ecs.connect(world, all[roll(2)], Holds({ count: roll(9) }), other),
    () => ecs.disconnect(world, all[roll(2)], Holds, other),
    () => world.trigger(Ping({ power: roll(3) }), all[roll(Math.min(4, all.length))]),
    () => {
      const number = roll(100);
      const hear = () => {
        stir(world, number);
        if (number < 30) observer.detach();
      };
      const observer = world.observe(Ping, hear, { entity: one });
    },
    () => world.has(one, Stats) && world.set(one, Stats, { hp: roll(256) }),
    () => world.has(one, Name) && world.get(one, Name).bag.items.push(roll(9)),
    () => (rules.log.length > 3 ? rules.log.shift() : rules.log.push({ who: one })),
    () => (roll(2) ? delete rules.by[`k${roll(3)}`] : Reflect.set(rules.by, `k${roll(3)}`, rules.scores[roll(3)]++)),
    () => world.resource(Ledger).set(roll(4), one),
    () => (world.resource(Phase).next = roll(2) ? 'day' : 'night'),
    () => room > 30 + 3 * all.length && ecs.clone(world, one),
    () => room > 30 && world.spawn(part(), ecs.withChildren(part(), ecs.bundle(part(), Sprite))),
    () => world.has(one, ChildOf) && ecs.reorder(world, one, ChildOf, ecs.NO_ENTITY),
    () => ecs.insertAll(world, world.query(Kind, ecs.Without(Sprite)), roll(2) ? Sprite : Stats({ hp: roll(256) })),
    () => ecs.removeAll(world, world.query(AllowDisabled, Name), [Sprite, Disabled, ChildOf][roll(3)]),
    () => ecs.eachDescendant(world, all[0], Children, (_, slot) => stir(world, slot)),
  ];
  return actions[roll(actions.length)]();
}

/** Set `runJob` to have it run `burn` on a query each tick. */
export function chaos({ frames = 12, ...options } = {}) {
  const surprises = [];
  const onError = ({ errors }) => surprises.push(...errors.filter((error) => error !== BOOM));
  const app = new ecs.App({ capacity: 1500, onError, ...options });
  const { world } = app;
  const game = { app, world, input: 0, runJob: null, sounds: new Set() };
  const byKind = ecs.indexBy(world, Kind, 'id');
  const orders = [ecs.sorted(world.query(Stats), Stats, 'hp'), ecs.byDepth(world.query(), ChildOf)];
  const pings = ecs.inbox(world, Ping);
  const removals = ecs.inbox(world, ecs.onRemove(Kind));
  const changedBodies = world.query(ecs.Changed(Stats), ecs.Changed(Children));
  world.observe(ecs.onDespawn(Marked), () => stir(world, 1));
  world.observe(ecs.onDespawn(Stats), () => stir(world, 2));
  world.observe(ecs.onChange(Stats), (_, { slot }) => stir(world, slot));
  const idle = new Set();
  const terms = [Stats, ecs.Without(Marked)];
  world.observe(ecs.onEnter(...terms), (_, { entity }) => idle.add(entity), { restores: true });
  world.observe(ecs.onExit(...terms), (_, { entity }) => assert.ok(idle.delete(entity)), { restores: true });

  const read = system('read', () => () => {
    pings.each((entity, { power }) => stir(world, entity + power));
    removals.each((entity, { id }) => stir(world, entity + id));
    for (const order of orders) order.each((_, slot) => stir(world, slot));
    stir(world, world.resource(ecs.Timing).tick + Math.round(60 * world.resource(ecs.Time).elapsed));
  });
  const move = system('move', () => {
    const step = kernel(world.query(Body), {}, (row) => {
      row(Body).x.addAssign(row(Body).speed);
      row.flag(row(Body).x.greaterThan(40));
    });
    return () => {
      step.run();
      world.despawnAll(step.flagged);
      if (world.entityCount < world.capacity / 2) game.runJob?.(world.query(Fuse));
    };
  });
  const play = system('play', () => () => {
    const rules = world.resource(Rules);
    rules.seed = (rules.seed + game.input) >>> 0;
    const roll = (bound) => {
      rules.seed = (Math.imul(rules.seed, 1664525) + 1013904223) >>> 0;
      return Math.floor((rules.seed / 2 ** 32) * bound);
    };
    for (let left = roll(14); left > 0; left--) act(world, roll);
  });
  const dusk = system('dusk', () => () => stir(world, 5));
  app
    .addSystems(FixedUpdate, read, move, play)
    .addSystems(Phase.enter('night'), dusk)
    .addSystems(Phase.enter('day'), dusk);

  const line = timeline(world, {
    frames,
    components: SIMULATED,
    local: [Sprite],
    resources: [Rules, Phase],
    copiers: [
      copier(Name, 'bag', {
        save: (bag) => bag.items,
        restore: (items, bag) => Object.assign(bag ?? new Bag(), { items }),
      }),
      copier(Ledger, { save: (map) => [...map], restore: (entries) => new Map(entries) }),
    ],
  });
  effect(line, Ping, {
    play(data, entity, tick) {
      const sound = { name: `${tick} ${entity} ${data.power}` };
      game.sounds.add(sound);
      return sound;
    },
    cancel: (sound) => assert.ok(game.sounds.delete(sound)),
  });

  const entities = (...terms) => [...world.query(AllowDisabled, ...terms)];
  return Object.assign(game, {
    line,
    step(input) {
      game.input = input;
      app.step();
    },
    /** All that can be seen of the simulation. */
    describe() {
      const indexed = [0, 1, 2, 3, 4].map((id) => [byKind.first(id), byKind.count(id)]);
      return structuredClone({
        rows: VISIBLE.map((type) => entities(type).map((entity) => [entity, world.get(entity, type)])),
        lists: [Children, Followers, Holds.outgoing].map((side) =>
          entities(side).map((one) => ecs.related(world, one, side)),
        ),
        queries: [entities(), entities(Sprite), [...world.query()], [...world.query(Body, ecs.Without(Stats))]],
        rules: [world.resource(Rules), Object.keys(world.resource(Rules).by), [...world.resource(Ledger)]],
        app: [{ ...world.resource(Phase) }, world.resource(ecs.Timing).tick, pings.count(), removals.count()],
        indexed,
        orders: orders.map((order) => order.matches()).map(({ slots, count }) => Array.from(slots).slice(0, count)),
      });
    },
    /** Asserts that all that hooks and watchers keep is true. */
    check() {
      audit(world);
      assert.deepEqual(surprises, []);
      changedBodies.matches();
      const { kinds, holds, lent, meshes } = world.resource(Model);
      assert.deepEqual(kinds, new Map(entities(Kind).map((one) => [one, world.get(one, Kind).id])));
      assert.deepEqual(holds, new Map(entities(Holds).map((one) => [one, endsOf(world, one)])));
      for (const [one, ends] of holds) {
        const [source, target] = ends.split('>').map(Number);
        assert.equal(ecs.pairOf(world, source, Holds, target), one);
      }
      assert.deepEqual(idle, new Set(world.query(...terms)));
      const sprites = entities(Sprite).map((one) => world.get(one, Sprite));
      assert.deepEqual([...lent].sort(), sprites.map(({ index }) => index).sort());
      assert.deepEqual(
        sprites.map(({ mesh }) => meshes.has(mesh) && mesh.owner),
        entities(Sprite),
      );
      assert.equal(meshes.size, sprites.length);
    },
  });
}
