import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { App, bundle, ChildOf, component, event, f32, onAdd, system, Update, World } from 'hookwright';
import { audit, trace } from 'hookwright/debug';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';

const Tag = component('Tag');
const Position = component('Position', { x: f32 });
const Doomed = component('Doomed', {}, { onAdd: (world, { entity }) => world.commands.despawn(entity) });
const Hit = event('Hit', {}, { bubbles: ChildOf });

const lines = (text: string) => text.split('\n');
const step = (name: string, run: (world: World) => void) => system(name, (world) => () => run(world));

for (const debug of [false, true]) {
  test(`a system queues a command, which fires a hook, which queues a despawn (debug: ${debug})`, () => {
    const app = new App({ debug });
    const a = app.world.spawn(Tag);
    const b = app.world.spawn(Tag);
    app.addSystems(
      Update,
      step('idle', () => {}),
      step('doom', (world) => {
        world.commands.insert(a, Doomed);
        world.insert(b, Doomed);
        world.commands.remove(b, Tag);
      }),
    );
    const log = trace(app.world);
    app.update(0);
    assert.deepEqual(lines(log.format()), [
      'frame 1: system doom',
      `├─ world.insert(Doomed) #${b}`,
      `│  └─ onAdd hook of Doomed #${b}`,
      `│     └─ commands.despawn #${b}`,
      `├─ commands.insert(Doomed) #${a}`,
      `│  └─ onAdd hook of Doomed #${a}`,
      `│     └─ commands.despawn #${a}`,
      `└─ commands.remove(Tag) #${b} (skipped: not alive)`,
    ]);
    audit(app.world);
  });

  test(`stop gives the world its own methods back (debug: ${debug})`, () => {
    const world = new World({ debug });
    const methods = () => [world.spawn, world.despawn, world.trigger, Object.getOwnPropertyNames(world)];
    const before = methods();
    const [first, second] = [trace(world), trace(world)];
    const kept = world.spawn.bind(world);
    first.stop();
    first.stop();
    const heard = world.spawn();
    second.stop();
    assert.ok(world.isAlive(kept(Tag)));
    assert.deepEqual(methods(), before);
    assert.equal(world['~state'].tracer, null);
    assert.equal(first.format(), '(no records)');
    assert.equal(second.format(), `world.spawn #${heard}`);
  });
}

test('the checks of debug hold during and after a trace', () => {
  const world = new World({ debug: true });
  const log = trace(world);
  assert.throws(() => world.spawn(Position({ x: Number.NaN })), { code: 'BAD_VALUE' });
  log.stop();
  assert.throws(() => world.spawn(Position({ x: Number.NaN })), { code: 'BAD_VALUE' });
  assert.equal(log.format(), 'world.spawn(Position) (threw BAD_VALUE)');
});

test('a refused call throws what it would with no trace, and the tree goes on', () => {
  const world = new World();
  const log = trace(world);
  assert.throws(() => world.insert(null as never, undefined as never), { code: 'BAD_ARGUMENT' });
  const entity = world.spawn();
  assert.deepEqual(lines(log.format()), ['world.insert (threw BAD_ARGUMENT)', `world.spawn #${entity}`]);
});

test('other worlds are not traced', () => {
  const log = trace(new World());
  new World().spawn(Doomed);
  assert.equal(log.format(), '(no records)');
});

test('each command goes under the callback that queued it, also after a flush has reused its place', () => {
  const app = new App();
  const { world } = app;
  const entity = world.spawn();
  world.observe(onAdd(Tag), (deferred) => deferred.commands.trigger(Hit));
  world.observe(Hit, (deferred) => deferred.commands.run((whole) => whole.remove(entity, Tag)));
  app.addSystems(
    Update,
    step('twice', () => {
      world.commands.insert(entity, Tag);
      world.flush();
      world.commands.insertIfNew(entity, Position);
    }),
  );
  const log = trace(world);
  app.update(0);
  world.commands.despawn(entity);
  world.flush();
  assert.deepEqual(lines(log.format()), [
    'frame 1: system twice',
    `├─ commands.insert(Tag) #${entity}`,
    `│  └─ onAdd observer of Tag #${entity}`,
    '│     └─ commands.trigger(Hit)',
    '│        └─ observer of Hit',
    '│           └─ commands.run',
    `│              └─ world.remove(Tag) #${entity}`,
    `└─ commands.insertIfNew(Position) #${entity}`,
    `commands.despawn #${entity}`,
  ]);
});

test('a filter keeps the ancestors that explain a match, while recording and while printing', () => {
  const world = new World();
  const ship = world.spawn();
  const turret = world.spawn(Position, ChildOf({ target: ship }));
  world.spawn(Tag, ChildOf({ target: ship }));
  const all = trace(world);
  const byComponent = trace(world, { component: Position });
  const byBoth = trace(world, { entity: ship, component: Position });
  world.despawn(ship);
  const why = [
    `world.despawn #${ship}`,
    `└─ onDespawn hook of Children #${ship}`,
    `   └─ despawn by ChildOf #${turret}`,
  ];
  assert.deepEqual(lines(byComponent.format()), why);
  assert.deepEqual(lines(all.format({ component: Position })), why);
  assert.deepEqual(lines(all.format({ entity: turret })), [...why, `      └─ onReplace hook of ChildOf #${turret}`]);
  assert.equal(byBoth.format(), '(no records)');
});

test('a component filter sees bundles and required components', () => {
  const Ship = component('Ship', {}, { requires: [Position] });
  const world = new World();
  const log = trace(world, { component: Position });
  const direct = world.spawn(bundle(Ship, Tag));
  const queued = world.commands.spawn(Ship);
  world.commands.remove(queued, Ship);
  world.flush();
  world.remove(direct, Ship);
  assert.deepEqual(lines(log.format()), [`world.spawn(Ship, Tag) #${direct}`, `commands.spawn(Ship) #${queued}`]);
});

test('a filter hears of the batches that concern it', () => {
  const world = new World();
  const entity = world.spawn(Position);
  const byEntity = trace(world, { entity });
  const byComponent = trace(world, { component: Tag });
  world.spawnBatch(64, Tag);
  world.despawnAll(world.query(Tag));
  assert.equal(byEntity.format(), '(no records)');
  world.despawnAll();
  assert.equal(byEntity.format(), 'world.despawnAll');
  assert.deepEqual(lines(byComponent.format()), ['world.spawnBatch(Tag)', 'world.despawnAll']);
});

test('a load explains the hooks that it fires, and the entities that it replaces', () => {
  const Linked = component('Linked', {}, { onAdd: (world, { entity }) => world.commands.insert(entity, Tag) });
  const options = { components: [Linked, Tag], replace: true };
  const world = new World();
  const saved = world.spawn(Linked);
  const bytes = save(world, options);
  const old = world.spawn(Tag);
  const [all, ofOld] = [trace(world), trace(world, { entity: old })];
  assert.throws(() => load(world, bytes.subarray(0, 30), options));
  const loaded = load(world, bytes, options).get(saved);
  assert.deepEqual(lines(all.format()), [
    'load (threw SNAPSHOT_DAMAGED)',
    'load',
    `└─ onAdd hook of Linked #${loaded}`,
    `   └─ commands.insert(Tag) #${loaded}`,
  ]);
  assert.equal(ofOld.format(), 'load');
});

test('the buffer keeps the last records, and only matches count against it', () => {
  const world = new World();
  const all = trace(world, { limit: 3 });
  const few = trace(world, { limit: 3, component: Tag });
  const tagged = world.spawn(Tag);
  const rest = Array.from({ length: 1003 }, () => `world.spawn #${world.spawn()}`);
  assert.deepEqual(lines(all.format()), ['(earlier records dropped: 1,001)', ...rest.slice(-3)]);
  assert.equal(few.format(), `world.spawn(Tag) #${tagged}`);
  all.clear();
  assert.equal(all.format(), '(no records)');
});

test('a chain 1,000,000 deep keeps its root and prints with a bounded indent', () => {
  const world = new World();
  const Ping = event('Ping');
  let left = 500_000;
  world.observe(Ping, ({ commands }) => (--left > 0 ? commands.trigger(Ping) : commands.spawn(Tag)));
  const all = trace(world, { limit: 1000 });
  const end = trace(world, { component: Tag });
  world.trigger(Ping);
  const printed = lines(all.format());
  assert.ok(printed.length > 1000 && printed.length < 1030);
  assert.ok(printed.every((line) => line.length < 120));
  const [root, gap, ...nearest] = lines(end.format());
  assert.equal(root, 'world.trigger(Ping)');
  const between = Number(/… ([\d,]+) levels down/.exec(gap)?.[1].replace(',', ''));
  assert.equal(between + 1 + nearest.length, 1_000_000);
  assert.match(nearest.at(-1) ?? '', /commands\.spawn\(Tag\)/);
});

test('a hook can print why it is running, and can stop or start a trace', () => {
  const world = new World();
  const log = trace(world);
  let seen = '';
  let later = log;
  world.observe(onAdd(Tag), (deferred, { entity }) => {
    seen = log.format({ entity });
    log.stop();
    later = trace(deferred);
    deferred.commands.despawn(entity);
  });
  const entity = world.spawn(Tag);
  assert.deepEqual(lines(seen), [`world.spawn(Tag) #${entity}`, `└─ onAdd observer of Tag #${entity}`]);
  assert.equal(later.format(), `commands.despawn #${entity}`);
});

test('a trace prints as its tree, with control characters escaped', () => {
  const world = new World();
  const log = trace(world);
  const entity = world.spawn(component('a\u001b[2J\n\u009b\u202eb'));
  const expected = `world.spawn(a\\u001b[2J\\u000a\\u009b\\u202eb) #${entity}`;
  assert.deepEqual([log.format(), String(log), inspect(log)], [expected, expected, expected]);
});

test('bad options are refused before anything starts', () => {
  const world = new World();
  for (const options of [{ limit: 0 }, { limit: 1.5 }, { entity: '1' }, { component: 'Tag' }, { entities: [] }, null]) {
    assert.throws(() => trace(world, options as never), { code: 'BAD_ARGUMENT' });
  }
  assert.equal(world['~state'].tracer, null);
  assert.throws(() => trace(new App() as never), { code: 'BAD_ARGUMENT' });
  assert.throws(() => trace(world).format({ component: 'Tag' } as never), { code: 'BAD_ARGUMENT' });
});

test.run();
