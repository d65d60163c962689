import assert from 'node:assert/strict';
import * as ecs from 'hookwright';
import {
  ChildOf,
  clone,
  component,
  connect,
  f64,
  oneOf,
  pair,
  ref,
  resource,
  str,
  u8,
  u16,
  vec,
  World,
} from 'hookwright';
import { audit, trace } from 'hookwright/debug';
import { Owned, protocol, receiver, sender } from 'hookwright/replication';
import { codec, entityToJSON, load, partFromJSON, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused } from '../support/worlds.js';

function carryTest(name, run) {
  for (const debug of [false, true]) {
    test(`${name} [debug ${debug}]`, () => {
      const worlds = [0, 1].map(() => new World({ capacity: 100, debug }));
      run(...worlds);
      for (const world of worlds) audit(world);
    });
  }
}

const only = (world, type) => world.get(world.query(type).single(), type);
const copyInto = (next, world, options) => load(next, save(world, options), options);
class Mesh {}

/** A sack adds to every field of its parent's `Load`. */
function caravan(hooks = {}) {
  const schema = { weight: u16, mass: f64, axes: vec(u8, 3), note: str, names: ref(() => []) };
  const Load = component('Load', schema, hooks);
  const onAdd = (world, { entity }) => {
    const mule = world.get(entity, ChildOf).target;
    const { weight, mass, axes, note, names } = world.get(mule, Load);
    world.set(mule, Load, { weight: weight + 40, mass: mass + 0.5, axes: [0, 0, axes[2] + 1], note: `${note}s` });
    names.push('sack');
  };
  const Sack = component('Sack', {}, { onAdd });
  const spawn = (world) => world.spawn(Load, ecs.withChildren(Sack, Sack));
  return { Load, Sack, spawn, options: { components: [Load, Sack], codecs: [codec(Load, 'names')] } };
}
const TWO = { weight: 80, mass: 1, axes: Uint8Array.of(0, 0, 2), note: 'ss', names: ['sack', 'sack'] };

carryTest('totals that hooks keep have the carried value after a load and a clone', (world, next) => {
  const { Load, spawn, options } = caravan();
  const mules = Array.from({ length: 14 }, () => spawn(world));
  const handles = copyInto(next, world, options);
  for (const mule of mules) assert.deepEqual(next.get(handles.get(mule), Load), TWO);
  assert.deepEqual(world.get(clone(world, mules[13]), Load), TWO);
  assert.deepEqual(world.get(mules[13], Load), TWO);
});

carryTest('a write to what was not carried stands', (world, next) => {
  const { Load, Sack, spawn, options } = caravan();
  const mule = spawn(world);
  const older = { components: [Load, Sack], drop: ['Load.names'] };
  copyInto(next, world, older);
  assert.deepEqual(only(next, Load), TWO);
  const migrations = [{ component: 'Load', before: 1, migrate: () => Load({ weight: 7 }) }];
  const other = new World({ capacity: 8 });
  load(other, save(world, options), { ...options, version: 1, migrations });
  assert.deepEqual(only(other, Load), { ...TWO, weight: 7 });
  clone(world, ecs.related(world, mule, ecs.Children)[0]);
  assert.equal(world.get(mule, Load).weight, 120);
});

carryTest("a hook's write to its own row stands, field by field", (world, next) => {
  let pooled = 0;
  const onAdd = (_, { columns, slot }) => {
    columns.mass[slot] = 100 * ++pooled;
  };
  const { Load, spawn, options } = caravan({ onAdd });
  const mule = spawn(world);
  copyInto(next, world, options);
  assert.deepEqual(only(next, Load), { ...TWO, mass: 201 });
  assert.deepEqual(world.get(clone(world, mule), Load), { ...TWO, mass: 301 });
});

carryTest('a command alters what arrives, and a trace still hears the hooks', (world) => {
  const Hp = component('Hp', { n: u8 });
  const onAdd = (deferred, { entity, loading }) => {
    if (loading) deferred.commands.insert(entity, Hp({ n: 1 }));
  };
  const original = world.spawn(Hp({ n: 9 }), component('Ghost', {}, { onAdd }));
  const log = trace(world);
  const copy = clone(world, original);
  assert.match(log.format(), /onAdd hook of Ghost/);
  assert.equal(world.get(copy, Hp).n, 1);
});

carryTest('a saved resource that hooks keep is not counted twice, whatever it is made of', (world, next) => {
  class Counter {
    #n = 0;
    add = (n) => (this.#n += n);
  }
  const [Plain, Bare, Boxed] = [
    resource('Plain', () => ({ all: [] })),
    resource('Bare', () => 0),
    resource('Boxed', () => new Counter()),
  ];
  const onAdd = (deferred) => {
    deferred.resource(Plain).all.push(1);
    deferred.insertResource(Bare, deferred.resource(Bare) + 1);
    deferred.resource(Boxed).add(1);
  };
  const Thing = component('Thing', {}, { onAdd });
  const decode = (text) => {
    const counter = new Counter();
    counter.add(Number(text));
    return counter;
  };
  const codecs = [codec(Plain), codec(Bare), codec(Boxed, { encode: (counter) => String(counter.add(0)), decode })];
  world.spawnBatch(2, Thing);
  copyInto(next, world, { components: [Thing], codecs });
  assert.deepEqual([next.resource(Plain), next.resource(Bare), next.resource(Boxed).add(0)], [{ all: [1, 1] }, 2, 2]);
});

const EVERYTHING = () => ({
  primitives: [undefined, null, true, false, -0, Number.NaN, '\ud800é', -(2n ** 80n), 0n],
  map: new Map([['a', { b: new Set([1, [2]]) }]]),
  typed: [Float32Array.of(0.1), BigInt64Array.of(-1n), Uint8Array.of(1, 2, 3), new Int16Array(0)],
  ...JSON.parse('{"__proto__": {"own": 1}}'),
});

carryTest('plain data is cloned, and saved by a codec with no coder', (world, next) => {
  const Bag = component('Bag', { items: ref(() => []) });
  const items = EVERYTHING();
  const hero = world.spawn(Bag({ items }));
  copyInto(next, world, { components: [Bag], codecs: [codec(Bag, 'items')] });
  assert.deepEqual(only(next, Bag).items, EVERYTHING());
  const copy = world.get(clone(world, hero), Bag).items;
  items.map.get('a').b.clear();
  items.typed[0][0] = 5;
  assert.deepEqual(copy, EVERYTHING());
});

carryTest('an object at two paths stays one, and a sparse array sparse, in a save and a clone', (world, next) => {
  const Squad = component('Squad', { of: ref(() => null) });
  const unit = { health: 5, cells: Uint8Array.of(1) };
  const bySlot = Object.assign([], { 2: unit.cells, 4: undefined });
  const squad = world.spawn(Squad({ of: { byName: new Map([['a', unit]]), units: [{ ...unit }, unit], bySlot } }));
  copyInto(next, world, { components: [Squad], codecs: [codec(Squad, 'of')] });
  for (const { of } of [only(next, Squad), world.get(clone(world, squad), Squad)]) {
    assert.deepEqual(of, world.get(squad, Squad).of);
    assert.deepEqual(
      [unit, ...of.units].map((one) => one === of.byName.get('a')),
      [false, false, true],
    );
    assert.ok(of.units.every(({ cells }) => cells === of.bySlot[2]));
  }
});

carryTest('a clone keeps the shape of its data, shares instances in it, and makes an instance anew', (world) => {
  const Bag = component('Bag', {
    items: ref(() => []),
    mesh: ref(() => new Mesh()),
    view: ref(() => ({ mesh: new Mesh() })),
  });
  const node = {};
  node.self = node;
  const items = [node, node, new Mesh(), Object.freeze({ axe: 1 })];
  const hero = world.spawn(Bag({ items }));
  const [ours, theirs] = [hero, clone(world, hero)].map((one) => world.get(one, Bag));
  assert.deepEqual(
    theirs.items.map((item, i) => item === items[i]),
    [false, false, true, true],
  );
  assert.ok(theirs.items[0] === theirs.items[1] && theirs.items[0].self === theirs.items[0]);
  assert.ok(theirs.mesh !== ours.mesh && theirs.view.mesh !== ours.view.mesh);
});

carryTest('a save refuses to lose data, and leaves instances to `create`', (world, next) => {
  const saving = (create, items, more = () => ({})) => {
    const [Bag, from] = [component('Bag', { items: ref(create) }), new World({ capacity: 4 })];
    from.spawn(Bag({ items }));
    return () => save(from, { components: [Bag], ...more(Bag) });
  };
  for (const items of [[], [new Mesh()], 5, null, new Map()]) {
    refused(
      saving(() => [], items),
      'MISSING_CODEC',
      /codec\(Bag, 'items'\)/,
      /`drop`/,
    );
    saving(
      () => [],
      items,
      () => ({ drop: ['Bag.items'] }),
    )();
  }
  const cycle = [];
  cycle.push(cycle, cycle);
  const plainly = (Bag) => ({ codecs: [codec(Bag, 'items')] });
  refused(
    saving(() => [], [new Mesh()], plainly),
    'MISSING_CODEC',
    /Bag.items.*instance of Mesh.*coder/,
  );
  refused(
    saving(() => [], cycle, plainly),
    'MISSING_CODEC',
    /more than 256 deep/,
  );

  const View = component('View', { mesh: ref(() => new Mesh()), both: ref(() => [new Mesh()]), late: ref(() => null) });
  world.spawn(View);
  world.spawn(View({ late: new Mesh() }));
  assert.equal(copyInto(next, world, { components: [View] }).size, 2);
});

carryTest('a codec with no coder refuses what another coder wrote', (world, next) => {
  const Score = resource('Score', () => ({}));
  world.resource(Score);
  // A hole outside an array, and a repeat of an object that has not come, that differs, or that has yet to end.
  const misplaced = [[126], [127, 0, 8, 0], [8, 2, 8, 0, 127, 0, 8, 1, 1], [8, 1, 127, 0, 8, 0]].map((one) =>
    Uint8Array.from(one),
  );
  for (const data of ['{}', Uint8Array.of(8, 200, 1), Uint8Array.of(1, 1), Uint8Array.of(99), ...misplaced]) {
    const bytes = save(world, { components: [], codecs: [codec(Score, { encode: () => data, decode: String })] });
    const { cause } = refused(() => load(next, bytes, { components: [], codecs: [codec(Score)] }), 'CALLBACK_FAILED');
    assert.match(cause.message, /Score is no plain data/);
  }
});

carryTest('a load fills what `create` made, and never an object from elsewhere', (world, next) => {
  const [EASY, HARD] = [{ lives: 9 }, { lives: 1 }];
  const Rules = resource('Rules', () => ({
    level: EASY,
    same: EASY,
    own: { lives: 3 },
    list: [{ n: 0 }],
    teams: new Map([['red', { n: 0 }]]),
    grid: new Uint8Array(2),
    gone: 1,
  }));
  const saved = world.resource(Rules);
  Object.assign(saved, { level: HARD, own: { lives: 4 }, list: [{ n: 1 }, { n: 2 }], grid: Uint8Array.of(1, 2) });
  saved.teams.get('red').n = 7;
  delete saved.gone;
  const rules = next.resource(Rules);
  rules.own = HARD;
  const held = () => [
    next.resource(Rules),
    rules.same,
    rules.list,
    rules.list[0],
    rules.teams,
    rules.teams.get('red'),
    rules.grid,
  ];
  const before = held();
  copyInto(next, world, { components: [], codecs: [codec(Rules)] });
  assert.deepEqual(rules, saved);
  assert.deepEqual(
    held().filter((one, i) => one !== before[i]),
    [],
  );
  assert.deepEqual([EASY, HARD], [{ lives: 9 }, { lives: 1 }]);
});

carryTest('a resource that a load or a packet was the first to give is filled by the next', (world, next) => {
  const Score = resource('Score', () => {
    const best = { points: 0 };
    return { best, all: [best] };
  });
  const options = { components: [], codecs: [codec(Score)] };
  const game = protocol({ version: 1, ...options });
  const client = new World({ capacity: 1 });
  const [source, remote] = [sender(world.query(), game), receiver(client, game)];
  const peer = source.addPeer();
  const carry = (points) => {
    world.resource(Score).best.points = points;
    copyInto(next, world, options);
    source.scan(points);
    remote.read(peer.write());
    return [next, client].flatMap((one) => [one.resource(Score), one.resource(Score).best, one.resource(Score).all[0]]);
  };
  const held = carry(1);
  for (const [k, one] of carry(2).entries()) assert.equal(one, held[k]);
  assert.deepEqual([held[1], held[5]], [{ points: 2 }, { points: 2 }]);
});

carryTest('a resource keeps its methods and accessors, and one that was inserted is replaced', (world, next) => {
  const Score = resource('Score', () => ({
    points: 0,
    get double() {
      return 2 * this.points;
    },
    add() {
      this.points++;
    },
  }));
  const options = { components: [], codecs: [codec(Score, { encode: JSON.stringify, decode: JSON.parse })] };
  world.resource(Score).add();
  const score = next.resource(Score);
  copyInto(next, world, options);
  score.add();
  assert.equal(next.resource(Score).double, 4);
  const CONSTANT = { points: 50 };
  next.insertResource(Score, CONSTANT);
  copyInto(next, world, options);
  assert.deepEqual([CONSTANT.points, next.resource(Score).points], [50, 1]);
});

carryTest('filling a resource keeps what its decoder shares, constants and cycles too', (world, next) => {
  const EASY = { lives: 9 };
  const Party = resource('Party', () => ({ all: [{ n: 0 }], chosen: { n: 0 }, level: { lives: 1 }, first: EASY }));
  const party = next.resource(Party);
  const loadAs = (value) => {
    world.resource(Party);
    copyInto(next, world, { components: [], codecs: [codec(Party, { encode: () => '', decode: () => value })] });
    assert.equal(next.resource(Party), party);
  };
  const hero = { n: 1 };
  loadAs({ all: [hero], chosen: hero, level: EASY, first: EASY });
  assert.ok(party.chosen === party.all[0] && party.chosen.n === 1 && party.level === EASY);
  hero.leader = hero;
  loadAs({ all: [], chosen: hero });
  assert.equal(party.chosen.leader, party.chosen);
});

carryTest('hooks do not count twice in an instance, a Map or a Set inside a resource', (world, next) => {
  const Stats = resource('Stats', () => ({ last: new Date(0) }));
  const Seen = resource('Seen', () => ({ set: new Set(), map: new Map([['n', 0]]) }));
  const onAdd = (deferred) => {
    const [{ last }, { set, map }] = [deferred.resource(Stats), deferred.resource(Seen)];
    last.setTime(+last + 1);
    set.add(set.size);
    map.set('n', map.get('n') + 1);
  };
  const Thing = component('Thing', {}, { onAdd });
  const coder = { encode: ({ last }) => String(+last), decode: (text) => ({ last: new Date(Number(text)) }) };
  world.spawnBatch(2, Thing);
  const stats = next.resource(Stats);
  copyInto(next, world, { components: [Thing], codecs: [codec(Stats, coder), codec(Seen)] });
  assert.deepEqual([+stats.last, next.resource(Seen)], [2, { set: new Set([0, 1]), map: new Map([['n', 2]]) }]);
});

carryTest('the roots of a save may be an order or a list, and no news is consumed', (world) => {
  const Rank = component('Rank', { n: u8 });
  const [first, second] = [world.spawn(Rank({ n: 2 })), world.spawn(Rank({ n: 1 })), world.spawn()];
  const saved = (roots) => save(world, { components: [Rank], roots });
  const news = world.query(ecs.Added(Rank));
  assert.deepEqual(saved(ecs.sorted(news, Rank, 'n')), saved([first, second]));
  const list = news.matches();
  assert.deepEqual(saved(list), saved([first, second]));
  world.despawn(first);
  world.spawn(Rank);
  assert.deepEqual(saved(list), saved([second]));
});

carryTest("the tag of an owner's replicas clashes with no name, and is saved only if listed", (world, next) => {
  const Mine = component('Owned');
  const game = protocol({ version: 1, components: [Mine] });
  const client = new World({ capacity: 1, onWarning: assert.fail });
  const source = sender(world.query(), game);
  const peer = source.addPeer();
  peer.own(world.spawn(Mine));
  source.scan(0);
  receiver(client, game).read(peer.write());
  copyInto(next, client, { components: [Mine] });
  copyInto(next, client, { components: [Mine, Owned] });
  assert.deepEqual([next.query(Mine).count(), next.query(Owned).count()], [2, 1]);
});

carryTest('a retired choice is refused, migrated, or dropped row by row', (world, next) => {
  for (const [type, [kept, retired, first]] of [
    [str, ['calm', 'sad', 'new']],
    [u8, [1, 2, 3]],
  ]) {
    const [from, Old] = [new World({ capacity: 4 }), component('Guard', { mood: oneOf(type, [kept, retired]) })];
    const guards = [kept, retired].map((mood) => from.spawn(Old({ mood })));
    const bytes = save(from, { components: [Old] });
    const Guard = component('Guard', { mood: oneOf(type, [first, kept]) });
    const into = type === str ? world : next;
    const components = [Guard];
    refused(() => load(into, bytes, { components }), 'SNAPSHOT_MISMATCH', /Guard.mood.*no longer one of its choices/);
    const migrations = [{ component: 'Guard', before: 1, migrate: (saved) => Guard(saved) }];
    refused(() => load(into, bytes, { components, version: 1, migrations }), 'CALLBACK_FAILED');
    const handles = load(into, bytes, { components, drop: ['Guard.mood'] });
    assert.deepEqual(
      guards.map((guard) => into.get(handles.get(guard), Guard).mood),
      [kept, first],
    );
  }
});

carryTest('each spawn of a JSON prefab has its own data', (world) => {
  const Loot = component('Loot', { items: ref(), n: u8 });
  const data = { Loot: { items: [{ name: 'axe' }] } };
  const part = partFromJSON(data, { components: [Loot] });
  data.Loot.items.length = 0;
  world.spawn(part);
  world.spawnBatch(2, part);
  world.commands.spawn(ecs.withChildren(ecs.patch(part, Loot, { n: 1 })));
  world.insert(world.spawn(), part);
  world.spawn(component('Chest', {}, { requires: [part] }));
  world.flush();
  const { slots, count } = world.query(Loot).matches();
  const axes = Array.from({ length: count }, (_, k) => world.columns(Loot).items[slots[k]][0]);
  assert.deepEqual([...new Set(axes)], new Array(6).fill({ name: 'axe' }));
});

carryTest('JSON refuses what it cannot hold, with the path', (world) => {
  const Loot = component('Loot', { items: ref(), seen: ref(() => new Set()) });
  const Chest = component('Chest', {}, { requires: [Loot({ items: 1 })] });
  const options = { components: [Loot, Chest], path: 'chest' };
  const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
  const written = (values) => entityToJSON(world, world.spawn(Loot(values)), options);
  refused(() => partFromJSON({ Loot: {} }, options), 'BAD_JSON', /^chest.Loot.items is missing/);
  world.spawn(partFromJSON({ Chest: {}, Loot: {} }, options));
  world.spawn(partFromJSON(written({ items: nested(256) }), options));
  refused(() => partFromJSON({ Loot: { items: nested(257) } }, options), 'BAD_JSON', /^chest.Loot.items.*256 deep/);
  refused(() => written({ items: nested(20_000) }), 'BAD_JSON', /^chest.Loot.items.*256 deep/);
  refused(() => written({ items: 1, seen: new Set([1]) }), 'BAD_JSON', /^chest.Loot.seen holds an instance of Set/);
  refused(() => written({ items: 1, seen: [Number.NaN] }), 'BAD_JSON', /^chest.Loot.seen holds NaN/);
});

carryTest('`entityToJSON` neither leaves out a listed pair nor writes one without its ends', (world) => {
  const Holds = pair('Holds', { n: u8 });
  const [hero, axe] = [world.spawn(), world.spawn()];
  connect(world, hero, Holds({ n: 2 }), axe);
  const held = ecs.pairOf(world, hero, Holds, axe);
  for (const entity of [hero, held]) {
    refused(() => entityToJSON(world, entity, { components: [Holds] }), 'BAD_JSON', /^Holds is a pair.*`eachPair`/);
  }
  assert.deepEqual(entityToJSON(world, axe, { components: [Holds] }), {});
  assert.deepEqual(entityToJSON(world, held, { components: [Holds, Holds.source, Holds.target] }), {
    Holds: { n: 2 },
    'Holds.source': { target: hero },
    'Holds.target': { target: axe },
  });
});

test('`entityToJSON` reads each name once, though they are given as it goes', () => {
  let reads = 0;
  class Names extends Map {
    *entries() {
      for (const entry of super.entries()) {
        reads++;
        yield entry;
      }
    }
  }
  const [world, names] = [new World({ capacity: 512 }), new Names()];
  const options = { components: [ChildOf], names };
  let last = world.spawn();
  for (let i = 0; i < 500; i++) {
    names.set(`n${i}`, last);
    last = world.spawn(ChildOf({ target: last }));
    assert.equal(entityToJSON(world, last, options).ChildOf.target, `n${i}`);
  }
  assert.equal(reads, 500);
  names.set('renamed', names.get('n499')).delete('n499');
  assert.equal(entityToJSON(world, last, options).ChildOf.target, 'renamed');
});

test.run();
