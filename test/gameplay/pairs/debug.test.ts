import assert from 'node:assert/strict';
import { ChildOf, component, connect, disconnect, indexBy, NO_ENTITY, pair, reorder, u8, World } from 'hookwright';
import { audit, describe, trace } from 'hookwright/debug';
import { test } from 'uvu';
import { refused, spawnMany } from '../../support/worlds.js';

const Holds = pair('Holds', { count: u8 });

function scene() {
  const world = new World({ capacity: 16 });
  const [hero, gold, gem] = spawnMany(world, 3);
  return { world, hero, gold, gem, held: connect(world, hero, Holds({ count: 3 }), gold) };
}

test("describe shows a pair's ends, and each end's pairs", () => {
  const { world, hero, gold, held } = scene();
  assert.equal(describe(world, hero).split('\n')[1], `  Holds.outgoing  [#${gold} by #${held}]`);
  assert.equal(describe(world, gold).split('\n')[1], `  Holds.incoming  [#${hero} by #${held}]`);
  assert.deepEqual(describe(world, held).split('\n').slice(1), [
    '  Holds         count: 3',
    `  Holds.source  target: #${hero}`,
    `  Holds.target  target: #${gold}`,
  ]);
});

test('a trace names each call with both ends, and explains the end of a pair entity', () => {
  const { world, hero, gold, gem, held } = scene();
  const child = world.spawn(ChildOf({ target: hero }));
  const log = trace(world);
  connect(world.commands, hero, Holds({ count: 1 }), gem);
  disconnect(world.commands, hero, Holds, gold);
  world.flush();
  const again = connect(world, hero, Holds, gold);
  disconnect(world, hero, Holds, gem);
  reorder(world, child, ChildOf, NO_ENTITY);
  world.despawn(gold);
  const roots = (filter) =>
    log
      .format(filter)
      .split('\n')
      .filter((line) => /^\w/.test(line));
  assert.deepEqual(roots(), [
    `queued connect(Holds, #${gem}) #${hero}`,
    `queued disconnect(Holds, #${gold}) #${hero}`,
    `connect(Holds, #${gold}) #${hero}`,
    `disconnect(Holds, #${gem}) #${hero}`,
    `reorder(ChildOf) #${child}`,
    `world.despawn #${gold}`,
  ]);
  assert.deepEqual(roots({ entity: held }), [`queued disconnect(Holds, #${gold}) #${hero}`]);
  assert.deepEqual(roots({ entity: again }), [`connect(Holds, #${gold}) #${hero}`, `world.despawn #${gold}`]);
  assert.match(log.format({ component: Holds }), new RegExp(`despawn by Holds.target #${again}`));
});

test("audit notices a write to a pair's link, and to an indexed column", () => {
  const { world, gem, held } = scene();
  world.columns(Holds.target).target[world.slotOf(held)] = gem;
  refused(() => audit(world), 'AUDIT_FAILED', /Holds/);

  const other = new World({ capacity: 16 });
  const Id = component('Id', { id: u8 }, { immutable: true });
  indexBy(other, Id, 'id');
  other.columns(Id).id[other.slotOf(other.spawn(Id))] = 1;
  refused(() => audit(other), 'AUDIT_FAILED', /index by Id.id/);
});

test.run();
