import assert from 'node:assert/strict';
import {
  AllowDisabled,
  App,
  bool,
  Changed,
  ChildOf,
  Children,
  component,
  Disabled,
  entityFromNumber,
  entityRef,
  f32,
  f64,
  i8,
  i16,
  i32,
  NO_ENTITY,
  ref,
  related,
  relationship,
  resource,
  str,
  u8,
  u16,
  u32,
  vec,
  World,
} from 'hookwright';
import { codec, load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { components, duel, Hull, isOver, Log, Name, spawnFleets } from '../../../examples/ship/rules.js';
import { refused, spawnMany, worldTest } from '../../support/worlds.js';

const Position = component('Position', { x: f32, y: f32 });
const Points = component('Points', { at: entityRef });
const Ship = component('Ship');
const basics = { components: [Position, Points, Ship] };
const json = { encode: JSON.stringify, decode: (text) => JSON.parse(text) };
const under = (target) => ChildOf({ target });

worldTest('every field type comes back exactly', ({ world, create }) => {
  const All = component('All', {
    f32,
    f64,
    i8,
    u8,
    i16,
    u16,
    i32,
    u32,
    bool,
    str,
    bytes: vec(u8, 3),
    shorts: vec(i16, 3),
    doubles: vec(f64, 2),
    ['__proto__']: u8,
  });
  const rows = [
    {
      f32: Number.NaN,
      f64: -0,
      i8: -128,
      u8: 255,
      i16: -32768,
      u16: 65535,
      i32: -(2 ** 31),
      u32: 2 ** 32 - 1,
      bool: true,
    },
    {
      f32: -0,
      f64: Number.MIN_VALUE,
      str: 'é',
      bytes: [1, 2, 255],
      shorts: [-1, 0, 1],
      doubles: [Number.NaN, -Infinity],
    },
    { ['__proto__']: 7 },
  ];
  const entities = rows.map((row) => [world.spawn(All(row)), world.spawn()][0]);
  const next = create();
  const handles = load(next, save(world, { components: [All] }), { components: [All] });
  for (const entity of entities) assert.deepEqual(next.get(handles.get(entity), All), world.get(entity, All));
  assert.equal(next.entityCount, 6);
});

worldTest('a NaN keeps its bits', ({ world, create }) => {
  const bitsOf = ({ x }) => new Uint32Array(x.buffer, x.byteOffset, 3);
  for (const parts of [[Position], [], [Position]]) world.spawn(...parts);
  bitsOf(world.columns(Position)).set([0x7f800001, 0, 0xffc12345]);
  const next = create();
  load(next, save(world, basics), basics);
  assert.deepEqual([...bitsOf(next.columns(Position))], [0x7f800001, 0, 0xffc12345]);
});

worldTest('any string comes back, as a value or as a name', ({ world, create }) => {
  const texts = [
    '',
    '\0',
    '\ud800',
    '\udc00',
    'a\udc00\ud800b',
    '\ufeffmark',
    '\x80\x9f\xff',
    '🚀',
    'x'.repeat(300_000),
    '語'.repeat(9000),
  ];
  const Text = component('名\ud800', { '\udfff': str });
  const entities = texts.map((text) => world.spawn(Text({ '\udfff': text })));
  const next = create();
  const handles = load(next, save(world, { components: [Text] }), { components: [Text] });
  assert.deepEqual(
    entities.map((entity) => next.get(handles.get(entity), Text)['\udfff']),
    texts,
  );
});

worldTest('a reference to a later entity points at its new handle', ({ world, create }) => {
  const a = world.spawn();
  const b = world.spawn(Points({ at: a }));
  world.insert(a, Points({ at: b }));
  const next = create();
  spawnMany(next, 5);
  const handles = load(next, save(world, basics), basics);
  assert.notEqual(handles.get(b), b);
  assert.equal(next.get(handles.get(a), Points).at, handles.get(b));
  assert.equal(next.get(handles.get(b), Points).at, handles.get(a));
});

worldTest("a reference to a dead entity does not reach its slot's next owner", ({ world, create }) => {
  const dead = world.spawn();
  const holder = world.spawn(Points({ at: dead }));
  world.despawn(dead);
  world.spawn();
  const next = create();
  assert.equal(next.get(load(next, save(world, basics), basics).get(holder), Points).at, NO_ENTITY);
});

worldTest('the order of `components` changes neither the file nor the loaded world', ({ world, create }) => {
  world.spawn(Ship, Points({ at: world.spawn(Position({ x: 1 })) }));
  const reversed = { components: [...basics.components].reverse() };
  const bytes = save(world, basics);
  assert.deepEqual(save(world, reversed), bytes);
  const next = create();
  load(next, bytes, reversed);
  assert.deepEqual(save(next, basics), bytes);
});

worldTest('the result is a plain buffer of its own, and the handles a real Map', ({ world, create }) => {
  const entity = world.spawn(Position({ x: 1 }));
  const bytes = save(world, basics);
  assert.equal(bytes.buffer.constructor, ArrayBuffer);
  assert.equal(bytes.buffer.byteLength, bytes.length);
  const next = create({ capacity: 1 });
  const handles = load(next, bytes, basics);
  bytes.fill(0);
  assert.deepEqual(structuredClone(handles), new Map([[entity, next.entityAt(0)]]));
  assert.equal(next.get(next.entityAt(0), Position).x, 1);
});

worldTest('an empty world saves and loads', ({ world, create }) => {
  assert.deepEqual(load(create(), save(world, basics), basics), new Map());
});

worldTest('a load fills the holes of a busy world in slot order, and leaves the rest alone', ({ world, create }) => {
  const saved = Array.from({ length: 70 }, (_, x) => world.spawn(Position({ x })));
  const next = create({ capacity: 121 });
  const residents = spawnMany(next, 100, Position({ x: -1 }), Ship);
  for (let k = 0; k < 100; k += 2) next.despawn(residents[k]);
  const waiting = next.commands.spawn(Ship);
  const handles = load(next, save(world, basics), basics);
  const slots = saved.map((entity) => next.slotOf(handles.get(entity)));
  assert.deepEqual(
    slots,
    slots.toSorted((a, b) => a - b),
  );
  assert.deepEqual(
    saved.map((entity) => next.get(handles.get(entity), Position).x),
    [...saved.keys()],
  );
  assert.deepEqual(
    [...next.query(Ship)].map((entity) => next.get(entity, Position).x),
    Array(50).fill(-1),
  );
  assert.equal(next.isAlive(waiting), false);
  next.flush();
  assert.equal(next.entityCount, 121);
});

test('slot order is kept when the last free slots are resting', () => {
  const world = new World({ capacity: 4 });
  const saved = [0, 1, 2].map((x) => world.spawn(Position({ x })));
  // At this capacity a slot has 1,023 generations.
  const next = new World({ capacity: 2 ** 20 });
  for (let k = 0; k < 1023; k++) next.despawn(next.spawn());
  next.spawnBatch(2 ** 20 - 3, Ship);
  const handles = load(next, save(world, basics), basics);
  assert.deepEqual(
    saved.map((entity) => next.slotOf(handles.get(entity))),
    [0, 2 ** 20 - 2, 2 ** 20 - 1],
  );
  assert.deepEqual(
    saved.map((entity) => next.get(handles.get(entity), Position).x),
    [0, 1, 2],
  );
});

worldTest('Disabled and ChildOf are saved without being listed, and links keep their order', ({ world, create }) => {
  const [a, b, c, parent] = spawnMany(world, 4);
  for (const child of [c, a, b]) world.insert(child, under(parent));
  world.insert(a, Disabled);
  const next = create();
  const handles = load(next, save(world, { components: [] }), { components: [Children] });
  assert.deepEqual(
    related(next, handles.get(parent), Children),
    [c, a, b].map((child) => handles.get(child)),
  );
  assert.equal(next.query(Disabled).single(), handles.get(a));
  next.despawn(handles.get(parent));
  assert.equal(next.entityCount, 0);
});

worldTest('a relationship that allows cycles keeps them', ({ world, create }) => {
  const [Likes, LikedBy] = relationship('Likes', 'LikedBy');
  const [a, b] = spawnMany(world, 2);
  world.insert(a, Likes({ target: b }));
  world.insert(b, Likes({ target: a }));
  refused(() => save(world, { components: [LikedBy] }), 'UNLISTED_COMPONENT', /hold "Likes"\./);
  const next = create();
  const handles = load(next, save(world, { components: [Likes] }), { components: [Likes] });
  assert.deepEqual(related(next, handles.get(a), LikedBy), [handles.get(b)]);
  assert.deepEqual(related(next, handles.get(b), LikedBy), [handles.get(a)]);
});

test('a chain 100,000 deep saves from its root and loads', () => {
  const world = new World();
  const root = world.spawn();
  for (let k = 1, last = root; k < 100_000; k++) last = world.spawn(under(last));
  const next = new World();
  const handles = load(next, save(world, { ...basics, roots: [root] }), basics);
  assert.equal(next.entityCount, 100_000);
  next.despawn(handles.get(root));
  assert.equal(next.entityCount, 0);
});

worldTest('a prefab has its descendants, and each load is a separate copy', ({ world, warnings }) => {
  const Unlisted = component('Unlisted');
  const [Likes] = relationship('Likes', 'LikedBy');
  const [Aboard, Crew] = relationship('Aboard', 'Crew', { linkedDespawn: true });
  const fleet = world.spawn(Unlisted);
  const ship = world.spawn(Ship, under(fleet), Points({ at: fleet }));
  const turret = world.spawn(under(ship), Points({ at: ship }), Disabled);
  const gunner = world.spawn(Aboard({ target: turret }));
  world.spawn(Likes({ target: ship }));
  const options = { components: [Ship, Points, Aboard] };
  const prefab = save(world, { ...options, roots: world.query(Ship) });
  assert.deepEqual(save(world, { ...options, roots: [turret, ship, ship] }), prefab);

  for (let k = 1; k <= 3; k++) {
    const handles = load(world, prefab, options);
    assert.deepEqual([...handles.keys()], [ship, turret, gunner]);
    const [newShip, newTurret, newGunner] = handles.values();
    assert.deepEqual(related(world, newShip, Children), [newTurret]);
    assert.deepEqual(related(world, newTurret, Crew), [newGunner]);
    assert.equal(world.get(newTurret, Points).at, newShip);
    assert.equal(world.get(newShip, Points).at, NO_ENTITY);
    assert.equal(world.has(newShip, ChildOf), false);
    assert.deepEqual(warnings.splice(0), [{ code: 'DEAD_TARGET', entity: newShip, component: ChildOf }]);
    assert.equal(world.entityCount, 5 + 3 * k);
  }
  assert.deepEqual(related(world, fleet, Children), [ship]);
});

worldTest('links keep their order when a sibling between them is not saved', ({ world, create }) => {
  const [Likes, LikedBy] = relationship('Likes', 'LikedBy');
  const [left, a, b, idol] = spawnMany(world, 4);
  for (const fan of [b, left, a]) world.insert(fan, Likes({ target: idol }));
  const next = create();
  const handles = load(next, save(world, { components: [Likes], roots: [a, b, idol] }), { components: [Likes] });
  assert.deepEqual(related(next, handles.get(idol), LikedBy), [handles.get(b), handles.get(a)]);
});

worldTest('a query of roots picks its usual matches, and saving consumes no changes', ({ world, create }) => {
  world.spawn(Ship);
  world.spawn(Ship, Disabled);
  const count = (roots) => load(create(), save(world, { ...basics, roots }), basics).size;
  const changed = world.query(Changed(Ship));
  assert.deepEqual(
    [world.query(Ship), world.query(Ship, AllowDisabled), changed, changed, []].map(count),
    [1, 2, 1, 1, 0],
  );
});

worldTest('a component that is not listed is refused by name, unless it is dropped', ({ world, create }) => {
  const entity = world.spawn(Position, Points, Ship, Disabled);
  refused(() => save(world, { components: [Ship] }), 'UNLISTED_COMPONENT', /"Position", "Points"/, /`drop`/);
  const next = create();
  const copy = load(next, save(world, { components: [Ship], drop: [Position, 'Points', Disabled, Ship] }), basics).get(
    entity,
  );
  assert.deepEqual(
    [Position, Points, Disabled, Ship].map((type) => next.has(copy, type)),
    [false, false, false, true],
  );
  world.remove(entity, Position, Points);
  assert.equal(load(next, save(world, { components: [Ship] }), basics).size, 1);
});

worldTest('a ref goes through its codec, is rebuilt by `create`, or is refused by name', ({ world, create }) => {
  const Hold = component('Hold', { items: ref(), raw: ref(), cache: ref(() => []) });
  const entities = [1, 2].map((n) => world.spawn(Hold({ items: [n], raw: n, cache: ['stale'] })));
  const reused = Buffer.alloc(1);
  const codecs = [
    codec(Hold, 'items', json),
    codec(Hold, 'raw', { encode: (n) => reused.fill(n), decode: (data) => data }),
  ];
  refused(() => save(world, { components: [Hold], codecs: [codecs[0]] }), 'MISSING_CODEC', /"Hold\.raw"/);
  const options = { components: [Hold], codecs, drop: ['Hold.cache'] };
  const bytes = Buffer.from(save(world, options));
  const next = create();
  const handles = load(next, bytes, options);
  bytes.fill(0);
  const rows = entities.map((entity) => next.get(handles.get(entity), Hold));
  assert.deepEqual(
    rows,
    [1, 2].map((n) => ({ items: [n], raw: Uint8Array.of(n), cache: [] })),
  );
  assert.notEqual(rows[0].cache, rows[1].cache);
});

worldTest('resources go through codecs, which can remap handles', ({ world, create }) => {
  const Players = resource('Players');
  const Unused = resource('Unused', () => 1);
  const Private = resource('Private');
  const dead = world.spawn();
  const player = world.spawn();
  world.despawn(dead);
  world.insertResource(Players, [player, dead]);
  world.insertResource(Private, 1);
  const decode = (text, { remap, version }) => [version, ...JSON.parse(text).map(entityFromNumber).map(remap)];
  const options = { ...basics, version: 3, codecs: [codec(Players, { ...json, decode }), codec(Unused, json)] };
  const next = create();
  spawnMany(next, 3);
  next.insertResource(Players, []);
  const handles = load(next, save(world, options), { ...options, version: 4 });
  assert.deepEqual(next.resource(Players), [3, handles.get(player), NO_ENTITY]);
  assert.deepEqual(
    [world.hasResource(Unused), next.hasResource(Unused), next.hasResource(Private)],
    [false, false, false],
  );
});

test('the ship example, saved at any frame and loaded into a new world, plays on to the same end', () => {
  const options = { components, codecs: [codec(Log, json)] };
  const newGame = () => new App({ capacity: 64 }).addPlugins(duel);
  const outcome = ({ world }) => {
    const winner = world.query(Hull).single();
    return [world.resource(Log), world.get(winner, Name), world.get(winner, Hull), world.entityCount];
  };
  const game = newGame();
  spawnFleets(game.world);
  const saves = [];
  for (; !isOver(game.world); game.update(1 / 60)) saves.push(save(game.world, options));
  assert.ok(saves.length > 5);

  saves.forEach((bytes, frame) => {
    const resumed = newGame();
    load(resumed.world, bytes, options);
    for (let left = saves.length - frame; left > 0; left--) {
      assert.equal(isOver(resumed.world), false);
      resumed.update(1 / 60);
    }
    assert.deepEqual(outcome(resumed), outcome(game));
  });
});

test.run();
