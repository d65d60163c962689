// Each job is counted at two sizes. Its work per item must not grow with them.
import assert from 'node:assert/strict';
import { test } from 'uvu';
import { seededRandom } from '../../bench/support/random.js';
import { workOf } from '../support/work.js';

const ecs = await import('hookwright');
const { codec, load, save } = await import('hookwright/snapshot');
const { protocol, receiver, sender } = await import('hookwright/replication');
const { App, ChildOf, component, f32, i32, system, Update, World } = ecs;

const SCALE = process.env.LONG ? 10 : 1;
const FACTOR = 8;
const MOST_GROWTH = 1.5;
const Position = component('Position', { x: f32, y: f32 });
const Marked = component('Marked');

const times = (count, make) => Array.from({ length: count }, (_, k) => make(k));
const worldFor = (count) => new World({ capacity: count + 64, memory: 'plain' });
const schemaOf = (count, type) => Object.fromEntries(times(count, (k) => [`f${k}`, type]));

/** `prepare` returns the job for a size. It is counted on its third run. */
async function growthOf(size, prepare) {
  const works = [];
  for (const each of [size * SCALE, size * SCALE * FACTOR]) {
    const job = prepare(each);
    times(2, job);
    works.push(await workOf(job));
  }
  assert.ok(works[0] > 0, 'no work was counted');
  return works[1] / works[0];
}

function holds(name, size, most, prepare) {
  test(name, async () => {
    const growth = await growthOf(size, prepare);
    assert.ok(growth <= most, `${FACTOR} times the size is ${growth.toFixed(2)} times the work`);
  });
}

const linear = (what, size, prepare) => holds(`${what} is linear`, size, FACTOR * MOST_GROWTH, prepare);
const constant = (name, size, prepare) => holds(name, size, MOST_GROWTH, prepare);

test('the count shows a quadratic job as one', async () => {
  const growth = await growthOf(10, (size) => {
    const world = worldFor(1);
    const entity = world.spawn();
    return () => times(size * size, () => world.isAlive(entity));
  });
  assert.ok(growth > 0.9 * FACTOR ** 2, `${growth}`);
});

linear('spawning and despawning one by one, while an observer counts their query,', 500, (size) => {
  const world = worldFor(size);
  const placed = world.query(Position, Marked);
  world.observe(ecs.onAdd(Marked), () => void placed.count());
  return () => {
    times(size, () => world.spawn(Position, Marked));
    placed.matches();
    placed.each((entity) => void world.despawn(entity));
  };
});

constant('structural calls cost no more beside unrelated components, queries and listeners', 64, (size) => {
  const world = worldFor(size);
  const marked = world.query(Position, Marked);
  world.observe(ecs.onEnter(Marked), () => {});
  for (const other of times(size, (k) => component(`Other${k}`, { x: f32 }, { onRemove() {} }))) {
    world.observe(ecs.onRemove(other), () => {}, { entity: world.spawn(other) });
    world.observe(ecs.onEnter(other), () => {});
    world.query(ecs.Changed(other)).count();
  }
  return () => {
    const entity = world.spawn(Position);
    world.insert(entity, Marked);
    world.set(entity, Position, { x: 1 });
    marked.matches();
    world.remove(entity, Marked);
    world.despawn(entity);
  };
});

constant('reading a sparse query after one change costs no more in a larger world', 4000, (size) => {
  const world = worldFor(size);
  const entities = times(size, (k) => (k % (size / 10) === 0 ? world.spawn(Position, Marked) : world.spawn(Position)));
  const marked = world.query(Position, Marked);
  return () => {
    world.despawn(entities[1]);
    entities[1] = world.spawn(Position);
    marked.matches();
  };
});

constant('despawnAll and a replacing load cost no more in a world that was once larger', 20_000, (size) => {
  const world = worldFor(size);
  world.spawnBatch(size, Marked);
  return () => {
    world.despawnAll();
    world.spawnBatch(10, Marked);
    load(world, save(world, { components: [Marked] }), { components: [Marked], replace: true });
  };
});

constant('a clone costs no more among more siblings', 1000, (size) => {
  const [MemberOf] = ecs.relationship('MemberOf', 'Members');
  const world = worldFor(size);
  const target = world.spawn();
  const member = MemberOf({ target });
  world.spawnBatch(size / 2, member);
  const ship = world.spawn(ChildOf({ target }), ecs.withChildren(member, member, member));
  world.spawnBatch(size / 2, member);
  return () => world.despawn(ecs.clone(world, ship));
});

linear('adding a chain of systems one by one, out of order,', 50, (size) => {
  const last = system('last', () => () => {});
  const chain = [];
  for (let n = 0; n < size; n++)
    chain.push(system(`s${n}`, () => () => {}, { after: chain.slice(-1), before: [last] }));
  // Every other one, and backwards, so that each of the later half joins two stretches that are the wrong way round.
  const arrivals = [0, 1].flatMap((odd) => chain.filter((_, n) => n % 2 === odd).reverse());
  return () => {
    const app = new App({ capacity: 64, memory: 'plain' });
    for (const each of [last, ...arrivals]) app.addSystems(Update, each);
    app.update(0);
  };
});

const GAMES = {
  entities: (size) => [times(size * 10, () => Position), { components: [Position] }],
  components(size) {
    const components = times(size, (k) => component(`C${k}`, { x: f32 }));
    return [components, { components }];
  },
  fields(size) {
    const Wide = component('Wide', schemaOf(size, f32));
    return [[Wide], { components: [Wide] }];
  },
  codecs(size) {
    const Wide = component('Wide', schemaOf(size, ecs.ref(Number)));
    const codecs = times(size, (k) => codec(Wide, `f${k}`, { encode: String, decode: Number }));
    return [[Wide], { components: [Wide], codecs }];
  },
  migrations(size) {
    const [components] = GAMES.components(size);
    const migrations = components.map((type) => ({ component: type.name, before: 1, migrate: (old) => type(old) }));
    return [components, { components, version: 1, migrations }];
  },
};

for (const [what, gameOf] of Object.entries(GAMES)) {
  linear(`saving and loading a game with many ${what}`, 50, (size) => {
    const [parts, options] = gameOf(size);
    const world = worldFor(parts.length);
    for (const part of parts) world.spawn(part);
    return () => load(world, save(world, { ...options, version: 0, migrations: [] }), { ...options, replace: true });
  });
}

linear('sending and applying a packet', 500, (size) => {
  const shared = protocol({ version: 1, components: [Position] });
  const [server, client] = [worldFor(size), worldFor(size)];
  const source = sender(server.query(Position), shared);
  const [peer, remote] = [source.addPeer(), receiver(client, shared)];
  const entities = times(size, () => server.spawn(Position));
  let x = 0;
  return () => {
    for (let k = 0; k < size; k += 10) server.set(entities[k], Position, { x: ++x });
    source.scan(x);
    remote.read(peer.write());
  };
});

linear('filling and reading inboxes', 500, (size) => {
  const world = worldFor(size);
  const Hit = ecs.event('Hit', { amount: f32 });
  const inboxes = [Hit, ecs.onRemove(Position)].map((on) => ecs.inbox(world, on, { limit: size }));
  return () => {
    for (const entity of times(size, () => world.spawn(Position))) {
      world.trigger(Hit, entity);
      world.despawn(entity);
    }
    for (const each of inboxes) each.each(() => {});
  };
});

for (const [what, sourcesOf] of Object.entries({ 'one source': () => 1, 'many sources': (size) => size / 10 })) {
  linear(`connecting, finding and disconnecting the pairs of ${what}`, 200, (size) => {
    const world = worldFor(3 * size);
    const Holds = ecs.pair('Holds');
    const sources = times(sourcesOf(size), () => world.spawn());
    const targets = times(size, () => world.spawn());
    return () => {
      for (const call of [ecs.connect, ecs.pairOf, ecs.disconnect])
        for (let k = 0; k < size; k++) call(world, sources[k % sources.length], Holds, targets[(k * 7919) % size]);
    };
  });
}

linear('keeping a changing tree in order of depth, and moving entities in order of a field,', 500, (size) => {
  const world = worldFor(size);
  const random = seededRandom(1);
  const nodes = times(size, () => world.spawn(Position({ y: random(4096) })));
  const link = (k) => world.insert(nodes[k], ChildOf({ target: nodes[random(k)] }));
  for (let k = 1; k < size; k++) link(k);
  const orders = [ecs.byDepth(world.query(ChildOf), ChildOf), ecs.sorted(world.query(Position), Position, 'y')];
  const { y } = world.columns(Position);
  return () => {
    times(size / 100, () => link(1 + random(size - 1)));
    for (let slot = 0; slot < size; slot++) y[slot] += random(2001) / 1000 - 1;
    for (const order of orders) order.matches();
  };
});

for (const [what, keysOf] of Object.entries({ 'ten keys': () => 10, 'many keys': (size) => size / 10 })) {
  linear(`changing and reading an index of ${what}`, 500, (size) => {
    const world = worldFor(size);
    const random = seededRandom(2);
    const Cell = component('Cell', { at: i32 }, { immutable: true });
    const byCell = ecs.indexBy(world, Cell, 'at');
    const cell = () => Cell({ at: random(keysOf(size)) });
    const entities = times(size, () => world.spawn(cell()));
    return () => {
      times(size / 10, () => world.insert(entities[random(size)], cell()));
      times(keysOf(size), (key) => byCell.each(key, () => {}));
    };
  });
}

test.run();
