import assert from 'node:assert/strict';
import {
  App,
  bundle,
  ChildOf,
  component,
  connect,
  eachPair,
  entityRef,
  NO_ENTITY,
  onEnter,
  pair,
  pairOf,
  relationship,
  stateMachine,
  str,
  system,
  Timing,
  u8,
  World,
  withChildren,
} from 'hookwright';
import { codec, load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, spawnMany, worldTest } from '../../support/worlds.js';
import { refusedLoad } from './untouched.js';

const Name = component('Name', { text: str });
const Aim = component('Aim', { at: entityRef });
const Holds = pair('Holds', { count: u8 });
const Owns = pair('Owns', { count: u8 });
const options = { components: [Name, Aim, Holds] };

/** The hero's pairs are not in slot order. One of them has a child, and is the source of another pair. */
function party(world) {
  const [hero, thief, gold, ore] = ['hero', 'thief', 'gold', 'ore'].map((text) => world.spawn(Name({ text })));
  const early = world.spawn();
  const purse = connect(world, hero, Holds({ count: 1 }), gold);
  world.despawn(early);
  connect(world, hero, Holds({ count: 2 }), ore);
  connect(world, hero, Holds({ count: 3 }), hero);
  connect(world, thief, Holds({ count: 4 }), hero);
  world.insert(purse, withChildren(Name({ text: 'note' })));
  connect(world, purse, Holds({ count: 5 }), ore);
  world.insert(thief, Aim({ at: purse }));
  return { hero, thief, gold, ore, purse };
}

function held(world, source, type = Holds) {
  const list = [];
  eachPair(world, source, type.outgoing, (other, entity) =>
    list.push(`${world.get(entity, type).count} ${world.get(other, Name).text}`),
  );
  return list.join(', ');
}

worldTest('listing a pair type saves its pairs, in order, and hooks find them whole', ({ world, create }) => {
  const { hero, thief, gold, purse } = party(world);
  for (const [next, replace] of [
    [create(), false],
    [world, true],
  ]) {
    const found = [];
    next.observe(onEnter(Holds), (deferred, { entity }) => {
      const [source, target] = [Holds.source, Holds.target].map((link) => deferred.get(entity, link).target);
      found.push(pairOf(deferred, source, Holds, target) === entity);
    });
    const handles = load(next, save(world, options), { ...options, replace });
    assert.deepEqual(found, new Array(5).fill(true));
    assert.equal(held(next, handles.get(hero)), '1 gold, 2 ore, 3 hero');
    assert.equal(next.get(handles.get(thief), Aim).at, handles.get(purse));
    next.despawn(handles.get(gold));
    assert.equal(next.query(Holds).count(), 3);
  }
});

worldTest('with roots a pair goes with its source, if its target is saved', ({ world, create, warnings }) => {
  const { hero, thief, gold, ore, purse } = party(world);
  world.insert(pairOf(world, thief, Holds, hero), ChildOf({ target: hero }));
  for (const [roots, expected, count] of [
    [[hero], '3 hero', 2],
    [[hero, purse], '3 hero', 2],
    [[hero, gold], '1 gold, 3 hero', 5],
    [[hero, gold, ore], '1 gold, 2 ore, 3 hero', 8],
  ]) {
    const next = create();
    const handles = load(next, save(world, { ...options, roots }), options);
    assert.deepEqual([held(next, handles.get(hero)), next.entityCount], [expected, count]);
  }
  assert.deepEqual(warnings, []);
  refused(() => save(world, { ...options, roots: [purse, gold] }), 'BAD_ARGUMENT', /is a pair/);
});

worldTest(
  'a pair type that is not listed is named once, and one that is dropped leaves no entity',
  ({ world, create }) => {
    const { thief, purse } = party(world);
    refused(() => save(world, { components: [Name, Aim] }), 'UNLISTED_COMPONENT', /hold "Holds"\. /);
    refusedLoad(save(world, options), { components: [Name, Aim] }, 'SNAPSHOT_MISMATCH', /"Holds" is unknown[^"]*$/);
    const dropping = { components: [Name, Aim], drop: ['Holds'] };
    for (const bytes of [save(world, dropping), save(world, options)]) {
      for (const replace of [false, true]) {
        const next = create();
        spawnMany(next, replace ? 6 : 0);
        let entered = 0;
        next.observe(onEnter(), () => entered++);
        const handles = load(next, bytes, { ...dropping, replace });
        assert.deepEqual([next.entityCount, entered, handles.size, handles.has(purse)], [4, 4, 4, false]);
        assert.equal(next.get(handles.get(thief), Aim).at, NO_ENTITY);
      }
    }
  },
);

worldTest('a migration can change a pair, give it another type, or leave it out', ({ world, create }) => {
  const { hero } = party(world);
  const migrate = ({ count }) => (count === 1 ? bundle() : (count === 3 ? Holds : Owns)({ count: count * 10 }));
  const next = create();
  const migrations = [{ component: 'Holds', before: 1, migrate }];
  const handles = load(next, save(world, options), { components: [Name, Aim, Owns], version: 1, migrations });
  assert.deepEqual([held(next, handles.get(hero), Owns), held(next, handles.get(hero))], ['20 ore', '30 hero']);
  assert.equal(next.entityCount, 7);
});

test('pairs that connect could not have made are refused', () => {
  const Value = component('Holds', { count: u8 });
  const [[Source], [Target]] = ['source', 'target'].map((end) => relationship(`Holds.${end}`, `Holds.${end}s`));
  const file = (build) => {
    const world = new World({ capacity: 16, memory: 'plain' });
    const [a, b] = spawnMany(world, 2);
    build(world, Source({ target: a }), Target({ target: b }));
    return save(world, { components: [Value, Source, Target] });
  };
  for (const [build, message] of [
    [(world) => world.spawn(Value), /lacks its source or its target/],
    [(world, source, target) => [world.spawn(Value, source, target), world.spawn(Value, source)], /lacks its source/],
    [(world, source, target) => world.spawn(source, target), /has a link and no value/],
    [(world, source, target) => spawnMany(world, 2, Value, source, target), /same two ends/],
  ]) {
    refusedLoad(file(build), options, 'SNAPSHOT_MISMATCH', message);
  }
  const sound = file((world, source, target) => world.spawn(Value, source, target));
  const migrating = (migrate) => ({ ...options, version: 1, migrations: [{ component: 'Holds', before: 1, migrate }] });
  refusedLoad(
    sound,
    migrating(() => bundle(Holds, Owns)),
    'SNAPSHOT_MISMATCH',
    /another pair type/,
  );
  refusedLoad(
    file((world) => world.spawn(Value)),
    migrating(() => Holds),
    'CALLBACK_FAILED',
    /connect/,
  );
  refusedLoad(sound, { components: [Value] }, 'SNAPSHOT_MISMATCH', /"Holds.source" is unknown/);
});

worldTest(
  'a load writes a state in place, runs no stage, and counts it as entered',
  ({ worlds, memory, log, take }) => {
    const Game = stateMachine('Game', ['menu', 'playing']);
    const saving = { components: [Name, Game.scope], codecs: [codec(Game)], replace: true };
    const newApp = () => {
      const app = new App({ capacity: 64, memory });
      worlds.push(app.world);
      for (const value of ['menu', 'playing']) {
        for (const side of ['enter', 'exit'])
          app.addSystems(
            Game[side](value),
            system(`${side} ${value}`, () => () => log(`${side}:${value}`)),
          );
      }
      return app;
    };
    const first = newApp();
    const { world } = first;
    world.resource(Game).next = 'playing';
    first.update(0);
    world.spawn(Name, Game.scoped('playing'));
    take();

    const app = newApp();
    const next = app.world;
    const game = next.resource(Game);
    load(next, save(world, saving), saving);
    app.update(0);
    assert.deepEqual([game.current, next.entityCount, take()], ['playing', 1, '']);
    game.next = 'menu';
    app.update(0);
    assert.deepEqual([next.entityCount, take()], [0, 'exit:playing enter:menu']);

    const Other = stateMachine('Game', ['menu']);
    refusedLoad(
      save(world, saving),
      { components: [Name, Other.scope], codecs: [codec(Other)] },
      'CALLBACK_FAILED',
      /playing/,
    );
    refused(() => codec(Game, { encode: String, decode: String }), 'BAD_ARGUMENT', /state machine/);
    refused(() => codec(Timing, { encode: String, decode: String }), 'BAD_ARGUMENT', /Timing/);
  },
);

test.run();
