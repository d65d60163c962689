import assert from 'node:assert/strict';
import {
  bundle,
  ChildOf,
  Children,
  component,
  componentsOf,
  draft,
  entityFromNumber,
  insertAll,
  onAdd,
  ref,
  related,
  str,
  u8,
  withChildren,
} from 'hookwright';
import { audit } from 'hookwright/debug';
import { job, startPool } from 'hookwright/parallel';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { refused, spawnMany, throwing, worldTest } from '../../support/worlds.js';

const Name = component('Name', { text: str });
const Level = component('Level', { value: u8 });
const named = (text, ...children) => bundle(Name({ text }), withChildren(...children));
const SHIP = named('ship', named('left', named('gun'), named('lamp')), named('right'));
const OUTLINE = 'ship(left(gun lamp) right)';

function outline(world, entity) {
  const children = related(world, entity, Children).map((child) => outline(world, child));
  return world.get(entity, Name).text + (children.length > 0 ? `(${children.join(' ')})` : '');
}

const outlines = (world) =>
  [...world.query(Name)].filter((entity) => !world.has(entity, ChildOf)).map((root) => outline(world, root));

/** Asserts that no slot is still held. */
function fills(world) {
  world.spawnBatch(world.capacity - world.entityCount, Level);
}

/** Each gives `count` entities the part, and applies what it has queued. */
const WAYS = {
  spawn: (world, part, count) => spawnMany(world, count, part),
  'spawn of several parts': (world, part, count) => spawnMany(world, count, Level, part),
  insert: (world, part, count) => spawnMany(world, count).map((entity) => world.insert(entity, part)),
  insertIfNew: (world, part, count) => spawnMany(world, count).map((entity) => world.insertIfNew(entity, part)),
  spawnBatch: (world, part, count) => world.spawnBatch(count, part),
  init: (world, part, count) => world.spawnBatch(count, part, () => {}),
  fill: (world, part, count) => world.spawnBatch(count, part, { fill() {} }),
  insertAll(world, part, count) {
    world.spawnBatch(count, Level);
    insertAll(world, world.query(Level), part);
  },
  'commands.spawn'(world, part, count) {
    spawnMany(world.commands, count, part);
    audit(world);
    world.flush();
  },
  'commands.insert'(world, part, count) {
    for (const entity of spawnMany(world.commands, count)) world.commands.insert(entity, Level, part);
    audit(world);
    world.flush();
  },
};

for (const [way, give] of Object.entries(WAYS)) {
  worldTest(`${way} gives each entity its tree, and uses exactly its room`, ({ create, warnings }) => {
    const world = create({ capacity: 15 });
    give(world, SHIP, 3);
    assert.deepEqual(outlines(world), [OUTLINE, OUTLINE, OUTLINE]);
    assert.equal(world.entityCount, 15);
    assert.deepEqual(warnings, []);
  });

  worldTest(`${way} makes no part of a tree that does not fit`, ({ create }) => {
    const world = create({ capacity: 4 });
    refused(() => give(world, SHIP, 1), 'WORLD_FULL');
    world.flush();
    assert.equal(world.query(Name).count(), 0);
    fills(world);
  });

  worldTest(`${way} with debug checks the values of descendants first`, ({ create }) => {
    const world = create({ debug: true });
    refused(() => give(world, named('a', named('b', Level({ value: 300 }))), 1), 'BAD_VALUE', /Level.value/);
    world.flush();
    assert.equal(world.query(Name).count(), 0);
    world.despawnAll();
    give(world, SHIP, 1);
    assert.deepEqual(outlines(world), [OUTLINE]);
  });

  worldTest(`${way} gives the room back if the parent's create throws`, ({ create }) => {
    const world = create({ capacity: 16, onError() {} });
    give(world, bundle(component('Broken', { it: ref(throwing()) }), SHIP), 2);
    assert.equal(world.query(Name).count(), 0);
    fills(world);
  });
}

worldTest('a batch whose last tree does not fit spawns nothing', ({ create }) => {
  for (const way of ['spawnBatch', 'init', 'fill', 'insertAll']) {
    const world = create({ capacity: 14 });
    refused(() => WAYS[way](world, SHIP, 3), 'WORLD_FULL');
    assert.equal(world.query(Name).count(), 0);
    fills(world);
  }
});

worldTest('it leaves no component of its own, so a save needs to list none', ({ world, create }) => {
  const ship = world.spawn(SHIP);
  assert.deepEqual(componentsOf(world, ship), [Name, Children]);
  assert.deepEqual(componentsOf(world, world.spawn(withChildren())), []);
  const next = create();
  load(next, save(world, { components: [Name] }), { components: [Name] });
  assert.deepEqual(outlines(next), [OUTLINE]);
});

worldTest(
  "children spawn depth first, after their parent's hooks and what those queued",
  ({ world, log, later, take }) => {
    world.observe(onAdd(Name), (_, { slot, columns, loading }) => {
      log(`${columns.text[slot]}${loading ? '!' : ''}`);
      later('.');
    });
    world.spawn(SHIP);
    assert.equal(take(), 'ship . left . gun . lamp . right .');
  },
);

worldTest(
  'several lists add up, after the children that are there, and the parent wins over a ChildOf',
  ({ world }) => {
    const other = world.spawn();
    const ship = world.spawn(named('ship', named('a')));
    world.insert(ship, withChildren(named('b')), withChildren(bundle(named('c'), ChildOf({ target: other }))));
    assert.equal(outline(world, ship), 'ship(a b c)');
  },
);

worldTest("a hook cannot take the tree's room", ({ create }) => {
  const codes = [];
  const world = create({ capacity: 5, onError: (error) => codes.push(...error.errors.map(({ code }) => code)) });
  world.observe(onAdd(Name), ({ commands }) => commands.spawn());
  assert.equal(outline(world, world.spawn(SHIP)), OUTLINE);
  assert.deepEqual(codes, new Array(5).fill('WORLD_FULL'));
});

worldTest('a queued insert on a dead entity spawns nothing', ({ world, warnings }) => {
  const entity = world.spawn();
  world.commands.insert(entity, withChildren(SHIP));
  world.commands.insertIfNew(entityFromNumber(12345), SHIP);
  world.despawn(entity);
  refused(() => world.insert(entity, SHIP), 'DEAD_ENTITY');
  world.flush();
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ['DEAD_ENTITY', 'DEAD_ENTITY'],
  );
  assert.equal(world.entityCount, 0);
  fills(world);
});

worldTest('a parent that a hook despawns leaves no orphans', ({ create, warnings }) => {
  for (const fatal of ['ship', 'right']) {
    const world = create();
    let root = null;
    world.observe(onAdd(Name), ({ commands }, { entity, slot, columns }) => {
      root ??= entity;
      if (columns.text[slot] === fatal) commands.despawn(fatal === 'ship' ? root : entity);
    });
    world.spawn(SHIP);
    assert.deepEqual(outlines(world), fatal === 'ship' ? [] : ['ship(left(gun lamp))']);
    fills(world);
  }
  const world = create();
  world.observe(onAdd(Children), ({ commands }, { entity }) => commands.despawn(entity));
  world.spawn(SHIP);
  assert.equal(world.entityCount, 0);
  assert.deepEqual(warnings, []);
  fills(world);
});

worldTest(
  'a hook that throws does not stop the tree, and a create that throws loses only its branch',
  ({ world, create }) => {
    world.observe(onAdd(Name), throwing());
    assert.equal(outline(world, refused(() => world.spawn(SHIP), 'CALLBACK_FAILED').entity), OUTLINE);
    const other = create();
    const broken = bundle(component('Broken', { it: ref(throwing()) }), SHIP);
    refused(() => other.spawn(named('a', broken, named('b'))), 'CALLBACK_FAILED', /create/);
    assert.deepEqual(outlines(other), ['a(b)']);
    fills(other);
  },
);

worldTest('a runaway cascade gives back the room of the trees that it drops', ({ create }) => {
  const world = create({ capacity: 4096 });
  const Seed = component('Seed');
  const tree = bundle(Seed, withChildren(bundle(Level, withChildren(Name)), Name));
  // Each level nests a flush, so the limit on those is soon met, with trees part spawned at every level.
  world.observe(onAdd(Level), ({ commands }) => {
    commands.run((inner) => inner.spawn(tree));
    commands.insert(entityFromNumber(12345), withChildren(Name));
  });
  refused(() => world.spawn(tree), 'RUNAWAY_CASCADE');
  audit(world);
  world.despawnAll();
  world.spawnBatch(4096, Name);
});

worldTest('trees that a refused load had queued give their room back', ({ world, create }) => {
  const Maker = component('Maker', { it: ref(() => new Date()) });
  world.spawn(Maker);
  const next = create();
  const queueing = () => {
    next.commands.spawn(SHIP);
    throw new Error('boom');
  };
  const components = [component('Maker', { it: ref(queueing) })];
  refused(() => load(next, save(world, { components: [Maker] }), { components }), 'CALLBACK_FAILED');
  fills(next);
});

worldTest('a chain of 20,000 needs no stack', ({ create }) => {
  const world = create({ capacity: 20_000, debug: false });
  let chain = bundle(Level);
  for (let depth = 1; depth < 20_000; depth++) chain = bundle(Level, withChildren(chain));
  const root = world.spawn(chain);
  assert.equal(world.query(Level, ChildOf).count(), 19_999);
  world.despawn(root);
  assert.equal(world.entityCount, 0);
});

worldTest('a tree that doubles 2,000 times is refused at once, and a batch of none takes no room', ({ world }) => {
  let tree = bundle(Level);
  for (let depth = 0; depth < 2000; depth++) tree = withChildren(tree, tree);
  refused(() => world.spawn(tree), 'WORLD_FULL');
  world.spawnBatch(0, tree);
  fills(world);
});

worldTest('a draft is read when withChildren is called, and each child gets its own created ref', ({ world }) => {
  const Bag = component('Bag', { items: ref(() => []) });
  const level = draft(Level);
  for (level.value = 1; level.value <= 2; level.value++) world.commands.spawn(withChildren(bundle(level, Bag)));
  world.flush();
  const [first, second] = world.query(Level);
  assert.deepEqual([world.get(first, Level).value, world.get(second, Level).value], [1, 2]);
  assert.notEqual(world.get(first, Bag).items, world.get(second, Bag).items);
});

worldTest('what is no child, and places where children cannot be, are refused', ({ world, create }) => {
  for (const bad of [undefined, null, 5, [Level], {}])
    refused(() => withChildren(Level, bad), 'BAD_ARGUMENT', /A part/);
  refused(() => withChildren(Children), 'BACKLINK_INSERT');
  refused(() => withChildren(component('Mesh', { it: ref() })), 'BAD_VALUE', /Mesh.it/);
  refused(() => component('Fleet', {}, { requires: [SHIP] }), 'BAD_ARGUMENT', /withChildren/);
  refused(() => world.remove(world.spawn(Level), withChildren()), 'BAD_ARGUMENT', /withChildren/);
  refused(() => world.query(withChildren()), 'BAD_ARGUMENT');
  const migrations = [{ component: 'Level', before: 1, migrate: () => SHIP }];
  const bytes = save(world, { components: [Level] });
  refused(() => load(create(), bytes, { components: [], version: 1, migrations }), 'CALLBACK_FAILED', /withChildren/);
});

worldTest('a job cannot queue children', async ({ world }) => {
  const breed = job(
    'breed',
    { reads: { level: Level } },
    (_, { commands }) =>
      () =>
        commands.spawn(withChildren(Level)),
  );
  world.spawn(Level);
  const pool = await startPool(world, { jobs: [breed], workers: 0, worker: throwing() });
  assert.throws(() => pool.run(breed, world.query(Level)), /part in a job.*withChildren/);
  await pool.close();
  world.flush();
  assert.equal(world.entityCount, 1);
});

test.run();
