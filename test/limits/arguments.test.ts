// Every argument of every call is replaced in turn by each odd value. The call must work or throw an EcsError.
import assert from 'node:assert/strict';
import * as ecs from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { refused, worldTest } from '../support/worlds.js';

const { component, ChildOf, Children, Changed, Added, f32, vec, str, World, EcsError } = ecs;
const P = component('P', { x: f32, list: vec(f32, 2), text: str });
const Tag = component('Tag');
const Ping = ecs.event('Ping', { x: f32 });
const Score = ecs.resource('Score', () => 0);
const nothing = () => {};
const ODD = [undefined, null, true, -1, 1.5, Number.NaN, 2 ** 40, 5n, 'text', Symbol('odd'), {}, [], [1n, 2n]];
ODD.push(Object.create(null), nothing, Tag, P({ x: 1 }), Ping, Score, ecs.Without(Tag), { count: 1 }, { fill: 1 });

function callsOf(world, e) {
  const on = (target, name, ...args) => [name, (...given) => target[name](...given), ...args];
  const query = world.query(P);
  const fields = ecs.accessors(world, P);
  return [
    ...[world, world.commands].flatMap((target) => [
      on(target, 'spawn', P, Tag),
      on(target, 'insert', e, P),
      on(target, 'insert', e, P, Tag),
      on(target, 'insertIfNew', e, Tag),
      on(target, 'remove', e, Tag),
      on(target, 'despawn', e),
      on(target, 'trigger', Ping, e),
    ]),
    on(world.commands, 'run', nothing),
    on(world, 'spawnBatch', 2, P, nothing),
    on(world, 'despawnAll', query),
    on(world, 'registerHooks', Tag, {}),
    on(world, 'observe', Ping, nothing, {}),
    on(world, 'isAlive', e),
    on(world, 'has', e, P),
    on(world, 'get', e, P),
    on(world, 'set', e, P, { x: 1 }),
    on(world, 'markChanged', e, P),
    on(world, 'columns', P),
    on(world, 'slotOf', e),
    on(world, 'entityAt', 0),
    on(world, 'query', P),
    on(world, 'resource', Score),
    on(world, 'hasResource', Score),
    on(world, 'insertResource', Score, 1),
    on(world, 'removeResource', Score),
    on(query, 'has', e),
    on(world.query(Changed(P)), 'has', e),
    on(query, 'each', nothing),
    on(fields.x, 'set', e, 1),
    on(fields.text, 'set', e, ''),
    on(fields.list, 'set', e, 0, 1),
    on(fields.list, 'get', e, 0),
    on(ecs, 'accessors', world, P),
    on(ecs, 'insertAll', world, query, Tag),
    on(ecs, 'removeAll', world, query, Tag),
    on(ecs, 'related', world, e, Children),
    on(ecs, 'eachRelated', world, e, Children, nothing),
    on(ecs, 'component', 'C', {}, {}),
    on(ecs, 'event', 'E', {}, {}),
    on(ecs, 'relationship', 'A', 'B', {}),
    on(ecs, 'resource', 'R', nothing),
    on(ecs, 'vec', f32, 2),
    on(f32, 'default', 1),
    on(vec(f32, 2), 'default', [1, 2]),
    ...['ref', 'draft', 'bundle', 'Without', 'AnyOf', 'Added', 'Changed', 'onAdd', 'onEnter'].map((name) =>
      on(ecs, name, P),
    ),
    ['values', (x, list, text) => world.spawn(P({ x, list, text })), 1, [1, 2], ''],
    ['set values', (x, list, text) => world.set(e, P, { x, list, text }), 1, [1, 2], ''],
    ['a link', (target) => world.spawn(ChildOf({ target })), e],
    ['a scope', (entity) => world.observe(Ping, nothing, { entity }), e],
    ['a list', (slots, count, slot) => world.despawnAll({ slots: slots ?? [slot], count }), undefined, 1, 0],
  ];
}

for (const debug of [false, true]) {
  test(`no argument gets a raw error or harms the world (debug: ${debug})`, () => {
    const { warn } = console;
    console.warn = nothing;
    const world = new World({ capacity: 64, memory: 'plain', debug });
    const raw = [];
    for (const [index, [name, , ...good]] of callsOf(world, 0).entries()) {
      for (let at = 0; at < good.length; at++) {
        for (const odd of ODD) {
          const [, call, ...args] = callsOf(world, world.spawn(P))[index];
          args[at] = odd;
          try {
            call(...args);
            world.flush();
          } catch (error) {
            if (!(error instanceof EcsError) || error.code === 'CALLBACK_FAILED') raw.push(`${name} ${at}: ${error}`);
          }
          world.despawnAll();
        }
      }
      audit(world);
    }
    console.warn = warn;
    assert.deepEqual([...new Set(raw)], []);
  });
}

worldTest('a number that is no handle is not queued as the handle beside it', ({ world }) => {
  const e = world.spawn(P);
  for (const near of [e + 0.5, e + 2 ** 32, BigInt(e)]) {
    refused(() => world.commands.despawn(near), 'BAD_ARGUMENT', /handle/);
    refused(() => world.commands.insert(near, Tag), 'BAD_ARGUMENT');
    refused(() => world.trigger(Ping, near), 'BAD_ARGUMENT');
  }
  refused(() => world.isAlive(BigInt(e)), 'BAD_ARGUMENT', /\dn\b/);
  world.flush();
  assert.ok(world.isAlive(e) && !world.has(e, Tag));
});

worldTest('an argument that would be ignored is refused, and named', ({ world }) => {
  const e = world.spawn(P({ x: 1 }));
  refused(() => Changed(P, Tag), 'BAD_ARGUMENT', /term of its own/);
  refused(() => Added(P, Tag), 'BAD_ARGUMENT');
  refused(() => world.has(e, P, Tag), 'BAD_ARGUMENT', /Tag/);
  refused(() => world.markChanged(e, P, Tag), 'BAD_ARGUMENT', /Tag/);
  refused(() => world.set(e, P, P({ x: 5 })), 'BAD_ARGUMENT', /a value of P/);
  refused(() => P(P({ x: 5 })), 'BAD_ARGUMENT');
  refused(() => world.query(ChildOf({ target: e })), 'BAD_ARGUMENT', /bare.*a value of ChildOf/);
  refused(() => ecs.removeAll(world.commands, world.query(P), P), 'BAD_ARGUMENT', /World/);
  refused(() => world.commands.run(Tag), 'BAD_ARGUMENT');
  refused(() => world.set(e, P, { x: 2, list: [1n, 2n] }), 'BAD_VALUE', /P\.list/);
  assert.equal(world.get(e, P).x, 1);
  assert.equal(world.query(...[P].map(Changed)).count(), 1);
});

worldTest(
  'debug lets legal code work, and shows the misspelt field',
  ({ world }) => {
    const copies = [];
    world.observe(ecs.onEnter(P), (_, context) => void copies.push(structuredClone(context)));
    const entity = world.spawn(P({ x: 2 }));
    assert.deepEqual(copies, [{ entity, slot: 0, loading: false }]);
    assert.deepEqual(structuredClone(world.get(entity, P)), { x: 2, list: new Float32Array(2), text: '' });
    refused(() => world.spawn(P({ hpp: 1 })), 'BAD_VALUE', /hpp.*no such field, but got 1/);
  },
  { debug: true },
);

test('an array of terms is told to be spread', () => {
  refused(() => new World({ capacity: 8 }).query([P, Tag]), 'BAD_ARGUMENT', /one by one/);
});

test.run();
