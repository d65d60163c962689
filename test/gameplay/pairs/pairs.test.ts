import assert from 'node:assert/strict';
import {
  bundle,
  Changed,
  ChildOf,
  Children,
  component,
  connect,
  Disabled,
  disconnect,
  draft,
  eachPair,
  insertAll,
  NO_ENTITY,
  onAdd,
  onEnter,
  onExit,
  onRemove,
  pair,
  pairOf,
  ref,
  related,
  removeAll,
  str,
  u8,
  u16,
  Without,
} from 'hookwright';
import { test } from 'uvu';
import { PHASES, refused, spawnMany, throwing, worldTest } from '../../support/worlds.js';

const Holds = pair('Holds', { count: u16 });
const Likes = pair('Likes');

function others(world, entity, side) {
  const found = [];
  eachPair(world, entity, side, (other) => found.push(other));
  return found;
}

/** A pair type whose hooks log the phase, the value, and both ends as `get` gives them. */
function logged({ log, at }) {
  const hooks = PHASES.map(([phase, key]) => [
    key,
    (world, { entity, slot, columns }) => {
      const ends = [type.source, type.target].map((link) => at(world.get(entity, link).target));
      log(`${phase}(${columns.count[slot]})${ends.join('')}`);
    },
  ]);
  const type = pair('Logged', { count: u8 }, Object.fromEntries(hooks));
  return type;
}

worldTest('two ends have one pair of a type, which a second connect overwrites', ({ world }) => {
  const [hero, gold, gem] = spawnMany(world, 3);
  const held = connect(world, hero, Holds({ count: 3 }), gold);
  connect(world, hero, Holds, gem);
  connect(world, gem, Holds, gold);
  assert.notEqual(connect(world, hero, Likes, gold), held);
  assert.equal(connect(world, hero, Holds({ count: 4 }), gold), held);
  assert.equal(world.get(held, Holds).count, 4);
  assert.equal(pairOf(world, hero, Holds, gold), held);
  assert.equal(pairOf(world, gold, Holds, hero), NO_ENTITY);
  assert.deepEqual(others(world, hero, Holds.outgoing), [gold, gem]);
  assert.deepEqual(others(world, gold, Holds.incoming), [hero, gem]);
  assert.deepEqual([...world.query(Holds.incoming)], [gold, gem]);

  disconnect(world, hero, Holds, gem);
  disconnect(world, hero, Holds, gem);
  assert.deepEqual(others(world, hero, Holds.outgoing), [gold]);
  assert.equal(world.has(gem, Holds.incoming), false);
  assert.equal(world.entityCount, 6);
});

worldTest('a pair dies with either end, and a reused slot inherits none', ({ world }) => {
  const [a, b, c] = spawnMany(world, 3);
  const pairs = [connect(world, a, Likes, b), connect(world, b, Likes, c), connect(world, b, Likes, b)];
  const aboutPair = connect(world, c, Holds, pairs[0]);
  world.despawn(b);
  assert.deepEqual(
    [...pairs, aboutPair].map((one) => world.isAlive(one)),
    [false, false, false, false],
  );
  const heir = world.spawn();
  connect(world, a, Likes, heir);
  assert.equal(pairOf(world, a, Likes, b), NO_ENTITY);
  assert.equal(pairOf(world, heir, Likes, c), NO_ENTITY);
});

const ENDINGS = {
  disconnect: (world, type, a, b) => disconnect(world, a, type, b),
  'a queued disconnect': (world, type, a, b) => disconnect(world.commands, a, type, b),
  'despawning it': (world, type) => world.despawnAll(world.query(type)),
  'despawning its source': (world, _, a) => world.despawn(a),
  'despawning its target': (world, _, __, b) => world.despawn(b),
  'removing its source link': (world, type, a, b) => world.remove(pairOf(world, a, type, b), type.source),
  'removing both links': (world, type, a, b) => world.remove(pairOf(world, a, type, b), type.source, type.target),
  'removeAll of a link': (world, type) => removeAll(world, world.query(type), type.target),
  'an observer of a removed link': (world, type, a, b) => {
    world.observe(onRemove(type.source), ({ commands }, { entity }) => commands.despawn(entity));
    world.remove(pairOf(world, a, type, b), type.source, type.target);
  },
  'removing only its component': (world, type, a, b) => world.remove(pairOf(world, a, type, b), type),
  'removing a backlink': (world, type, a) => world.remove(a, type.outgoing),
  'removing its component': (world, type) => removeAll(world, world.query(type), type),
};

for (const [how, end] of Object.entries(ENDINGS)) {
  worldTest(`a pair's hooks read both links in every phase, when it ends by ${how}`, (scene) => {
    const { world, name, take, warnings } = scene;
    const type = logged(scene);
    const [a, b] = spawnMany(world, 2);
    name({ a, b });
    const made = connect(world, a, type({ count: 1 }), b);
    connect(world, a, type({ count: 2 }), b);
    assert.equal(take(), 'add(1)@a@b ins(1)@a@b rep(1)@a@b ins(2)@a@b');
    end(world, type, a, b);
    world.flush();
    assert.equal(take(), `${how.endsWith('component') ? '' : 'des(2)@a@b '}rep(2)@a@b rem(2)@a@b`);
    assert.equal(world.isAlive(made), false);
    assert.equal(world.query(type.outgoing).count() + world.query(type.incoming).count(), 0);
    assert.deepEqual(warnings, []);
  });
}

worldTest('a pair is found from its first hook to its last, and its ends hear of their backlinks', (scene) => {
  const { world, log, take, name, watch } = scene;
  const [a, b] = spawnMany(world, 2);
  name({ a, b });
  const look = (_, { entity }) =>
    log(`${pairOf(world, a, type, b) === entity} ${others(world, a, type.outgoing).length}`);
  const type = pair('Sees', {}, { onAdd: look, onRemove: look });
  watch(type.incoming);
  connect(world, a, type, b);
  assert.equal(take(), 'true 1 O.add(Sees.incoming)@b O.ins(Sees.incoming)@b');
  disconnect(world, a, type, b);
  assert.equal(take(), 'true 0 O.rep(Sees.incoming)@b O.rem(Sees.incoming)@b');

  world.observe(onEnter(Likes.outgoing, Likes.incoming), () => log('both'));
  connect(world, a, Likes, a);
  assert.equal(take(), 'both');
});

worldTest('an end stops matching `Without` of a backlink when it gains one', ({ world, log, take, name, at }) => {
  const Thing = component('Thing');
  const [a, b, c] = spawnMany(world, 3, Thing);
  name({ a, b, c });
  for (const side of [Likes.outgoing, Likes.incoming]) {
    world.observe(onExit(Thing, Without(side)), (_, { entity }) => log(`${side.name}${at(entity)}`));
  }
  connect(world, a, Likes, b);
  connect(world.commands, a, Likes, c);
  world.flush();
  assert.equal(take(), 'Likes.outgoing@a Likes.incoming@b Likes.incoming@c');
  const d = world.spawn(Thing);
  name({ d });
  connect(world, d, Likes, d);
  assert.equal(take(), 'Likes.outgoing@d Likes.incoming@d');
});

worldTest('a pair with no hook goes with its component, and its links are heard to leave once', (scene) => {
  const { world, watch, take, name } = scene;
  const [a, b] = spawnMany(world, 2);
  const first = connect(world, a, Likes, b);
  world.remove(first, Likes);
  assert.equal(world.isAlive(first), false);
  const second = connect(world, a, Likes, b);
  name({ second });
  watch(Likes.source);
  world.remove(second, Likes.source);
  assert.deepEqual([take(), world.entityCount], ['O.rep(Likes.source)@second O.rem(Likes.source)@second', 2]);
});

worldTest('queued calls copy their values, keep their order, and skip dead ends', ({ world, warnings }) => {
  const { commands } = world;
  const [a, dead] = spawnMany(world, 2);
  const b = commands.spawn();
  const holds = draft(Holds);
  connect(commands, a, holds, b);
  disconnect(commands, a, Holds, b);
  holds.count = 7;
  connect(commands, a, holds, b);
  holds.count = 8;
  connect(commands, dead, holds, a);
  connect(commands, a, holds, dead);
  disconnect(commands, dead, Holds, a);
  world.despawn(dead);
  assert.equal(pairOf(world, a, Holds, b), NO_ENTITY);
  world.flush();
  assert.equal(world.get(pairOf(world, a, Holds, b), Holds).count, 7);
  assert.deepEqual(warnings, [
    { code: 'DEAD_ENTITY', entity: dead, component: Holds },
    { code: 'DEAD_TARGET', entity: a, component: Holds },
  ]);
});

worldTest('a pair takes requirements, bundles, objects and change marks', ({ world }) => {
  const Worn = component('Worn');
  const Note = component('Note', { text: str });
  const Owns = pair('Owns', { log: ref(() => []), by: ref() }, { requires: [Worn] });
  const [a, b] = spawnMany(world, 2);
  const changed = world.query(Changed(Owns));
  refused(() => connect(world, a, Owns, b), 'BAD_VALUE', /Owns.by/);
  refused(() => connect(world.commands, a, Owns, b), 'BAD_VALUE', /Owns.by/);
  connect(world.commands, a, bundle(Note({ text: 'gift' }), Owns({ by: 'aunt' })), b);
  world.flush();
  const owns = world.query(Worn).single();
  assert.deepEqual([world.get(owns, Owns), world.get(owns, Note)], [{ log: [], by: 'aunt' }, { text: 'gift' }]);
  assert.deepEqual([...changed], [owns]);
  connect(world, a, Owns({ by: 'uncle' }), b);
  assert.deepEqual([...changed], [owns]);
  world.insert(owns, Disabled);
  assert.deepEqual(others(world, a, Owns.outgoing), [b]);
});

worldTest('eachPair is safe under any change', ({ world }) => {
  const [hero, a, b, c, d] = spawnMany(world, 5);
  for (const item of [a, b, c]) connect(world, hero, Holds, item);
  const seen = [];
  eachPair(world, hero, Holds.outgoing, (item, held, slot) => {
    seen.push(item);
    assert.equal(world.slotOf(held), slot);
    disconnect(world, hero, Holds, b);
    connect(world, hero, Holds, d);
  });
  assert.deepEqual(seen, [a, c]);
  assert.equal(related(world, hero, Holds.outgoing).length, 3);
});

worldTest('only connect puts the components of a pair on an entity', ({ world }) => {
  const [a, b] = spawnMany(world, 2);
  const held = connect(world, a, Holds, b);
  for (const part of [Holds, Holds.source({ target: a }), Holds.target({ target: a })]) {
    refused(() => world.spawn(part), 'BAD_ARGUMENT', /connect/);
    refused(() => world.spawnBatch(2, part), 'BAD_ARGUMENT', /connect/);
    refused(() => world.insert(held, part), 'BAD_ARGUMENT', /connect/);
    refused(() => world.commands.insert(a, part), 'BAD_ARGUMENT', /connect/);
    refused(() => insertAll(world, world.query(), part), 'BAD_ARGUMENT', /connect/);
    refused(() => component('Needs', {}, { requires: [part] }), 'BAD_ARGUMENT', /connect/);
  }
  refused(() => world.insert(b, Holds.outgoing), 'BACKLINK_INSERT', /Connect/);
  assert.equal(world.entityCount, 3);
});

worldTest('bad arguments are refused, and change nothing', ({ world, create }) => {
  const [a, dead] = spawnMany(world, 2);
  world.despawn(dead);
  refused(() => connect(world, a, Holds, dead), 'DEAD_ENTITY', /connect/);
  refused(() => connect(world, dead, Holds, a), 'DEAD_ENTITY', /connect/);
  for (const to of [world, world.commands]) {
    for (const value of [ChildOf, Holds.source, bundle(), bundle(Holds, Likes), bundle(Holds, Children), 5]) {
      refused(() => connect(to, a, value, a), 'BAD_ARGUMENT');
    }
    refused(() => connect(to, a, Holds), 'BAD_ARGUMENT', /entity/);
    refused(() => disconnect(to, a, Holds, 'b'), 'BAD_ARGUMENT', /entity/);
    refused(() => disconnect(to, a, Holds.target, a), 'BAD_ARGUMENT', /pair\(\)/);
  }
  refused(() => connect({}, a, Holds, a), 'BAD_ARGUMENT', /commands/);
  refused(() => pairOf(world, a, ChildOf, a), 'BAD_ARGUMENT', /pair\(\)/);
  refused(() => pairOf(world, a, Holds), 'BAD_ARGUMENT', /entity/);
  for (const side of [Holds, Holds.source, Children])
    refused(() => eachPair(world, a, side, () => {}), 'BAD_ARGUMENT', /outgoing/);
  refused(() => eachPair(world, a, Holds.outgoing), 'BAD_ARGUMENT', /visitor/);
  world.flush();
  assert.equal(world.entityCount, 1);

  const strict = create({ debug: true });
  const b = strict.spawn();
  refused(() => connect(strict, b, Holds({ count: -1 }), b), 'BAD_VALUE');
  refused(() => connect(strict.commands, b, Holds({ cuont: 1 }), b), 'BAD_VALUE');
  assert.equal(strict.entityCount, 1);
});

worldTest('in a callback, a direct call is refused and a queued one works', ({ world }) => {
  const [a, b] = spawnMany(world, 2);
  world.observe(onAdd(Likes), () => {
    refused(() => connect(world, b, Holds, a), 'STRUCTURAL_IN_CALLBACK', /connect/);
    refused(() => disconnect(world, a, Likes, b), 'STRUCTURAL_IN_CALLBACK', /disconnect/);
    connect(world.commands, b, Likes, a);
  });
  connect(world, a, Likes, b);
  assert.equal(world.query(Likes).count(), 2);
});

worldTest('a full world refuses a new pair, and still overwrites an old one', ({ create }) => {
  const world = create({ capacity: 3 });
  const [a, b] = spawnMany(world, 2);
  const held = connect(world, a, Holds, b);
  refused(() => connect(world, b, Holds, a), 'WORLD_FULL', /each pair takes one/);
  connect(world.commands, b, Holds, a);
  connect(world.commands, a, Holds({ count: 2 }), b);
  refused(() => world.flush(), 'WORLD_FULL');
  assert.equal(world.get(held, Holds).count, 2);
  assert.equal(world.has(b, Holds.outgoing), false);
});

worldTest('a hook that throws leaves a whole pair, and a create that throws leaves none', ({ world }) => {
  const [a, b] = spawnMany(world, 2);
  world.observe(onAdd(Likes), throwing());
  world.observe(onRemove(Likes), throwing());
  assert.equal(refused(() => connect(world, a, Likes, b), 'CALLBACK_FAILED').entity, pairOf(world, a, Likes, b));
  refused(() => disconnect(world, a, Likes, b), 'CALLBACK_FAILED');
  refused(() => connect(world, a, pair('Made', { it: ref(throwing()) }), b), 'CALLBACK_FAILED');
  assert.equal(world.entityCount, 2);
});

worldTest('the lookup stays exact as it grows to fill the world', ({ world }) => {
  const ends = spawnMany(world, 31);
  const made = ends.map((a) => ends.map((b) => connect(world, a, Likes, b)));
  for (let k = 0; k < 31; k += 2) disconnect(world, ends[k], Likes, ends[k]);
  for (let k = 0; k < 31; k += 2) made[k][k] = NO_ENTITY;
  assert.deepEqual(
    ends.map((a) => ends.map((b) => pairOf(world, a, Likes, b))),
    made,
  );
});

worldTest('the lookup stays exact for a source with many pairs, as they go in any order', ({ world }) => {
  const [hub, ...ends] = spawnMany(world, 401);
  const made = ends.map((end) => connect(world, hub, Likes, end));
  for (let step = 0; step < 400; step++) {
    const k = (step * 7) % 400;
    disconnect(world, hub, Likes, ends[k]);
    made[k] = NO_ENTITY;
    if (step % 57 === 0)
      assert.deepEqual(
        ends.map((end) => pairOf(world, hub, Likes, end)),
        made,
      );
  }
  assert.equal(world.entityCount, 401);
});

test.run();
