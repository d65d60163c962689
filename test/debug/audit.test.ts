// Every other test trusts `audit`, so each kind of damage must be seen to fail it.
import { ChildOf, component, onAdd, str, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { test } from 'uvu';
import { stateOf } from '../../src/core/world/world.js';
import { refused } from '../support/worlds.js';

const Name = component('Name', { text: str });

const DAMAGE = {
  'a handle in the wrong slot': ({ state }) => state.entities.handles[0]++,
  'a living slot that is also free': ({ state }) => state.entities.free[0]++,
  'a wrong count of entities': ({ state }) => state.entities.spare--,
  'a reserved handle with no command': ({ state }) => state.entities.reserve(),
  'a member that is missing from its bitset': ({ names }) => names.delete(0),
  'a member that is missing from its mask': ({ names }) => names.add(1),
  'a component on a free slot': ({ names }) => names.attach(9),
  'a string that was not let go': ({ world }) => world.columns(Name).text.push('leak'),
  'an observer that its flags hide': ({ names }) => Object.assign(names, { flags: 0 }),
  'a stale query': ({ query }) => query.peek().words.fill(0),
  "a write to a link's column": ({ world }) => world.columns(ChildOf).target.fill(0),
};

for (const [name, damage] of Object.entries(DAMAGE)) {
  test(`audit finds ${name}`, () => {
    const world = new World({ capacity: 64 });
    world.observe(onAdd(Name), () => {});
    world.spawn(ChildOf({ target: world.spawn(Name) }));
    const [state, query] = [stateOf(world), world.query(Name)];
    audit(world);
    damage({ world, state, query, names: state.stores[0] });
    refused(() => audit(world), 'AUDIT_FAILED');
  });
}

test('audit passes inside a callback, while a link is still queued', () => {
  const world = new World({ capacity: 64 });
  world.observe(onAdd(ChildOf), () => audit(world));
  world.spawn(ChildOf({ target: world.spawn() }));
});

test.run();
