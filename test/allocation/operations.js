// Prints, as JSON, the bytes per operation of everything that must not allocate:
// `node operations.js [part of a name] [most rounds]`.
// All scenarios share one process and 40 mixed component types, so that the library's call sites see a real game's variety.
import {
  Added,
  AnyOf,
  accessors,
  bool,
  bundle,
  Changed,
  ChildOf,
  Children,
  component,
  Disabled,
  draft,
  eachRelated,
  entityRef,
  event,
  f32,
  f64,
  i8,
  i16,
  i32,
  insertAll,
  onAdd,
  onDespawn,
  onEnter,
  onExit,
  onInsert,
  onRemove,
  onReplace,
  ref,
  relationship,
  removeAll,
  resource,
  str,
  u8,
  u16,
  u32,
  vec,
  Without,
  World,
} from 'hookwright';
import { bytesPerOperation } from './measure.js';

const ROUND = 20_000;
const TYPES = 40;
const FIELDS = [f32, f64, i8, u8, i16, u16, i32, u32, bool, entityRef, str, ref(() => Calls), vec(f32, 3)];

const Calls = resource('Calls', () => new Int32Array(1));
const world = new World({ capacity: 4096, onWarning: () => calls[0]++ });
const { commands } = world;
const calls = world.resource(Calls);

function count(deferred, { entity, slot, columns }) {
  if (deferred.entityAt(slot) === entity && columns !== null) deferred.resource(Calls)[0]++;
}

// Every second type has hooks, every third has observers, and every tenth a requirement.
const Marker = component('Marker', { weight: f32 });
const types = Array.from({ length: TYPES }, (_, k) => {
  const schema = k % 8 === 7 ? {} : { [`a${k}`]: FIELDS[k % FIELDS.length], [`b${k}`]: k % 2 ? f32 : f64, big: u32 };
  const hook = (deferred, context) => count(deferred, context);
  const hooks = k % 2 ? { onAdd: hook, onInsert: hook, onReplace: hook, onRemove: hook, onDespawn: hook } : {};
  const type = component(`Mixed${k}`, schema, { ...hooks, requires: k % 10 === 4 ? [Marker({ weight: 0.25 })] : [] });
  if (k % 3 === 0) for (const on of [onAdd, onInsert, onReplace, onRemove, onDespawn]) world.observe(on(type), count);
  world.query(type).count();
  return type;
});
const drafts = types.map((type, k) =>
  k % 8 === 7 ? draft(type) : Object.assign(draft(type), { [`b${k}`]: k + 0.37, big: 4_000_000_000 }),
);
const bundles = types.map((type, k) => bundle(type, drafts[(k + 7) % TYPES], drafts[(k + 13) % TYPES]));

const Position = component('Position', { x: f32, y: f64 });
const position = draft(Position);
const Hit = event('Hit', { amount: f64, by: entityRef, kind: str }, { bubbles: ChildOf });
const hit = draft(Hit);
const events = types.map((_, k) =>
  event(`Event${k}`, { [`n${k}`]: f32.default(0.5), also: FIELDS[k % FIELDS.length] }),
);
const link = draft(ChildOf);
const [Likes] = relationship('Likes', 'LikedBy');
const like = draft(Likes);
const Spawner = component('Spawner', {}, { onAdd: ({ commands }, { entity }) => commands.insert(entity, position) });
const Watched = component('Watched');

const target = world.spawn();
const [parent, uncle] = [world.spawn(), world.spawn()];
const child = world.spawn(ChildOf({ target: world.spawn(ChildOf({ target: world.spawn() })) }));
const dead = world.spawn();
world.despawn(dead);
const crowd = Array.from({ length: 20 }, () => world.spawn(Position, ChildOf({ target: uncle })));
const moving = world.query(Position, Without(Watched));
const [added, changed] = [world.query(Added(Watched)), world.query(Changed(Position))];
const batch = world.query(Watched, types[1]);
const batchBundle = bundle(Watched, drafts[1], position);
const Quiet = component('Quiet', { x: f32.default(0.5) });
const quiet = world.query(Quiet);
const { x } = world.columns(Position);

for (const type of events) world.observe(type, () => calls[0]++);
world.observe(Hit, (_, context) => {
  context.data.amount *= 0.5;
  if (context.data.amount < 0.3) context.stopPropagation();
});
world.observe(Hit, () => calls[0]++, { entity: child });
world.observe(onInsert(types[2]), count, { entity: target });
world.observe(onAdd(types[5], types[6]), () => calls[0]++);

const visit = (_, slot) => {
  x[slot] += 0.5;
};
const visitNested = () => moving.each(visit);
const init = (slot, k) => {
  x[slot] = k * 0.25;
};
const custom = (inner) => inner.remove(target, Watched);

/** Each function does one operation, the `k`th. */
const scenarios = {
  'control: an object per operation': (k) => {
    scenarios.kept = { k };
  },
  'control: an object per hundred operations': (k) => {
    if (k % 100 === 0) scenarios.kept = { k };
  },
  'spawn and despawn, empty': () => world.despawn(world.spawn()),
  'fractional values written to a draft': (k) => {
    position.x = k * 0.37;
    position.y = k / 7;
    world.insert(target, position);
    commands.insert(target, position);
    world.flush();
  },
  'a hook that queues a command': () => world.despawn(world.spawn(Spawner)),
  'a custom command': () => {
    commands.run(custom);
    world.flush();
  },
  'a skipped command': (k) => {
    commands.insert(dead, drafts[k % TYPES]);
    commands.remove(dead, Position);
    commands.despawn(dead);
    world.flush();
  },
  'events of 40 types, direct and queued': (k) => {
    world.trigger(events[k % TYPES]);
    commands.trigger(events[k % TYPES], child);
    world.flush();
  },
  'a bubbling event, direct and queued': (k) => {
    hit.amount = (k % 8) * 0.3;
    hit.by = target;
    world.trigger(hit, child);
    commands.trigger(hit, child);
    world.flush();
  },
  'links: link, re-parent and unlink': () => {
    link.target = parent;
    world.insert(target, link);
    link.target = uncle;
    commands.insert(target, link);
    world.flush();
    world.remove(target, ChildOf);
  },
  'links: linked and unlinked despawn': () => {
    const root = world.spawn();
    link.target = root;
    like.target = root;
    link.target = world.spawn(link);
    world.spawn(link);
    world.insert(target, like);
    world.despawn(root);
  },
  'links: a refused link': () => {
    link.target = dead;
    world.insert(target, link);
  },
  eachRelated: () => eachRelated(world, uncle, Children, visit),
  'matches, count and has, after a change': (k) => {
    const e = crowd[k % crowd.length];
    world.insert(e, k % 2 ? Watched : Disabled);
    calls[0] += moving.count() + moving.matches().count + Number(moving.has(e));
    world.remove(e, Watched, Disabled);
  },
  'each, after a change': (k) => {
    world.insert(crowd[k % crowd.length], Watched);
    moving.each(visit);
    world.remove(crowd[k % crowd.length], Watched);
  },
  'each, nested': (k) => k % 16 === 0 && moving.each(visitNested),
  'Added and Changed': (k) => {
    const e = crowd[k % crowd.length];
    world.markChanged(e, Position);
    world.insert(e, Watched);
    calls[0] += changed.count() + added.matches().count;
    changed.each(visit);
    world.remove(e, Watched);
  },
  'has, columns, resource and the other reads': (k) => {
    const type = types[k % TYPES];
    if (world.columns(type) !== null && !world.has(child, type) && world.isAlive(child) && world.hasResource(Calls)) {
      world.resource(Calls)[0] += world.slotOf(child);
    }
  },
  'spawnBatch and despawnAll, with hooks and init': () => {
    world.spawnBatch(3, batchBundle, init);
    world.despawnAll(batch);
  },
  'spawnBatch and despawnAll, with no listener': () => {
    world.spawnBatch(40, Quiet);
    world.despawnAll(quiet);
  },
};

// Words with every pattern of bits, the top two included.
const Ragged = component('Ragged');
const scattered = Array.from({ length: 256 }, () => world.spawn(Marker));
const raggedQueries = [world.query(Ragged, Marker), world.query(AnyOf(Ragged, Watched)), world.query(Added(Ragged))];
scenarios['queries and despawns with ragged words'] = (k) => {
  const index = Math.imul(k, 0x9e3779b1) >>> 24;
  if (world.has(scattered[index], Ragged)) {
    world.despawn(scattered[index]);
    scattered[index] = world.spawn(Marker);
  } else {
    world.insert(scattered[index], Ragged);
  }
  for (let q = 0; q < raggedQueries.length; q++) {
    calls[0] += Number(raggedQueries[q].has(scattered[index])) + raggedQueries[q].matches().count;
  }
};

for (const [kind, parts] of Object.entries({ 'bare components': types, drafts, bundles })) {
  scenarios[`${kind}, direct`] = (k) => {
    const e = world.spawn(parts[k % TYPES]);
    world.insert(e, parts[k % TYPES], parts[(k + 1) % TYPES]);
    world.insertIfNew(e, parts[(k + 1) % TYPES], parts[(k + 2) % TYPES]);
    world.remove(e, types[k % TYPES]);
    world.despawn(e);
  };
  scenarios[`${kind}, queued`] = (k) => {
    const e = commands.spawn(parts[k % TYPES]);
    commands.insert(e, parts[k % TYPES], parts[(k + 1) % TYPES]);
    commands.insertIfNew(e, parts[(k + 1) % TYPES], parts[(k + 2) % TYPES]);
    commands.remove(e, types[k % TYPES]);
    commands.despawn(e);
    if (k % 100 === 99) world.flush();
  };
}

// One call site per count of parts, as a game has, and then one site that spreads all twelve counts.
const [a, b, c, d, e, f, g, h, i, j, l, m] = drafts;
const spawns = [
  (to) => to.spawn(a),
  (to) => to.spawn(a, b),
  (to) => to.spawn(a, b, c),
  (to) => to.spawn(a, b, c, d),
  (to) => to.spawn(a, b, c, d, e),
  (to) => to.spawn(a, b, c, d, e, f),
  (to) => to.spawn(a, b, c, d, e, f, g),
  (to) => to.spawn(a, b, c, d, e, f, g, h),
  (to) => to.spawn(a, b, c, d, e, f, g, h, i),
  (to) => to.spawn(a, b, c, d, e, f, g, h, i, j),
  (to) => to.spawn(a, b, c, d, e, f, g, h, i, j, l),
  (to) => to.spawn(a, b, c, d, e, f, g, h, i, j, l, m),
];
const draftLists = spawns.map((_, n) => drafts.slice(0, n + 1));
const typeLists = spawns.map((_, n) => types.slice(0, n + 1));
for (const [kind, to] of Object.entries({ direct: world, queued: commands })) {
  scenarios[`calls with 1 to 12 parts, ${kind}`] = (k) => {
    const entity = spawns[k % 12](to);
    to.insert(entity, ...draftLists[k % 12]);
    to.remove(entity, ...typeLists[k % 12]);
    to.insertIfNew(entity, ...typeLists[k % 12]);
    to.despawn(entity);
    world.flush();
  };
}

const Fast = component('Fast', { x: f32, level: u8, at: vec(f64, 2) });
const Marked = component('Marked');
const fast = accessors(world, Fast);
const runner = world.spawn(Fast);
scenarios['whole numbers through accessors'] = (k) => {
  fast.level.set(runner, k & 255);
  fast.x.set(runner, fast.level.get(runner));
  fast.at.set(runner, k & 1, k & 7);
};
scenarios['fractions through accessors'] = (k) => {
  fast.x.set(runner, fast.x.get(runner) * 0.5 + 0.25);
  fast.at.set(runner, k & 1, fast.x.get(runner) + 0.5);
};

const Wave = component('Wave', { x: f32 });
const [waves, marked] = [world.query(Wave), world.query(Marked)];
const filling = { fill: (slots, count) => calls.fill(slots[count - 1]) };
scenarios['fill, insertAll, removeAll and despawnAll of a list'] = (k) => {
  if (k % 10 !== 0) return;
  world.spawnBatch(70, Wave, filling);
  insertAll(world, waves, Marked);
  removeAll(world, marked.matches(), Marked);
  world.despawnAll(waves.matches());
};

// Last, since these observers hear every later operation.
scenarios['onEnter, onExit and onDespawn()'] = (k) => {
  if (!scenarios.attached) {
    scenarios.attached = [onEnter(Watched), onExit(Watched), onDespawn()].map((on) => world.observe(on, count));
  }
  world.despawn(world.spawn(Watched, drafts[k % TYPES]));
};

const maxRounds = Number(process.argv[3] ?? 300);
const results = {};
for (const [name, operation] of Object.entries(scenarios)) {
  if (!name.includes(process.argv[2] ?? '')) continue;
  const run = () => {
    for (let k = 0; k < ROUND; k++) operation(k);
  };
  results[name] = bytesPerOperation(run, ROUND, { maxRounds: name.startsWith('control') ? maxRounds / 5 : maxRounds });
}
console.log(JSON.stringify(results, null, 1));
