import assert from 'node:assert/strict';
import {
  bool,
  ChildOf,
  draft,
  entityRef,
  event,
  f32,
  f64,
  i8,
  i16,
  NO_ENTITY,
  ref,
  relationship,
  str,
  u8,
  u32,
  vec,
} from 'hookwright';
import { test } from 'uvu';
import { refused, throwing, worldTest } from '../../support/worlds.js';

const Ping = event('Ping');
const Hit = event('Hit', { amount: f64.default(1) }, { bubbles: ChildOf });

function family({ world, name }) {
  const r = world.spawn();
  const p = world.spawn(ChildOf({ target: r }));
  const c = world.spawn(ChildOf({ target: p }));
  name({ r, p, c });
  return { r, p, c };
}

worldTest('an event with no target reaches only global observers', ({ world, log, take }) => {
  world.trigger(Ping);
  world.observe(Ping, () => log('scoped'), { entity: world.spawn() });
  world.observe(Ping, (_, { entity, origin }) => log(entity === NO_ENTITY && origin === NO_ENTITY));
  world.observe(Hit, () => log('other'));
  world.trigger(Ping);
  assert.equal(take(), 'true');
});

worldTest("a targeted event visits global observers, then the target's", (scene) => {
  const { world, log, at, take } = scene;
  const { p, c } = family(scene);
  world.observe(Ping, () => log('parent'), { entity: p });
  world.observe(Ping, () => log('t1'), { entity: c });
  world.observe(Ping, (_, { entity }) => log(`g${at(entity)}`));
  world.observe(Ping, () => log('t2'), { entity: c });
  world.trigger(Ping, c);
  assert.equal(take(), 'g@c t1 t2');
});

worldTest('a bubbling event repeats on each ancestor and keeps its origin', (scene) => {
  const { world, log, at, take } = scene;
  const { r, p, c } = family(scene);
  for (const entity of [r, p, c])
    world.observe(Hit, (_, hit) => log(`t${at(hit.entity)}${at(hit.origin)}`), { entity });
  world.observe(Hit, (_, { entity }) => log(`g${at(entity)}`));
  world.trigger(Hit, c);
  assert.equal(take(), 'g@c t@c@c g@p t@p@c g@r t@r@c');
});

worldTest('stopPropagation lets the hop finish, and does not outlive the event', (scene) => {
  const { world, log, at, take } = scene;
  const { r, p, c } = family(scene);
  const stopper = world.observe(Hit, (_, hit) => hit.entity === p && hit.stopPropagation());
  for (const entity of [r, p, c]) world.observe(Hit, () => log(at(entity)), { entity });
  world.trigger(Hit, c);
  assert.equal(take(), '@c @p');
  stopper.detach();
  world.trigger(Hit, c);
  assert.equal(take(), '@c @p @r');
});

worldTest('stopPropagation works when it is destructured', (scene) => {
  const { world, log, at, take } = scene;
  world.observe(Hit, (_, { entity, stopPropagation }) => {
    log(at(entity));
    stopPropagation();
  });
  world.trigger(Hit, family(scene).c);
  assert.equal(take(), '@c');
});

worldTest("a write to an event's data is seen by the next observer, not by the next event", (scene) => {
  const { world, log, take } = scene;
  const { c } = family(scene);
  world.observe(Hit, (_, { data }) => {
    log(data.amount);
    data.amount /= 2;
  });
  const [value, drafted] = [Hit({ amount: 8 }), Object.assign(draft(Hit), { amount: 8 })];
  for (const hit of [value, value, drafted, drafted]) {
    world.trigger(hit, c);
    assert.equal(take(), '8 4 2');
  }
  world.trigger(Hit);
  world.trigger(Hit);
  world.trigger(Hit());
  assert.equal(take(), '1 1 1');
});

worldTest('an event carries every kind of field, direct or queued', ({ world }) => {
  const schema = { n: f32, byte: u8, on: bool, who: entityRef, text: str, thing: ref(() => 'made'), at: vec(f64, 2) };
  const Rich = event('Rich', schema);
  const seen = [];
  world.observe(Rich, (_, { data: d }) => seen.push([d.n, d.on, d.who, d.text, d.thing, [...d.at]]));
  const [who, thing] = [world.spawn(), {}];
  const value = Rich({ n: 0.5, on: true, who, text: 'hi', thing, at: [1.5, 2] });
  world.trigger(value);
  world.commands.trigger(value);
  world.commands.trigger(Rich);
  world.flush();
  const full = [0.5, true, who, 'hi', thing, [1.5, 2]];
  assert.deepEqual(seen, [full, full, [0, false, NO_ENTITY, '', 'made', [0, 0]]]);
});

worldTest("an event's numbers convert as a component's do", ({ world, log, take }) => {
  const Sized = event('Sized', { a: u8, b: i8, c: i16, d: u32, e: f32 });
  world.observe(Sized, (_, { data }) => log([data.a, data.b, data.c, data.d, data.e]));
  world.trigger(Sized({ a: -1, b: 200, c: 40_000, d: -1, e: 0.1 }));
  assert.equal(take(), `255,-56,-25536,4294967295,${Math.fround(0.1)}`);
});

worldTest('an event with a ref that is missing, or cannot be created, reaches nobody', ({ world, log, take }) => {
  const [Bare, Broken] = [event('Bare', { thing: ref() }), event('Broken', { thing: ref(throwing()) })];
  for (const type of [Bare, Broken]) world.observe(type, () => log('heard'));
  refused(() => world.trigger(Bare), 'BAD_VALUE');
  refused(() => world.commands.trigger(Bare), 'BAD_VALUE');
  refused(() => world.trigger(Broken), 'CALLBACK_FAILED', /Broken/);
  assert.equal(take(), '');
});

worldTest('an event queued by a hook waits for the operation', ({ world, traced, log, later, take }) => {
  const onAdd = ({ commands }) => {
    commands.trigger(Ping);
    later('x');
  };
  world.observe(Ping, () => {
    log('ping');
    later('y');
  });
  world.spawn(traced('A', { onAdd }));
  assert.equal(take(), 'H.add(A) O.add(A) H.ins(A) O.ins(A) ping y x');
});

worldTest('no command runs between hops, and trigger applies them before it returns', (scene) => {
  const { world, log, at, take } = scene;
  const { c } = family(scene);
  world.observe(Hit, ({ commands }, { entity }) => {
    log(`${at(entity)}:${world.entityCount}`);
    commands.despawn(entity);
  });
  world.trigger(Hit, c);
  assert.equal(take(), '@c:3 @p:3 @r:3');
  assert.equal(world.entityCount, 0);
});

worldTest('an observer that triggers its own event finishes first', ({ world, log, take }) => {
  world.observe(Hit, ({ commands }, { data }) => {
    if (data.amount < 3) commands.trigger(Hit({ amount: data.amount + 1 }));
  });
  world.observe(Hit, (_, { data }) => log(data.amount));
  world.trigger(Hit);
  assert.equal(take(), '1 2 3');
});

worldTest('an observer attached during an event hears only the next, on any hop', (scene) => {
  const { world, log, at, take } = scene;
  const { p, c } = family(scene);
  const first = world.observe(Hit, () => {
    first.detach();
    world.observe(Hit, (_, { entity }) => log(`g${at(entity)}`));
    world.observe(Hit, () => log('t'), { entity: p });
  });
  world.trigger(Hit, c);
  assert.equal(take(), '');
  world.trigger(Hit, p);
  assert.equal(take(), 'g@p t g@r');
});

worldTest(
  "an event at a dead target reaches global observers, never the slot's next owner",
  ({ create, log, take }) => {
    const world = create({ capacity: 2 });
    const [parent, dead] = [world.spawn(), world.spawn()];
    world.observe(Hit, () => log('dead'), { entity: dead });
    world.despawn(dead);
    world.observe(Hit, () => log('heir'), { entity: world.spawn(ChildOf({ target: parent })) });
    world.observe(Hit, (_, { entity }) => log(entity === dead));
    world.trigger(Hit, dead);
    assert.equal(take(), 'true');
  },
);

worldTest(
  "an event bubbles along a user's relationship, and stops with an error in a cycle",
  ({ world, log, take }) => {
    const [Follows] = relationship('Follows', 'Followers');
    const Rumour = event('Rumour', {}, { bubbles: Follows });
    const a = world.spawn(ChildOf({ target: world.spawn() }));
    const b = world.spawn(Follows({ target: a }));
    const counter = world.observe(Rumour, () => log('hop'));
    world.trigger(Rumour, b);
    assert.equal(take(), 'hop hop');
    world.insert(a, Follows({ target: b }));
    refused(() => world.trigger(Rumour, b), 'BUBBLE_CYCLE', /Rumour/, /Follows/);
    counter.detach();
    assert.ok(world.isAlive(world.spawn()));
  },
);

worldTest('an observer that throws does not stop the event', (scene) => {
  const { world, log, at, take } = scene;
  const { c } = family(scene);
  world.observe(Hit, throwing());
  world.observe(Hit, (_, { entity }) => log(at(entity)));
  assert.equal(refused(() => world.trigger(Hit, c), 'CALLBACK_FAILED', /Hit/).errors.length, 3);
  assert.equal(take(), '@c @p @r');
});

test.run();
