import assert from 'node:assert/strict';
import { byDepth, ChildOf, Children, draft, eachDescendant, NO_ENTITY, World } from 'hookwright';
import { test } from 'uvu';
import { seededRandom, worldTest } from '../../support/worlds.js';

const link = draft(ChildOf);

function chain(world, length) {
  const entities = [world.spawn()];
  while (entities.length < length) entities.push(world.spawn(Object.assign(link, { target: entities.at(-1) })));
  return entities;
}

worldTest('in deep hierarchies, exactly the links that would close a cycle are refused', ({ world, warnings }) => {
  const random = seededRandom(5);
  const entities = chain(world, 600);
  const parentOf = (entity) => (world.has(entity, ChildOf) ? world.get(entity, ChildOf).target : NO_ENTITY);
  const { target: parents } = world.columns(ChildOf);
  const deep = { refused: 0, allowed: 0 };
  for (let step = 0; step < 2500; step++) {
    const at = 1 + random(599);
    const source = entities[at];
    const target = entities[random(2) ? random(600) : at - 1];
    let depth = 0;
    let above = target;
    for (; above !== source && world.has(above, ChildOf); depth++) above = parents[world.slotOf(above)];
    world.insert(source, ChildOf({ target }));
    assert.equal(parentOf(source), above === source ? NO_ENTITY : target);
    assert.equal(warnings.splice(0).length, +(above === source));
    if (depth > 64) deep[above === source ? 'refused' : 'allowed']++;
    if (step % 100 !== 0) continue;
    world.despawn(entities[random(600)]);
    for (let k = 0; k < 600; k++) if (!world.isAlive(entities[k])) entities[k] = world.spawn();
    for (const one of entities) world.remove(one, Children);
    for (let k = 1; k < 600; k++) world.insert(entities[k], ChildOf({ target: entities[k - 1] }));
  }
  assert.ok(deep.refused > 50 && deep.allowed > 100, JSON.stringify(deep));
});

// Walking the ancestors at each step would take 10^10 steps, and recursion would overflow the stack.
test('a chain 200,000 deep loses every other link by re-parenting, and is walked and ordered', () => {
  const world = new World({ capacity: 200_000 });
  const entities = chain(world, 200_000);
  for (let k = 2; k < entities.length; k += 2) {
    link.target = entities[k - 2];
    world.insert(entities[k], link);
  }
  let count = 0;
  eachDescendant(world, entities[0], Children, () => count++);
  assert.equal(count, 199_999);
  assert.equal(byDepth(world.query(), ChildOf).matches().slots[199_999], 199_999);
});

test.run();
