// The surprises that the manual warns of. Each test shows the surprise, and then that the remedy given there works.
import assert from 'node:assert/strict';
import {
  AllowDisabled,
  App,
  Changed,
  ChildOf,
  Children,
  component,
  Disabled,
  eachDescendant,
  event,
  f32,
  inbox,
  indexBy,
  onAdd,
  onDespawn,
  onRemove,
  related,
  str,
  system,
  Update,
  World,
} from 'hookwright';
import { test } from 'uvu';

const Health = component('Health', { points: f32 });
const newsOf = (query) => query.matches().count;

test('a system stops seeing its own writes if it writes only a difference, writes the column, or reads once more', () => {
  const newsPerFrame = (write, after = () => {}) => {
    const world = new World();
    const hurt = world.query(Changed(Health));
    world.spawn(Health({ points: 200 }));
    return [1, 2, 3].map(() => {
      const news = [...hurt];
      for (const entity of news) write(world, entity);
      after(hurt);
      return news.length;
    });
  };
  const clamp = (world, entity) => world.set(entity, Health, { points: 100 });
  const clampIfOver = (world, entity) => world.get(entity, Health).points > 100 && clamp(world, entity);
  const clampColumn = (world, entity) => {
    world.columns(Health).points[world.slotOf(entity)] = 100;
  };
  assert.deepEqual(newsPerFrame(clamp), [1, 1, 1]);
  assert.deepEqual(newsPerFrame(clampIfOver), [1, 1, 0]);
  assert.deepEqual(newsPerFrame(clampColumn), [1, 0, 0]);
  assert.deepEqual(newsPerFrame(clamp, newsOf), [1, 0, 0]);
});

test('a Changed query in runIf is always true, and one from setup is not', () => {
  const runs = { guarded: 0, looped: 0 };
  const runIf = (world) => world.query(Changed(Health)).count() > 0;
  const guarded = system('guarded', () => () => runs.guarded++, { runIf });
  const looped = system('looped', (world) => {
    const hurt = world.query(Changed(Health));
    return () => hurt.each(() => runs.looped++);
  });
  const app = new App().addSystems(Update, guarded, looped);
  app.world.spawn(Health);
  for (let frame = 0; frame < 3; frame++) app.update(0);
  assert.deepEqual(runs, { guarded: 3, looped: 1 });
});

test('eachDescendant disables a tree, and AllowDisabled lets despawnAll clear it', () => {
  const world = new World();
  const root = world.spawn(Health, Disabled);
  world.spawn(Health, ChildOf({ target: root }));
  assert.equal(world.query(Health).count(), 1);
  eachDescendant(world, root, Children, (entity) => world.insert(entity, Disabled));
  assert.equal(world.query(Health).count(), 0);

  world.despawnAll(world.query(Health));
  assert.equal(world.entityCount, 2);
  world.despawnAll(world.query(Health, AllowDisabled));
  assert.equal(world.entityCount, 0);
});

test("a child's callbacks find its parent dead, and the parent's Despawn callback finds both alive", () => {
  const world = new World();
  const parent = world.spawn(Health);
  const child = world.spawn(ChildOf({ target: parent }));
  const seen = [];
  world.observe(onDespawn(Health), (world) => seen.push(world.isAlive(parent), related(world, parent, Children)));
  world.observe(onRemove(ChildOf), (world) => seen.push(world.isAlive(parent)));
  world.despawn(parent);
  assert.deepEqual(seen, [true, [child], false]);
});

test('a child queued under a dying parent lives on, unless commands.run checks first', () => {
  const survivors = (queueChild) => {
    const world = new World();
    const parent = world.spawn();
    world.commands.despawn(parent);
    queueChild(world.commands, parent);
    world.flush();
    return world.entityCount;
  };
  const queued = (commands, target) => commands.spawn(ChildOf({ target }));
  const checked = (commands, target) =>
    commands.run((world) => world.isAlive(target) && world.spawn(ChildOf({ target })));
  assert.deepEqual([survivors(queued), survivors(checked)], [1, 0]);
});

test('what an observer acquires for a queued insert leaks, and what the hook acquires does not', () => {
  const leaked = (inHook) => {
    let held = 0;
    const Sound = component('Sound', {}, { onAdd: () => inHook && held++, onRemove: () => held-- });
    const world = new World();
    world.observe(onAdd(Health), (world, { entity }) => {
      world.commands.despawn(entity);
      if (!inHook) held++;
      world.commands.insert(entity, Sound);
    });
    world.spawn(Health);
    return held;
  };
  assert.deepEqual([leaked(false), leaked(true)], [1, 0]);
});

test('a bubbling event is counted once by a check of its origin, or by an inbox', () => {
  const Hit = event('Hit', {}, { bubbles: ChildOf });
  const world = new World();
  const counts = { hops: 0, origins: 0 };
  world.observe(Hit, (_, { entity, origin }) => {
    counts.hops++;
    if (entity === origin) counts.origins++;
  });
  const hits = inbox(world, Hit);
  world.trigger(Hit, world.spawn(ChildOf({ target: world.spawn() })));
  assert.deepEqual([counts, hits.count()], [{ hops: 2, origins: 1 }, 1]);
});

test('indexBy keeps an entity whose key another one shared', () => {
  const Name = component('Name', { text: str }, { immutable: true });
  const world = new World();
  const byName = indexBy(world, Name, 'text');
  const [first, second] = [world.spawn(Name({ text: 'Guard' })), world.spawn(Name({ text: 'Guard' }))];
  world.despawn(second);
  assert.equal(byName.first('Guard'), first);
});

test('endless spawning fills the world before it counts as a runaway', () => {
  const world = new World({ capacity: 64 });
  world.observe(onAdd(Health), (world) => world.commands.spawn(Health));
  assert.throws(
    () => world.spawn(Health),
    ({ code, cause }) => code === 'CALLBACK_FAILED' && cause.code === 'WORLD_FULL',
  );
  assert.equal(world.entityCount, 64);
});

test.run();
