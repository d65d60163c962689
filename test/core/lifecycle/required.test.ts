import assert from 'node:assert/strict';
import { bundle, component, draft, f64, ref } from 'hookwright';
import { test } from 'uvu';
import { refused, worldTest } from '../../support/worlds.js';

const logging =
  (log) =>
  (name, ...requires) =>
    component(name, {}, { requires, onAdd: () => log(name), onRemove: () => log(`-${name}`) });
const needing = (name, ...requires) => component(name, {}, { requires });
const X = component('X', { v: f64 });

worldTest('required components follow the listed ones, deepest first', ({ world, log, take }) => {
  const define = logging(log);
  const Z = define('Z');
  const Top = define('Top', define('Y', Z), define('W'));
  const e = world.spawn(Top, define('V'));
  assert.equal(take(), 'Top V Z Y W');
  world.remove(e, Z);
  assert.equal(take(), '-Z');
  world.insertIfNew(e, Top);
  assert.equal(take(), 'Z');
});

worldTest('several requirements come in the order declared, each once', ({ world, log, take }) => {
  const define = logging(log);
  const [D, C, B] = [define('D'), define('C'), define('B')];
  world.spawn(define('A', B, C, D), define('E', D, B));
  assert.equal(take(), 'A E B C D');
});

worldTest('a world meets a component before those that it requires', ({ world, log, take }) => {
  const define = logging(log);
  const e = world.spawn(define('A', define('B', define('C')), define('D')));
  take();
  world.despawn(e);
  assert.equal(take(), '-A -B -C -D');
});

worldTest('a present requirement is untouched and gets no phase', ({ world, traced, take }) => {
  const B = traced('B');
  const e = world.spawn(B({ v: 1 }));
  take();
  world.insert(e, needing('A', B({ v: 2 })));
  assert.equal(take(), '');
  assert.equal(world.get(e, B).v, 1);
});

worldTest('an overwrite brings a missing requirement back', ({ world, traced, take }) => {
  const B = traced('B');
  const A = traced('A', { requires: [B({ v: 4 })] });
  const e = world.spawn(A);
  world.remove(e, B);
  take();
  world.insert(e, A);
  assert.equal(take(), 'O.rep(A) H.rep(A) H.add(B) O.add(B) H.ins(B) H.ins(A) O.ins(B) O.ins(A)');
  assert.equal(world.get(e, B).v, 4);
});

worldTest('a listed value beats a required one, wherever it is listed', ({ world }) => {
  const A = needing('A', X({ v: 1 }));
  const entities = [
    world.spawn(A, X({ v: 2 })),
    world.spawn(X({ v: 2 }), A),
    world.spawn(bundle(A), X({ v: 2 })),
    world.spawn(X({ v: 2 }), bundle(A)),
    world.commands.spawn(X({ v: 2 }), bundle(A)),
  ];
  world.flush();
  for (const e of entities) assert.equal(world.get(e, X).v, 2);
});

worldTest('the leftmost branch gives the value, not the shallowest', ({ world }) => {
  const Root = needing('Root', needing('Left', needing('Deep', X({ v: 5 }))), needing('Right', X({ v: 1 })));
  assert.equal(world.get(world.spawn(Root), X).v, 5);
});

worldTest('a direct requirement beats an inherited one', ({ world }) => {
  const Root = needing('Root', needing('Left', X({ v: 1 })), X({ v: 2 }));
  assert.equal(world.get(world.spawn(Root), X).v, 2);
});

worldTest('the first listed component that needs a value gives it', ({ world }) => {
  const P = needing('P', needing('M', X({ v: 1 })));
  const Q = needing('Q', X({ v: 2 }));
  assert.equal(world.get(world.spawn(P, Q), X).v, 1);
  assert.equal(world.get(world.spawn(Q, P), X).v, 2);
});

worldTest('a bundle can be required, and removing its requirer leaves it', ({ world }) => {
  const Tag = component('Tag');
  const A = needing('A', bundle(X({ v: 3 }), Tag));
  const e = world.spawn(A);
  world.remove(e, A);
  assert.deepEqual([world.get(e, X).v, world.has(e, Tag)], [3, true]);
});

worldTest('a required ref is created once per entity, and not when it is present', ({ world }) => {
  let made = 0;
  const Bag = component('Bag', { id: ref(() => ++made) });
  const A = needing('A', Bag);
  const [a, b] = [world.spawn(A), world.spawn(A)];
  world.insert(a, A);
  world.insertIfNew(b, Bag);
  assert.deepEqual([world.get(a, Bag).id, world.get(b, Bag).id, made], [1, 2, 2]);
});

worldTest('a required ref needs a value or a create', ({ world }) => {
  const Mesh = component('Mesh', { mesh: ref() });
  refused(() => needing('A', Mesh), 'BAD_VALUE', /Mesh/, /mesh/);
  assert.equal(world.get(world.spawn(needing('A', Mesh({ mesh: 'cube' }))), Mesh).mesh, 'cube');
});

worldTest('a draft in requires is read once, when the component is defined', ({ world }) => {
  const Held = component('Held', { v: f64, thing: ref() });
  const held = Object.assign(draft(Held), { v: 1, thing: 'first' });
  const types = [needing('Direct', held), needing('Bundled', bundle(held))];
  Object.assign(held, { v: 2, thing: undefined });
  for (const type of types) {
    const e = world.spawn();
    world.insert(e, type);
    world.spawn(type);
    world.spawnBatch(2, type, () => void held.v++);
  }
  const rows = [...world.query(Held)].map((e) => world.get(e, Held));
  assert.deepEqual(rows, new Array(8).fill({ v: 1, thing: 'first' }));
});

test.run();
