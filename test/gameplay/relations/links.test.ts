import assert from 'node:assert/strict';
import {
  bundle,
  ChildOf,
  Children,
  component,
  eachRelated,
  NO_ENTITY,
  onDespawn,
  related,
  relationship,
  World,
} from 'hookwright';
import { test } from 'uvu';
import { PHASES, refused, spawnMany, tags, worldTest } from '../../support/worlds.js';

const under = (target) => ChildOf({ target });
const childrenOf = (world, parent) => related(world, parent, Children);
const Tag = component('Tag');

function watchFamily({ watch }) {
  watch(ChildOf);
  watch(Children);
}

worldTest('linking is queued, and unlinking is immediate', ({ world, log, take }) => {
  const [p, c] = spawnMany(world, 2);
  for (const type of [ChildOf, Children]) {
    for (const [phase, , on] of PHASES) {
      world.observe(on(type), () => log(`${phase}(${type.name}):${childrenOf(world, p).length}`));
    }
  }
  world.insert(c, under(p));
  assert.equal(take(), 'add(ChildOf):0 ins(ChildOf):0 add(Children):1 ins(Children):1');
  const second = world.spawn(under(p));
  assert.equal(take(), 'add(ChildOf):1 ins(ChildOf):1');
  world.remove(second, ChildOf);
  assert.equal(take(), 'rep(ChildOf):2 rem(ChildOf):1');
  world.remove(c, ChildOf);
  assert.equal(take(), 'rep(ChildOf):1 rem(ChildOf):0 rep(Children):0 rem(Children):0');
  assert.equal(world.has(p, Children), false);
});

worldTest('re-parenting cleans up the old parent before it joins the new', (scene) => {
  const { world, name, take } = scene;
  const [p, q] = spawnMany(world, 2);
  const c = world.spawn(under(p));
  name({ p, q, c });
  watchFamily(scene);
  const move = (from, to) =>
    `O.rep(ChildOf)@c O.ins(ChildOf)@c O.rep(Children)@${from} O.rem(Children)@${from} ` +
    `O.add(Children)@${to} O.ins(Children)@${to}`;
  world.insert(c, under(q));
  assert.equal(take(), move('p', 'q'));
  assert.deepEqual([childrenOf(world, p), childrenOf(world, q), world.get(c, ChildOf)], [[], [c], { target: q }]);
  world.insert(c, under(q));
  assert.equal(take(), move('q', 'q'));
  const d = world.spawn(under(q));
  take();
  world.insert(c, under(q));
  assert.equal(take(), 'O.rep(ChildOf)@c O.ins(ChildOf)@c');
  assert.deepEqual(childrenOf(world, q), [d, c]);
});

worldTest('a link to the very first entity can be replaced like any other', ({ world }) => {
  const [first, second, child] = spawnMany(world, 3);
  world.insert(child, under(first));
  world.insert(child, under(second));
  world.despawn(first);
  assert.deepEqual(childrenOf(world, second), [child]);
});

worldTest('children stay in link order when the first, a middle or the last goes', ({ world }) => {
  const p = world.spawn();
  const [a, b, c, d, e] = spawnMany(world, 5);
  for (const child of [e, a, d, b, c]) world.insert(child, under(p));
  world.remove(c, ChildOf);
  assert.deepEqual(childrenOf(world, p), [e, a, d, b]);
  world.despawn(d);
  world.despawn(e);
  world.insert(c, under(p));
  const visited = [];
  eachRelated(world, p, Children, (entity, slot) => visited.push([entity, slot]));
  assert.deepEqual(
    visited,
    [a, b, c].map((child) => [child, world.slotOf(child)]),
  );
});

worldTest('eachRelated survives changes to the list, and nests', ({ world }) => {
  const [p, q] = spawnMany(world, 2);
  const [a, b, c, d] = spawnMany(world, 4, under(p));
  const visited = [];
  eachRelated(world, p, Children, (child) => {
    visited.push(child);
    if (child === a) world.despawn(b);
    world.insert(child, under(q));
    eachRelated(world, q, Children, () => {});
  });
  assert.deepEqual(
    [visited, childrenOf(world, q)],
    [
      [a, c, d],
      [a, c, d],
    ],
  );
});

worldTest('a link to itself or to a dead entity is removed again and reported', (scene) => {
  const { world, warnings, take } = scene;
  const [entity, dead] = spawnMany(world, 2);
  world.despawn(dead);
  world.spawn();
  watchFamily(scene);
  for (const target of [entity, dead, NO_ENTITY]) {
    const code = target === entity ? 'SELF_LINK' : 'DEAD_TARGET';
    world.insert(entity, under(target));
    assert.equal(take(), 'O.add(ChildOf) O.ins(ChildOf) O.rep(ChildOf) O.rem(ChildOf)');
    assert.deepEqual(warnings.splice(0), [{ code, entity, component: ChildOf }]);
    assert.deepEqual([world.isAlive(entity), world.has(entity, ChildOf)], [true, false]);
  }
});

worldTest('a link that would close a cycle of parents is removed and reported', ({ world, warnings }) => {
  const root = world.spawn();
  const middle = world.spawn(under(root));
  const leaf = world.spawn(under(middle));
  world.insert(root, under(leaf));
  assert.deepEqual([world.has(root, ChildOf), world.has(leaf, Children)], [false, false]);
  assert.deepEqual(warnings, [{ code: 'LINK_CYCLE', entity: root, component: ChildOf }]);
  assert.deepEqual(childrenOf(world, root), [middle]);
});

worldTest('a cycle is refused even when its links wait in the queue together', ({ world, warnings }) => {
  const [a, b] = spawnMany(world, 2);
  const Early = component('Early', {}, { onAdd: ({ commands }) => commands.insert(b, under(a)) });
  world.insert(a, Early, under(b));
  assert.equal(world.query(ChildOf).count(), 1);
  assert.deepEqual(warnings, [{ code: 'LINK_CYCLE', entity: a, component: ChildOf }]);
});

worldTest('a link to a target that dies before the link runs is removed and reported', ({ world, warnings }) => {
  const parent = world.spawn();
  const Killer = component('Killer', {}, { onAdd: ({ commands }) => commands.despawn(parent) });
  const child = world.spawn(Killer, under(parent));
  assert.deepEqual([world.isAlive(child), world.has(child, ChildOf), warnings.length], [true, false, 1]);
});

worldTest('a child that goes or moves before its link runs is never listed', ({ world }) => {
  const [p, q] = spawnMany(world, 2);
  const spawnThen = (act) =>
    world.spawn(component('Early', {}, { onAdd: ({ commands }, { entity }) => act(commands, entity) }), under(p));
  spawnThen((commands, e) => commands.despawn(e));
  spawnThen((commands, e) => commands.remove(e, ChildOf));
  const moved = spawnThen((commands, e) => commands.insert(e, under(q)));
  assert.deepEqual([world.has(p, Children), childrenOf(world, q)], [false, [moved]]);
  const again = spawnThen((commands, e) => commands.insert(e, under(p)));
  assert.deepEqual(childrenOf(world, p), [again]);
});

worldTest('a tree can be queued with reserved handles, or spawned as a batch', ({ world }) => {
  const parent = world.commands.spawn();
  const children = [0, 1].map(() => world.commands.spawn(under(parent)));
  world.flush();
  world.spawnBatch(2, bundle(Tag, under(parent)), (_slot, _k, child) => children.push(child));
  assert.deepEqual(childrenOf(world, parent), children);
});

worldTest('despawn goes parent first, depth first', ({ world, traced, name, log, take }) => {
  const T = traced('T');
  const R = world.spawn(T);
  const [C1, C2] = spawnMany(world, 2, T, under(R));
  const G = world.spawn(T, under(C1));
  name({ R, C1, C2, G });
  take();
  world.observe(onDespawn(), (_, { entity }) => {
    log(`${world.entityCount}:${entity === R || world.isAlive(world.get(entity, ChildOf).target)}`);
  });
  world.despawn(R);
  const leave = (at) => ['des', 'rep', 'rem'].map((phase) => `O.${phase}(T)@${at} H.${phase}(T)@${at}`).join(' ');
  assert.equal(take(), `4:true ${leave('R')} 3:false ${leave('C1')} 2:false ${leave('G')} 1:false ${leave('C2')}`);
});

worldTest("a parent's Despawn observer queues ahead of its children, its Remove hook behind", (scene) => {
  const { world, log, later, take } = scene;
  const Parent = component('Parent', {}, { onRemove: () => later('behind') });
  const parent = world.spawn(Parent);
  world.spawn(component('Child', {}, { onDespawn: () => log('child') }), under(parent));
  world.observe(onDespawn(Parent), () => later('ahead'));
  world.despawn(parent);
  assert.equal(take(), 'ahead child behind');
});

worldTest('removing the backlink only detaches', (scene) => {
  const { world, name, take } = scene;
  const p = world.spawn();
  const [c, d] = spawnMany(world, 2, under(p));
  name({ p, c, d });
  watchFamily(scene);
  world.remove(p, Children);
  assert.equal(
    take(),
    'O.rep(Children)@p O.rem(Children)@p O.rep(ChildOf)@c O.rem(ChildOf)@c O.rep(ChildOf)@d O.rem(ChildOf)@d',
  );
  world.despawn(p);
  assert.equal(world.entityCount, 2);
});

worldTest('a link cannot be set, and a backlink cannot be inserted', ({ world }) => {
  const parent = world.spawn();
  const child = world.spawn(under(parent));
  refused(() => world.set(child, ChildOf, { target: child }), 'IMMUTABLE_COMPONENT', /ChildOf/);
  refused(() => world.insert(child, Children), 'BACKLINK_INSERT', /Children/, /ChildOf/);
  refused(() => world.spawn(bundle(Tag, Children)), 'BACKLINK_INSERT');
  refused(() => world.commands.spawn(Children), 'BACKLINK_INSERT');
  refused(() => world.spawnBatch(1, Children), 'BACKLINK_INSERT');
  assert.deepEqual([world.entityCount, Children.link], [2, ChildOf]);
});

worldTest("a user's relationship strips its sources unless it has linkedDespawn", ({ world, warnings }) => {
  const [Likes, LikedBy] = relationship('Likes', 'LikedBy');
  const [HeldBy, Holds] = relationship('HeldBy', 'Holds', { linkedDespawn: true });
  const hero = world.spawn();
  const fan = world.spawn(Likes({ target: hero }));
  const sword = world.spawn(HeldBy({ target: hero }), Likes({ target: hero }));
  world.insert(hero, Likes({ target: fan }));
  assert.deepEqual([related(world, hero, LikedBy), related(world, hero, Holds)], [[fan, sword], [sword]]);
  world.despawn(hero);
  assert.deepEqual([[...world.query()], world.has(fan, Likes), world.has(fan, LikedBy)], [[fan], false, false]);
  assert.deepEqual(warnings, []);
});

worldTest('despawnAll on a tree cleans each entity up once, and observers stay', ({ world, warnings }) => {
  const gone = [];
  world.observe(onDespawn(), (_, { entity }) => gone.push(entity));
  for (let round = 0; round < 2; round++) {
    const [leaf, root, middle] = spawnMany(world, 3);
    world.insert(middle, under(root));
    world.insert(leaf, under(middle));
    world.despawnAll();
    assert.deepEqual([gone.splice(0), world.entityCount, warnings], [[leaf, root, middle], 0, []]);
  }
});

worldTest("a reused slot inherits none of its last owner's family", ({ create }) => {
  const world = create({ capacity: 3 });
  for (let round = 0; round < 5; round++) {
    const entities = spawnMany(world, 3);
    const [parent] = entities.splice(round % 3, 1);
    assert.deepEqual(childrenOf(world, parent), []);
    for (const child of entities) world.insert(child, under(parent));
    assert.deepEqual(childrenOf(world, parent), entities);
    if (round % 2) world.despawnAll();
    else world.despawn(parent);
  }
});

test('at the limit of component types, a link is whole or refused', () => {
  const world = new World({ capacity: 4, memory: 'plain' });
  const [Likes] = relationship('Likes', 'Fans');
  const [last, ...fillers] = tags(8190);
  world.columns(ChildOf);
  for (const filler of fillers) world.columns(filler);
  const parent = world.spawn();
  refused(() => world.spawn(Likes({ target: parent })), 'TOO_MANY_COMPONENTS');
  world.columns(last);
  refused(() => world.columns(component('Extra')), 'TOO_MANY_COMPONENTS');
  world.spawn(ChildOf({ target: parent }));
  world.despawn(parent);
  assert.equal(world.entityCount, 0);
});

test.run();
