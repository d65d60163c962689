// The rules that a timeline shares with loads, clones and packets: what is carried wins, refs, and resources.
import assert from 'node:assert/strict';
import * as ecs from 'hookwright';
import { copier, timeline } from 'hookwright/rollback';
import { refused, spawnMany } from '../../support/worlds.js';
import { debugTest, open, Place } from './scene.js';

const { component, connect, ref, resource, u16 } = ecs;

debugTest('totals that hooks keep have their value after an undo, a redo, a replay and an import', (create) => {
  const Load = component('Load', { weight: u16, log: ref(() => []) });
  const Watched = component('Watched', { weight: u16 });
  const Sum = resource('Sum', () => ({ weight: 0 }));
  const Tally = resource('Tally', () => new Date(0));
  const total =
    (sign) =>
    (world, { entity, columns, slot }) => {
      const carrier = world.get(entity, Carries.source).target;
      const weight = sign * columns.weight[slot];
      world.columns(Load).weight[world.slotOf(carrier)] += weight;
      world.set(carrier, Watched, { weight: world.get(carrier, Watched).weight + weight });
      world.get(carrier, Load).log.push(weight);
      world.resource(Sum).weight += weight;
      world.resource(Tally).setTime(world.resource(Tally).getTime() + weight);
    };
  const Carries = ecs.pair('Carries', { weight: u16 }, { immutable: true, onInsert: total(1), onReplace: total(-1) });
  const copiers = [copier(Tally, { save: (date) => date.getTime(), restore: (time) => new Date(time) })];
  const [world, guest] = [create(), create()];
  const [mule, other, sack] = spawnMany(world, 3, Load, Watched({ weight: 0 }));
  world.set(other, Watched, { weight: 50 });
  const order = ecs.sorted(world.query(Watched), Watched, 'weight');
  const [line, joined] = [world, guest].map((one) =>
    open(one, [Load, Watched, Carries], { resources: [Sum], copiers }),
  );
  const step = () => connect(world, mule, Carries({ weight: 40 }), sack);
  const check = (one, weight) => {
    const { log, ...load } = one.get(mule, Load);
    const totals = [load, one.get(mule, Watched), one.resource(Sum)].map((total) => total.weight);
    assert.deepEqual([...totals, +one.resource(Tally), log], [weight, weight, weight, weight, weight ? [weight] : []]);
  };
  step();
  line.checkpoint(1);
  for (const tick of [0, 1]) {
    line.restore(tick);
    check(world, 40 * tick);
  }
  assert.deepEqual(
    [...order.matches().slots].slice(0, 3),
    [sack, mule, other].map((one) => world.slotOf(one)),
  );
  line.replay(0, 1, step);
  check(world, 40);
  joined.import(line.export(1));
  check(guest, 40);
});

debugTest("a hook's write to its own row stands, and its request for another state does not", (create) => {
  let lent = 0;
  const Sprite = component(
    'Sprite',
    { index: u16, tint: u16 },
    {
      onAdd(_, { columns, slot }) {
        columns.index[slot] = ++lent;
        columns.tint[0]++;
      },
    },
  );
  const world = create();
  const [first, second] = spawnMany(world, 2, Sprite);
  const line = open(world, [Sprite]);
  world.despawn(second);
  line.restore(0);
  assert.deepEqual([world.get(first, Sprite).tint, world.get(second, Sprite).index], [2, 3]);

  const Game = ecs.stateMachine('Game', ['playing', 'won']);
  const Boss = component(
    'Boss',
    {},
    { onAdd: (w, { loading }) => void (loading && Reflect.set(w.resource(Game), 'next', 'won')) },
  );
  const app = new ecs.App({ capacity: 8 }).addStates(Game);
  app.world.spawn(Boss);
  const history = open(app.world, [Boss]);
  app.world.despawnAll();
  history.restore(0);
  assert.equal(app.world.resource(Game).next, 'playing');
});

debugTest('no command of a hook can fail in the restore of a full world', (create) => {
  let ships = 0;
  const onAdd = ({ commands }, { entity }) => {
    commands.insert(commands.spawn(), ecs.withChildren(Place));
    commands.insertIfNew(entity, ecs.withChildren(Place));
    ships++;
  };
  const Ship = component('Ship', {}, { onAdd, onRemove: () => void ships-- });
  for (const lists of [{ components: [Place, Ship] }, { local: [Ship] }]) {
    const world = create({ capacity: 4 });
    const line = open(world, [Place], lists);
    ships = 0;
    world.spawn(Ship);
    line.checkpoint(1);
    line.restore(0);
    line.restore(1);
    assert.deepEqual([ships, world.entityCount], [1, 4]);
  }
});

debugTest('plain data in a ref with a `create` is kept with no copier, in the objects that held it', (create) => {
  const Bag = component('Bag', { items: ref(() => ({ names: new Set(), counts: new Map() })) });
  const Recipe = component('Recipe', { steps: ref(() => []) }, { immutable: true });
  const [world, guest] = [create(), create()];
  const hero = world.spawn(Bag, Recipe({ steps: ['stir'] }));
  const { items } = world.get(hero, Bag);
  items.names.add('rope');
  const [line, joined] = [world, guest].map((one) => open(one, [Bag, Recipe]));
  items.counts.set('gold', [5]);
  line.checkpoint(1);
  assert.notEqual(line.checksum(0), line.checksum(1));
  assert.deepEqual(
    line.diff(0, line.export(1)).map(({ field }) => field),
    ['items.counts'],
  );
  world.despawn(hero);
  line.restore(0);
  assert.equal(world.get(hero, Bag).items, items);
  assert.deepEqual(items, { names: new Set(['rope']), counts: new Map() });
  joined.import(line.export(1));
  assert.deepEqual(
    [guest.get(hero, Bag).items.counts, guest.get(hero, Recipe).steps],
    [new Map([['gold', [5]]]), ['stir']],
  );
  assert.equal(joined.checksum(1), line.checksum(1));
  items.names.add(new Date());
  refused(() => line.checkpoint(2), 'MISSING_COPIER', /Bag.items.*Date/);
  for (const type of [ref(), ref(() => new Date())]) {
    refused(() => open(create(), [component('Other', { it: type })]), 'MISSING_COPIER', /Other.it/);
  }
});

debugTest('an object at two paths stays one, and a sparse array sparse, through restores and imports', (create) => {
  const Squad = resource('Squad', () => ({ chosen: null, units: [], bySlot: [] }));
  const [host, guest] = [create(), create()];
  const unit = { health: 5, bag: [1] };
  Object.assign(host.resource(Squad), { chosen: unit, units: [{ health: 5, bag: [1] }, unit] }).bySlot[3] = unit.bag;
  const [line, joined] = [host, guest].map((one) => open(one, [], { resources: [Squad], frames: 2 }));
  const check = (world) => {
    const { chosen, units, bySlot } = world.resource(Squad);
    assert.deepEqual([chosen === units[0], chosen === units[1], bySlot[3] === chosen.bag], [false, true, true]);
    assert.deepEqual([chosen.health, Object.keys(bySlot)], [5, ['3']]);
    chosen.health = bySlot[1] = 1;
  };
  joined.import(line.export(0));
  assert.deepEqual(joined.export(0), line.export(0));
  check(guest);
  check(host);
  line.restore(0);
  joined.restore(0);
  check(guest);
  check(host);
  // Later checkpoints reuse the memory of the imported one.
  guest.resource(Squad).units[1] = { health: 9, bag: [] };
  for (const tick of [1, 2, 3, 4]) {
    joined.checkpoint(tick);
    joined.restore(tick);
    assert.deepEqual([guest.resource(Squad).chosen.health, guest.resource(Squad).units[1].health], [1, 9]);
  }
});

debugTest('a resource that an import was the first to give is filled by the next', (create) => {
  const Score = resource('Score', () => ({ points: 0 }));
  const [host, guest] = [create(), create()];
  const line = open(host, [], { resources: [Score] });
  const joined = timeline(guest, { frames: 2, components: [], resources: [Score] });
  joined.import(line.export(0));
  const score = guest.resource(Score);
  host.resource(Score).points = 7;
  line.checkpoint(1);
  joined.import(line.export(1));
  assert.equal(score.points, 7);
});

debugTest("an import fills a resource's own objects, and no constant", (create) => {
  const [EASY, HARD] = [{ lives: 9 }, { lives: 1 }];
  const Rules = resource('Rules', () => ({ level: EASY, score: { points: 0 } }));
  const [host, guest] = [create(), create()];
  Object.assign(host.resource(Rules), { level: HARD, score: { points: 7 } });
  const rules = guest.resource(Rules);
  const { score } = rules;
  const [line, joined] = [host, guest].map((one) => open(one, [], { resources: [Rules] }));
  joined.import(line.export(0));
  assert.deepEqual([EASY, rules.level, score], [{ lives: 9 }, { lives: 1 }, { points: 7 }]);
  assert.equal(guest.resource(Rules), rules);
});

debugTest('an import fills an inserted resource, unless either side has swapped one constant for another', (create) => {
  for (const swapper of [0, 1]) {
    const [EASY, HARD] = [{ lives: 9 }, { lives: 1 }];
    const [Rules, Score] = [resource('Rules'), resource('Score')];
    const scores = [{ points: 7 }, { points: 0 }];
    const worlds = [create(), create()];
    const [line, joined] = worlds.map((world, k) => {
      world.insertResource(Rules, EASY);
      world.insertResource(Score, scores[k]);
      return open(world, [], { resources: [Rules, Score] });
    });
    worlds[swapper].insertResource(Rules, HARD);
    line.checkpoint(1);
    joined.import(line.export(1));
    assert.deepEqual([EASY, HARD, scores[1]], [{ lives: 9 }, { lives: 1 }, { points: 7 }]);
    assert.deepEqual(worlds[1].resource(Rules), worlds[0].resource(Rules));
    assert.equal(worlds[1].resource(Score), scores[1]);
  }
});
