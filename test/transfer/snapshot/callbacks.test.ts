import assert from 'node:assert/strict';
import {
  Added,
  App,
  Changed,
  ChildOf,
  Children,
  component,
  Disabled,
  entityRef,
  f32,
  onAdd,
  onDespawn,
  onEnter,
  onInsert,
  ref,
  related,
  resource,
  system,
  Update,
  Without,
  World,
} from 'hookwright';
import { codec, load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, spawnMany, throwing, worldTest } from '../../support/worlds.js';
import { refusedLoad } from './untouched.js';

const Position = component('Position', { x: f32 });
const Ship = component('Ship');
const basics = { components: [Position, Ship] };
const text = { encode: String, decode: String };

/** A snapshot of the world that `build` makes. */
function saved(options, build) {
  const world = new World({ capacity: 64 });
  build(world);
  return save(world, options);
}

worldTest('each entity gets the phases of a spawn, in slot order', ({ world, traced, log, take }) => {
  const [A, B] = [traced('A'), traced('B')];
  const bytes = saved({ components: [A, B] }, (source) => [source.spawn(A, B), source.spawn(B)]);
  world.observe(onEnter(A, B), () => log('enter'));
  take();
  load(world, bytes, { components: [B, A] });
  const first = 'H.add(A) H.add(B) O.add(A) O.add(B) H.ins(A) H.ins(B) O.ins(A) O.ins(B) enter';
  assert.equal(take(), `${first} H.add(B) O.add(B) H.ins(B) O.ins(B)`);
});

worldTest('the first hook can read every entity, link, backlink and resource', ({ world }) => {
  const Level = resource('Level');
  const Points = component('Points', { at: entityRef });
  const options = { components: [Position, Points], codecs: [codec(Level, text)] };
  const bytes = saved(options, (source) => {
    const first = source.spawn();
    source.insert(first, Points({ at: source.spawn(Position({ x: 7 }), ChildOf({ target: first })) }));
    source.insertResource(Level, 'docks');
  });
  const seen = [];
  world.registerHooks(Points, {
    onAdd(deferred, { entity, slot, columns }) {
      const [child] = related(deferred, entity, Children);
      seen.push(child === columns.at[slot], deferred.get(child, Position).x, deferred.query(Position).count());
      seen.push(deferred.resource(Level));
    },
  });
  load(world, bytes, options);
  assert.deepEqual(seen, [true, 7, 1, 'docks']);
});

worldTest('links and backlinks fire once each, while loading', ({ world }) => {
  const bytes = saved(basics, (source) => spawnMany(source, 3, ChildOf({ target: source.spawn() })));
  const heard = [];
  for (const type of [ChildOf, Children]) {
    world.observe(onAdd(type), (_, { loading }) => heard.push(`add ${type.name} ${loading}`));
    world.observe(onInsert(type), (_, { loading }) => heard.push(`insert ${type.name} ${loading}`));
  }
  world.observe(onEnter(Children), () => heard.push('parent'));
  world.observe(onEnter(Without(Children)), () => heard.push('leaf'));
  load(world, bytes, basics);
  const child = ['add ChildOf true', 'insert ChildOf true', 'leaf'];
  assert.deepEqual(heard, ['add Children true', 'insert Children true', 'parent', ...child, ...child, ...child]);
});

worldTest('`loading` is true for the loaded entities alone, and their commands run at the end', ({ world }) => {
  const bytes = saved(basics, (source) => spawnMany(source, 2, Position({ x: 1 })));
  const heard = [];
  world.registerHooks(Position, {
    onAdd(deferred, { loading, columns, slot }) {
      heard.push(`${columns.x[slot]} ${loading}`);
      if (loading) deferred.commands.spawn(Position({ x: 2 }));
    },
  });
  load(world, bytes, basics);
  world.spawn(Position({ x: 3 }));
  assert.deepEqual(heard, ['1 true', '1 true', '2 false', '2 false', '3 false']);
});

worldTest('a hook may despawn or relink what has just been loaded', ({ world }) => {
  const bytes = saved(basics, (source) => {
    const [doomed, other] = [source.spawn(Ship), source.spawn()];
    spawnMany(source, 2, ChildOf({ target: doomed }));
    source.spawn(ChildOf({ target: other }));
  });
  world.observe(onAdd(Ship), ({ commands }, { entity }) => {
    commands.insert(world.entityAt(2), ChildOf({ target: world.entityAt(1) }));
    commands.despawn(entity);
  });
  const [, other, rescued, , last] = load(world, bytes, basics).values();
  assert.deepEqual(related(world, other, Children), [last, rescued]);
  assert.equal(world.entityCount, 3);
});

worldTest('queries, onEnter, Added and Changed see a load as they see a spawn', ({ world }) => {
  const bytes = saved(basics, (source) =>
    source.spawn(Position, Disabled, ChildOf({ target: source.spawn(Position) })),
  );
  const resident = world.spawn(Position);
  const news = [Added(Position), Changed(Position), Added(Children)].map((term) => world.query(term));
  const others = world.query(Without(Ship));
  for (const query of [...news, others]) query.matches();
  const entered = [];
  world.observe(onEnter(Position), (_, { entity }) => entered.push(entity));
  const [parent] = load(world, bytes, basics).values();
  assert.deepEqual([entered, ...news.map((query) => [...query])], Array(4).fill([parent]));
  assert.deepEqual(
    news.map((query) => query.count()),
    [0, 0, 0],
  );
  assert.deepEqual([...others], [resident, parent]);
});

worldTest('a hook that throws does not stop the load', ({ world, create }) => {
  const bytes = saved(basics, (source) => spawnMany(source, 3, Ship));
  const errors = [];
  const handled = create({ onError: (error) => errors.push(error.code) });
  for (const one of [world, handled]) one.registerHooks(Ship, { onAdd: throwing() });
  assert.equal(refused(() => load(world, bytes, basics), 'CALLBACK_FAILED', /onAdd hook of Ship/).errors.length, 3);
  assert.equal(world.query(Ship).count(), 3);
  assert.equal(load(handled, bytes, basics).size, 3);
  assert.deepEqual(errors, ['CALLBACK_FAILED']);
});

test('a codec, a migration or a `create` that throws leaves the world untouched', () => {
  const boom = new Error('boom');
  const Score = resource('Score');
  const Level = resource('Level');
  const Hold = component('Hold', { items: ref() });
  const codecs = [codec(Hold, 'items', text), codec(Score, text), codec(Level, text)];
  const bytes = saved({ components: [Hold], codecs }, (source) => {
    spawnMany(source, 40, Hold({ items: 'ore' }));
    source.insertResource(Score, '1');
    source.insertResource(Level, 'docks');
  });
  const fails = (role, change) => {
    let used: World;
    const error = refusedLoad(
      bytes,
      (world) => {
        used = world;
        const fail = () => {
          world.commands.despawn(world.entityAt(0));
          throw boom;
        };
        return { components: [Hold], codecs, ...change(fail) };
      },
      'CALLBACK_FAILED',
      role,
    );
    assert.equal(error.cause, boom);
    assert.equal(used.hasResource(Score), false);
  };
  fails(/codec of Hold\.items/, (decode) => ({ codecs: codecs.with(0, codec(Hold, 'items', { ...text, decode })) }));
  fails(/codec of Level/, (decode) => ({ codecs: codecs.with(2, codec(Level, { ...text, decode })) }));
  fails(/migration of Hold/, (migrate) => ({ version: 1, migrations: [{ component: 'Hold', before: 1, migrate }] }));
  fails(/`create` of Hold/, (create) => ({
    components: [component('Hold', { items: ref(create) })],
    codecs: codecs.slice(1),
    drop: ['Hold.items'],
  }));
});

test('a failed load forgets the observers and the spawns that it started', () => {
  const bytes = saved(basics, (source) => source.spawn(Ship));
  const Points = resource('Points');
  const world = new World({ capacity: 64 });
  const migrate = (_, { remap }) => {
    world.observe(onAdd(Ship), () => world.insertResource(Points, 1), { entity: remap(64) });
    world.commands.spawn(Ship);
    throw new Error('boom');
  };
  refused(
    () => load(world, bytes, { ...basics, version: 1, migrations: [{ component: 'Ship', before: 1, migrate }] }),
    'CALLBACK_FAILED',
    /boom/,
  );
  assert.equal(world.spawn(Ship), 64);
  assert.equal(world.hasResource(Points), false);
  world.spawnBatch(63, Ship);
});

worldTest('a codec may not change structure, and must encode to a string or bytes', ({ world }) => {
  const Score = resource('Score');
  world.insertResource(Score, 1);
  const using = (coder) => ({ ...basics, codecs: [codec(Score, { ...text, ...coder })] });
  const causeOf = (call) => refused(call, 'CALLBACK_FAILED', /codec of Score/).cause.code;
  const bytes = save(world, using({}));
  assert.equal(
    causeOf(() => save(world, using({ encode: () => world.spawn() }))),
    'STRUCTURAL_IN_CALLBACK',
  );
  assert.equal(
    causeOf(() => load(world, bytes, using({ decode: () => world.spawn() }))),
    'STRUCTURAL_IN_CALLBACK',
  );
  for (const result of [undefined, 1, [1], new Float32Array(1), Promise.resolve('')]) {
    assert.equal(
      causeOf(() => save(world, using({ encode: () => result }))),
      'BAD_ARGUMENT',
    );
  }
  world.spawn();
  assert.equal(world.entityCount, 1);
});

worldTest('inside a callback, save and load are refused, and can be queued', ({ world }) => {
  const empty = save(world, basics);
  world.observe(onAdd(Ship), ({ commands }, { loading }) => {
    refused(() => load(world, empty, basics), 'STRUCTURAL_IN_CALLBACK', /load/);
    refused(() => save(world, basics), 'WORLD_UNSETTLED', /commands\.run/);
    if (!loading) commands.run(() => load(world, save(world, basics), basics));
  });
  world.spawn(Ship);
  assert.equal(world.query(Ship).count(), 2);
});

worldTest('a save is refused while commands are waiting', ({ world, create }) => {
  world.commands.spawn(Ship);
  refused(() => save(world, basics), 'WORLD_UNSETTLED', /flush/);
  world.flush();
  assert.equal(load(create(), save(world, basics), basics).size, 1);
});

worldTest('a queued save is refused while a dead parent still has children', ({ world }) => {
  const ship = world.spawn(Ship);
  world.spawn(ChildOf({ target: ship }));
  world.observe(onDespawn(Ship), ({ commands }) => commands.run(() => save(world, basics)));
  assert.equal(refused(() => world.despawn(ship), 'CALLBACK_FAILED', /ChildOf/).cause.code, 'WORLD_UNSETTLED');
});

test('a system can save and load', () => {
  const doubling = system('doubling', (world) => () => load(world, save(world, basics), basics));
  const app = new App({ debug: true }).addSystems(Update, doubling);
  app.world.spawn(Ship, ChildOf({ target: app.world.spawn() }));
  for (let frame = 0; frame < 3; frame++) app.update(0.01);
  assert.equal(app.world.query(Ship, ChildOf).count(), 8);
});

test.run();
