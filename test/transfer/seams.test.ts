// Features plug into seams. None takes a function of another module and puts its own there.
import assert from 'node:assert/strict';
import * as ecs from 'hookwright';
import { protocol, receiver, sender } from 'hookwright/replication';
import { timeline } from 'hookwright/rollback';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';

const Hit = ecs.event('Hit');
const hooks = { onAdd: (world, { entity }) => void world.observe(Hit, () => {}, { entity }), onRemove() {} };
const Unit = ecs.component('Unit', { hp: ecs.u8 }, hooks);
const Mesh = ecs.component('Mesh', { object: ecs.ref(() => new Date()) }, hooks);

/** Notes each function and each callback that can be reached from `root`. The result lists those that others have replaced. */
function watchFunctions(root) {
  const found = [];
  const seen = new Set([root]);
  for (const owner of seen) {
    if (ArrayBuffer.isView(owner)) continue;
    const members = owner instanceof Map || owner instanceof Set ? [...owner.values()] : [];
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (typeof value === 'function' || (Array.isArray(owner) && value?.run)) found.push([owner, key, value]);
      members.push(value);
    }
    for (const value of [...members, Object.getPrototypeOf(owner)])
      if (value && typeof value === 'object') seen.add(value);
  }
  assert.ok(found.length > 200, `${found.length}`);
  return () => found.filter(([owner, key, value]) => owner[key] && owner[key] !== value).map(([, key]) => key);
}

function populated(debug) {
  const { world } = new ecs.App({ capacity: 16, memory: 'plain', debug });
  world.spawn(Unit, Mesh, ecs.ChildOf({ target: world.spawn() }));
  return { world, replaced: watchFunctions(world) };
}

for (const debug of [false, true]) {
  test(`a timeline replaces no function of its world${debug ? ', with debug' : ''}`, () => {
    const { world, replaced } = populated(debug);
    const line = timeline(world, { frames: 2, components: [Unit], local: [Mesh] });
    line.checkpoint(0);
    line.replay(0, 1, () => assert.deepEqual(replaced(), []));
    line.import(line.export(0));
    assert.deepEqual(replaced(), []);
  });

  test(`nor does a load, a clone, a sender or a receiver${debug ? ', with debug' : ''}`, () => {
    const [server, client] = [populated(debug), populated(debug)];
    const options = { components: [Unit, Mesh] };
    const shared = protocol({ version: 1, ...options });
    load(server.world, save(server.world, options), options);
    ecs.clone(server.world, server.world.query(Unit).first());
    const source = sender(server.world.query(Unit), shared);
    const peer = source.addPeer();
    source.scan(0);
    receiver(client.world, shared).read(peer.write());
    assert.deepEqual([server.replaced(), client.replaced()], [[], []]);
  });
}

test("an inbox's observer has the `detach` of any other", () => {
  const world = new ecs.World({ capacity: 4 });
  const box = ecs.inbox(world, Hit);
  const [{ observer }] = world['~state'].listeners.observers.running;
  assert.equal(String(observer.detach), String(world.observe(Hit, () => {}).detach));
  observer.detach();
  world.trigger(Hit);
  assert.equal(box.count(), 0);
});

test('a replaced function is noticed', () => {
  const { world, replaced } = populated(false);
  const { hooks } = world['~state'].listeners;
  const cell = hooks.findIndex(Boolean);
  hooks[cell] = { ...hooks[cell] };
  assert.deepEqual(replaced(), [String(cell)]);
});

test.run();
