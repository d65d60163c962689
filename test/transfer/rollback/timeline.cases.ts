// What a restore does to entities, hooks and observers, and when a call is refused.
import assert from 'node:assert/strict';
import * as ecs from 'hookwright';
import { copier, timeline } from 'hookwright/rollback';
import { test } from 'uvu';
import { refused, spawnMany, tags, throwing, worldTest } from '../../support/worlds.js';
import { open, Place, Poke } from './scene.js';

const { App, Changed, ChildOf, Children, component, f32, f64, FixedUpdate, resource, system, World } = ecs;

worldTest('a restore fires the hooks of what differs, leaving in the old world and arriving in the new', (scene) => {
  const { world, traced, name, take, log } = scene;
  const count = (_, { loading }) => log(`${world.entityCount}${loading ? 'L' : ''}`);
  const A = traced('A', { onRemove: count, onAdd: count });
  const K = traced('K', { immutable: true });
  const [same, dies, swaps, gains] = [world.spawn(A, K), world.spawn(A), world.spawn(K({ v: 1 })), world.spawn()];
  const line = open(world, [A, K]);
  world.set(same, A, { v: 9 });
  world.insert(same, K);
  world.insert(swaps, K({ v: 2 }));
  world.insert(gains, A);
  world.despawn(dies);
  const born = world.spawn(K);
  world.spawn();
  name({ same, dies, swaps, gains, born });
  take();
  line.restore(0);
  const leaving = 'H.des(K)@born H.rep(K)@born H.rem(K)@born H.rep(K)@swaps H.rep(A)@gains H.rem(A)@gains 5L';
  assert.equal(take(), `${leaving} H.add(A)@dies 4L H.ins(A)@dies H.ins(K)@swaps`);
  assert.deepEqual([world.get(same, A).v, world.get(swaps, K).v, world.isAlive(born)], [0, 1, false]);
  line.restore(0);
  assert.equal(take(), '', 'a restore that changes nothing calls no hook');
});

test('with any set of hooks and observers, a restore fires what despawns and spawns would', () => {
  const phases = ['onAdd', 'onInsert', 'onReplace', 'onRemove', 'onDespawn'];
  for (let set = 0; set < 32 * 4; set++) {
    const trace = [];
    const tell =
      (name) =>
      (_, { entity, slot }) =>
        trace.push(`${name} ${entity === world.entityAt(slot) && slot}`);
    const hooks = phases.filter((_, i) => set & (1 << i)).map((phase) => [phase, tell(phase)]);
    const A = component('A', {}, Object.fromEntries(hooks));
    const world = new World({ capacity: 128, memory: 'plain' });
    const line = open(world, [A]);
    if (set & 32) world.observe(ecs.onAdd(A), tell('added'), { restores: true });
    if (set & 64) world.observe(ecs.onExit(A), tell('exit'), { restores: true });
    for (let n = 0; n < 100; n++) world.spawn(...(n % 33 < 2 ? [A] : []));
    line.checkpoint(1);
    const arriving = trace.splice(0);
    line.restore(0);
    const leaving = trace.splice(0);
    line.restore(1);
    assert.deepEqual(trace.splice(0), arriving, `set ${set}`);
    world.despawnAll();
    assert.deepEqual(leaving, trace, `set ${set}`);
  }
});

worldTest("hooks' commands are dropped, and a hook that throws stops nothing", ({ world }) => {
  const onAdd = (deferred, { loading }) => {
    deferred.commands.spawn(Place);
    if (loading) throw new Error('boom');
  };
  const Nest = component('Nest', {}, { onAdd });
  const nests = spawnMany(world, 16, Nest);
  const line = open(world, [Nest, Place]);
  const next = world.spawn();
  world.despawnAll();
  assert.equal(refused(() => line.restore(0), 'CALLBACK_FAILED', /boom/).errors.length, 16);
  assert.deepEqual([[...world.query(Nest)], world.entityCount], [nests, 32]);
  line.checkpoint(1);
  assert.equal(line.checksum(1), line.checksum(0));
  assert.equal(world.spawn(), next);
  world.despawnAll();
  const steps = [];
  refused(() => line.replay(0, 2, (tick) => steps.push(tick, world.spawn())), 'CALLBACK_FAILED');
  assert.deepEqual(steps, [1, next, 2, next + 1]);
});

test('what hooks spawn in a restore does not fill the world, and uses up no handle', () => {
  for (const kind of ['alone', 'beside another', 'local']) {
    const world = new World({ capacity: 40 });
    let count = 0;
    const counting = (step) => (deferred) => {
      deferred.commands.spawn(Place, ecs.withChildren(Place));
      count += step;
    };
    const Nest = component('Nest', {}, { onAdd: counting(1), onRemove: counting(-1) });
    const Other = component('Other', {}, { onAdd() {}, onRemove() {} });
    const line = kind === 'local' ? open(world, [Place], { local: [Nest] }) : open(world, [Place, Nest, Other]);
    const build = () => spawnMany(world, 12, ...(kind === 'beside another' ? [Nest, Other] : [Nest]));
    build();
    line.checkpoint(1);
    for (const tick of [0, 1]) {
      line.restore(tick);
      line.checkpoint(2);
      assert.deepEqual([count, line.checksum(2)], [12 * tick, line.checksum(tick)], kind);
    }
    line.replay(0, 1, () => spawnMany(world, 24) && kind === 'local' && build());
    line.checkpoint(2);
    assert.deepEqual([count, line.checksum(2)], [world.query(Nest).count(), line.checksum(1)], kind);
  }
});

worldTest(
  'a pair whose handle has been issued again with other ends leaves and arrives',
  ({ world, log, take, name, at }) => {
    const tell =
      (verb) =>
      (_, { entity }) =>
        log(verb + at(world.get(entity, Likes.target).target));
    const Likes = ecs.pair('Likes', {}, { onAdd: tell('add'), onRemove: tell('remove') });
    const [fan, ann, bob] = spawnMany(world, 3);
    const line = open(world, [Likes]);
    const first = ecs.connect(world, fan, Likes, ann);
    name({ ann, bob });
    line.checkpoint(1);
    line.restore(0);
    assert.equal(ecs.connect(world, fan, Likes, bob), first);
    take();
    line.restore(1);
    assert.equal(take(), 'remove@bob add@ann');
    assert.deepEqual(
      [ann, bob].map((end) => ecs.pairOf(world, fan, Likes, end)),
      [first, ecs.NO_ENTITY],
    );
  },
);

test('only the rows that really differ are marked, and `onChange` hears none of them', () => {
  const world = new World({ capacity: 100 });
  const [parent, still, moved, back] = spawnMany(world, 4, Place({ x: Number.NaN }));
  const children = spawnMany(world, 3, ChildOf({ target: parent }));
  const [changed, added, lists] = [Changed(Place), ecs.Added(Place), Changed(Children)].map((term) =>
    world.query(term),
  );
  const heard = [];
  const line = open(world, [Place]);
  world.observe(ecs.onChange(Place), (_, { entity }) => heard.push(entity));
  world.set(still, Place, { x: -Number.NaN });
  world.columns(Place).y[world.slotOf(moved)] = -0;
  world.remove(back, Place);
  world.insert(children[1], ChildOf({ target: parent }));
  for (const query of [changed, added, lists]) query.matches();
  line.restore(0);
  world.flush();
  assert.deepEqual([[...changed], [...added], [...lists], heard], [[moved, back], [back], [parent], []]);
  assert.deepEqual(ecs.related(world, parent, Children), children);
  line.restore(0);
  assert.deepEqual([[...changed], [...lists]], [[], []]);
});

test('trap 2: the callbacks of a despawn go by the lists, whatever the world met first', () => {
  const orders = [0, 1].map((first) => {
    const order = [];
    const types = ['A', 'B'].map((name) => component(name, {}, { onDespawn: () => order.push(name) }));
    const world = new World({ capacity: 8 });
    world.query(types[first]);
    const line = open(world, types);
    world.despawn(world.spawn(...types));
    line.close();
    world.despawn(world.spawn(...types));
    return order.join('');
  });
  assert.deepEqual(orders, ['ABAB', 'ABBA']);
});

worldTest('trap 3: queries forget a crowd that is undone, and it leaves no trace in the checksum', ({ world }) => {
  const few = spawnMany(world, 10, Place);
  const queries = [world.query(Place), world.query(), world.query(Changed(Place))];
  const line = open(world, [Place]);
  const crowd = spawnMany(world, 900, Place);
  for (const query of queries) query.matches();
  line.restore(0);
  assert.deepEqual(
    queries.map((query) => [...query]),
    [few, few, []],
  );
  line.checkpoint(1);
  assert.equal(line.checksum(1), line.checksum(0));
  assert.equal(line.export(1).length, line.export(0).length);
  assert.deepEqual(spawnMany(world, 900, Place), crowd);
});

worldTest('trap 4: a component first met after the checkpoint is restored to empty', ({ world, traced, take }) => {
  const [one, other] = spawnMany(world, 2);
  const line = open(world, []);
  const Late = traced('Late');
  const [Likes, Fans] = ecs.relationship('Likes', 'Fans');
  world.insert(one, Late, Likes({ target: other }), ...tags(200));
  refused(() => line.checkpoint(1), 'UNLISTED_COMPONENT', /"Late"/);
  take();
  line.restore(0);
  assert.equal(take(), 'H.rep(Late) H.rem(Late)');
  assert.deepEqual([ecs.componentsOf(world, one), world.has(other, Fans)], [[], false]);
  line.checkpoint(1);
});

test('trap 5: a checkpoint from another capacity, build or list is refused, with the difference', () => {
  const bytesOf = (capacity, components, more) => open(new World({ capacity }), components, more).export(0);
  const line = open(new World({ capacity: 64 }), [Place]);
  const Other = component('Place', { x: f32, y: f32 });
  refused(() => line.import(bytesOf(60, [Place])), 'CHECKPOINT_MISMATCH', /another `capacity`/);
  refused(() => line.import(bytesOf(64, [Place], { build: '2' })), 'CHECKPOINT_MISMATCH', /another `build`/);
  refused(() => line.diff(0, bytesOf(64, [Other])), 'CHECKPOINT_MISMATCH', /another list of components/);
  const [few, many] = [[1], [1, 2]].map((choices) => component('Choice', { is: ecs.oneOf(ecs.u8, choices) }));
  refused(() => open(new World({ capacity: 64 }), [few]).import(bytesOf(64, [many])), 'CHECKPOINT_MISMATCH');
  refused(() => line.import(bytesOf(64, [Place], { resources: [resource('R')] })), 'CHECKPOINT_MISMATCH', /resources/);
  refused(() => line.import(bytesOf(64, [Place]).subarray(0, 40)), 'BAD_CHECKPOINT', /cut short/);
  refused(() => line.import(new Uint8Array(0)), 'BAD_CHECKPOINT');
  refused(() => line.import('bytes'), 'BAD_ARGUMENT');
  assert.equal(line.import(bytesOf(64, [Place]).buffer), 0);
});

worldTest('dense and sparse components of every width come back, up to the last slot', ({ create }) => {
  for (const capacity of [1, 33, 1024, 2300]) {
    const world = create({ capacity });
    const Wide = component('Wide', { a: ecs.u8, b: f64, c: ecs.vec(ecs.i16, 3), d: ecs.str });
    const fill = (salt, gap) => {
      world.despawnAll();
      for (let n = 0; n < capacity; n++) {
        const isMember = n > 1100 || n % gap === 0;
        world.spawn(...(isMember ? [Wide({ a: n + salt, b: n / salt, c: [salt, n, -n], d: `${n * salt}` })] : []));
      }
      return rows();
    };
    const rows = () => [...world.query(Wide)].map((entity) => [entity, world.get(entity, Wide)]);
    const line = open(world, [Wide]);
    const states = [1, 300, 7].map((gap, tick) => [
      fill(tick + 2, gap),
      line.checkpoint(tick + 1),
      line.export(tick + 1),
    ]);
    for (const tick of [1, 3, 2]) {
      line.restore(tick);
      assert.deepEqual(rows(), states[tick - 1][0]);
    }
    for (const [wanted, , bytes] of states) {
      line.import(bytes);
      assert.deepEqual(rows(), wanted);
    }
  }
});

test('slots that rest at their last generation are restored too', () => {
  const world = new World({ capacity: 1 << 24, memory: 'plain' });
  const churn = (count) => Array.from({ length: count }, () => [world.spawn(), world.despawnAll()][0]);
  const line = open(world, []);
  churn(70);
  line.checkpoint(1);
  const later = churn(70);
  line.restore(0);
  line.import(line.export(1));
  assert.deepEqual(churn(70), later);
});

test('scoped observers come back with their entity, in order, and those of undone ticks go', () => {
  const world = new World({ capacity: 8 });
  const heard = [];
  const listen = (entity, name) => world.observe(Poke, () => heard.push(name), { entity });
  const poke = (entity) => [world.trigger(Poke, entity), heard.splice(0).join('')][1];
  const one = world.spawn();
  const panel = listen(one, 'p');
  const line = timeline(world, { frames: 4, components: [] });
  const once = world.observe(Poke, () => [heard.push('o'), once.detach()], { entity: one });
  listen(one, 'a');
  line.checkpoint(0);
  listen(one, 'b');
  assert.deepEqual([poke(one), poke(one)], ['poab', 'pab']);
  line.checkpoint(1);
  world.despawn(one);
  line.restore(0);
  assert.equal(poke(one), 'poa');
  panel.detach();
  line.restore(1);
  assert.equal(poke(one), 'ab', 'redo brings one back, and a detach from outside the game is final');
});

test('the simulation cannot consume changes while a timeline is open', () => {
  const app = new App({ capacity: 8 });
  const changed = app.world.query(Changed(Place));
  app.addSystems(
    ecs.Update,
    system('draw', () => () => changed.matches()),
  );
  const line = open(app.world, [Place]);
  app.update(1);
  refused(() => line.replay(0, 1, () => changed.matches()), 'UNREPLAYABLE', /Place/);
  app.addSystems(
    FixedUpdate,
    system('react', () => () => changed.matches()),
  );
  assert.equal(refused(() => app.step(), 'CALLBACK_FAILED').cause.code, 'UNREPLAYABLE');
  line.close();
  app.step();
});

test('an inbox outside the simulation hears nothing of a replay, or with `restores` its net difference', () => {
  const world = new World({ capacity: 16 });
  const [plain, net] = [false, true].map((restores) => ecs.inbox(world, ecs.onRemove(Place), { restores }));
  const read = (inbox) => {
    const entities = [];
    inbox.each((entity) => entities.push(entity));
    return entities;
  };
  const victim = world.spawn(Place);
  const line = open(world, [Place]);
  world.spawn(Place);
  line.checkpoint(1);
  read(plain);
  line.replay(0, 1, () => [world.spawn(Place), world.despawn(victim)]);
  assert.deepEqual([read(plain), read(net)], [[], [victim]]);
});

test('it keeps the last `frames` checkpoints, drops the later ones, and refuses to go before a confirmed one', () => {
  const line = open(new World({ capacity: 8 }), [], { frames: 3 });
  for (const tick of [2, 5, 9]) line.checkpoint(tick);
  refused(() => line.restore(0), 'NO_CHECKPOINT', /3 are kept, from 2 to 9/);
  line.restore(2);
  line.restore(9);
  line.checkpoint(4);
  for (const tick of [3, 5, 9, '4', undefined]) refused(() => line.checksum(tick), 'NO_CHECKPOINT');
  refused(() => line.confirm(5), 'NO_CHECKPOINT');
  line.confirm(4);
  for (const call of [() => line.restore(2), () => line.checkpoint(3), () => line.replay(2, 3, () => {})])
    refused(call, 'TICK_CONFIRMED');
  assert.equal(line.checksum(2), line.checksum(4));
});

worldTest('a step that throws ends the replay at the last whole tick', ({ world }) => {
  const line = open(world, [Place]);
  const step = (tick) => {
    assert.equal(line.replaying, true);
    world.spawn(Place);
    if (tick < 3) return;
    world.commands.spawn(Place);
    throwing()();
  };
  assert.throws(() => line.replay(0, 5, step), /boom/);
  assert.deepEqual([line.replaying, world.entityCount], [false, 2]);
  line.checkpoint(3);
});

test('calls at a wrong moment, and bad arguments, are refused', () => {
  const world = new World({ capacity: 8 });
  const options = [
    { frames: 0 },
    { components: undefined },
    { components: [1] },
    { local: [ChildOf] },
    { components: [Place], local: [Place] },
    { local: [ecs.pair('Pair')] },
    { resources: [ecs.Time] },
    { copiers: [{}] },
    { build: 1 },
    { colour: 1 },
  ];
  for (const bad of options) refused(() => timeline(world, { frames: 1, components: [], ...bad }), 'BAD_ARGUMENT');
  refused(() => copier(Place, 'x', {}), 'BAD_ARGUMENT', /ref of Place/);
  const line = open(world, [Place]);
  for (const tick of [-1, 0.5, '1']) refused(() => line.checkpoint(tick), 'BAD_ARGUMENT');
  refused(() => line.replay(0, -1, () => {}), 'BAD_ARGUMENT');
  const calls = [() => line.restore(0), () => line.import(line.export(0)), () => line.replay(0, 0, () => {})];
  line.replay(0, 1, () =>
    [...calls, () => line.close(), () => line.confirm(0)].map((call) => refused(call, 'TIMELINE_BUSY')),
  );
  calls.push(() => line.checkpoint(1));
  world.spawnBatch(1, Place, () => calls.map((call) => refused(call, 'STRUCTURAL_IN_CALLBACK')));
  world.commands.run(() => calls.map((call) => refused(call, 'WORLD_UNSETTLED', /inside a command/)));
  for (const call of calls) refused(call, 'WORLD_UNSETTLED', /flush/);
  world.flush();
  refused(() => open(world, []), 'TIMELINE_CONFLICT');
  line.close();
  line.close();
  for (const call of calls) refused(call, 'TIMELINE_CLOSED');
  open(world, [Place]);
});
