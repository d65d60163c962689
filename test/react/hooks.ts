import assert from 'node:assert/strict';
import * as ecs from 'hookwright';
import {
  useComponent,
  useObserver,
  useQuery,
  useRelated,
  useResource,
  useWorld,
  WorldProvider,
} from 'hookwright/react';
import { timeline } from 'hookwright/rollback';
import { act, createElement as h, useEffect, useLayoutEffect } from 'react';
import { renderToString } from 'react-dom/server';
import { coreOf } from '../../src/internal/core.js';
import { refused, spawnMany, tags } from '../support/worlds.js';
import { frames, runFrame } from './page.js';
import { Boundary, Health, held, reactTest } from './render.js';

const { AllowDisabled, AnyOf, ChildOf, Children, Disabled, onAdd, resource, Without, World } = ecs;
const Score = resource('Score', () => ({ points: 0, lives: 3 }));
const CAUGHT = /EcsError|The above error/;

reactTest('a query follows a Via, and makes the world meet none of its components', (scene) => {
  const { world, hook, refresh } = scene;
  const [Alert] = tags(1);
  const [squad, other] = spawnMany(world, 2);
  const met = coreOf(world).stores.length;
  const lists = hook(() => [useQuery(ecs.Via(ChildOf, Alert)), useQuery(Health, Without(ecs.Via(ChildOf, squad)))]);
  assert.deepEqual([lists(), coreOf(world).stores.length], [[[], []], met]);
  const [a, b] = [squad, other].map((target) => world.spawn(Health, ChildOf({ target })));
  world.insert(squad, Alert);
  refresh();
  assert.deepEqual(lists(), [[a], [b]]);
});

reactTest('a query is the same array until its matches change, with its terms written inline', (scene) => {
  const { world, hook, refresh } = scene;
  const [Dead] = tags(1);
  const [a, b] = spawnMany(world, 2, Health);
  const use = () => useQuery(Health, Without(Dead));
  const list = hook(use);
  const first = list();
  assert.deepEqual(first, [a, b]);
  world.insert(a, Dead);
  world.remove(a, Dead);
  refresh();
  hook(use);
  assert.equal(list(), first);
  world.despawn(a);
  const c = world.spawn(Health);
  refresh();
  assert.deepEqual(list(), [c, b]);
  world.insert(b, Dead);
  refresh();
  assert.deepEqual(list(), [c]);
  assert.ok(Object.isFrozen(list()));
});

reactTest('an order is the same array until it changes, even by a plain column write', ({ world, hook, refresh }) => {
  const [a, b, c] = [3, 1, 2].map((points) => world.spawn(Health({ points })));
  const shown = hook(() => [
    useQuery(ecs.sorted(world.query(Health), Health, 'points')),
    useQuery(world.query(Health)),
  ]);
  const [first, all] = shown();
  assert.deepEqual(
    [first, all],
    [
      [b, c, a],
      [a, b, c],
    ],
  );
  const { points } = world.columns(Health);
  points[world.slotOf(a)] = 9;
  refresh();
  assert.equal(shown()[0], first);
  points[world.slotOf(a)] = 0;
  refresh();
  assert.deepEqual(shown()[0], [a, b, c]);
  assert.equal(shown()[1], all);
  world.despawn(b);
  refresh();
  assert.deepEqual(shown(), [
    [a, c],
    [a, c],
  ]);
});

reactTest('the first of no matches is no entity', ({ world, hook, refresh }) => {
  const shown = hook(() => {
    const [first] = useQuery(Health);
    return [useComponent(first, Health), useRelated(first, Children), useComponent(null, Health)];
  });
  assert.deepEqual(shown(), [undefined, [], undefined]);
  const child = world.spawn(ChildOf({ target: world.spawn(Health({ points: 2 })) }));
  refresh();
  assert.deepEqual(shown(), [{ points: 2 }, [child], undefined]);
});

reactTest('a reading hook never makes the world meet a component, and follows it once it has', (scene) => {
  const { world, hook, refresh } = scene;
  const [A, B, C] = tags(3);
  const queries = [[A], [Without(B)], [AnyOf(B, C)], [A, Without(C), AllowDisabled], [Disabled], []];
  const entity = world.spawn();
  const shown = hook(() => [useComponent(entity, C), useRelated(entity, Children), queries.map((q) => useQuery(...q))]);
  refresh();
  assert.deepEqual(shown(), [undefined, [], [[], [entity], [], [], [], [entity]]]);
  const twin = new World({ capacity: 1024 });
  twin.spawn();
  [[A], [A, B], [A, Disabled], [A, C]].forEach((parts, k) => {
    world.spawn(...parts);
    twin.spawn(...parts);
    refresh();
    assert.equal(coreOf(world).stores.length, k + 1);
    assert.deepEqual(
      shown()[2],
      queries.map((terms) => [...twin.query(...terms)]),
    );
  });
});

reactTest('related entities come in link order, and pairs are related entities', ({ world, hook, refresh }) => {
  const Holds = ecs.pair('Holds', { count: ecs.u8 });
  const [parent, a, b] = spawnMany(world, 3);
  const shown = hook(() => [useRelated(parent, Children), useRelated(parent, Holds.outgoing)]);
  const [none] = shown();
  world.insert(b, ChildOf({ target: parent }));
  world.insert(a, ChildOf({ target: parent }));
  refresh();
  const [children] = shown();
  const pair = ecs.connect(world, parent, Holds, a);
  refresh();
  assert.deepEqual(shown(), [[b, a], [pair]]);
  assert.equal(shown()[0], children);
  world.insert(b, ChildOf({ target: a }));
  world.insert(b, ChildOf({ target: parent }));
  refresh();
  assert.deepEqual(shown()[0], [a, b]);
  world.despawn(parent);
  world.spawn(ChildOf({ target: world.spawn() }));
  refresh();
  assert.ok(shown().every((list) => list === none));
});

reactTest('a resource renders only for what is selected, and may be swapped', ({ world, hook, refresh }) => {
  let renders = 0;
  const points = hook(() => ++renders && useResource(Score, (score) => score.points));
  refresh();
  renders = 0;
  world.resource(Score).lives--;
  refresh();
  assert.equal(renders, 0);
  world.resource(Score).points = 5;
  refresh();
  assert.equal(points(), 5);
  world.insertResource(Score, { points: 9, lives: 1 });
  refresh();
  assert.equal(points(), 9);
});

reactTest('changed arguments show in the same render, and the old ones are let go', ({ world, hook, refresh }) => {
  const [Tag] = tags(1);
  const a = world.spawn(Health({ points: 1 }));
  const b = world.spawn(Health({ points: 2 }), Tag, ChildOf({ target: a }));
  const use = (entity, type, key) => () => [
    useComponent(entity, type),
    useQuery(type),
    useRelated(entity, Children),
    useResource(Score, (score) => score[key]),
  ];
  const shown = hook(use(a, Health, 'points'));
  const before = held(world);
  assert.deepEqual(shown(), [{ points: 1 }, [a, b], [b], 0]);
  assert.deepEqual(hook(use(b, Tag, 'lives'))(), [{}, [b], [], 3]);
  assert.deepEqual(hook(use(b, Health, 'lives'))()[0], { points: 2 });
  world.set(b, Health, { points: 3 });
  refresh();
  assert.deepEqual([shown()[0], held(world)], [{ points: 3 }, before]);
});

reactTest('an observer hears once, calls the latest function, and ends with its component', (scene) => {
  const { world, hook, show } = scene;
  const [Tag] = tags(1);
  const heard = [];
  const use = (type, name) => () => useObserver(onAdd(type), () => heard.push(name));
  hook(use(Health, 'first'));
  world.observe(onAdd(Health), () => heard.push('other'));
  hook(use(Health, 'second'));
  world.spawn(Health);
  assert.deepEqual(heard.splice(0), ['second', 'other']);
  hook(use(Tag, 'third'));
  world.spawn(Health);
  world.spawn(Tag);
  show();
  world.spawn(Tag);
  assert.deepEqual(heard, ['other', 'third']);
});

reactTest("an observer hears what the effects of its component's children do as they mount", ({ world, show }) => {
  const heard = new Set();
  const spawned = [];
  const Child = () => {
    // Once each, though StrictMode runs them twice.
    const spawn = () => void (spawned.length < 2 && spawned.push(world.spawn(Health)));
    useLayoutEffect(spawn, []);
    useEffect(spawn, []);
    return null;
  };
  const Parent = () => {
    useObserver(onAdd(Health), (_, { entity }) => heard.add(entity));
    return h(Child);
  };
  show(h(Parent));
  show();
  world.spawn(Health);
  assert.deepEqual([...heard], spawned);
});

reactTest("an observer of events, of one entity's, and of a dead one's", ({ world, hook }) => {
  const Hit = ecs.event('Hit', { damage: ecs.u8 });
  const [a, b] = spawnMany(world, 2);
  const heard = [];
  const use = (entity) => () => useObserver(Hit, (_, { data }) => heard.push(data.damage), { entity });
  const hitBoth = () => [a, b].map((entity, k) => world.trigger(Hit({ damage: k }), entity));
  for (const entity of [undefined, b, ecs.NO_ENTITY]) {
    hook(use(entity));
    hitBoth();
  }
  assert.deepEqual(heard, [0, 1, 1]);
});

reactTest("an observer of one entity's outlives a restore to before it mounted", ({ world, hook }) => {
  const Hit = ecs.event('Hit', { damage: ecs.u8 }, { bubbles: ChildOf });
  const past = timeline(world, { frames: 2, components: [Health, ChildOf] });
  const [a, b, other] = spawnMany(world, 3, Health);
  const child = world.spawn(ChildOf({ target: a }));
  past.checkpoint(0);
  for (const [entity, wanted] of [
    [a, [0, 3]],
    [b, [1]],
    [ecs.NO_ENTITY, []],
  ]) {
    const heard = [];
    world.despawn(b);
    hook(() => useObserver(Hit, (_, { data }) => heard.push(data.damage), { entity }));
    past.restore(0);
    for (const [damage, target] of [a, b, other, child, ecs.NO_ENTITY].entries())
      world.trigger(Hit({ damage }), target);
    assert.deepEqual(heard, wanted);
  }
});

reactTest('two worlds, nested and swapped, keep apart', ({ world, bare, Row, refresh, text }) => {
  const other = new World({ capacity: 1024 });
  const [entity, same] = [world, other].map((each, k) => each.spawn(Health({ points: k })));
  assert.equal(entity, same);
  const Name = () => (useWorld() === world ? 'ours' : 'theirs');
  const inside = (which, ...more) => h(WorldProvider, { world: which }, h(Name), h(Row, { entity }), ...more);
  bare(inside(world, inside(other)));
  assert.deepEqual([text(), frames.size], ['ours[0]theirs[1]', 2]);
  world.set(entity, Health, { points: 5 });
  other.set(entity, Health, { points: 6 });
  refresh(other);
  assert.equal(text(), 'ours[0]theirs[6]');
  bare(inside(world, inside(world)));
  act(runFrame);
  assert.deepEqual([text(), frames.size, held(other)], ['ours[5]ours[5]', 1, 0]);
});

reactTest('the provider refreshes at each animation frame', ({ world, show, Row, text }) => {
  const entity = world.spawn(Health);
  show(h(Row, { entity }));
  for (const points of [1, 2]) {
    world.set(entity, Health, { points });
    act(runFrame);
    assert.equal(text(), `[${points}]`);
  }
});

reactTest('a server renders the world as it is, and holds on to nothing', ({ world, Row }) => {
  const parent = world.spawn(Health({ points: 4 }));
  world.spawn(ChildOf({ target: parent }));
  const Page = () => {
    useObserver(onAdd(Health), () => assert.fail());
    const summary = `${useRelated(parent, Children).length} child, ${useResource(Score, (score) => score.lives)} lives`;
    return h('p', { title: summary }, ...useQuery(Health).map((entity) => h(Row, { entity })));
  };
  assert.equal(renderToString(h(WorldProvider, { world }, h(Page))), '<p title="1 child, 3 lives">[4]</p>');
  world.spawn(Health);
  assert.deepEqual([held(world), frames.size], [0, 0]);
});

reactTest('wrong arguments are refused by name', ({ world }) => {
  const entity = world.spawn();
  const render = (use) => () => renderToString(h(WorldProvider, { world }, h(use)));
  const wrong = [
    [() => useQuery(ecs.Changed(Health)), /neither Added nor Changed/],
    [() => useQuery(AnyOf(Health, ecs.Added(Health))), /neither Added nor Changed/],
    [() => useComponent('hero', Health), /An entity/],
    [() => useQuery(world.query(ecs.Changed(Health))), /neither Added nor Changed/],
    [() => useQuery(ecs.byDepth(world.query(ecs.Added(Health)), ChildOf)), /neither Added nor Changed/],
    [() => useQuery(ecs.sorted(new World().query(Health), Health, 'points')), /this world/],
    [() => useComponent(entity, Health({ points: 1 })), /A component/],
    [() => useRelated(entity, ChildOf), /a backlink/],
    [() => useResource(Score), /selector/],
    [() => useResource(Health, () => 1), /A resource/],
    [() => useResource(Score, ({ lives }) => ({ lives })), /useResource\(Score\).*must not make an object/],
    [() => useObserver(onAdd(Health)), /An observer/],
    [() => useObserver(onAdd(Health), () => {}, { entty: entity }), /entty/],
  ];
  for (const [use, message] of wrong) refused(render(use), 'BAD_ARGUMENT', message);
  refused(() => renderToString(h(() => useQuery())), 'NO_PROVIDER', /useQuery.*WorldProvider/);
  refused(() => renderToString(h(WorldProvider, { world: new ecs.App() })), 'BAD_ARGUMENT', /a World/);
});

reactTest(
  'a selector that throws reaches its own boundary, and the rest still refresh',
  ({ world, show, Row, refresh, text }) => {
    const Level = resource('Level');
    const entity = world.spawn(Health);
    const Name = () => useResource(Level, (level) => level.name);
    world.insertResource(Level, { name: 'moon' });
    show(h(Boundary, null, h(Name)), h(Row, { entity }));
    refresh();
    world.removeResource(Level);
    world.set(entity, Health, { points: 1 });
    refresh();
    assert.match(text(), /^MISSING_RESOURCE: .*\[1\]$/);
  },
  CAUGHT,
);
