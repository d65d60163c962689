import assert from 'node:assert/strict';
import {
  bundle,
  ChildOf,
  Children,
  clone,
  component,
  connect,
  eachPair,
  onAdd,
  onRemove,
  pair,
  related,
  relationship,
  u32,
  World,
  withChildren,
} from 'hookwright';
import { audit } from 'hookwright/debug';
import { load, save, Transient } from 'hookwright/snapshot';
import { test } from 'uvu';
import { LONG } from '../../support/programs.js';
import { seededRandom } from '../../support/worlds.js';

const Mark = component('Mark', { id: u32 });
const Holds = pair('Holds');
const [Follows] = relationship('Follows', 'Followers');
const options = { components: [Mark, Holds, Follows] };

/** An entity's mark, whom it follows, its children and its pairs. A copy has the same marks. */
function outline(world, entity, depth = 5) {
  // An entity can be the child of its own pair.
  if (depth === 0) return [];
  const markOf = (one) => (world.has(one, Mark) ? world.get(one, Mark).id : 'pair');
  const parts = [markOf(entity), world.has(entity, Follows) && markOf(world.get(entity, Follows).target)];
  for (const child of related(world, entity, Children)) parts.push(outline(world, child, depth - 1));
  eachPair(world, entity, Holds.outgoing, (other, held) =>
    parts.push([markOf(other), outline(world, held, depth - 1)]),
  );
  return parts;
}

function play(seed) {
  const random = seededRandom(seed);
  const world = new World({ capacity: 48, memory: 'plain' });
  const ledger = new Set();
  world.observe(onAdd(Mark), (_, { entity }) => assert.equal(ledger.size + 1, ledger.add(entity).size));
  world.observe(onRemove(Mark), (_, { entity }) => assert.ok(ledger.delete(entity)));
  const tree = (depth) =>
    bundle(Mark({ id: random(1e6) }), withChildren(...Array.from({ length: random(depth) }, () => tree(depth - 1))));
  const anyOf = (...terms) => [...world.query(...terms)][random(world.query(...terms).count())] ?? world.spawn(tree(0));
  const STEPS = [
    () => world.spawn(tree(3)),
    () => world.commands.insert(anyOf(), withChildren(tree(2))),
    () => world.insert(anyOf(Mark), (random(2) ? ChildOf : Follows)({ target: anyOf(Mark) })),
    () => connect(world, anyOf(Mark), Holds, anyOf(Mark)),
    () => world.insert(anyOf(), Transient),
    () => world.despawn(anyOf()),
    () => {
      const original = anyOf(Mark);
      assert.deepEqual(outline(world, clone(world, original)), outline(world, original));
    },
    () => {
      world.flush();
      const bytes = save(world, options);
      const fresh = new World({ capacity: 48, memory: 'plain' });
      load(fresh, bytes, options);
      audit(fresh);
      const handles = [...load(world, bytes, { ...options, replace: true }).values()];
      const outlines = (one, entities) => entities.map((entity) => outline(one, entity));
      assert.deepEqual(outlines(world, handles), outlines(fresh, [...fresh.query()]));
    },
  ];
  let full = 0;
  for (let step = 0; step < 80; step++) {
    try {
      STEPS[random(STEPS.length)]();
    } catch (error) {
      if (error.code !== 'WORLD_FULL') throw error;
      full++;
    }
    audit(world);
    assert.deepEqual(ledger, new Set(world.query(Mark)));
  }
  return full;
}

test('random trees, clones, pairs and replacing loads keep hooks true, in a world that is often full', () => {
  let full = 0;
  for (let seed = 1; seed <= (LONG ? 1000 : 10); seed++) full += play(seed);
  assert.ok(full > 0);
});

test.run();
