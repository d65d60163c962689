import assert from 'node:assert/strict';
import {
  Added,
  AllowDisabled,
  AnyOf,
  Changed,
  component,
  Disabled,
  onAdd,
  onDespawn,
  onEnter,
  onExit,
  onInsert,
  onRemove,
  ref,
  Without,
} from 'hookwright';
import { test } from 'uvu';
import { PHASES, refused, worldTest } from '../../support/worlds.js';

const [A, B, C] = ['A', 'B', 'C'].map((name) => component(name));

worldTest('observers go component by component, global before entity-scoped', ({ world, log, take }) => {
  const entity = world.spawn();
  world.observe(onAdd(A), () => log('ae'), { entity });
  world.observe(onAdd(A), () => log('a'));
  world.observe(onAdd(B), () => log('be'), { entity });
  world.observe(onAdd(B), () => log('b'));
  world.insert(entity, B, A);
  assert.equal(take(), 'b be a ae');
  world.spawn(B, A);
  assert.equal(take(), 'b a');
});

worldTest('observers with no component come first', ({ world, log, take }) => {
  const entity = world.spawn(A);
  world.observe(onDespawn(A), () => log('ae'), { entity });
  world.observe(onDespawn(A), () => log('a'));
  world.observe(onDespawn(), () => log('t'), { entity });
  world.observe(onDespawn(), () => log('g'));
  world.despawn(entity);
  assert.equal(take(), 'g t a ae');
});

worldTest('a group runs in the order attached, whatever was detached', ({ world, log, take }) => {
  const entity = world.spawn();
  for (const options of [undefined, { entity }]) {
    const attach = (k) => world.observe(onInsert(A), () => log(k), options);
    const observers = [0, 1, 2, 3].map(attach);
    observers[1].detach();
    observers.push(attach(4));
    world.insert(entity, A);
    assert.equal(take(), '0 2 3 4');
    for (const observer of observers) observer.detach();
  }
});

worldTest('onDespawn() hears every despawn, even of an empty entity', ({ world }) => {
  const entities = [world.spawn(), world.spawn(A), world.spawn(Disabled)];
  const expected = entities.map((entity) => [entity, world.slotOf(entity)]);
  const seen = [];
  world.observe(onDespawn(), (_, { entity, slot }) => seen.push([entity, slot]));
  world.despawn(entities[0]);
  world.despawnAll();
  assert.deepEqual(seen, expected);
});

worldTest('an observer of several components fires once per phase, with the first match', ({ world, log, take }) => {
  world.observe(onAdd(A, B), (_, { component }) => log(component.name));
  world.spawn(C, B, A);
  assert.equal(take(), 'B');
  world.insert(world.spawn(A), B);
  assert.equal(take(), 'A B');
  world.spawnBatch(2, A);
  assert.equal(take(), 'A A');
});

worldTest('an observer of several components detaches from all of them', ({ world, log, take }) => {
  const observer = world.observe(onAdd(A, B, A), () => log('heard'));
  world.spawn(A);
  observer.detach();
  world.spawn(A);
  world.spawn(B);
  assert.equal(take(), 'heard');
});

worldTest('an observer attached during an operation first hears the next', ({ world, log, take }) => {
  const first = world.observe(onAdd(A), (_, { entity }) => {
    first.detach();
    world.observe(onAdd(A), () => log('add'));
    world.observe(onAdd(B), () => log('addB'));
    world.observe(onInsert(A), () => log('insert'));
    world.observe(onInsert(A), () => log('scoped'), { entity });
    world.observe(onEnter(A), () => log('enter'));
  });
  const e = world.spawn(A, B);
  assert.equal(take(), '');
  world.spawn(A, B);
  assert.equal(take(), 'add addB insert enter');
  world.insert(e, A);
  assert.equal(take(), 'insert scoped');
});

worldTest('an observer attached during an operation hears the commands that it caused', ({ world, log, take }) => {
  const attach = ({ commands }) => {
    world.observe(onAdd(A), () => log('heard'));
    commands.spawn(A);
  };
  world.spawn(component('Attacher', {}, { onAdd: attach }), A);
  assert.equal(take(), 'heard');
});

worldTest('detach takes effect at once, and is harmless twice', ({ world, log, take }) => {
  const first = world.observe(onAdd(A), () => {
    log('first');
    first.detach();
    third.detach();
  });
  world.observe(onAdd(A), () => log('second'));
  const third = world.observe(onAdd(A), () => log('third'));
  world.observe(onAdd(A), () => log('fourth'));
  world.spawn(A);
  assert.equal(take(), 'first second fourth');
  first.detach();
  third.detach();
  world.spawn(A);
  assert.equal(take(), 'second fourth');
});

worldTest('one function attached twice is two observers', ({ world, log, take }) => {
  const run = () => log('heard');
  const first = world.observe(onAdd(A), run);
  world.observe(onAdd(A), run);
  world.spawn(A);
  first.detach();
  first.detach();
  world.spawn(A);
  assert.equal(take(), 'heard heard heard');
});

worldTest("a scoped observer hears its entity's last phases, then goes with it", ({ create, log, take }) => {
  const world = create({ capacity: 1 });
  const entity = world.spawn(A);
  const observers = PHASES.map(([phase, , on]) => world.observe(on(A), () => log(phase), { entity }));
  world.despawn(entity);
  assert.equal(take(), 'des rep rem');
  const heir = world.spawn(A);
  world.observe(onRemove(A), () => log('heir'), { entity: heir });
  for (const observer of observers) observer.detach();
  world.despawn(heir);
  assert.equal(take(), 'heir');
});

worldTest('a scoped observer goes with its entity in despawnAll too', ({ create, log, take }) => {
  const world = create({ capacity: 1 });
  world.observe(onAdd(B), () => log('stale'), { entity: world.spawn(A) });
  world.despawnAll();
  world.spawn(B);
  assert.equal(take(), '');
});

worldTest('an observer scoped to an entity during its despawn goes with it', ({ create, log, take }) => {
  const world = create({ capacity: 1 });
  world.observe(onRemove(A), (_, { entity }) => world.observe(onAdd(B), () => log('stale'), { entity }));
  world.despawn(world.spawn(A));
  world.spawn(B);
  assert.equal(take(), '');
});

worldTest('an observer cannot be scoped to a dead entity', ({ world }) => {
  const entity = world.spawn();
  world.despawn(entity);
  refused(() => world.observe(onAdd(A), () => {}, { entity }), 'DEAD_ENTITY');
});

worldTest('onExit fires before the first phase, and onEnter after the last', ({ world, traced, log, take }) => {
  const [X, Y] = [traced('X'), traced('Y')];
  const watchTerms = (name, ...terms) => {
    world.observe(onEnter(...terms), (_, { entity }) => log(`enter(${name}):${world.query(...terms).has(entity)}`));
    world.observe(onExit(...terms), (_, { entity }) => log(`exit(${name}):${world.query(...terms).has(entity)}`));
  };
  watchTerms('lone', X, Without(Y));
  watchTerms('both', X, Y);
  const e = world.spawn(X);
  assert.equal(take(), 'H.add(X) O.add(X) H.ins(X) O.ins(X) enter(lone):true');
  world.insert(e, Y);
  assert.equal(take(), 'exit(lone):true H.add(Y) O.add(Y) H.ins(Y) O.ins(Y) enter(both):true');
  world.remove(e, Y);
  assert.equal(take(), 'exit(both):true O.rep(Y) H.rep(Y) O.rem(Y) H.rem(Y) enter(lone):true');
  world.despawn(e);
  assert.equal(take(), 'exit(lone):true O.des(X) H.des(X) O.rep(X) H.rep(X) O.rem(X) H.rem(X)');
});

function watchMatches({ world, log }, ...terms) {
  return [world.observe(onEnter(...terms), () => log('enter')), world.observe(onExit(...terms), () => log('exit'))];
}

worldTest('an entity enters and exits once, however many terms change', (scene) => {
  const { world, take } = scene;
  watchMatches(scene, A, B, AnyOf(A, C));
  const e = world.spawn(A, B, C);
  world.insert(e, A, B);
  world.remove(e, A, B, C);
  assert.equal(take(), 'enter exit');
});

worldTest('an entity never enters a state that it only passes through', (scene) => {
  const { world, take } = scene;
  watchMatches(scene, A, Without(B));
  world.despawn(world.spawn(A, B));
  world.remove(world.spawn(A, B), B, A);
  world.insert(world.spawn(), A, B);
  world.spawn(A, component('NeedsB', {}, { requires: [B] }));
  assert.equal(take(), '');
});

worldTest('attaching fires nothing for present matches, which can still exit', (scene) => {
  const { world, take } = scene;
  const e = world.spawn(A);
  const observers = watchMatches(scene, A);
  world.insert(e, B);
  assert.equal(take(), '');
  world.despawn(e);
  assert.equal(take(), 'exit');
  for (const observer of observers) observer.detach();
  world.despawn(world.spawn(A));
  assert.equal(take(), '');
});

worldTest('terms that only exclude are entered by an empty spawn', (scene) => {
  const { world, take } = scene;
  watchMatches(scene, Without(A));
  world.despawn(world.spawn());
  world.despawn(world.spawn(B));
  world.despawn(world.spawn(A));
  assert.equal(take(), 'enter exit enter exit');
});

worldTest('batches and despawnAll enter and exit', (scene) => {
  const { world, take } = scene;
  watchMatches(scene, A);
  world.spawnBatch(2, A);
  world.despawnAll();
  assert.equal(take(), 'enter enter exit exit');
});

worldTest('Disabled counts for onEnter and onExit as in a query', (scene) => {
  const { world, log, take } = scene;
  watchMatches(scene, A);
  world.observe(onExit(A, AllowDisabled), () => log('gone'));
  const e = world.spawn(A, Disabled);
  assert.equal(take(), '');
  world.remove(e, Disabled);
  world.insert(e, Disabled);
  assert.equal(take(), 'enter exit');
  world.despawn(e);
  assert.equal(take(), 'gone');
});

worldTest('onEnter and onExit can be scoped to an entity', ({ world, log, take }) => {
  const entity = world.spawn();
  world.observe(onEnter(A), () => log('enter'), { entity });
  world.observe(onExit(A), () => log('exit'), { entity });
  world.despawn(world.spawn(A));
  assert.equal(take(), '');
  world.insert(entity, A);
  world.despawn(entity);
  assert.equal(take(), 'enter exit');
});

worldTest('onEnter comes before the commands that the operation queued', ({ world, log, later, take }) => {
  const Hooked = component('Hooked', {}, { onAdd: () => later('command') });
  world.observe(onEnter(Hooked), () => log('enter'));
  world.spawn(Hooked);
  assert.equal(take(), 'enter command');
});

worldTest('onEnter and onExit refuse Added and Changed', ({ world }) => {
  refused(() => world.observe(onEnter(Added(A)), () => {}), 'BAD_ARGUMENT', /Added/);
  refused(() => world.observe(onExit(B, Changed(A)), () => {}), 'BAD_ARGUMENT', /Changed/);
});

worldTest("an observer attached by a ref's create is started", ({ world, log, take }) => {
  const Late = component('Late');
  const Watcher = component('Watcher', { observer: ref(() => world.observe(onAdd(Late), () => log('heard'))) });
  world.spawn(Watcher);
  world.spawn(Late);
  assert.equal(take(), 'heard');
});

test.run();
