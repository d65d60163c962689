import assert from 'node:assert/strict';
import {
  bool,
  bundle,
  ChildOf,
  Children,
  component,
  entityRef,
  f32,
  f64,
  i16,
  NO_ENTITY,
  oneOf,
  pair,
  ref,
  related,
  str,
  u8,
  vec,
  withChildren,
} from 'hookwright';
import { entityToJSON, partFromJSON } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, worldTest } from '../../support/worlds.js';

const Health = component('Health', { points: u8, max: u8.default(10) });
const Boss = component('Boss', {}, { requires: [Health({ max: 200 })] });
const Look = component('Look', {
  name: str,
  scale: f32,
  far: f64,
  shown: bool,
  tint: vec(i16, 2),
  mood: oneOf(str, ['calm', 'angry']),
});
const Aim = component('Aim', { at: entityRef });
const Loot = component('Loot', { table: ref(), cache: ref(() => new Map()) });
const Holds = pair('Holds');
const components = [Health, Boss, Look, Aim, Loot, ChildOf, Children, Holds];

worldTest('an entity goes to JSON text and back', ({ world, create }) => {
  const [hero, gone] = [world.spawn(), world.spawn()];
  const look = { name: '"é"', scale: 0.1, far: Number.NEGATIVE_INFINITY, shown: true, tint: [-3, 4], mood: 'angry' };
  const table = { gold: [1, null] };
  const orc = world.spawn(
    Boss,
    Look(look),
    Aim({ at: gone }),
    Loot({ table }),
    ChildOf({ target: hero }),
    component('Unlisted'),
    withChildren(bundle()),
  );
  world.despawn(gone);
  const json = entityToJSON(world, orc, { components, names: new Map([['hero', hero]]) });
  assert.deepEqual(json, {
    Health: { points: 0, max: 200 },
    Boss: {},
    Look: { ...look, far: '-Infinity' },
    Aim: { at: null },
    Loot: { table },
    ChildOf: { target: 'hero' },
  });
  assert.notEqual(json.Loot.table, table);

  const next = create({ debug: true });
  next.spawn();
  const options = { components, names: new Map([['hero', next.spawn()]]) };
  const copy = next.spawn(partFromJSON(JSON.parse(JSON.stringify(json)), options));
  assert.deepEqual(entityToJSON(next, copy, options), json);
  assert.deepEqual({ ...next.get(copy, Look) }, world.get(orc, Look));
  assert.equal(next.get(copy, Aim).at, NO_ENTITY);
  assert.deepEqual(related(next, options.names.get('hero'), Children), [copy]);
});

worldTest('data is laid field by field over its base, and over what it requires', ({ world }) => {
  const base = bundle(Health({ points: 3, max: 4 }), Look({ name: 'orc' }), withChildren(Aim));
  const orc = world.spawn(partFromJSON({ Health: { points: 1 }, Aim: {} }, { components, base }));
  assert.deepEqual([world.get(orc, Health), world.get(orc, Look).name], [{ points: 1, max: 4 }, 'orc']);
  assert.equal(world.query(Aim).count(), 2);
  const boss = world.spawn(partFromJSON({ Health: { points: 1 }, Boss: {} }, { components }));
  assert.deepEqual(world.get(boss, Health), { points: 1, max: 200 });
});

worldTest('without names a handle is a number, and names may change between calls', ({ world }) => {
  const target = world.spawn();
  const entity = world.spawn(partFromJSON({ Aim: { at: target } }, { components }));
  assert.deepEqual(entityToJSON(world, entity, { components }), { Aim: { at: target } });
  const names = new Map();
  const write = () => entityToJSON(world, entity, { components, names, path: 'level[2]' }).Aim.at;
  refused(write, 'BAD_JSON', /^level\[2\].Aim.at refers to entity \d+, which has no name/);
  names.set('old', target);
  assert.equal(write(), 'old');
  names.set('old', entity).set('new', target);
  assert.equal(write(), 'new');
});

test('each mistake is refused with its path and its cause', () => {
  const names = new Map([
    ['hero', 1024],
    ['7', 1025],
  ]);
  for (const [data, message] of [
    [{ health: {} }, 'e.health is not a known component. Did you mean "Health"?'],
    [{ Helath: {} }, 'Did you mean "Health"?'],
    [{ '\ufeffHealth\u00a0': {} }, 'e["\\u{feff}Health\\u{a0}"] is not a known component. Did you mean "Health"?'],
    [{ 'Health.points': 5 }, 'Nest it: { "Health": { "points": … } }.'],
    [{ Mana: {} }, 'e.Mana is not a known component. Add it to `components`'],
    [JSON.parse('{ "__proto__": {} }'), 'e.__proto__ is not a known component'],
    [{ Health: { Points: 1 } }, 'e.Health.Points is not a field of Health. Did you mean "points"?'],
    [{ Health: { constructor: 1 } }, 'Use one of "points", "max".'],
    [{ Boss: { x: 1 } }, 'It has none.'],
    [{ Boss: true }, 'e.Boss must be an object of fields, but got true. Write {} for a tag'],
    [{ Health: [5] }, 'e.Health must be an object of fields, but got an array'],
    [{ Health: { points: 300 } }, 'e.Health.points must be a whole number from 0 to 255, but got 300.'],
    [{ Health: { points: 1.5 } }, 'but got 1.5'],
    [{ Health: { points: 'ten' } }, 'must be a number, but got "ten".'],
    [{ Health: { points: '1,234' } }, 'without quotes'],
    [{ Health: { points: 'Infinity' } }, 'must be a number'],
    [{ Health: { points: null } }, 'Leave the field out'],
    [{ Health: { points: '' } }, 'Leave the field out'],
    [{ Look: { scale: 1e40 } }, 'fits an f32'],
    [{ Look: { scale: Number.NaN } }, 'but got NaN'],
    [{ Look: { shown: 'TRUE' } }, 'must be true or false, but got "TRUE". Write it in lower case'],
    [{ Look: { shown: 1 } }, 'must be true or false'],
    [{ Look: { name: 7 } }, 'must be a string, but got 7. Put it in quotes.'],
    [{ Look: { tint: [1] } }, 'e.Look.tint must be an array of 2 numbers, but has 1.'],
    [{ Look: { tint: '12' } }, 'must be an array of 2 numbers'],
    [{ Look: { tint: [1, 40_000] } }, 'e.Look.tint[1] must be a whole number from -32768 to 32767'],
    [{ Look: { mood: 'Angry ' } }, 'must be one of "calm", "angry", but got "Angry ". Did you mean "angry"?'],
    [{ Aim: { at: 'Hero' } }, 'e.Aim.at must be null or one of `names`, but got "Hero". Did you mean "hero"?'],
    [{ Aim: { at: 7 } }, 'Did you mean "7"?'],
    [{ Children: {} }, 'e.Children cannot be given here. Children is kept by the library'],
    [{ Holds: {} }, 'connect'],
    ['{}', 'Parse the text first.'],
    [[{}], 'Read each entry in turn.'],
    [null, 'e must be an object with a key for each component'],
    [new Map(), 'must be an object'],
    [Health({}), 'must be an object'],
  ]) {
    const error = refused(() => partFromJSON(data, { components, names, path: 'e' }), 'BAD_JSON');
    assert.ok(error.message.includes(message), `${error.message} lacks ${message}`);
  }
  refused(() => partFromJSON({ Aim: { at: 'hero' } }, { components }), 'BAD_JSON', /^Aim.at .* pass `names`/);
});

worldTest('what JSON cannot hold is refused', ({ world }) => {
  const loop = {};
  loop.self = loop;
  for (const table of [new Map(), new Date(), loop, [() => {}], { n: 1n }, [Number.NaN], new (class Mesh {})()]) {
    refused(() => entityToJSON(world, world.spawn(Loot({ table })), { components }), 'BAD_JSON', /^Loot.table/);
  }
  refused(
    () => entityToJSON(world, world.spawn(Look({ far: Number.NaN })), { components }),
    'BAD_JSON',
    /^Look.far is NaN/,
  );
});

worldTest('wrong arguments are refused', ({ world }) => {
  const entity = world.spawn();
  for (const call of [(options) => partFromJSON({}, options), (options) => entityToJSON(world, entity, options)]) {
    for (const options of [
      undefined,
      {},
      components,
      { components: [Health({})] },
      { components, names: {} },
      { components, path: 1 },
      { components, name: 1 },
    ]) {
      refused(() => call(options), 'BAD_ARGUMENT');
    }
    refused(() => call({ components: [Health, component('Health')] }), 'DUPLICATE_NAME');
  }
  refused(() => partFromJSON({}, { components, base: {} }), 'BAD_ARGUMENT', /A part/);
  refused(
    () => partFromJSON({ Aim: { at: 'a' } }, { components, names: new Map([['a', 'b']]) }),
    'BAD_ARGUMENT',
    /entity/,
  );
  refused(() => entityToJSON({}, entity, { components }), 'BAD_ARGUMENT', /World/);
  refused(() => entityToJSON(world, NO_ENTITY, { components }), 'DEAD_ENTITY');
});

test.run();
